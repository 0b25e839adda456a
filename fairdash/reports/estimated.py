"""Estimated groups in words and pictures: the range of a gap, what each method assumes, and the check."""

from collections.abc import Iterator

import numpy as np

from fairdash.charts.theme import colour
from fairdash.criteria import Criterion
from fairdash.data.reported import LEAST_REPORTED, GroupCheck
from fairdash.metrics.audit import Audit
from fairdash.metrics.by_method import by_method
from fairdash.metrics.criteria import Gap, HarmGap, RatioGap, Verdict
from fairdash.metrics.estimators import Method
from fairdash.metrics.listing import standing
from fairdash.metrics.ranged import RangedRates
from fairdash.metrics.rates import Estimate
from fairdash.prose import capital, listed
from fairdash.rates import RATES
from fairdash.reports.blocks import Block, Card, Cards, Table, Text
from fairdash.reports.figures import number_text, rate_text, ratio_text, text_table
from fairdash.reports.picture import Axis, Dot, Picture, Strip
from fairdash.units import SHARES, UNDEFINED, per_people, percent

METHODS = {
    Method.WEIGHTED: (
        "Weighted",
        "the decisions follow only what the probabilities were made from, such as the place. If they follow the group "
        "itself, it understates the gap",
    ),
    Method.REGRESSION: (
        "Regression",
        "the decisions follow the group, and place and name add nothing. If they follow the place, it "
        "overstates the gap",
    ),
    Method.WITHIN_AREAS: (
        "Within areas",
        "among neighbours, the decisions follow the group and not the name itself. The place may matter in any way",
    ),
}
"""Each method's title, and what it assumes."""
_SLIGHT = 0.2
_CLEARLY_IMPOSSIBLE = 0.05


def _span(texts: list[str]) -> str:
    return f"about {texts[0]}" if texts[0] == texts[-1] else f"between {texts[0]} and {texts[-1]}"


def _by_method(audit: Audit, rate: str, above: str, below: str) -> np.ndarray:
    """The two groups' rates (the first axis) by method."""
    pair = [audit.tally.names.index(name) for name in (above, below)]
    return np.array([rates.rate[pair] for rates in by_method(audit, rate).values()]).T


def range_sentence(audit: Audit, gap: Gap) -> str:
    """The criterion's surest difference, from its lowest estimate to its highest."""
    assert gap.clearest is not None
    (rate, above, below), words = gap.clearest, audit.standard.words
    if too_vague := [name for name in (above, below) if audit.group(name).too_vague]:
        return f"The probabilities are too vague to tell how {words.people} in {listed(too_vague)} fare."
    high, low = _by_method(audit, rate, above, below)
    if isinstance(gap, RatioGap):
        if audit.adverse != isinstance(gap, HarmGap):
            high, low = 1 - high, 1 - low
        is_harm = isinstance(gap, HarmGap)
        (first, own), (second, other) = (
            ((above, high), (below, low)) if is_harm else ((below, low), (above, high))
        )
        if other.min() > 0:
            result, times = (
                "bad" if is_harm else "good",
                _span([f"{ratio:,.2f}" for ratio in np.sort(own / other)]),
            )
            return f"By these estimates, “{first}” gets the {result} result {times} times as often as “{second}”."
    apart, did = np.sort(np.subtract(*_by_method(audit, rate, above, below))), words.did(RATES[rate].counted)
    if apart[-1] < 0:
        apart, above, below = -apart[::-1], below, above
    if apart[0] < 0:
        return (
            f"The estimates disagree on whether more {words.among(rate)} {did} in “{above}” or in “{below}”."
        )
    every, _ = per_people(apart[-1])
    more = [f"{int(every.replace(',', '')) * one:,.0f}" for one in apart]
    return f"Of every {every} {words.among(rate)}, {_span(more)} more {did} in “{above}” than in “{below}”."


def how_sure_of_range(audit: Audit, criterion: Criterion, limit: str) -> str:
    """For a verdict that is `fails` or `inconclusive`. `limit` is as "your tolerance of 5 points"."""
    gap, name = audit.criteria[criterion], audit.standard.words.name(criterion)
    if gap.verdict == Verdict.FAILS:
        return f"Every estimate is beyond {limit}, even allowing for chance, so {name} fails."
    if gap.clearest and any(audit.group(one).too_vague for one in gap.clearest[1:]):
        return "People's probabilities hardly differ, so they cannot tell the groups apart."
    if gap.high is not None and gap.high <= gap.tolerance:
        return f"Every estimate is within {limit}. But all rest on assumptions, so {name} cannot be said to hold."
    return f"The estimates, with their intervals, lie on both sides of {limit}. This is not a pass."


def range_picture(audit: Audit, rate: str, whose: str = "") -> Picture:
    """A dot for each method's estimate of each group's rate."""
    estimates = [rates.rate for rates in by_method(audit, rate).values()]
    shown = [group.rates[rate] for group in audit.groups]
    ends = (
        (one.high if group.counted else one.value) or 0
        for group, one in zip(audit.groups, shown, strict=True)
    )
    axis, strips = Axis(*SHARES.axis(0, max(ends))), []
    for at, (group, figure) in enumerate(zip(audit.groups, shown, strict=True)):
        name = group.name + standing(group)
        if figure.value is None:
            strips.append(Strip(name, str(rate_text(figure))))
            continue
        own = sorted(float(rates[at]) for rates in estimates)
        label = " to ".join(dict.fromkeys(percent(end, 0) for end in (own[0], own[-1])))
        dots = tuple(Dot(axis.at(one), colour(at)) for one in own)
        strips.append(
            Strip(name, label, (axis.interval(figure),), dots, detail=f"About {figure.of:,.0f} people")
        )
    return Picture(
        f"{capital(audit.standard.words.share(rate))}{whose}, estimated",
        tuple(strips),
        (SHARES.tick_text(axis.low), SHARES.tick_text(axis.high)),
        "Each dot is one method's estimate. Thin lines span their 95% intervals.",
    )


def methods_cards(audit: Audit) -> Iterator[Cards]:
    """Each method's gap and ratio in selection, for the two groups that differ most surely."""
    clearest = audit.criteria[audit.task.parity].clearest
    if not audit.is_estimated or clearest is None:
        return
    rate, *pair = clearest
    ahead, behind = pair[::-1] if audit.adverse else pair
    places, cards = [audit.tally.names.index(name) for name in (behind, ahead)], []
    for method, rates in by_method(audit, rate).items():
        title, assumption = METHODS[method]
        apart, ratio = _gap_and_ratio(rates, places, audit)
        lines = {
            "Assumption": f"{capital(assumption)}.",
            f"“{behind}” less “{ahead}”": apart,
            "Ratio of the good result": ratio,
        }
        cards.append(Card(title, "", lines))
    yield Cards("What each method finds, and assumes", tuple(cards))


def _gap_and_ratio(rates: RangedRates, pair: list[int], audit: Audit) -> tuple[str, str]:
    if (np.abs(rates.by_method[0, pair] - 0.5) > 0.5 + _CLEARLY_IMPOSSIBLE).any():
        return "An impossible rate, so this does not fit the data", UNDEFINED
    alpha = audit.standard.alpha
    apart = rates.differences(alpha)[:, pair[0], pair[1]]
    ratio = rates.beneficial(adverse=audit.adverse).ratios(alpha)[:, pair[0], pair[1]]
    is_bounded = np.isfinite(ratio).all()
    return SHARES.difference_text(Estimate(*apart)), ratio_text(Estimate(*ratio)) if is_bounded else UNDEFINED


def methods_view(audit: Audit) -> Iterator[Block]:
    for cards in methods_cards(audit):
        yield Table(cards.title, text_table({"Method": card.title, **card.lines} for card in cards.cards))
        yield Text(
            "The truth may lie outside them all if the probabilities are wrong for these people, or if the decisions "
            "follow the name itself. These intervals are for this pair of groups alone.",
            "note",
        )


def check_view(audit: Audit) -> Iterator[Block]:
    """How well the probabilities match the groups that some people reported."""
    check = audit.tally.estimators and audit.tally.estimators.check
    if not check:
        return
    groups = dict(zip(audit.tally.names, check.groups, strict=False))
    if not any(one.slope for one in groups.values()):
        yield Text(
            f"The probabilities cannot be checked. That takes {LEAST_REPORTED} people who reported a group, "
            "and as many who reported another."
        )
        return
    found: dict[str, list[str]] = {}
    for name, one in groups.items():
        if fault := _fault(one):
            found.setdefault(fault, []).append(name)
    faults = " and ".join(f"{fault} for {listed(names)}" for fault, names in found.items())
    verdict = f"are {faults}" if faults else "show no clear mismatch"
    yield Text(f"Among the {check.people:,.0f} people who reported their group, the probabilities {verdict}.")
    rows = [
        (
            name,
            f"{one.expected:,.0f}",
            f"{one.found:,.0f}",
            number_text(Estimate(*one.slope), ".2f") if one.slope else "too few",
        )
        for name, one in groups.items()
    ]
    yield Table(
        "The probabilities against reported groups",
        text_table(rows, ["Group", "Expected", "Reported", "Match (1 is right)"]),
    )
    yield Text(
        "The match is how much the share who reported a group rises with its probability: under 1 is overconfident, "
        "and 0 tells nothing. Those who report may be unlike the rest.",
        "note",
    )


def _fault(group: GroupCheck) -> str | None:
    if group.slope is None:
        return None
    _, low, high = group.slope
    if group.is_contradicted:
        return "wrong"
    if high < 1 - _SLIGHT:
        return "overconfident"
    return "too cautious" if low > 1 + _SLIGHT else None


def estimation_view(audit: Audit) -> Iterator[Block]:
    yield from methods_view(audit)
    yield from check_view(audit)
