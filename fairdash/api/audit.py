"""`fairdash.audit`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.views import by_class, strata_of
from fairdash.api.opening import analysis_of
from fairdash.api.results import Finding, Notes, Part, Result, about, on_white
from fairdash.api.signatures import with_options
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.strata import Stratified
from fairdash.notes import with_flags
from fairdash.policy import Policy
from fairdash.prose import counted, listed, sentences
from fairdash.reports.amounts import same_prediction_finding, same_prediction_table
from fairdash.reports.breakdown.summary import views
from fairdash.reports.findings import leading_rate
from fairdash.reports.main_finding import attributes_table, main_finding
from fairdash.reports.ranking import top_finding, top_table
from fairdash.reports.reference import (
    MOST_GROUPS,
    controls_finding,
    controls_table,
    reference_finding,
    reference_table,
)
from fairdash.reports.tables import MAIN_RATES, criteria_table, groups_table
from fairdash.reports.views import classes_table, strata_findings, strata_table

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class Audited(Result, Audit):
    """An audit as Python and the commands give it: with any `strata` and `classes`, and able to show itself."""

    about: str = ""
    has_rule: bool = True
    classes: Mapping[str, Audit] = field(default_factory=dict)
    strata: Stratified | None = None
    stratify: Callable[[Policy], Stratified | None] | None = None

    @classmethod
    def showing(cls, audit: Audit, candidate: Candidate) -> "Audited":
        return cls(**_fields_of(audit), about=f"{candidate.scorer.name}.", has_rule=candidate.has_rule)

    @classmethod
    def whole(cls, analysis: Analysis) -> "Audited":
        result = replace(
            cls.showing(analysis.audit, analysis.current),
            about=about(analysis),
            classes=by_class(analysis),
            strata=strata_of(analysis),
            stratify=partial(strata_of, analysis),
        )
        _ = result.breakdown  # Segments that cannot be made are refused now.
        return result

    def at(self, threshold: float | Policy) -> "Audited":
        """The same people audited at another threshold. Only controls, segments and strata read their rows again."""
        moved = super().at(threshold)
        strata = self.stratify(moved.policy) if self.stratify else None
        return replace(self, **_fields_of(moved), has_rule=True, strata=strata)

    def to_dict(self) -> dict[str, Any]:
        """The JSON that `fairdash audit` prints. Undefined figures are None."""
        content = Audit.to_dict(self) | ({"strata": self.strata.to_dict()} if self.strata else {})
        if self.classes:
            content["classes"] = [{"class": name, **one.to_dict()} for name, one in self.classes.items()]
        return content

    def plot(self, rate: str | None = None) -> "go.Figure":
        """Each group's `rate` with its interval; by default the one behind the main finding.

        With periods the rate is drawn over time. A funnel's default is the share that passes each stage.
        """
        from fairdash.charts.breakdown import pass_rates, rates_over_time
        from fairdash.charts.groups import rate_by_group

        if rate is not None and rate not in self.measured:
            raise InputError(f'This audit has no rate "{rate}". Choose {listed(self.measured)}.')
        parts, names = self.breakdown, self.tally.names
        largest = self.largest_groups(MOST_GROUPS)
        if parts and parts.funnel and rate is None:
            return on_white(pass_rates(parts.funnel, {at: names[at] for at in largest}))
        if parts and parts.periods and (timeline := parts.timelines()[0]).parts:
            return on_white(rates_over_time(timeline, rate or leading_rate(self), largest))
        return on_white(rate_by_group(self, rate or leading_rate(self)))

    def _gist(self) -> str:
        judged = (name for name in self.criteria if not self.lacks(name))
        verdicts = ", ".join(f"{name.words} {self.criteria[name].verdict}" for name in judged)
        return f"{counted(self.people, 'person', 'people')} by {' and '.join(self.tally.columns)}; {verdicts}"

    def parts(self) -> Iterator[Part]:
        yield self.about
        yield from _main_parts(self, f"{self.policy.text}. " if self.has_rule else "")
        if self.classes:
            yield classes_table(self.classes)
        if self.strata:
            yield from (" ".join(strata_findings(self.strata)), strata_table(self.strata))
        if self.breakdown:
            for view in views(self.breakdown):
                yield from (Finding(f"\n{view.title}"), sentences(view.finding, view.note), view.shown)
            yield Notes(with_flags(self.breakdown.notes))


def _fields_of(audit: Audit) -> dict[str, Any]:
    return {one.name: getattr(audit, one.name) for one in fields(Audit)}


def _main_parts(audit: Audited, rule: str) -> Iterator[Part]:
    yield f"{rule}Measured on {audit.basis}. Brackets hold 95% intervals.\n"
    found = main_finding(audit, audit.strata)
    yield from (Finding(found.lead), found.context)
    if audit.attributes:
        yield attributes_table(audit)
        for alone in audit.attributes:
            yield from (Finding(f"By {alone.tally.columns[0]}"), criteria_table(alone))
            yield groups_table(alone, MAIN_RATES)
        yield Finding(f"By {' and '.join(audit.tally.columns)} together")
    yield criteria_table(audit)
    yield groups_table(audit, MAIN_RATES)
    if audit.policy.ranked:
        yield top_finding(audit)
        yield top_table(audit)
    if audit.reference is not None and len(audit.groups) > 1:
        yield reference_finding(audit)
        yield reference_table(audit)
    if audit.controlled and audit.controlled.groups:
        yield controls_finding(audit.controlled)
        yield controls_table(audit.controlled)
    if audit.same_prediction and len(audit.groups) > 1:
        yield same_prediction_finding(audit)
        yield same_prediction_table(audit)
    yield Notes(audit.warnings)


@with_options
def audit(frame: Any, **options: Any) -> Audited:
    """Measure each group's rates and the criteria's gaps, with 95% intervals and verdicts.

    Decisions come from `score` (positive when `score >= threshold`), `prediction`, `model` or a funnel's `stage`s.
    With none of them a `builtin` model is trained and judged on held-out rows. Bad input raises `InputError`.

    Parameters
    ----------
    frame
        A pandas, Polars, DuckDB or Spark frame. The last three are counted by their own engine.

    Returns
    -------
    Audited
        With `.criteria`, `.groups`, `.warnings`, `.to_dict()`, `.to_frame()`, `.plot()` and `.at(threshold)`.
        With `by`, `period` or `stage`, `.breakdown.to_frame()` has each part's rates. With several
        `protected`, `.attributes` has the audit by each alone.

    Examples
    --------
    >>> import fairdash, pandas
    >>> loans = pandas.read_csv("demo_data/fico.csv")
    >>> result = fairdash.audit(loans, protected="race", label="repaid", score="score", count="people", threshold=50)
    >>> print(result.criteria["equal_opportunity"].verdict)
    fails
    """
    return Audited.whole(analysis_of(frame, **options))
