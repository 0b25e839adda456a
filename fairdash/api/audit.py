"""`fairdash.audit`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.classes import by_class
from fairdash.api.opening import analysis_of
from fairdash.api.results import Result, about, on_white
from fairdash.api.signatures import with_options
from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.metrics import settling
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import audit_dict, audit_frame
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.case_results import signal_results
from fairdash.metrics.cautions import cautions_of, warnings_of
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.listing import largest_groups
from fairdash.metrics.strata import Stratified
from fairdash.policy import Policy
from fairdash.prose import counted, listed
from fairdash.reports import audit_views as views
from fairdash.reports.blocks import Block, Bullets, Text
from fairdash.reports.cases.views import paired_view
from fairdash.reports.findings import leading_rate
from fairdash.reports.main_finding import main_finding
from fairdash.reports.reference import (
    MOST_GROUPS,
)

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AuditResult(Result, Audit):
    """An audit as Python and the commands give it: with its repeats and any `classes`, and able to show itself.

    `full_under` audits the same people under another policy, and `list_by` names a ranking's column of lists.
    """

    full: FullAudit
    full_under: Callable[[Policy], FullAudit]
    about: str = ""
    has_rule: bool = True
    list_by: str | None = None
    classes: Mapping[str, Audit] = field(default_factory=dict)

    @classmethod
    def alone(cls, audit: Audit, *, about: str, has_rule: bool) -> "AuditResult":
        """Without repeats."""
        full, under = FullAudit(audit), partial(_alone_under, audit)
        return cls(**_fields_of(audit), full=full, full_under=under, about=about, has_rule=has_rule)

    @classmethod
    def showing(cls, audit: Audit, candidate: Candidate) -> "AuditResult":
        return cls.alone(audit, about=f"{candidate.scorer.name}.", has_rule=candidate.has_rule)

    @classmethod
    def whole(cls, analysis: Analysis) -> "AuditResult":
        return cls(
            **_fields_of(analysis.audit),
            full=analysis.full_audit,
            full_under=analysis.full_audit_under,
            about=about(analysis),
            has_rule=analysis.current.has_rule,
            list_by=analysis.settings.list_by,
            classes=by_class(analysis),
        )

    def at(self, threshold: float | Policy) -> "AuditResult":
        """The same people at another threshold, or in a ranking at another K. Only controls and strata read rows."""
        if threshold != threshold:
            raise InputError("The threshold is not a number. Give one on the scale of the scores.")
        full = self.full_under(
            threshold if isinstance(threshold, Policy) else self.policy.moved_to(threshold)
        )
        return replace(self, **_fields_of(full.whole), full=full, has_rule=True)

    @cached_property
    def attributes(self) -> tuple["AuditResult", ...]:
        """Where the groups cross several attributes, the audit by each alone."""
        return tuple(
            AuditResult.alone(one, about=self.about, has_rule=self.has_rule) for one in self.full.attributes
        )

    @property
    def strata(self) -> Stratified | None:
        return self.full.strata

    @property
    def breakdown(self) -> Breakdown | None:
        """The same audit by segment, period and stage, where any of those was asked for."""
        return self.full.breakdown

    @property
    def warnings(self) -> tuple[str, ...]:
        return warnings_of(self)

    def people_to_settle(self, criterion: str) -> float | None:
        """About how many more people, at the same rates, would end an `inconclusive`. None if over ten times these."""
        return settling.people_to_settle(self, Criterion.named(criterion))

    def to_dict(self) -> dict[str, Any]:
        """The JSON that `fairdash audit` prints. Undefined figures are None."""
        content = self.full.to_dict()
        if self.paired:
            content["paired"]["names"] = [
                one.to_dict(self.tally.names) for one in signal_results(self.paired.answers)
            ]
        if self.classes:
            content["classes"] = [{"class": name, **audit_dict(one)} for name, one in self.classes.items()]
        return content

    def to_frame(self) -> pd.DataFrame:
        """One row per group: `n`, and each figure with its `_low` and `_high` limit."""
        return audit_frame(self)

    def plot(self, rate: str | None = None) -> "go.Figure":
        """Each group's `rate` with its interval; by default the one behind the main finding.

        With periods the rate is drawn over time. A funnel's default is the share that passes each stage.
        """
        from fairdash.charts.breakdown import pass_rates, rates_over_time
        from fairdash.charts.groups import rate_by_group

        if rate is not None and rate not in self.measured:
            raise InputError(f'This audit has no rate "{rate}". Choose {listed(self.measured)}.')
        parts, names = self.breakdown, self.tally.names
        largest = largest_groups(self, MOST_GROUPS)
        if parts and parts.funnel and rate is None:
            return on_white(pass_rates(parts.funnel, {at: names[at] for at in largest}))
        if parts and parts.periods and (timeline := parts.timelines()[0]).parts:
            return on_white(rates_over_time(timeline, rate or leading_rate(self), largest))
        return on_white(rate_by_group(self, rate or leading_rate(self)))

    def _gist(self) -> str:
        judged = (name for name in self.criteria if not self.lacks(name))
        verdicts = ", ".join(
            f"{self.standard.words.name(name)} {self.criteria[name].verdict}" for name in judged
        )
        return f"{counted(self.people, 'person', 'people')} by {' and '.join(self.tally.columns)}; {verdicts}"

    def blocks(self) -> Iterator[Block]:
        rule, found = f"{self.policy.text}. " if self.has_rule else "", main_finding(self.full)
        yield Text(self.about)
        yield Text(f"{rule}Measured on {self.basis}. Brackets hold 95% intervals.")
        yield Text(found.lead, "lead")
        yield Text(found.context)
        yield from paired_view(self.full, found.audit)
        yield from views.attributes_view(self.full)
        for one in (*self.full.attributes, self):
            yield from views.figures_view(one)
        yield from views.ranking_view(self, self.list_by)
        yield from views.comparisons_view(self)
        yield Bullets(cautions_of(self))
        yield from views.classes_view(self.classes)
        yield from views.repeats_view(self.full)


def _fields_of(audit: Audit) -> dict[str, Any]:
    return {one.name: getattr(audit, one.name) for one in fields(Audit)}


def _alone_under(audit: Audit, policy: Policy) -> FullAudit:
    return FullAudit(audit.under(policy))


@with_options
def audit(frame: Any, **options: Any) -> AuditResult:
    """Measure each group's rates and the criteria's gaps, with 95% intervals and verdicts.

    Decisions come from `score` (positive when `score >= threshold`), `prediction`, `model` or a funnel's `stage`s.
    With none of them a `builtin` model is trained and judged on held-out rows. Bad input raises `InputError`.

    Parameters
    ----------
    frame
        A pandas, Polars, DuckDB or Spark frame. The last three are counted by their own engine.

    Returns
    -------
    AuditResult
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
    return AuditResult.whole(analysis_of(frame, **options))
