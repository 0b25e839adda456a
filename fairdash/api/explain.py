"""`fairdash.explain`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.api.opening import analysis_of, require_rows
from fairdash.api.results import Result, about, on_white, unused
from fairdash.api.signatures import with_options
from fairdash.charts.causes import steps_of, waterfall_chart
from fairdash.data.wording import Phrases
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.causes.waterfall import Waterfall, waterfall_of
from fairdash.metrics.cautions import cautions_of
from fairdash.notes import with_flags
from fairdash.prose import capital
from fairdash.reports.blocks import Block, Bullets, Text
from fairdash.reports.causes import causes_headline, causes_view, figure_name
from fairdash.reports.findings import leading_criterion

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class ExplainResult(Result):
    """A gap between two groups, in parts that add up."""

    found: Waterfall
    words: Phrases
    about: str
    notes: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis, group: str | None, *, log: bool) -> "ExplainResult":
        audit = analysis.audit
        found = waterfall_of(analysis, GapSubject.of(audit, leading_criterion(audit), group, log=log))
        rule = f" {analysis.policy.text}." if analysis.current.has_rule else ""
        left_aside = unused(analysis, "control") if found.of_model else unused(analysis)
        return cls(found, audit.standard.words, about(analysis) + rule, (*cautions_of(audit), *left_aside))

    @property
    def warnings(self) -> tuple[str, ...]:
        return with_flags(self.notes)

    def to_dict(self) -> dict[str, Any]:
        """The JSON that `fairdash explain` prints."""
        return {**self.found.to_dict(), "warnings": list(self.warnings)}

    def to_frame(self) -> pd.DataFrame:
        """A row per part, the largest first, with its `value`, `low` and `high`."""
        return pd.DataFrame(self.to_dict()["parts"]).set_index("column")

    def plot(self) -> "go.Figure":
        """The waterfall."""
        title = capital(figure_name(self.found, self.words))
        return on_white(waterfall_chart(steps_of(self.found), self.found.units, title))

    def _gist(self) -> str:
        return causes_headline(self.found, self.words)

    def blocks(self) -> Iterator[Block]:
        yield Text(self.about)
        yield from causes_view(self.found, self.words)
        yield Bullets(self.notes)


@with_options
def explain(frame: Any, *, group: str | None = None, log: bool = False, **options: Any) -> ExplainResult:
    """Split the gap between a group and the reference among a model's features or, with no model, the controls.

    Parameters
    ----------
    frame
        A pandas frame.
    group
        Whose gap to split. By default, the group that is worst off.
    log
        For amounts, split the gap in their logarithm, as is usual for pay.

    Returns
    -------
    ExplainResult
        With `.to_frame()`, `.to_dict()`, `.warnings` and `.plot()`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> staff = pandas.read_csv("demo_data/pay.csv")
    >>> found = fairdash.explain(staff, numeric=True, protected="sex", score="pay", control=["job", "site"])
    >>> parts = found.to_frame()
    """
    require_rows("Splitting a gap", frame)
    return ExplainResult.of(analysis_of(frame, **options), None if group is None else str(group), log=log)
