"""`fairdash.report`."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from math import inf, nextafter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.assessed import has_real_scores
from fairdash.analysis.saved import Saved
from fairdash.analysis.setup.defaults import without_cut_off
from fairdash.api import outputs
from fairdash.api.audit import AuditResult
from fairdash.api.opening import analysis_of
from fairdash.api.request import ReportKind
from fairdash.api.results import Result, unused
from fairdash.api.signatures import with_options
from fairdash.data.stages import EVERY_STAGE
from fairdash.errors import InputError
from fairdash.files import check_output, check_replaceable, write_atomically
from fairdash.metrics.cautions import cautions_of, notes_of
from fairdash.notes import Kind, Note, with_flags
from fairdash.policy import ThresholdPolicy
from fairdash.prose import listed
from fairdash.reports.blocks import Block, Bullets, Text
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.document import Document
from fairdash.reports.documents.formats import format_of, to_json
from fairdash.reports.documents.html import to_html
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.pay import pay_report
from fairdash.reports.documents.questions import ALL_QUESTIONS, answers
from fairdash.reports.documents.slides import slides
from fairdash.reports.explorer import file
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.findings import which_analysis
from fairdash.settings import Settings

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True)
class Order:
    """Which report is wanted. It is checked before any work."""

    kind: ReportKind
    scoring_rate: bool | None
    exclude_small: bool | None
    answer: Mapping[str, str]

    def __post_init__(self) -> None:
        if (self.scoring_rate or self.exclude_small) and self.kind not in (
            ReportKind.IMPACT,
            ReportKind.LL144,
        ):
            raise InputError(
                "Scoring rates and leaving out small categories shape the adverse-impact tables. Choose the kind "
                '"impact" or "ll144".',
                option="kind",
                example="impact",
            )
        answers(dict(self.answer))

    def adjust(self, settings: Settings) -> Settings:
        """Scoring rates are cut at the median by law, with no cut-off. Pay is an amount. None stays as saved."""
        given: dict[str, Any] = {"scoring_rate": self.scoring_rate, "exclude_small": self.exclude_small}
        settings = replace(settings, **{name: value for name, value in given.items() if value is not None})
        if self.kind == ReportKind.PAY and settings.score:
            settings = replace(settings, numeric=True, adverse=bool(settings.adverse))
        return without_cut_off(settings) if self.scoring_rate else settings

    def counts_scores(self, analysis: Analysis) -> bool:
        """Whether the tables have scoring rates. A saved choice holds only while there are scores, as on the page."""
        has_tables = self.kind in (ReportKind.IMPACT, ReportKind.LL144)
        return bool(self.scoring_rate) or (
            has_tables and analysis.settings.scoring_rate and has_real_scores(analysis)
        )

    def check_name(self, path: Path) -> None:
        if self.kind == ReportKind.ANALYSIS and path.suffix.lower() != ".json":
            raise InputError(
                f'A saved analysis is a JSON file, and "{path.name}" is not. End its name in .json.'
            )
        if self.kind == ReportKind.EXPLORER and path.suffix.lower() != ".html":
            raise InputError(f'An explorer is an HTML file, and "{path.name}" is not. End its name in .html.')
        format_of(path, self.kind)

    def check_output(self, path: Path, *inputs: Path | None, config: Path | None, force: bool) -> None:
        """A saved analysis may replace the `config` that it started from."""
        self.check_name(path)
        is_analysis = self.kind == ReportKind.ANALYSIS
        check_output(path, *inputs, None if is_analysis else config)
        check_replaceable(path, outputs.ANALYSIS if is_analysis else outputs.REPORT, force=force)

    def of(self, analysis: Analysis) -> "Report":
        # Blank answers show, in a saved analysis, where the documents' text goes.
        card = {**dict.fromkeys(ALL_QUESTIONS, ""), **analysis.card, **answers(dict(self.answer))}
        tables: dict[str, Any] = {
            "scoring_rate": self.counts_scores(analysis),
            "exclude_small": analysis.settings.exclude_small,
        }
        makers: dict[ReportKind, Callable[[Analysis], Document | str]] = {
            ReportKind.CARD: model_card,
            ReportKind.BRIEF: brief,
            ReportKind.MEMO: memo,
            ReportKind.PAY: pay_report,
            ReportKind.SLIDES: slides,
            ReportKind.IMPACT: partial(impact_report, **tables),
            ReportKind.LL144: partial(ll144_summary, **tables),
            ReportKind.ANALYSIS: lambda one: Saved.of(one).to_json(),
            ReportKind.EXPLORER: lambda one: file.to_html(Contents(one)),
        }
        return Report(self, analysis, makers[self.kind](replace(analysis, card=card)))


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    """A document, which has several formats, or the text of an explorer or of a saved analysis."""

    order: Order
    analysis: Analysis
    content: Document | str

    @property
    def warnings(self) -> tuple[str, ...]:
        return with_flags(self._notes())

    def _notes(self) -> Iterator[str]:
        if self.order.kind == ReportKind.EXPLORER:
            yield from file.author_warnings(self.analysis)
        if isinstance(self.content, Document):
            if fields := self.content.results.get("unanswered"):
                draft = f"It is a draft. Give an answer, as FIELD=TEXT, for {', '.join(fields)}."
                yield Note(Kind.CONTEXT, draft, "answer")
            yield from self.content.warnings
        yield from self._unused()
        yield from self._audit_notes()

    def _audit_notes(self) -> tuple[str, ...]:
        analysis = self.analysis
        if self.order.kind == ReportKind.PAY:
            return cautions_of(analysis.audit)
        if self.order.counts_scores(analysis) and analysis.has_scores:
            # A score equal to a threshold is selected, so "strictly above" is the next number up.
            above = ThresholdPolicy.single(nextafter(analysis.scoring.all_rows_tally.median, inf))
            analysis = replace(analysis, tried=analysis.rethresholded(above))
        return notes_of(analysis.audit)

    def _unused(self) -> tuple[str, ...]:
        match self.order.kind:
            case ReportKind.BRIEF:
                return unused(self.analysis, "control")
            case ReportKind.MEMO:
                return unused(self.analysis, but=("by", "period", "stage"))
            case ReportKind.PAY:
                return unused(self.analysis, but=("by",))
            case ReportKind.EXPLORER:
                return unused(self.analysis, "control", "reference")
            case ReportKind.IMPACT:
                has_stages = self.analysis.settings.prediction == EVERY_STAGE
                return unused(self.analysis, "control", but=("stage",) if has_stages else ())
            case ReportKind.LL144:
                return unused(self.analysis, "control", "reference", but=("by", "stage"))
        return ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """The name's ending picks the format: .pdf, .html, .docx, .md, .json, .xlsx, or for slides .pptx."""
        self.order.check_name(Path(path))
        content = self.content
        write_atomically(
            path,
            content if isinstance(content, str) else format_of(Path(path), self.order.kind).write(content),
        )

    def to_dict(self) -> dict[str, Any]:
        """What saving as .json writes. An explorer has no such form."""
        self.order.check_name(Path("report.json"))
        return json.loads(self.content if isinstance(self.content, str) else to_json(self.content))

    def plot(self) -> "go.Figure":
        """The chart of the audit that the report tells of."""
        return AuditResult.whole(self.analysis).plot()

    def _gist(self) -> str:
        return f"{self.order.kind} of {which_analysis(self.analysis)}"

    def blocks(self) -> Iterator[Block]:
        yield Text(f"A saved {self._gist()}", "lead")
        yield Bullets(tuple(self._notes()))

    def _repr_html_(self) -> str:
        if self.order.kind == ReportKind.ANALYSIS:
            return super()._repr_html_()
        page = self.content if isinstance(self.content, str) else to_html(self.content)
        # A frame keeps the report's styles and scripts apart from the notebook's.
        return (
            f'<div><iframe title="fairdash report" sandbox="allow-scripts" srcdoc="{escape(page)}" '
            'style="width: 100%; height: 720px; border: 0; background: white"></iframe></div>'
        )


@with_options
def report(
    frame: Any,
    *,
    kind: str = "card",
    output: str | os.PathLike[str] | None = None,
    force: bool = False,
    scoring_rate: bool | None = None,
    exclude_small: bool | None = None,
    answer: Mapping[str, str] | None = None,
    **options: Any,
) -> Report:
    """Make a report that holds no individual rows.

    Parameters
    ----------
    frame
        A pandas, Polars, DuckDB or Spark frame.
    kind
        "card", "brief", "impact", "ll144", "memo", "pay", "slides", "explorer", or "analysis" for a file that
        `config` takes.
    output
        Also write it to this file, whose ending picks the format: .pdf, .html, .docx, .md, .json, .xlsx, or
        for slides .pptx.
    force
        Let `output` replace a file of another kind.
    scoring_rate
        For "impact" and "ll144", count scores above the median. None takes this and the next from `config`.
    exclude_small
        For those kinds, give no ratio to categories under 2%.
    answer
        The text of the document's own fields, as in {"author": "Risk team"}.

    Returns
    -------
    Report
        With `.save(path)`, `.to_dict()`, `.warnings` and `.plot()`. A notebook shows the report itself.

    Examples
    --------
    >>> import fairdash, pandas
    >>> loans = pandas.read_csv("demo_data/fico.csv")
    >>> brief = fairdash.report(loans, kind="brief", protected="race", score="score", threshold=50, count="people")
    >>> brief.save("brief.docx")
    """
    if kind not in list(ReportKind):
        raise InputError(f'There is no kind of report "{kind}". Choose {listed(ReportKind)}.')
    order = Order(ReportKind(kind), scoring_rate, exclude_small, answer or {})
    if output is not None:
        config = options.get("config")
        order.check_output(Path(output), config=Path(config) if config else None, force=force)
    made = order.of(analysis_of(frame, order.adjust, **options))
    if output is not None:
        made.save(output)
    return made
