"""When a gap left its level, when that became clear, and whether it came back.

A period's gap is one group's rate less another's. Gaps are averaged over periods with the Mantel-Haenszel weights
w = n m / (n + m), so a rate or a mix that moves for everyone makes no gap. The *level* is that average over the
earlier periods that belong to no change. Periods are given by their positions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from operator import itemgetter

import numpy as np
from scipy.special import ndtri

from fairdash.metrics.intervals import ALPHA, pairwise_differences
from fairdash.metrics.measures import Sums, matched
from fairdash.metrics.rates import Estimate, measure_type

RETURN_ALPHA = 0.01
"""For the two tests of a return: that the gap has left its changed value, and that it is not still beyond the level."""
SETTLING_PERIODS = 3
"""So many periods with a much narrower gap overrule a level that rests on the first period alone."""
_SUREST = 1e6
"""The z score of a step in amounts that do not otherwise vary."""
_ONSET_CUTOFF = -2 * np.log(1 - np.sqrt(1 - ALPHA))
"""Twice the log-likelihood that an onset may lose to the best one and stay in the 95% set (Siegmund, 1988)."""


def window_alpha(alpha: float, periods: int) -> float:
    """The chance of a false alarm to allow one period. A window of k periods gets 1 / k of it.

    Among n periods there are n - k such windows with a past, so all the chances add up to `alpha` (Bonferroni).
    Long windows get less because they overlap and tell much the same.
    """
    lengths = np.arange(1, periods)
    return alpha / float(((periods - lengths) / lengths).sum())


@dataclass(frozen=True, eq=False)
class GapSeries:
    """The `rate` of the group `first` less that of `second`. `sums` are by period, for those two groups.

    `overlap` multiplies the variance of a sum of periods, where the same persons are in several.
    """

    rate: str
    first: int
    second: int
    sums: Sums
    overlap: float

    def reversed(self) -> "GapSeries":
        return replace(self, first=self.second, second=self.first, sums=Sums(self.sums.moments[..., ::-1]))

    @cached_property
    def weights(self) -> np.ndarray:
        """0 for a period that lacks one of the groups."""
        return np.nan_to_num(1 / (1 / self.sums.effective_size).sum(axis=1))

    @cached_property
    def _totals(self) -> np.ndarray:
        """By period: w, w times the gap, and w² / n for each group, which is that product's variance over theirs."""
        weights, mean = self.weights, self.sums.mean
        shares = weights**2 / self.sums.effective_size.T
        return np.nan_to_num([weights, weights * (mean[:, 0] - mean[:, 1]), *shares])

    def measured(self, start: int, stop: int | None = None) -> np.ndarray:
        """The periods in this range that have both groups."""
        return start + np.flatnonzero(self.weights[start:stop])

    def gap(self, periods: np.ndarray) -> float:
        return float(self._totals[1, periods].sum() / self.weights[periods].sum())

    def windows(self, periods: np.ndarray) -> np.ndarray:
        """`[t, k]` is the z score of the gap from the k-th of these periods to the t-th, against the gap before.

        z² is twice the normal log-likelihood ratio of a step at k, with each group's variance taken as constant up
        to t. It is 0 where there is no such window, or nothing before it.
        """
        totals = self._totals[:, periods]
        running = totals.cumsum(axis=1)
        before = (running - totals)[:, None]
        after = running[:, :, None] - before
        variances = Sums(self.sums.moments[:, :, periods].cumsum(axis=2)).variance.T[:, :, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = (variances * (before[2:] / before[0] ** 2 + after[2:] / after[0] ** 2)).sum(axis=0)
            z = (after[1] / after[0] - before[1] / before[0]) / np.sqrt(variance)
        return np.tril(np.nan_to_num(z, posinf=_SUREST, neginf=-_SUREST))

    def splits(self, periods: np.ndarray) -> np.ndarray:
        """The z scores of the windows that end with the last of these periods."""
        return np.asarray(self.windows(periods)[-1])

    def moved(self, before: np.ndarray, after: np.ndarray, alpha: float) -> tuple[float, float, float]:
        """The gap `after` less the gap `before`, and its limits: Newcombe's, from the four rates' own."""
        sides = [
            matched(Sums(self.sums.moments[:, :, periods])).widened(min(self.overlap, len(periods)))
            for periods in (after, before)
        ]
        moments = np.stack([side.moments[:, :, [0, 1], [1, 0]] for side in sides], axis=2)
        measure = measure_type(self.rate).of(Sums(moments))
        figures = np.array([measure.value, *measure.limits(alpha)])
        gaps = np.array([pairwise_differences(*figures[:, side])[:, 0, 1] for side in (0, 1)])
        value, low, high = pairwise_differences(*gaps.T)[:, 0, 1].tolist()
        return value, low, high


@dataclass(frozen=True, eq=False)
class Episode:
    """The `series` stood higher in the periods `during` than in the periods of the `level`.

    That became clear in the period `alarm`. The first period `during` is the likeliest onset, and `onsets` are the
    earliest and latest that are plausible. It is `ongoing` until it has clearly come back. `z` says how sure it is.
    """

    series: GapSeries
    level: np.ndarray
    during: np.ndarray
    alarm: int
    onsets: tuple[int, int]
    ongoing: bool
    size: Estimate
    z: float


@dataclass(frozen=True, eq=False)
class _Alarm:
    """A sign of change. In the `period`, the `series` had clearly been higher since `since`."""

    series: GapSeries
    since: int
    period: int


@dataclass(frozen=True, eq=False)
class Monitor:
    """Goes through the periods in order, as a job that ran after each would. `alpha` is one period's, in one series."""

    series: Sequence[GapSeries]
    periods: int
    alpha: float

    @classmethod
    def of(
        cls, sums: Mapping[str, Sums], counted: np.ndarray, *, alpha: float, overlap: float = 1.0
    ) -> "Monitor":
        """From each rate's sums by period and group. The rates and the pairs of `counted` groups share `alpha`."""
        series = [
            GapSeries(rate, first, second, Sums(own.moments[..., [first, second]]), overlap)
            for rate, own in sums.items()
            for first, second in combinations(np.flatnonzero(counted).tolist(), 2)
        ]
        return cls(series, len(next(iter(sums.values())).people), alpha / max(len(series), 1))

    def episodes(self) -> Iterator[Episode]:
        """Every change, in order of time."""
        steady: list[int] = []
        start, alarm = 0, self._alarm([], 0)
        if alarm and (opening := self._odd_opening(alarm)):
            yield opening
            start = int(opening.level[0])
            alarm = self._alarm([], start)
        while alarm:
            back = self._return(alarm, steady, start)
            episode = self._episode(alarm, steady, start, back)
            yield episode
            if back is None:
                return
            steady, start = [*steady, *range(start, episode.during[0])], back
            alarm = self._alarm(steady, start)

    def _alarm(self, steady: list[int], start: int) -> _Alarm | None:
        """The first period in which a window that ends there differs from the level before it.

        Windows begin at `start` or later, and `steady` lists the earlier periods of the level. A window must pass
        both the z test, which is quick, and that of the exact limits, which holds for few people too.
        """
        candidates = []
        for series in self.series:
            periods = _watched(series, steady, start, self.periods)
            z, order = series.windows(periods), np.arange(len(periods))
            lengths = np.abs(order[:, None] - order) + 1
            margins = np.abs(z) * (periods >= start) / -ndtri(self.alpha / 2 / (order + 1))[lengths - 1]
            for last, first in np.argwhere(margins > 1).tolist():
                rank = int(periods[last]), -float(margins[last, first])
                candidates.append(
                    (rank, series, z[last, first] > 0, periods[:first], periods[first : last + 1])
                )
        for _, series, rose, level, window in sorted(candidates, key=itemgetter(0)):
            rising = series if rose else series.reversed()
            if rising.moved(level, window, self.alpha / len(window))[1] > 0:
                return _Alarm(rising, int(window[0]), int(window[-1]))
        return None

    def _return(self, alarm: _Alarm, steady: list[int], start: int) -> int | None:
        """The first period that is back at the level, if any is.

        A return must be borne out by all that follows, up to the next change, so a lucky month ends nothing.
        """
        series, steady = alarm.series, [*steady, *range(start, alarm.since)]
        level = _watched(series, steady, 0, 0)
        for latest in series.measured(alarm.period + 1):
            back = _back_at_level(series, level, series.measured(alarm.since, latest + 1))
            if back is None:
                continue
            stop = self.periods
            if following := self._alarm(steady, back):
                stop = following.since if following.since > back else following.period + 1
            if (back := _back_at_level(series, level, series.measured(alarm.since, stop))) is not None:
                return back
        return None

    def _episode(self, alarm: _Alarm, steady: list[int], start: int, back: int | None) -> Episode:
        """With the onset that is likeliest in view of the whole change, and not only of what raised the alarm."""
        series = alarm.series
        periods = _watched(series, steady, start, self.periods if back is None else back)
        possible = (periods >= start) & (periods <= alarm.period) & (periods > periods[0])
        z = np.where(possible, series.splits(periods), -np.inf)
        at = int(z.argmax())
        plausible = periods[possible & (np.maximum(z, 0) ** 2 >= max(z[at], 0) ** 2 - _ONSET_CUTOFF)]
        level, during = periods[:at], periods[at:]
        size = Estimate(*series.moved(level, during, self.alpha / len(during)))
        onsets = int(plausible[0]), int(plausible[-1])
        return Episode(series, level, during, alarm.period, onsets, back is None, size, float(z[at]))

    def _odd_opening(self, alarm: _Alarm) -> Episode | None:
        """A wide gap in the first period alone is a bad period, and not a level from which all others differ."""
        series, periods = alarm.series.reversed(), alarm.series.measured(0)
        periods = periods[: max(SETTLING_PERIODS + 1, np.count_nonzero(periods <= alarm.period))]
        if len(periods) <= SETTLING_PERIODS or alarm.since != periods[1]:
            return None
        first, later = periods[:1], periods[1:]
        if abs(series.gap(later)) >= series.gap(first) / 2:
            return None
        size, onset = Estimate(*series.moved(later, first, self.alpha / len(later))), int(first[0])
        z = float(-series.splits(periods)[1])
        return Episode(series, later, first, alarm.period, (onset, onset), False, size, z)


def _watched(series: GapSeries, steady: list[int], start: int, stop: int) -> np.ndarray:
    """Of the `steady` periods and those in the range, the ones that have both groups."""
    periods = np.array([*steady, *range(start, stop)], dtype=int)
    return np.asarray(periods[series.weights[periods] > 0])


def _back_at_level(series: GapSeries, level: np.ndarray, periods: np.ndarray) -> int | None:
    """Among the periods since an onset, the first of those at the end that are back at the level.

    They are clearly lower than the ones before them, more than half of the way back, and not clearly above the
    level. A fall that stops short is a new plateau, in which the search goes on (binary segmentation). A long
    change has had more chances of a lucky period, so its periods share the chance of a false return.
    """
    while len(periods) > 1:
        at = 1 + int(series.splits(periods)[1:].argmin())
        changed, latest = periods[:at], periods[at:]
        if not series.moved(changed, latest, RETURN_ALPHA / len(changed))[2] < 0:
            return None
        is_nearer = series.gap(latest) < (series.gap(level) + series.gap(changed)) / 2
        if is_nearer and series.moved(level, latest, RETURN_ALPHA)[1] <= 0:
            return int(latest[0])
        periods = latest
    return None
