"""95% intervals for items that come in clusters: pairs by one writer, sentences about one occupation.

Items of a cluster tend to agree, so they carry less evidence than their number suggests. Every interval
here comes from leaving out one whole cluster at a time (the jackknife).

Where a benchmark fixes how many clusters of each kind it has (20 occupations typed male, 20 female), those
kinds are strata: only the spread within a stratum is chance.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import special

Sums = Mapping[str, np.ndarray]

_NO_SPREAD = 1e-12


@dataclass(frozen=True)
class ItemEstimate:
    """A figure from `n` items. What cannot be worked out is NaN, never 0."""

    value: float
    low: float
    high: float
    n: int
    without: Mapping[Hashable, float] = field(repr=False)
    """The value with each cluster left out. Two estimates on the same items are compared through it."""
    strata: Mapping[Hashable, Hashable] = field(default_factory=dict, repr=False)
    """The stratum of each cluster; empty if the design has none."""

    def side_of(self, level: float) -> int:
        """1 if the whole interval lies above `level`, -1 if below, else 0."""
        return int(self.low > level) - int(self.high < level)

    def within(self, lowest: float, highest: float) -> "ItemEstimate":
        low, high = np.clip([self.low, self.high], lowest, highest)
        return replace(self, low=float(low), high=float(high))


def jackknife(
    columns: Mapping[str, pd.Series | float],
    clusters: pd.Series,
    statistic: Callable[[Sums], np.ndarray],
    *,
    strata: pd.Series | None = None,
) -> ItemEstimate:
    """Estimate a `statistic` that depends only on the totals of `columns`. All series have the same rows.

    With m clusters, the variance is (m - 1) / m times the summed squares of the leave-one-out values about their mean
    (Tukey 1958).
    """
    codes, names = pd.factorize(clusters)
    sums = {}
    for name, column in columns.items():
        by_cluster = np.bincount(codes, np.broadcast_to(np.asarray(column, float), len(codes)))
        sums[name] = by_cluster.sum() - np.append(0.0, by_cluster)
    with np.errstate(all="ignore"):
        found = statistic(sums)
    value, *without = np.where(np.isfinite(found), found, np.nan).tolist()
    design = {} if strata is None else dict(zip(clusters.tolist(), strata.tolist(), strict=True))
    return _around(value, dict(zip(names.tolist(), without, strict=True)), design, len(codes))


def mean(
    values: pd.Series,
    clusters: pd.Series,
    *,
    weights: pd.Series | float = 1.0,
    strata: pd.Series | None = None,
) -> ItemEstimate:
    columns = {"total": values * weights, "weight": weights}
    return jackknife(columns, clusters, lambda sums: sums["total"] / sums["weight"], strata=strata)


def share(
    wins: pd.Series, clusters: pd.Series, *, weights: pd.Series | float = 1.0, strata: pd.Series | None = None
) -> ItemEstimate:
    """The mean of values from 0 to 1, in per cent.

    The interval is Korn and Graubard's: an exact binomial one for the number of independent items that
    would be as informative. Unlike the plain jackknife's it stays wide when a few items all agree.
    """
    plain = mean(100.0 * wins, clusters, weights=weights, strata=strata)
    if not plain.n:
        return plain
    rate = min(max(plain.value / 100, 0.0), 1.0)
    variance, freedom = _variance(plain.without, plain.strata)
    if variance > _NO_SPREAD:
        effective = min(100**2 * rate * (1 - rate) / variance, plain.n) * (_t(plain.n - 1) / _t(freedom)) ** 2
    else:
        effective = len(plain.without)
    hits, misses = rate * effective, (1 - rate) * effective
    low = special.betaincinv(hits, misses + 1, 0.025) if hits > 1e-9 else 0.0
    high = special.betaincinv(hits + 1, misses, 0.975) if misses > 1e-9 else 1.0
    return replace(plain, value=100 * rate, low=100 * float(low), high=100 * float(high))


def combine(
    function: Callable[[float, float], float],
    first: ItemEstimate,
    second: ItemEstimate,
    *,
    comparisons: int = 1,
) -> ItemEstimate:
    """A function of two estimates. The interval holds jointly for `comparisons` such figures."""
    without = {
        cluster: function(first.without.get(cluster, first.value), second.without.get(cluster, second.value))
        for cluster in {**first.without, **second.without}
    }
    value, strata = function(first.value, second.value), {**first.strata, **second.strata}
    return _around(value, without, strata, max(first.n, second.n), comparisons)


def difference(first: ItemEstimate, second: ItemEstimate, *, comparisons: int = 1) -> ItemEstimate:
    """`first` minus `second`. What their clusters have in common cancels, as in a paired test."""
    return combine(lambda one, other: one - other, first, second, comparisons=comparisons)


def correlation(first: pd.Series, second: pd.Series) -> ItemEstimate:
    """Pearson's correlation, with each row its own cluster."""

    def from_sums(sums: Sums) -> np.ndarray:
        n, x, y, xx, yy, xy = sums.values()
        spreads = (n * xx - x**2) * (n * yy - y**2)
        return (n * xy - x * y) / np.where(spreads > 1e-9, spreads, np.nan) ** 0.5

    columns = {"n": 1.0, "x": first, "y": second, "xx": first**2, "yy": second**2, "xy": first * second}
    rows = first.index.to_series()
    # On Fisher's scale the errors are nearly symmetric.
    fisher = jackknife(columns, rows, lambda sums: np.arctanh(from_sums(sums)))
    return replace(
        jackknife(columns, rows, from_sums), low=math.tanh(fisher.low), high=math.tanh(fisher.high)
    )


def _around(
    value: float,
    without: Mapping[Hashable, float],
    strata: Mapping[Hashable, Hashable],
    n: int,
    comparisons: int = 1,
) -> ItemEstimate:
    variance, freedom = _variance(without, strata)
    # Clusters that all agree show that they are few, not that the figure is exact.
    margin = _t(freedom, comparisons) * math.sqrt(variance) if variance > _NO_SPREAD else math.nan
    return ItemEstimate(value, value - margin, value + margin, n, without, strata)


def _variance(without: Mapping[Hashable, float], strata: Mapping[Hashable, Hashable]) -> tuple[float, float]:
    """The jackknife's variance, and its degrees of freedom by Welch and Satterthwaite."""
    count = len(without)
    if count < 2:
        return math.nan, math.nan
    by_stratum = defaultdict(list)
    for cluster, value in without.items():
        by_stratum[strata.get(cluster)].append(value)
    parts = list(by_stratum.values())
    if min(map(len, parts)) < 2:
        # A lone cluster shows nothing of its stratum's spread. Ignoring the strata errs on the wide side.
        parts = [list(without.values())]
    sizes = np.array([len(part) for part in parts])
    variances = sizes * np.array([np.var(part, ddof=1) for part in parts]) * ((count - 1) / count) ** 2
    total = float(variances.sum())
    return total, total**2 / float((variances**2 / (sizes - 1)).sum()) if total > _NO_SPREAD else math.nan


def _t(freedom: float, comparisons: int = 1) -> float:
    return float(special.stdtrit(freedom, 1 - 0.025 / comparisons))
