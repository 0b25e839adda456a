"""What a criterion's verdict means, and what would settle an inconclusive one."""

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.cautions import all_alike, contradicted, why_outcomes_cannot_judge
from fairdash.metrics.criteria import Gap, HarmGap, RatioGap, Verdict
from fairdash.metrics.settling import MOST_GROWTH, people_to_settle
from fairdash.prose import listed
from fairdash.reports.cases.verdict import how_sure_of_cases
from fairdash.reports.estimated import how_sure_of_range


def how_sure(audit: Audit, criterion: Criterion) -> str:
    gap = audit.criteria[criterion]
    if gap.suppressed and gap.verdict in (Verdict.UNDEFINED, Verdict.INCONCLUSIVE):
        return ""
    if audit.paired:
        return how_sure_of_cases(audit, criterion)
    if gap.verdict == Verdict.UNDEFINED:
        return _why_undefined(audit, criterion)
    if audit.is_estimated:
        return how_sure_of_range(audit, criterion, _limit(gap))
    if gap.verdict == Verdict.INCONCLUSIVE:
        return _why_withheld(audit, criterion) or _why_unsettled(audit, criterion)
    if isinstance(gap, HarmGap):
        side = "above" if gap.verdict == Verdict.FAILS else "within"
        sentences = [f"Even allowing for chance, the harm ratio is {side} {_limit(gap)}."]
    elif isinstance(gap, RatioGap):
        ratio = "the lowest ratio is below" if gap.verdict == Verdict.FAILS else "every ratio is at least"
        sentences = [f"Even allowing for chance, {ratio} {_limit(gap)}."]
    else:
        side = "wider than" if gap.verdict == Verdict.FAILS else "within"
        sentences = [
            f"Even allowing for chance, the gap in {audit.standard.words.name(criterion)} is {side} {_limit(gap)}."
        ]
    if criterion == Criterion.DEMOGRAPHIC_PARITY and audit.parity_hides_ratio:
        sentences.append("But as a ratio it is large: four fifths fails.")
    if gap.verdict == Verdict.HOLDS and gap.too_small:
        sentences.append(f"Too few people to judge: {listed(gap.too_small)}.")
    return " ".join(sentences)


def kind_of_doubt(gap: Gap) -> str:
    """Which of the two kinds of `inconclusive` this is."""
    return "a real difference, perhaps within your tolerance" if gap.low else "no clear difference"


def _limit(gap: Gap) -> str:
    if isinstance(gap, RatioGap):
        return f"your limit of {gap.limit:.3g}"
    return f"your tolerance of {_tolerance(gap)}"


def _tolerance(gap: Gap) -> str:
    return gap.units.tolerance_text(gap.tolerance)


def _why_undefined(audit: Audit, criterion: Criterion) -> str:
    if lacking := audit.lacks(criterion):
        needs = {"outcomes": "an outcome column", "scores": "scores, not only decisions"}
        return f"It needs {needs.get(lacking, lacking)}."
    if audit.withholds(criterion) and (reason := why_outcomes_cannot_judge(audit.standard)):
        return reason
    if contradiction := contradicted(audit):
        return contradiction
    if audit.treats_all_alike and not criterion.needs_scores:
        return f"{all_alike(audit)}, so there is no verdict."
    if (audit.counted & [group.n > 0 for group in audit.groups]).sum() > 1:
        if criterion.needs_scores:
            return "No two groups have people with like scores."
        if criterion.definition.of_bad_result:
            return "Nobody in the groups compared gets the bad result, so there is no ratio."
        if criterion.definition.compared_by == "ratio":
            return "Nobody in the group to compare with gets the good result, so there is no ratio."
    return "Fewer than two groups can be measured."


def _why_withheld(audit: Audit, criterion: Criterion) -> str | None:
    """Why a verdict is inconclusive, if not for want of people."""
    gap, name = audit.criteria[criterion], audit.standard.words.name(criterion)
    if gap.unscored:
        return (
            f"Among the people measured, {name} is within {_limit(gap)}. But those left out of "
            f"{listed(gap.unscored, limit=5)} for want of a result "
            "could change that."
        )
    _, low, high = gap.measured
    decisive = Verdict.of(low, high, most=gap.tolerance) != Verdict.INCONCLUSIVE
    if decisive and not gap.two_large:
        return (
            f"Fewer than two groups have {audit.standard.min_group} people behind the "
            f"{gap.units.noun}, so {name} cannot be said to hold."
        )
    if (
        criterion == Criterion.EQUALIZED_ODDS
        and audit.criteria[Criterion.EQUAL_OPPORTUNITY].verdict == Verdict.FAILS
    ):
        return (
            "Equal opportunity, which is half of this criterion, fails. This interval is wider, because it "
            "allows for twice as many comparisons."
        )
    if gap.unmeasured:
        return f"Some of {listed(gap.unmeasured)} share no scores, so {name} cannot be said to hold."
    if decisive and criterion.needs_scores:
        return f"On average the gap is within {_limit(gap)}, but in one stretch of the scores it is clearly wider."
    return None


def _why_unsettled(audit: Audit, criterion: Criterion) -> str:
    gap, name = audit.criteria[criterion], audit.standard.words.title(criterion)
    if isinstance(gap, RatioGap):
        rest = f" (a ratio of {gap.limit:.3g})" if gap.low else f", but a ratio may be beyond {_limit(gap)}"
    else:
        rest = f" of {_tolerance(gap)}" if gap.low else f", but the gap may exceed {_limit(gap)}"
    found = f"{name} shows {kind_of_doubt(gap)}{rest}."
    same, alike = people_to_settle(audit, criterion), None if gap.low else _people_if_alike(audit, gap)
    if same is None and alike is None:
        return f"{found} Even a table ten times the size is unlikely to settle it."
    if same is None:
        return f"{found} If the groups are truly alike, {_about(alike)} more people would settle it."
    # With no clear difference, the measured gap may be all noise.
    also = f"; if the groups are truly alike, {_about(alike)}" if alike and alike > 2 * same else ""
    return f"{found} If the {gap.units.noun}s stay as they are, {_about(same)} more people would settle it{also}."


def _about(people: float | None) -> str:
    return f"about {max(float(f'{people:.2g}'), 10):,.0f}"


def _people_if_alike(audit: Audit, gap: Gap) -> float | None:
    """How many more would shrink the interval's upper arm, which falls as the root of the people, to the limit."""
    seen, _, high = gap.measured
    arm = high - seen
    growth = (arm / gap.tolerance) ** 2 - 1 if gap.tolerance > 0 else 0
    return audit.people * growth if 0 < growth <= MOST_GROWTH else None
