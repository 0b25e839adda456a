"""Judging a criterion: the gap between the groups, and a verdict that weighs noise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import compress
from typing import Any, Protocol

import numpy as np

from fairdash.metrics.eligibility import Eligibility, PairStanding, groups_in
from fairdash.metrics.intervals import ALPHA, Spread
from fairdash.metrics.rates import GroupRates
from fairdash.units import SHARES, Units

ALL_KNOWN = Eligibility()
LARGE_SHARE = 0.5
"""Pairs of large groups keep at least this share of the chance of a false `fails`, however many groups are small."""


class SizedMeasure(Protocol):
    """A `Measure` that knows how many people it rests on."""

    @property
    def units(self) -> Units: ...

    @property
    def value(self) -> np.ndarray: ...

    def differences(self, alpha: float) -> np.ndarray: ...

    def for_pairs(self, wanted: np.ndarray) -> "SizedMeasure":
        """The same, but free to leave the differences of other pairs undefined."""

    @property
    def denominator(self) -> np.ndarray: ...


class Verdict(StrEnum):
    """What an interval says of a limit."""

    HOLDS = "holds"
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    UNDEFINED = "undefined"

    @classmethod
    def of(cls, low: float, high: float, *, least: float = -np.inf, most: float = np.inf) -> "Verdict":
        """Whether an interval lies wholly inside the band from `least` to `most`, or wholly outside it."""
        if low > most or high < least:
            return cls.FAILS
        return cls.HOLDS if least <= low and high <= most else cls.INCONCLUSIVE


@dataclass(frozen=True)
class Gap:
    """The gap in one criterion: highest group minus lowest,
    with an interval that holds over all pairs of groups at once.

    `rate` names the rate compared, and `highest` and `lowest` the two groups that set the gap. `clearest`
    is the rate and the pair of groups with the surest difference, or with a chosen reference its surest
    difference from another group. `clearest_low` is that pair's low limit. `tolerance` is the widest gap that holds.

    `compared` names, for each rate, the groups that the gap is taken over, and `exceptions` the small ones among
    them that are there because they clearly fail. `too_small` names the other known groups with too few people
    behind a rate. Without `two_large` groups in every rate, or with `unmeasured` large groups that could not be
    set against each other, the verdict cannot be `holds`. Nor can it with `unscored` groups, whose people without
    a score could change it.

    `rests_on` names the groups whose rates set the gap, its limits or the clearest pair. In a document that may not
    tell one of those rates, the gap is `suppressed`, and has only its verdict.
    """

    verdict: Verdict = Verdict.UNDEFINED
    gap: float | None = None
    low: float | None = None
    high: float | None = None
    rate: str | None = None
    highest: str | None = None
    lowest: str | None = None
    unmeasured: tuple[str, ...] = ()
    clearest: tuple[str, str, str] | None = None
    tolerance: float = 0.0
    too_small: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    two_large: bool = True
    unscored: tuple[str, ...] = ()
    clearest_low: float = 0.0
    compared: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False, compare=False)
    rests_on: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    suppressed: bool = False
    units: Units = field(default=SHARES, repr=False)

    @property
    def measured(self) -> tuple[float, float, float]:
        """The gap and its two limits, where it is known to be defined."""
        assert self.gap is not None
        assert self.low is not None
        assert self.high is not None
        return self.gap, self.low, self.high

    @property
    def is_beyond_limit(self) -> bool:
        """As measured, without allowing for chance."""
        return self.gap is not None and self.gap > self.tolerance

    @property
    def severity(self) -> tuple[float, float]:
        """For sorting: the part of the gap that is sure, and then the gap seen. An undefined one comes last."""
        if self.gap is None or self.low is None:
            return -1, -1
        return self.low, self.gap

    def unsettled(self) -> "Gap":
        """The same gap, where something else keeps it from holding."""
        return replace(self, verdict=Verdict.INCONCLUSIVE) if self.verdict == Verdict.HOLDS else self

    @property
    def clearest_rate(self) -> str | None:
        return self.clearest[0] if self.clearest else None

    @property
    def clearest_is_widest(self) -> bool:
        """Whether the clearest pair of groups also sets the gap."""
        return self.clearest is None or {self.highest, self.lowest} == set(self.clearest[1:])

    def to_dict(self) -> dict[str, Any]:
        figures = {key: getattr(self, key) for key in ("gap", "low", "high", "rate", "highest", "lowest")}
        too_small = {"too_small": list(self.too_small)} if self.too_small else {}
        withheld = {"withheld": True} if self.suppressed else {}
        return {**figures, "verdict": self.verdict.value, **too_small, **withheld}


@dataclass(frozen=True)
class RatioGap(Gap):
    """How far the lowest ratio of two groups' rates falls short of 1."""

    @property
    def ratio(self) -> float | None:
        return None if self.gap is None else 1 - self.gap

    @property
    def limit(self) -> float:
        """The `ratio` beyond which it fails."""
        return 1 - self.tolerance

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "ratio": self.ratio}


@dataclass(frozen=True)
class HarmGap(RatioGap):
    """A `RatioGap` in the bad result, told the other way up: the highest rate over the lowest.

    Where the lowest rate is 0 there is no `ratio` and no upper limit, and the lower limit decides.
    """

    @property
    def ratio(self) -> float | None:
        return _times(self.gap)

    @property
    def ratio_limits(self) -> tuple[float | None, float | None]:
        return _times(self.low), _times(self.high)

    @property
    def limit(self) -> float:
        return 1 / (1 - self.tolerance)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | dict(zip(("ratio_low", "ratio_high"), self.ratio_limits, strict=True))


def _times(shortfall: float | None) -> float | None:
    return None if shortfall is None or shortfall >= 1 else 1 / (1 - shortfall)


def judge(
    compared: Mapping[str, SizedMeasure],
    names: Sequence[str],
    *,
    tolerance: float,
    alpha: float = ALPHA,
    eligibility: Eligibility = ALL_KNOWN,
    reference: int | None = None,
) -> Gap:
    """The largest difference between two groups in any of these measures. All their pairs share `alpha`.

    A `reference` changes only the `clearest` pair.
    """

    pairs = {name: eligibility.pairs(one.value, one.denominator) for name, one in compared.items()}
    gap = judge_pairs(
        pairs,
        lambda name, level, wanted: compared[name].for_pairs(wanted).differences(level),
        names,
        eligibility.known,
        tolerance,
        alpha,
        reference,
    )
    return replace(gap, units=next((measure.units for measure in compared.values()), SHARES))


def judge_ratio(
    name: str,
    measure: GroupRates,
    names: Sequence[str],
    *,
    min_ratio: float,
    alpha: float = ALPHA,
    eligibility: Eligibility = ALL_KNOWN,
    reference: int | None = None,
) -> Gap:
    """The lowest ratio of one group's rate to another's. With a `reference`, it is one of the two.

    Which group is truly the highest is unknown, so every pair is compared, and the pairs share `alpha`.
    """
    chosen = np.arange(len(names)) == reference
    eligibility = replace(eligibility, known=eligibility.known | chosen)
    pairs = eligibility.pairs(measure.value, measure.denominator)
    if reference is not None:
        pairs = replace(pairs, measured=pairs.measured & (chosen | chosen[:, None]))
    gap = judge_pairs(
        {name: pairs}, _shortfalls(measure), names, eligibility.known, 1 - min_ratio, alpha, reference
    )
    return RatioGap(**vars(_from_the_top(gap, measure, names) if reference is None else gap))


def judge_harm(
    name: str,
    measure: GroupRates,
    names: Sequence[str],
    *,
    min_ratio: float,
    alpha: float = ALPHA,
    eligibility: Eligibility = ALL_KNOWN,
    reference: int | None = None,
) -> Gap:
    """The highest ratio of two groups' rates of the bad result. A `reference` changes only the `clearest` pair."""
    pairs = {name: eligibility.pairs(measure.value, measure.denominator)}
    gap = judge_pairs(pairs, _shortfalls(measure), names, eligibility.known, 1 - min_ratio, alpha, reference)
    return HarmGap(**vars(_from_the_top(gap, measure, names)))


def _from_the_top(gap: Gap, measure: GroupRates, names: Sequence[str]) -> Gap:
    """Against a rate of 0 every group has the same ratio, so the ratio cannot tell which is the highest."""
    if gap.gap != 1 or gap.rate is None:
        return gap
    rates = dict(zip(names, measure.value, strict=True))
    highest = max(reversed(gap.compared[gap.rate]), key=rates.__getitem__)
    return replace(gap, highest=highest, rests_on=gap.rests_on | {highest})


def _shortfalls(measure: GroupRates) -> Callable[[str, float, np.ndarray], np.ndarray]:
    def at_level(_name: str, level: float, _wanted: np.ndarray) -> np.ndarray:
        ratio, lower, upper = measure.ratios(level)
        return 1 - np.array([ratio.T, upper.T, lower.T])

    return at_level


def judge_pairs(
    pairs: Mapping[str, PairStanding],
    excess: Callable[[str, float, np.ndarray], np.ndarray],
    names: Sequence[str],
    known: np.ndarray | bool,
    tolerance: float,
    alpha: float,
    reference: int | None,
) -> Gap:
    """`excess(rate, level, wanted)[:, i, j]` is how far i is ahead of j in a wanted pair, with its low and high limit.

    Small groups can only fail a criterion, so they take a share of `alpha` from the low limit alone.
    """
    counted = sum(one.counted.sum() for one in pairs.values()) / 2
    small = sum(one.small.sum() for one in pairs.values()) / 2
    share = max(counted / (counted + small), LARGE_SHARE) if small else 1.0
    spreads, with_reference, compared = {}, {}, {}
    too_small, exceptions = np.zeros((2, len(names)), dtype=bool)
    for rate, one in pairs.items():
        shown = one.counted
        if shown.any():
            found = excess(rate, alpha / counted, one.counted)
            if small:
                found[1] = excess(rate, alpha * share / counted, one.counted)[1]
                others = excess(rate, alpha * (1 - share) / small, one.measured & ~one.counted)
                found = np.where(one.counted, found, others)
                shown = one.with_exceptions(found[1] > tolerance)
            if widest := _spread(np.where(shown, found, np.nan)):
                spreads[rate] = widest
            if reference is not None and (own := _spread(np.where(_with(reference, shown), found, np.nan))):
                with_reference[rate] = own
        compared[rate] = tuple(compress(names, groups_in(shown)))
        few = known & one.few.diagonal()
        exceptions |= few & groups_in(shown & ~one.counted)
        too_small |= few
    gap = replace(
        _widest(spreads, with_reference or spreads, names, tolerance),
        compared=compared,
        too_small=tuple(compress(names, too_small & ~exceptions)),
        exceptions=tuple(compress(names, exceptions)),
        two_large=all(one.large.any() for one in pairs.values()),
    )
    return gap if gap.two_large else gap.unsettled()


def _with(reference: int, shown: np.ndarray) -> np.ndarray:
    """The pairs of the reference with each group that is shown."""
    chosen = np.arange(len(shown)) == reference
    pairs = np.outer(chosen, groups_in(shown) & ~chosen)
    return pairs | pairs.T


def _spread(found: np.ndarray) -> Spread | None:
    """The largest excess lies between the largest of the pairs' low limits and the largest of their high ones."""
    excess, lower, upper = np.where(np.isnan(found), -np.inf, found)
    if excess.max() == -np.inf:
        return None
    size = len(excess)
    # Among ties, the highest is the last group and the lowest the first.
    from_end, lowest = divmod(int(excess[::-1].argmax()), size)
    clearest = divmod(int(lower.argmax()), size)
    low, loosest = max(float(lower.max()), 0.0), divmod(int(upper.argmax()), size)
    return Spread(
        float(excess.max()), low, float(upper.max()), size - 1 - from_end, lowest, clearest, loosest
    )


def _widest(
    spreads: Mapping[str, Spread], told: Mapping[str, Spread], names: Sequence[str], tolerance: float
) -> Gap:
    """The clearest pair is taken from those that may be `told`."""
    if not spreads:
        return Gap()
    rate, widest = max(spreads.items(), key=lambda item: item[1].gap)
    surest_rate, surest = max(told.items(), key=lambda item: (item[1].low, item[1].gap))
    lower, upper = max(spreads.values(), key=lambda s: s.low), max(spreads.values(), key=lambda s: s.high)
    low, high = lower.low, upper.high
    setters = widest.highest, widest.lowest, *surest.clearest, *lower.clearest, *upper.loosest
    return Gap(
        Verdict.of(low, high, most=tolerance),
        widest.gap,
        low,
        high,
        rate,
        highest=names[widest.highest],
        lowest=names[widest.lowest],
        clearest=(surest_rate, names[surest.clearest[0]], names[surest.clearest[1]]),
        clearest_low=surest.low,
        tolerance=tolerance,
        rests_on=frozenset(names[at] for at in setters),
    )


def requiring_pairs(gap: Gap, met: np.ndarray, large: np.ndarray, names: Sequence[str]) -> Gap:
    """A gap among like people cannot hold unless every two `large` groups have `met`, at some score or segment."""
    apart = np.outer(large, large) & ~met & ~np.eye(len(large), dtype=bool)
    unmeasured = tuple(compress(names, groups_in(apart)))
    return replace(gap.unsettled(), unmeasured=unmeasured) if unmeasured else gap
