"""Repeating an audit by each attribute, and within strata, segments, periods and stages."""

from fairdash.analysis.attributes import each_attribute, groups_of
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.analysis.people import People
from fairdash.data.periods import date_columns
from fairdash.data.segments import check_factor
from fairdash.data.values import FILE
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.breakdown.division import Division
from fairdash.metrics.decisions import decided
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.strata import Stratified, stratify
from fairdash.policy import Policy
from fairdash.settings import Settings


def full_audit_of(result: CandidateEvaluation, settings: Settings, whole: Audit) -> FullAudit:
    """The `whole`, which is of this result's people, with each repeat that the settings ask for."""
    attributes = each_attribute(result, settings, whole) if len(whole.tally.columns) > 1 else ()
    strata = _strata(result, settings, whole.policy) if settings.within else None
    is_divided = settings.by or settings.period or settings.stages
    breakdown = Breakdown(whole, _division(result, settings)) if is_divided else None
    return FullAudit(whole, attributes, strata, breakdown)


def _strata(result: CandidateEvaluation, settings: Settings, policy: Policy) -> Stratified:
    for column in settings.within:
        check_factor(column, settings)
    people = decided(result.decided_rows, policy)
    return stratify(people, groups_of(people, settings, settings.within), result.standard)


def dates_of(people: People, settings: Settings) -> list[str]:
    """The columns that can give periods. With no dates, the names of several files can."""
    frame = people.all_rows.frame
    if dates := date_columns(frame):
        return dates
    files_are_free = settings.period or FILE not in settings.by
    return [FILE] if FILE in frame and files_are_free else []


def _division(result: CandidateEvaluation, settings: Settings) -> Division:
    """Made once for all thresholds."""
    memo, key = result.tally.memo, (settings.by, settings.period)
    if memo.get("division", (None,))[0] != key:
        memo["division"] = (
            key,
            Division.of(
                result.sample.people.all_rows,
                result.audited_rows,
                result.with_unknown,
                result.scoring.lacks_score,
                settings,
            ),
        )
    return memo["division"][1]
