"""Judging a criterion: the gap between the groups, and a verdict that weighs noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from typing import Any

import numpy as np

from fairdash.criteria import MEANS
from fairdash.metrics.intervals import ALPHA, Spread, pairs, pairwise_ratios, spread
from fairdash.metrics.measures import Measure


class Verdict(StrEnum):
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
    """Highest group minus lowest, with an interval that holds over all pairs of groups at once.

    `rate` names the rate compared, and `highest` and `lowest` the two groups that set the gap. `unmeasured`
    names the groups for which a compared rate is undefined. `clearest` is the rate and the pair of groups
    with the surest difference. `tolerance` is the widest gap that holds.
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

    @property
    def clearest_rate(self) -> str:
        return self.clearest[0] if self.clearest else "selection_rate"

    def to_dict(self) -> dict[str, Any]:
        figures = {key: getattr(self, key) for key in ("gap", "low", "high", "rate", "highest", "lowest")}
        return {**figures, "verdict": self.verdict.value}


@dataclass(frozen=True)
class RatioGap(Gap):
    """How far the lowest ratio of two groups' rates falls short of 1."""

    @property
    def ratio(self) -> float | None:
        return None if self.gap is None else 1 - self.gap

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "ratio": self.ratio}


@dataclass(frozen=True)
class AmountGap(Gap):
    """A gap between means, in the amounts' own units."""


def judge(
    compared: Mapping[str, Measure],
    names: Sequence[str],
    *,
    tolerance: float,
    alpha: float = ALPHA,
    counted: np.ndarray | bool = True,
) -> Gap:
    """The largest gap among the `counted` groups in any of these measures. All their pairs share `alpha`."""
    values = {name: np.where(counted, measure.value, np.nan) for name, measure in compared.items()}
    undefined = np.isnan(list(values.values()))
    comparisons = dict(zip(compared, map(pairs, (~undefined).sum(axis=1).tolist()), strict=True))
    level = alpha / max(sum(comparisons.values()), 1)
    spreads = {
        name: spread(values[name], *measure.limits(level), span=measure.span)
        for name, measure in compared.items()
        if comparisons[name]
    }
    unmeasured = tuple(compress(names, np.asarray(undefined.any(axis=0) & counted)))
    return gap_of(spreads, names, tolerance=tolerance, unmeasured=unmeasured)


def judge_ratio(
    name: str,
    measure: Measure,
    names: Sequence[str],
    *,
    against: np.ndarray,
    counted: np.ndarray,
    min_ratio: float,
    alpha: float = ALPHA,
) -> Gap:
    """The lowest ratio of a `counted` group's rate to the highest among the groups `against`.

    Which of those is truly the highest is unknown, so every pair is compared, and the pairs share `alpha`.
    """
    rate = measure.value
    undefined = np.isnan(rate)
    unmeasured, against = tuple(compress(names, undefined & counted)), against & ~undefined
    compared = (counted & ~undefined)[:, None] & against & ~np.eye(len(rate), dtype=bool)
    if not (compared.any() and rate[against].max() > 0):
        return RatioGap(unmeasured=unmeasured)
    ratios = pairwise_ratios(rate, *measure.limits(alpha / ((compared | compared.T).sum() / 2)))
    ratio, lower, upper = np.where(compared & ~np.isnan(ratios), ratios, np.inf)
    (lowest, highest), (below, above) = (divmod(int(side.argmin()), len(rate)) for side in (ratio, upper))
    if ratio.min() > 1:
        lowest = highest = int(np.where(against, rate, -1).argmax())
    shortfalls = (max(1 - float(side.min()), 0.0) for side in (ratio, upper, lower))
    gap, low, high = shortfalls
    found = Spread(gap, low, high, highest, lowest, (above, below))
    return RatioGap(**vars(gap_of({name: found}, names, tolerance=1 - min_ratio, unmeasured=unmeasured)))


def gap_of(
    spreads: Mapping[str, Spread], names: Sequence[str], *, tolerance: float, unmeasured: tuple[str, ...]
) -> Gap:
    """The widest of these spreads, with its verdict."""
    if not spreads:
        return Gap(unmeasured=unmeasured)
    rate, widest = max(spreads.items(), key=lambda item: item[1].gap)
    surest_rate, surest = max(spreads.items(), key=lambda item: (item[1].low, item[1].gap))
    low, high = surest.low, max(s.high for s in spreads.values())
    verdict = Verdict.of(low, high, most=tolerance)
    if verdict == Verdict.HOLDS and unmeasured:
        verdict = Verdict.INCONCLUSIVE
    clearest = surest_rate, names[surest.clearest[0]], names[surest.clearest[1]]
    highest, lowest = names[widest.highest], names[widest.lowest]
    kind = AmountGap if rate in MEANS else Gap
    return kind(verdict, widest.gap, low, high, rate, highest, lowest, unmeasured, clearest, tolerance)
