"""What an audit's own figures warn of."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from fairdash.criteria import Criterion
from fairdash.data.unknown import says_unknown
from fairdash.errors import listed
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.measures import UNEVEN_WEIGHTS, Sums
from fairdash.notes import Kind, Note

if TYPE_CHECKING:
    from fairdash.metrics.audit import Audit

SKEWED_GROUP = 1_000
LONG_TAIL = 0.6
LONGER_TAIL = 1.1


def cautions_of(audit: "Audit") -> Iterator[Note]:
    yield from _misleading_amounts(audit) if audit.numeric else _misleading(audit)
    yield from _skewed(audit) if audit.numeric else _reference_below(audit)
    yield from _unmeasured(audit)
    yield from _thin(audit)
    if audit.policy.randomized:
        yield Note(Kind.ASSUMED, "Some decisions are drawn by lottery, so these are the expected rates.")


def _misleading(audit: "Audit") -> Iterator[Note]:
    words = audit.standard.words
    if (of_all := audit.parity_of_all) and of_all.gap is not None:
        yield Note(
            Kind.MISLEADING,
            "These figures leave out people with no outcome, which skews them if outcomes are known mainly "
            f"for those {words.selected}. With those people, the gap in demographic parity is "
            f"{100 * of_all.gap:.1f} "
            f'points, with the verdict "{of_all.verdict}". Four fifths, and selection against the reference group, '
            "count them too. To audit everyone, name no outcome column.",
        )
    if audit.treats_all_alike:
        who = "Everybody" if audit.overall["selection_rate"].value else "Nobody"
        yield Note(
            Kind.MISLEADING,
            f"{who} is {words.selected}, so gaps of 0 say nothing about the model. Try another threshold.",
        )
    right, wrong = audit.overall["true_positive_rate"].high, audit.overall["false_positive_rate"].low
    if right is not None and wrong is not None and right < wrong:
        yield Note(
            Kind.MISLEADING,
            f"Those {words.who_did_not} are {words.selected} more often than those {words.who_did}, so these "
            "figures are probably the wrong way round. Check which outcome a high score predicts.",
            "positive",
        )
    if audit.parity_hides_ratio:
        yield Note(
            Kind.MISLEADING,
            "Demographic parity holds, but four fifths fails. Where few get the good result, a few points can be "
            "most of a group's chance.",
        )


def _reference_below(audit: "Audit") -> Iterator[Note]:
    """Four fifths against a chosen reference cannot show that the reference itself fares badly."""
    everyone = audit.of_everyone
    if audit.standard.reference is None or everyone.roster.reference is None:
        return
    reference = everyone.groups[everyone.roster.reference]
    rates = everyone.by_group["selection_rate"].beneficial(adverse=audit.adverse).rate
    best = rates[everyone.counted & everyone.roster.known & ~np.isnan(rates)].max(initial=0)
    below = rates[everyone.roster.reference] < audit.standard.min_ratio * best - 1e-12
    if below and audit.criteria[Criterion.FOUR_FIFTHS].verdict != Verdict.FAILS:
        yield Note(
            Kind.MISLEADING,
            f'Four fifths is taken against "{reference.name}", who get the good result only '
            f"{rates[everyone.roster.reference] / best:.0%} as often as the highest group. It cannot show that "
            "they fare worse. To test that, choose another reference group, or none.",
            "reference",
        )


def _skewed(audit: "Audit") -> Iterator[Note]:
    """A low mean can be an accident where a small group's amounts have a longer tail than the others'.

    For amounts that are never negative, the standard deviation over the mean measures that tail.
    """
    assert audit.tally.means is not None
    for criterion in (Criterion.MEAN_PREDICTION, Criterion.MEAN_ABSOLUTE_ERROR):
        gap, sums = audit.criteria[criterion], audit.tally.means.by_group[criterion].sums
        if gap.verdict != Verdict.FAILS or (criterion == audit.parity and audit.tally.score_range[0] < 0):
            continue
        own = Sums(sums.moments[..., audit.tally.names.index(str(gap.lowest))])
        rest = Sums(sums.moments.sum(axis=-1) - own.moments)
        with np.errstate(divide="ignore", invalid="ignore"):
            tail, others = (np.sqrt(part.variance) / part.mean for part in (own, rest))
        if own.kish_size < min(SKEWED_GROUP, rest.kish_size) and tail > max(LONG_TAIL, LONGER_TAIL * others):
            yield Note(
                Kind.MISLEADING,
                f'The {criterion.replace("_", " ")} of "{gap.lowest}" may be low by chance: they are few, and more '
                'skewed than the others, so their mean rests on rare large amounts. The verdict "fails" is less '
                "sure than it seems.",
            )


def _misleading_amounts(audit: "Audit") -> Iterator[Note]:
    if (of_all := audit.parity_of_all) and of_all.gap is not None:
        yield Note(
            Kind.MISLEADING,
            "These figures leave out people with no outcome. With those people, the gap in mean prediction is "
            f'{of_all.gap:,.6g}, with the verdict "{of_all.verdict}". The mean prediction against the reference '
            "group counts them too. To audit everyone, name no outcome column.",
        )
    if audit.treats_all_alike:
        yield Note(
            Kind.MISLEADING, "Everybody gets the same amount, so a gap of 0 says nothing about the model."
        )
    assert audit.tally.means is not None
    outcomes, residuals = (audit.tally.means.overall[name] for name in ("mean_outcome", "mean_residual"))
    if abs(residuals.value[0]) > 0.75 * outcomes.sums.variance[0] ** 0.5:
        yield Note(
            Kind.MISLEADING,
            "The predictions lie far from the outcomes for everyone, so the two may be in different units, such as "
            "a logarithm and money. If so, the errors mean nothing.",
        )


def _unmeasured(audit: "Audit") -> Iterator[Note]:
    groups = [group for group in audit.groups if group.counted]
    if len(audit.groups) < 2:
        yield Note(Kind.MISLEADING, "There is only one group, so there is nothing to compare.")
    elif len(groups) < 2:
        yield Note(
            Kind.MISLEADING,
            f"Fewer than two known groups have {audit.standard.min_group} people, so there are no verdicts. To "
            "compare smaller groups, lower the minimum group size.",
            "min-group",
        )
    if empty := [group.name for group in groups if not group.n]:
        yield Note(
            Kind.UNMEASURED,
            f"Nobody from {listed(empty)} is among these people, so no criterion can be said to hold.",
        )
    for rate in () if audit.numeric else ("true_positive_rate", "false_positive_rate"):
        lacking = [group.name for group in groups if group.n and not group.rates[rate].of]
        if lacking and audit.tally.labelled:
            yield Note(
                Kind.UNMEASURED,
                f"There are no {audit.standard.words.among(rate)} in {listed(lacking)}, so their "
                f"{rate.replace('_', ' ')} is undefined. It is left out of the gaps that use it, which "
                "then cannot be said to hold.",
            )


def _thin(audit: "Audit") -> Iterator[Note]:
    if audit.left_out:
        yield Note(
            Kind.LEFT_OUT,
            f"The criteria leave out groups that are unknown or have under {audit.standard.min_group} people: "
            f"{listed(group.name for group in audit.left_out)}. Each is still compared with the reference group.",
        )
    figures = "means" if audit.numeric else "rates"
    if small := [group.name for group in audit.groups if group.counted and 0 < group.n < SMALL_GROUP]:
        yield Note(
            Kind.UNCERTAIN,
            f"Fewer than {SMALL_GROUP} people are in {listed(small)}, so their {figures} are uncertain.",
        )
    if audit.tally.weighted:
        people, weight, squared = audit.tally.totals.sum(axis=2)
        if len(uneven := np.flatnonzero(people * squared > UNEVEN_WEIGHTS * weight**2)):
            yield Note(
                Kind.UNCERTAIN,
                f"A few people carry much of the weight in {listed(audit.tally.names[index] for index in uneven)}. "
                "The intervals allow for that, but can be too narrow where a group has under ten such people.",
            )
    values = dict.fromkeys(part for key in audit.tally.keys for part in key if part and says_unknown(part))
    if values:
        yield Note(
            Kind.ASSUMED,
            f"{listed(values)} may mean that the group is not known, so it is the reference only if you choose it. "
            "You can count it as missing instead.",
            "missing",
        )
