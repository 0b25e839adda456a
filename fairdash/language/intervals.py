"""95% intervals for items that come in clusters: pairs by one writer, sentences about one occupation.

Items of a cluster tend to agree, so they carry less evidence than their number suggests. Every interval
here comes from leaving out one whole cluster at a time (the jackknife).
"""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import special


@dataclass(frozen=True)
class Estimate:
    """A figure from `n` items. What cannot be worked out is NaN, never 0."""

    value: float
    low: float
    high: float
    n: int
    without: Mapping[Hashable, float] = field(repr=False)
    """The value with each cluster left out. Two estimates on the same items are compared through it."""

    def side_of(self, level: float) -> int:
        """1 if the whole interval lies above `level`, -1 if below, else 0."""
        return int(self.low > level) - int(self.high < level)

    def within(self, lowest: float, highest: float) -> "Estimate":
        low, high = np.clip([self.low, self.high], lowest, highest)
        return replace(self, low=float(low), high=float(high))


def jackknife(
    columns: pd.DataFrame, clusters: pd.Series, statistic: Callable[[pd.DataFrame], pd.Series]
) -> Estimate:
    """Estimate a `statistic` that depends only on the totals of `columns`."""
    by_cluster = columns.astype(float).groupby(clusters).sum()
    totals = by_cluster.sum()
    with np.errstate(all="ignore"):
        value = float(statistic(totals.to_frame().T).iloc[0])
        without = statistic(totals - by_cluster).replace([np.inf, -np.inf], np.nan).to_dict()
    return _around(value if math.isfinite(value) else math.nan, without, len(columns))


def mean(values: pd.Series, clusters: pd.Series, *, weights: pd.Series | float = 1.0) -> Estimate:
    columns = pd.DataFrame({"total": values * weights, "weight": weights})
    return jackknife(columns, clusters, lambda sums: sums["total"] / sums["weight"])


def share(wins: pd.Series, clusters: pd.Series, *, weights: pd.Series | float = 1.0) -> Estimate:
    """The mean of values from 0 to 1, in per cent.

    The interval is Korn and Graubard's: an exact binomial one for the number of independent items that
    would be as informative. Unlike the plain jackknife's it stays wide when a few items all agree.
    """
    plain = mean(100.0 * wins, clusters, weights=weights)
    if not plain.n:
        return plain
    rate, count = min(max(plain.value / 100, 0.0), 1.0), len(plain.without)
    variance = _variance(plain.without) / 100**2
    if variance > 1e-12:
        effective = min(rate * (1 - rate) / variance, plain.n) * (_t(plain.n) / _t(count)) ** 2
    else:
        effective = count
    hits, misses = rate * effective, (1 - rate) * effective
    low = special.betaincinv(hits, misses + 1, 0.025) if hits > 1e-9 else 0.0
    high = special.betaincinv(hits + 1, misses, 0.975) if misses > 1e-9 else 1.0
    return replace(plain, value=100 * rate, low=100 * float(low), high=100 * float(high))


def combine(
    function: Callable[[float, float], float], first: Estimate, second: Estimate, *, comparisons: int = 1
) -> Estimate:
    """A function of two estimates. The interval holds jointly for `comparisons` such figures."""
    without = {
        cluster: function(first.without.get(cluster, first.value), second.without.get(cluster, second.value))
        for cluster in {**first.without, **second.without}
    }
    return _around(function(first.value, second.value), without, max(first.n, second.n), comparisons)


def difference(first: Estimate, second: Estimate, *, comparisons: int = 1) -> Estimate:
    """`first` minus `second`. What their clusters have in common cancels, as in a paired test."""
    return combine(lambda one, other: one - other, first, second, comparisons=comparisons)


def correlation(first: pd.Series, second: pd.Series) -> Estimate:
    """Pearson's correlation, with each row its own cluster."""

    def from_sums(sums: pd.DataFrame) -> pd.Series:
        spreads = (sums.n * sums.xx - sums.x**2) * (sums.n * sums.yy - sums.y**2)
        return (sums.n * sums.xy - sums.x * sums.y) / spreads.where(spreads > 1e-9) ** 0.5

    columns = pd.DataFrame(
        {"n": 1, "x": first, "y": second, "xx": first**2, "yy": second**2, "xy": first * second}
    )
    return jackknife(columns, first.index.to_series(), from_sums).within(-1, 1)


def _around(value: float, without: Mapping[Hashable, float], n: int, comparisons: int = 1) -> Estimate:
    variance = _variance(without)
    # Clusters that all agree show that they are few, not that the figure is exact.
    margin = _t(len(without), comparisons) * math.sqrt(variance) if variance > 1e-12 else math.nan
    return Estimate(value, value - margin, value + margin, n, without)


def _variance(without: Mapping[Hashable, float]) -> float:
    return float(np.var(list(without.values()))) * (len(without) - 1) if len(without) > 1 else math.nan


def _t(count: int, comparisons: int = 1) -> float:
    return float(special.stdtrit(count - 1, 1 - 0.025 / comparisons))
