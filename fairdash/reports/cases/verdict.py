"""A paired test's difference in a sentence, and what its verdict means."""

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.case_answers import CaseDifference
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.rates import Estimate
from fairdash.prose import listed, sentences
from fairdash.task import AMOUNTS
from fairdash.units import mean_text, per_people

_UNEVEN = 0.05


def difference_between(audit: Audit, above: str, below: str) -> CaseDifference:
    assert audit.paired is not None
    return audit.paired.answers.difference(*map(audit.tally.names.index, (above, below)))


def difference_sentence(audit: Audit, above: str, below: str) -> str:
    found, words = difference_between(audit, above, below), audit.standard.words
    apart = found.value
    if abs(apart) < 1e-12:
        return (
            f"On average, the same {words.people} fared alike when presented as “{above}” and as “{below}”."
        )
    if apart < 0:
        return difference_sentence(audit, below, above)
    compared = f"as “{above}” than as “{below}”"
    if audit.task == AMOUNTS:
        size = mean_text(Estimate(apart, *found.limits()))
        return f"For the same {words.people}, the {words.prediction} is on average {size} higher {compared}."
    every, more = per_people(apart)
    return f"Of every {every} {words.people}, {more} more {words.were_selected} {compared}."


def unevenly_answered(audit: Audit) -> str | None:
    """The difference is of the answers given, and must not hide that one group got far fewer."""
    if audit.paired is None:
        return None
    shares = {
        group.name: one.share
        for group, one in zip(audit.groups, audit.paired.unanswered, strict=True)
        if one.people >= audit.standard.min_group
    }
    most, least = (pick(shares, key=shares.__getitem__, default="") for pick in (max, min))
    if not shares or shares[most] - shares[least] <= _UNEVEN:
        return None
    return f"{shares[most]:.0%} went unanswered as “{most}”, against {shares[least]:.0%} as “{least}”."


def rule_of(audit: Audit) -> str:
    """What fails and what holds."""
    tolerance = audit.task.units.tolerance_text(audit.tolerance)
    if audit.standard.any_difference_fails:
        return f"Any clear difference fails. To hold, its interval must include 0 and lie within {tolerance}."
    return f"A difference fails if its whole interval lies beyond {tolerance}, and holds if it lies within."


def how_sure_of_cases(audit: Audit, criterion: Criterion) -> str:
    gap = audit.criteria[criterion]
    if not audit.judges(criterion):
        return f"In a paired test only {audit.standard.words.name(audit.task.parity)} gets a verdict."
    if audit.treats_all_alike:
        return "A system that gives every case one answer can show no difference, so there is no verdict."
    if gap.verdict == Verdict.UNDEFINED:
        return "No two known groups have answers for the same case."
    if gap.verdict == Verdict.INCONCLUSIVE:
        return _why_inconclusive(audit, gap)
    assert audit.paired is not None
    chance = "chance" if audit.paired.answers.cases.signals is None else "chance and the choice of names"
    if gap.verdict == Verdict.HOLDS:
        too_small = f"Too few cases to judge: {listed(gap.too_small)}." if gap.too_small else None
        return sentences(
            f"Even allowing for {chance}, any difference is within {_tolerance(gap)}.", too_small
        )
    if audit.standard.any_difference_fails:
        return f"That is more than {chance} can explain. In a paired test any clear difference fails."
    return f"Even allowing for {chance}, the difference is wider than your tolerance of {_tolerance(gap)}."


def _tolerance(gap: Gap) -> str:
    return gap.units.tolerance_text(gap.tolerance)


def _why_inconclusive(audit: Audit, gap: Gap) -> str:
    assert audit.paired is not None
    if gap.unscored:
        return (
            f"Among the answers given, any difference is within {_tolerance(gap)}. But the missing answers for "
            f"{listed(gap.unscored, limit=5)} could change that."
        )
    if gap.unmeasured:
        return f"Some of {listed(gap.unmeasured)} share too few cases to be compared."
    compared = [audit.tally.names.index(name) for names in gap.compared.values() for name in names]
    pairs = (audit.paired.answers.difference(compared[0], other) for other in compared[1:])
    if any(one.names == 1 for one in pairs):
        return "A group has only one name, so a difference may belong to that name alone. Use many names for each."
    if gap.measured[2] <= gap.tolerance:
        return (
            f"Fewer than two groups share {audit.standard.min_group} cases, so nothing can be said to hold."
        )
    more = "cases" if audit.paired.answers.cases.signals is None else "cases and names"
    found = "There is a real difference, which" if gap.low else "There is no clear difference, but one"
    return f"{found} may exceed {_tolerance(gap)}. More {more} would narrow the interval."
