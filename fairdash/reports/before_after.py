"""A remedy as a picture: each group's rate on its way from before to after, the gap, and the scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from fairdash.analysis.comparison import Effect
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.charts.theme import NEUTRAL, colour
from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.curves import shares_by_standing
from fairdash.metrics.listing import largest_groups, standing
from fairdash.prose import capital
from fairdash.rates import RATES, Who
from fairdash.reports import price
from fairdash.reports.comparison import value_text
from fairdash.reports.figures import gap_text, rate_text
from fairdash.reports.picture import Axis, Dot, Picture, Strip
from fairdash.units import SHARES, points

_KEY = "Ring: before. Dot: after, with its 95% interval as a thin line."
_MOST_CURVES, _PEOPLE_FOR_TENTHS = 6, 200


@dataclass(frozen=True)
class Tile:
    """A figure's change in large type, under its `title` and over a `note`."""

    title: str
    change: str
    note: str = ""


@dataclass(frozen=True)
class ScoreCurve:
    """One group's `shares` in equal slices of everyone, from the lowest scores to the highest."""

    group: int
    name: str
    shares: tuple[float, ...]


def rates_drawn(effects: Sequence[Effect], criterion: Criterion) -> list[str]:
    """The criterion's rates that set its gap, before or after. Equalized odds has two, and either may."""
    rates = criterion.rates(adverse=effects[0].before.adverse)
    setting = {audit.criteria[criterion].rate for one in effects for audit in (one.before, one.after)}
    return [rate for rate in rates if rate in setting] or [rates[0]]


def moves_picture(
    effect: Effect, criterion: Criterion, rate: str, *, most: int = 8, beside: Sequence[Effect] = ()
) -> Picture:
    """Of the groups that set the gap and then the largest, `most` in all. Effects `beside` it get the same axis."""
    audits = [effect.before, *(one.after for one in (effect, *beside))]
    setters = [name for audit in audits for name in _ends(audit, criterion, rate) or ()]
    drawn = largest_groups(effect.before, most, first=setters)
    axis = _axis(audits, rate, drawn)
    strips = [_group_strip(effect, at, rate, axis) for at in drawn]
    for name, audit in (("Gap before", effect.before), ("Gap after", effect.after)):
        strips.append(_gap_strip(name, audit, criterion, rate, axis))
    title, groups = capital(effect.after.standard.words.share(rate)), len(effect.after.groups)
    if len(drawn) < groups:
        title += f" (for {len(drawn)} of the {groups} groups)"
    return Picture(title, tuple(strips), (SHARES.tick_text(axis.low), SHARES.tick_text(axis.high)), _KEY)


def _axis(audits: Sequence[Audit], rate: str, drawn: Sequence[int]) -> Axis:
    """To the next 5% beyond every dot, and beyond the intervals of the groups that are compared."""
    ends: list[float] = []
    for group in (audit.groups[at] for audit in audits for at in drawn):
        if (found := group.rates[rate]).value is not None:
            ends += found.with_limits if group.counted else [found.value]
    low = min(floor(20 * min(ends, default=0)), 19)
    return Axis(low / 20, max(ceil(20 * max(ends, default=1)), low + 1) / 20)


def _group_strip(effect: Effect, at: int, rate: str, axis: Axis) -> Strip:
    group, ink = effect.after.groups[at], colour(at)
    was, now = effect.before.groups[at].rates[rate], group.rates[rate]
    name, label = group.name + standing(group), f"{rate_text(was).figure} → {rate_text(now).figure}"
    moves = (
        f"{one.gained:,.0f} gain, {one.lost:,.0f} lose" for one in effect.groups if one.group == group.name
    )
    note = next(moves, "")
    if was.value is None or now.value is None:
        return Strip(name, label, note=note)
    return Strip(
        name,
        label,
        (axis.box(was.value, now.value, ink, 0.3), axis.interval(now)),
        (Dot(axis.at(was.value), ink, hollow=True), Dot(axis.at(now.value), ink)),
        note,
        f"Before: {rate_text(was)}, {was.people_text}. After: {rate_text(now)}, {now.people_text}.",
    )


def _ends(audit: Audit, criterion: Criterion, rate: str) -> tuple[str, str] | None:
    """The two groups between which the gap in this rate lies. None if it is undefined or withheld."""
    gap = audit.criteria[criterion]
    if gap.suppressed or gap.lowest is None or gap.highest is None:
        return None
    if gap.rate == rate:
        return gap.lowest, gap.highest
    rates = {name: audit.group(name).rates[rate] for name in gap.compared.get(rate, ())}
    if len(rates) < 2 or any(one.value is None for one in rates.values()):
        return None
    ranked = sorted(rates, key=lambda name: rates[name].measured)
    return ranked[0], ranked[-1]


def _gap_strip(name: str, audit: Audit, criterion: Criterion, rate: str, axis: Axis) -> Strip:
    gap = audit.criteria[criterion]
    if (ends := _ends(audit, criterion, rate)) is None:
        return Strip(name, "not shown" if gap.gap is not None else gap_text(gap).figure)
    low, high = (audit.group(end).rates[rate].measured for end in ends)
    boxes, between = (axis.box(low, high, NEUTRAL, 0.5),), f"Between {ends[0]} and {ends[1]}"
    if gap.rate != rate:
        return Strip(name, points(high - low), boxes, detail=between)
    return Strip(name, gap_text(gap).figure, boxes, note=f"({gap_text(gap).interval})", detail=between)


def tiles(effect: Effect, criterion: Criterion, *, sound: bool = True) -> Iterator[Tile]:
    """The gap, the price, and the people whose decision changes. A model that is not `sound` gets no verdict."""
    words = effect.after.standard.words
    was, now = (audit.criteria[criterion] for audit in (effect.before, effect.after))
    before, after = (gap_text(gap, ratio_word="").figure for gap in (was, now))
    kind = "ratio" if criterion.definition.compared_by == "ratio" else "gap"
    yield Tile(
        f"{words.title(criterion)} {kind}",
        f"{before.removesuffix(' points')} → {after}",
        f"{was.verdict} → {now.verdict if sound else 'meaningless'}",
    )
    if effect.after.has_usable_outcomes:
        found = (price.found_text(price.found_share(side)) for side in (effect.old, effect.new))
        yield Tile("The price: whom it finds", " → ".join(found), f"of 100 {words.who_did}")
    if effect.weighs_outcomes and not effect.analysis.settings.keeps_volume:
        values = (value_text(effect.measure, value) for value in effect.values)
        yield Tile(effect.measure.name, " → ".join(values), effect.change.word)
    moved = f"{effect.gained:,.0f} gain, {effect.lost:,.0f} lose"
    yield Tile(f"Of all {effect.people:,.0f} {words.people}", moved, price.volume_sentence(effect))


def score_curves(judged: CandidateEvaluation, rate: str) -> tuple[ScoreCurve, ...]:
    """Among the people whom the rate is a share of, for the largest groups that have enough of them."""
    audit, tally = judged.audit, judged.tally
    outcomes = {Who.POSITIVE: [1], Who.NEGATIVE: [0]}.get(RATES[rate].among, [0, 1])
    people = tally.totals[0][:, outcomes].sum(axis=1)
    enough = np.flatnonzero(audit.counted & (people >= audit.standard.min_group)).tolist()
    if not judged.candidate.has_scores or len(enough) < 2:
        return ()
    drawn = largest_groups(audit, _MOST_CURVES, enough)
    shares = shares_by_standing(
        tally, outcomes, slices=10 if people[drawn].min() >= _PEOPLE_FOR_TENTHS else 5
    )
    return tuple(ScoreCurve(at, tally.names[at], tuple(shares[at].tolist())) for at in drawn)
