"""The best plain thresholds, by branch and bound.

A node gives each group a range of cuts. Letting every group take its own best cut bounds what the node can
earn. If those cuts' rates lie too far apart, the node is split on where the band's anchor lies, which rules
them out in every part. A capacity enters the bound as a price on each person selected.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.mitigation.thresholds.candidate_thresholds import SLACK, Band, CandidateThresholds

_NEGLIGIBLE = 1e-13
# Wide enough that every part of a split node shuts out the cuts that caused the split.
_WITHIN = 40 * SLACK
_WIDE_ROUND = 600
# Filling a capacity is a knapsack problem, so that search alone is limited in breadth and depth.
_MOST_RANGES = 4_000
_MOST_ROUNDS = 80
_PRICE_FACTORS = (0.5, 0.85, 0.97, 1.0, 1.03, 1.2, 2.0)


@dataclass(frozen=True, eq=False)
class Found:
    """A cut for each group. No other choice earns more than `value + doubt`."""

    picks: np.ndarray
    value: float
    doubt: float = 0.0


class _Best:
    """The position of the highest value in any range, in constant time (a sparse table)."""

    def __init__(self, candidates: CandidateThresholds, price: float) -> None:
        self.price, self._values = price, candidates.value - price * candidates.people
        rows = [np.arange(len(self._values))]
        while 2 ** len(rows) <= (candidates.ends - candidates.starts).max() + 1:
            last, step = rows[-1], 2 ** (len(rows) - 1)
            rows.append(np.concatenate([self._higher(last[:-step], last[step:]), last[-step:]]))
        self._rows = np.array(rows)

    def _higher(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.where(self._values[right] > self._values[left], right, left)

    def within(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        level = np.frexp(high - low + 1)[1] - 1
        return self._higher(self._rows[level, low], self._rows[level, high + 1 - (1 << level)])


@dataclass(frozen=True, eq=False)
class Search:
    candidates: CandidateThresholds

    @cached_property
    def _free(self) -> _Best:
        return _Best(self.candidates, 0.0)

    def best(self, band: Band, *, rough: bool = False) -> Found | None:
        """The cuts that earn the most, or None if none meet the band, the floors and the capacity.

        A `rough` answer may leave some places unfilled.
        """
        found = self._branch(band, [self._free])
        if found is None or self._fits(found):
            return found
        found, price = self._priced(band)
        if found is None or rough:
            return found
        tables = [self._free, *(_Best(self.candidates, price * factor) for factor in _PRICE_FACTORS)]
        return self._branch(band, tables, found)

    def _fits(self, found: Found | None) -> bool:
        return found is not None and self.candidates.people[found.picks].sum() <= self.candidates.capacity

    def _priced(self, band: Band) -> tuple[Found | None, float]:
        """The lowest price on selection at which the best cuts fit the capacity, and those cuts."""
        candidates = self.candidates
        steps = np.diff(candidates.people)
        price = np.abs(np.diff(candidates.value)[steps > 0] / steps[steps > 0]).max(initial=_NEGLIGIBLE)
        found = self._branch(band, [_Best(candidates, 1e9 * price)])
        if found is None or not self._fits(found):
            return None, price
        too_low = 0.0
        for _ in range(9):
            tried = self._branch(band, [_Best(candidates, middle := (too_low + price) / 2)])
            if self._fits(tried):
                found, price = tried, middle
            else:
                too_low = middle
        assert found is not None
        return Found(found.picks, candidates.value[found.picks].sum()), price

    def _branch(self, band: Band, tables: Sequence[_Best], found: Found | None = None) -> Found | None:
        """With one table, maximize its priced value. With several, maximize value within the capacity."""
        candidates, limited = self.candidates, len(tables) > 1
        prices = np.array([[table.price] for table in tables])
        capacity = candidates.capacity if limited else np.inf
        low, high = (ends[None] for ends in candidates.allowed)
        splits, dropped, rounds = np.array([True]), -np.inf, 0
        while (alive := np.asarray((low <= high).all(axis=1))).any():
            alive[alive] = candidates.people[low[alive]].sum(axis=1) <= capacity
            low, high, splits = low[alive], high[alive], splits[alive]
            picks = np.array([table.within(low, high) for table in tables])
            value, taken = candidates.value[picks].sum(axis=2), candidates.people[picks].sum(axis=2)
            bounds = value - prices * (taken - capacity if limited else taken)
            met = (self._excess(band, picks).max(axis=0, initial=0) <= _WITHIN) & (taken <= capacity)
            found = _better(found, picks[met], (value if limited else bounds)[met])

            bound = bounds.min(axis=0)
            open_ = np.flatnonzero(splits & (bound > (found.value + _NEGLIGIBLE if found else -np.inf)))
            if limited:
                rounds += 1
                most = max(_MOST_RANGES // len(candidates.curves), 50) if rounds < _MOST_ROUNDS else 0
                open_, rest = np.split(open_[np.argsort(-bound[open_], kind="stable")], [most])
                dropped = bound[rest].max(initial=dropped)
            tightest = np.where(taken[0] <= capacity, 0, bounds.argmin(axis=0))
            low, high, splits = self._split(band, low[open_], high[open_], picks[:, open_], tightest[open_])
        return found and Found(found.picks, found.value, max(dropped - found.value, 0.0))

    def _excess(self, band: Band, picks: np.ndarray) -> np.ndarray:
        """How far the groups are from fitting in the band, for each rate (the first axis)."""
        least, most = band.anchor_limits(self.candidates.rates[:, picks])
        return (least - most) * band.least_slope

    def _split(
        self, band: Band, low: np.ndarray, high: np.ndarray, picks: np.ndarray, tightest: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nodes' parts, then trial nodes, which only serve to find good cuts early and are not split."""
        chosen = picks[tightest, np.arange(len(low))]
        excess = self._excess(band, chosen)
        apart = excess.max(axis=0, initial=0) > _WITHIN
        parts, trials = [(low[:0], high[:0])], []
        if not apart.all():
            parts += self._split_places(low[~apart], high[~apart], picks[:, ~apart])
        if apart.any():
            worst = excess[:, apart].argmax(axis=0)
            *more, trial = self._split_rates(band, low[apart], high[apart], chosen[apart], worst)
            parts, trials = parts + more, [trial]
        lows, highs = (np.concatenate(ends) for ends in zip(*parts, *trials, strict=True))
        return lows, highs, np.arange(len(lows)) < sum(len(part) for part, _ in parts)

    def _split_rates(
        self, band: Band, low: np.ndarray, high: np.ndarray, chosen: np.ndarray, worst: np.ndarray
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Split on where the anchor of the `worst` rate lies, and try the bands at the dividing points."""
        # A round costs much the same for ten nodes as for a hundred, so few nodes are split many ways.
        shares = np.linspace(0, 1, 2 + min(max(_WIDE_ROUND // low.size, 1), 15))[1:-1, None, None]
        least, most = band.anchor_limits(self.candidates.rates[:, chosen])
        points = (1 - shares) * most + shares * least
        firsts = self.candidates.first_from(band.lower.at(points))
        lasts = self.candidates.last_to(band.upper.at(points))
        nodes, groups = np.arange(len(low)), low.shape[1]
        above, below = np.maximum(low, firsts[:, worst, nodes]), np.minimum(high, lasts[:, worst, nodes])
        parts = [
            (np.concatenate([low[None], above]), np.concatenate([below, high[None]])),
            (np.maximum(low, firsts.max(axis=1)), np.minimum(high, lasts.min(axis=1))),
        ]
        return [(lows.reshape(-1, groups), highs.reshape(-1, groups)) for lows, highs in parts]

    def _split_places(
        self, low: np.ndarray, high: np.ndarray, picks: np.ndarray
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Split the group that differs most between the last price that overfills and the first that fits."""
        people, nodes = self.candidates.people, np.arange(len(low))
        picks = np.concatenate([picks, low[None]])
        fitting = (people[picks].sum(axis=2) <= self.candidates.capacity).argmax(axis=0)
        over, under = picks[fitting - 1, nodes], picks[fitting, nodes]
        at = nodes, (people[over] - people[under]).argmax(axis=1)
        lower_high, upper_low = high.copy(), low.copy()
        lower_high[at] = (over[at] + under[at]) // 2
        upper_low[at] = lower_high[at] + 1
        return [(low, lower_high), (upper_low, high)]


def _better(found: Found | None, picks: np.ndarray, values: np.ndarray) -> Found | None:
    if not len(values) or (found and values.max() <= found.value + _NEGLIGIBLE):
        return found
    return Found(picks[values.argmax()], float(values.max()))
