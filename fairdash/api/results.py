"""How a result shows itself. The commands print the same parts that a notebook shows as HTML."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from textwrap import shorten
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.notes import Kind, Note
from fairdash.reports.findings import meaning_of_positive

if TYPE_CHECKING:
    import plotly.graph_objects as go

_LONGEST_REPR = 300
_MOST_ROWS = 60
_OPTIONS = {
    "by": "the segments",
    "period": "the periods",
    "stage": "the single stages",
    "within": "the comparison of like with like",
    "control": "the controls",
    "reference": "the reference group",
}


@dataclass(frozen=True)
class Finding:
    """A sentence that stands out."""

    text: str


@dataclass(frozen=True)
class Notes:
    texts: Iterable[str]


Part: TypeAlias = str | Finding | pd.DataFrame | Notes


class Result(ABC):
    """A dataclass that derives from this needs `repr=False`, or it prints all its fields."""

    @abstractmethod
    def _gist(self) -> str: ...

    @abstractmethod
    def parts(self) -> Iterator[Part]:
        """The result in reading order. All text is plain."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def plot(self) -> "go.Figure":
        """The main chart, as a Plotly figure."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {shorten(self._gist(), _LONGEST_REPR, placeholder=' …')}>"

    def _repr_html_(self) -> str:
        # The classes keep MathJax from setting the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, self.parts()))}</div>'


def _html(part: Part) -> str:
    match part:
        case Finding():
            return f"<p><b>{_text(part.text)}</b></p>"
        case Notes():
            items = "".join(f"<li>{_text(text)}</li>" for text in part.texts)
            return items and f"<ul>{items}</ul>"
        case str():
            return part and f"<p>{_text(part)}</p>"
    more = f"<p>The first {_MOST_ROWS} of {len(part):,} rows.</p>" * (len(part) > _MOST_ROWS)
    with pd.option_context("display.max_colwidth", None):
        table = part.head(_MOST_ROWS).to_html(index=False, border=0, na_rep="", escape=True)
    return _without_maths(table) + more


def _text(text: str) -> str:
    return _without_maths(escape(text.strip()))


def _without_maths(markup: str) -> str:
    """JupyterLab ignores the classes, but sets no formula across elements."""
    return markup.replace("$", "<span>$</span>")


def about(analysis: Analysis) -> str:
    """What was analysed, and what its outcome and decision mean."""
    return f"{analysis.source.name} · {analysis.model_name}. {meaning_of_positive(analysis)}"


def unused(analysis: Analysis, *also: str, but: tuple[str, ...] = ()) -> tuple[str, ...]:
    """A warning for the options that were set and play no part in a result.

    Those are the ones that repeat an audit for parts of the people, `but` for some, and those in `also`.
    """
    settings = analysis.settings
    given = {
        "by": settings.by,
        "period": settings.period,
        "stage": settings.stages or settings.stage_log,
        "within": settings.within,
        "control": settings.controls,
        "reference": settings.reference,
    }
    options = tuple(
        name for name in ("by", "period", "stage", "within", *also) if given[name] and name not in but
    )
    if not options:
        return ()
    what = ", ".join(_OPTIONS[name] for name in options)
    return (
        Note(
            Kind.CONTEXT,
            f"Only an audit or a model card shows what this result leaves aside: {what}.",
            options,
        ),
    )


def on_white(figure: "go.Figure") -> "go.Figure":
    """The dashboard's charts take the page's colours, which a notebook or a saved image does not supply."""
    return figure.update_layout(template="plotly_white", paper_bgcolor="white", plot_bgcolor="white")
