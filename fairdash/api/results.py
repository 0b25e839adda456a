"""How a result shows itself. The commands print the same blocks that a notebook shows as HTML."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from html import escape
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.notes import Kind, Note
from fairdash.reports.blocks import Block, Bullets, Facts, Table, Text, without_pictures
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


class Result(ABC):
    """What a public function returns. A dataclass that derives from it needs `repr=False`."""

    @abstractmethod
    def _gist(self) -> str: ...

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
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
        content = "".join(map(_html, without_pictures(self.blocks())))
        return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def _html(block: Text | Bullets | Facts | Table) -> str:
    match block:
        case Text(text=""):
            return ""
        case Text(tone="lead" | "heading"):
            return f"<p><b>{_text(block.text)}</b></p>"
        case Text():
            return f"<p>{_text(block.text)}</p>"
        case Bullets() | Facts():
            items = "".join(f"<li>{_text(line)}</li>" for line in block.lines)
            return items and f"<ul>{items}</ul>"
    rows = block.shown
    with pd.option_context("display.max_colwidth", None):
        table = rows.head(_MOST_ROWS).to_html(index=False, border=0, na_rep="", escape=True)
    more = f"<p>The first {_MOST_ROWS} of {len(rows):,} rows.</p>" if len(rows) > _MOST_ROWS else ""
    return f"<p><i>{_text(block.title)}</i></p>{_without_maths(table)}{more}"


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
            f"An audit or a model card shows what this result leaves aside: {what}.",
            options,
        ),
    )


def on_white(figure: "go.Figure") -> "go.Figure":
    """The dashboard's charts take the page's colours, which a notebook or a saved image does not supply."""
    return figure.update_layout(template="plotly_white", paper_bgcolor="white", plot_bgcolor="white")
