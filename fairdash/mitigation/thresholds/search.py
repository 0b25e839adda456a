"""The best plain thresholds, by branch and bound.

A node gives each group a range of cuts. Letting every group take its own best cut bounds what the node can
earn. If those cuts' rates lie too far apart, the node is split on where the band's anchor lies, which rules
them out in every part. A limit on the places enters the bound as a price on each person selected.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.mitigation.thresholds.candidate_thresholds import SLACK, Band, CandidateThresholds
from fairdash.mitigation.thresholds.volume import Places

_NEGLIGIBLE = 1e-13
# Wide enough that every part of a split node shuts out the cuts that caused the split.
_WITHIN = 40 * SLACK
_WIDE_ROUND = 600
# Filling places is a knapsack problem, so that search alone is limited in breadth and depth.
_MOST_RANGES = 4_000
_MOST_ROUNDS = 80
_FILLED_AT_ONCE = 4_096
_PRICE_FACTORS = (0.5, 0.85, 0.97, 1.0, 1.03, 1.2, 2.0)


@dataclass(frozen=True, eq=False)
class BestCuts:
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
class CutSearch:
    """The search for the best plain cut for each group."""

    candidates: CandidateThresholds

    @cached_property
    def _free(self) -> _Best:
        return _Best(self.candidates, 0.0)

    def best(self, band: Band, *, miss: float = 0.0, rough: bool = False) -> BestCuts | None:
        """The cuts that earn the most, or None if none meet the band, the floors and the places.

        They may `miss` the places by so many people. A `rough` answer meets all that, and may earn less.
        """
        places = self.candidates.places.widened(miss)
        free = self._branch(band, [self._free])
        if free is None or places.hold(self.taken(free)):
            return free
        if rough and places.least > -np.inf:
            return self._branch(band, [self._free], places, until_found=True)
        found, price = self._priced(band, places, too_many=bool(self.taken(free) > places.most))
        if found is None or rough:
            return found
        tables = [self._free, *(_Best(self.candidates, price * factor) for factor in _PRICE_FACTORS)]
        return self._branch(band, tables, places, found if places.hold(self.taken(found)) else None)

    def least_miss(self, band: Band, within: float) -> float | None:
        """By how many people any cuts must miss the places, or None if by more than `within`."""
        places = self.candidates.places
        found, too_small = self.best(band, miss=within, rough=True), 0.0
        if found is None:
            return None
        miss = abs(self.taken(found) - places.most)
        while miss - too_small > places.most - places.least:
            tried = (too_small + miss) / 2
            if found := self.best(band, miss=tried, rough=True):
                miss = abs(self.taken(found) - places.most)
            else:
                too_small = tried
        return float(miss * (1 + 1e-9))

    def taken(self, found: BestCuts) -> np.ndarray:
        return self.candidates.people[found.picks].sum()

    def _priced(self, band: Band, places: Places, *, too_many: bool) -> tuple[BestCuts | None, float]:
        """The price on selection that just brings the best cuts back to the places, and those cuts.

        It is a reward, below 0, where the best cuts select too few.
        """
        candidates = self.candidates

        def suffices(found: BestCuts | None) -> bool:
            if found is None:
                return False
            return bool(self.taken(found) <= places.most if too_many else self.taken(found) >= places.least)

        steps = np.diff(candidates.people)
        steepest = np.abs(np.diff(candidates.value)[steps > 0] / steps[steps > 0]).max(initial=_NEGLIGIBLE)
        price = steepest if too_many else -steepest
        found = self._branch(band, [_Best(candidates, 1e9 * price)])
        if not suffices(found):
            return None, price
        too_weak = 0.0
        for _ in range(9):
            tried = self._branch(band, [_Best(candidates, middle := (too_weak + price) / 2)])
            if suffices(tried):
                found, price = tried, middle
            else:
                too_weak = middle
        assert found is not None
        return BestCuts(found.picks, candidates.value[found.picks].sum()), price

    def _branch(
        self,
        band: Band,
        tables: Sequence[_Best],
        places: Places | None = None,
        found: BestCuts | None = None,
        *,
        until_found: bool = False,
    ) -> BestCuts | None:
        """Maximize the one table's priced value, or with `places` the value within them.

        There, the first table has no price, and each of the others gives a further bound.
        """
        candidates, limited = self.candidates, places is not None
        places = places or Places()
        prices = np.array([[table.price] for table in tables])
        priced_from = np.select([limited & (prices > 0), limited & (prices < 0)], [places.most, places.least])
        enough = max(candidates.grain * (1 - 1e-6), _NEGLIGIBLE) if limited else _NEGLIGIBLE
        low, high = (ends[None] for ends in candidates.allowed)
        splits, dropped, rounds = np.array([True]), -np.inf, 0
        while (alive := self._alive(low, high, places)).any():
            low, high, splits = low[alive], high[alive], splits[alive]
            picks = np.array([table.within(low, high) for table in tables])
            value, taken = candidates.value[picks].sum(axis=2), candidates.people[picks].sum(axis=2)
            bounds = value - prices * (taken - priced_from)
            met = self._within(band, picks) & places.hold(taken)
            found = _better(found, picks[met], (value if limited else bounds)[met])
            bound = bounds.min(axis=0)
            tightest = np.where(places.hold(taken[0]), 0, bounds.argmin(axis=0))
            if limited:
                few = np.argsort(-bound, kind="stable")[: max(_FILLED_AT_ONCE // low.shape[1] ** 2, 1)]
                filled = self._filled(low[few], high[few], picks[tightest[few], few], places)
                filled = filled[self._within(band, filled[None])[0]]
                found = _better(found, filled, candidates.value[filled].sum(axis=1))
            if found and until_found:
                return found

            open_ = np.flatnonzero(splits & (bound > (found.value + enough if found else -np.inf)))
            if limited:
                rounds += 1
                most = max(_MOST_RANGES // len(candidates.curves), 50) if rounds < _MOST_ROUNDS else 0
                open_, rest = np.split(open_[np.argsort(-bound[open_], kind="stable")], [most])
                dropped = bound[rest].max(initial=dropped)
            chosen, by_price = picks[tightest[open_], open_], picks[np.argsort(prices[:, 0])][:, open_]
            low, high, splits = self._split(band, low[open_], high[open_], chosen, by_price, places)
        return found and BestCuts(found.picks, found.value, max(dropped - found.value, 0.0))

    def _alive(self, low: np.ndarray, high: np.ndarray, places: Places) -> np.ndarray:
        """Which nodes leave every group a cut, and can reach the places."""
        alive, people = np.asarray((low <= high).all(axis=1)), self.candidates.people
        fewest, most = people[low[alive]].sum(axis=1), people[high[alive]].sum(axis=1)
        alive[alive] = (fewest <= places.most) & (most >= places.least)
        return alive

    def _filled(self, low: np.ndarray, high: np.ndarray, picks: np.ndarray, places: Places) -> np.ndarray:
        """Trial cuts within the places, each made by moving one group's cut as far as the places allow.

        They start from the nodes' `picks`, and from cuts that go equally far through every group's range.
        """
        people, groups = self.candidates.people, low.shape[1]
        ranges = people[high] - people[low]
        way = (places.most - people[low].sum(axis=1)) / np.maximum(ranges.sum(axis=1), _NEGLIGIBLE)
        even = self.candidates.last_taking(people[low] + way[:, None] * ranges).clip(low, high)
        starts = np.array([picks, even])
        room = places.most - people[starts].sum(axis=2, keepdims=True)
        moved = self.candidates.last_taking(people[starts] + room).clip(low, high)
        trials = np.where(np.eye(groups, dtype=bool), moved[:, :, None], starts[:, :, None])
        trials = trials.reshape(-1, groups)
        return trials[places.hold(people[trials].sum(axis=1))]

    def _within(self, band: Band, picks: np.ndarray) -> np.ndarray:
        return self._excess(band, picks).max(axis=0, initial=0) <= _WITHIN

    def _excess(self, band: Band, picks: np.ndarray) -> np.ndarray:
        """How far the groups are from fitting in the band, for each rate (the first axis)."""
        least, most = band.anchor_limits(self.candidates.rates[:, picks])
        return (least - most) * band.least_slope

    def _split(
        self,
        band: Band,
        low: np.ndarray,
        high: np.ndarray,
        chosen: np.ndarray,
        by_price: np.ndarray,
        places: Places,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nodes' parts, then trial nodes, which only serve to find good cuts early and are not split."""
        excess = self._excess(band, chosen)
        apart = excess.max(axis=0, initial=0) > _WITHIN
        parts, trials = [(low[:0], high[:0])], []
        if not apart.all():
            parts += self._split_places(low[~apart], high[~apart], by_price[:, ~apart], places)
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
        self, low: np.ndarray, high: np.ndarray, by_price: np.ndarray, places: Places
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Split the group that differs most between the two prices on either side of a limit of the places."""
        people, nodes = self.candidates.people, np.arange(len(low))
        picks = np.concatenate([high[None], by_price, low[None]])
        taken = people[picks].sum(axis=2)
        too_many = people[self._free.within(low, high)].sum(axis=1) > places.most
        first_below = np.where(too_many, taken <= places.most, taken < places.least).argmax(axis=0)
        over, under = picks[first_below - 1, nodes], picks[first_below, nodes]
        at = nodes, (people[over] - people[under]).argmax(axis=1)
        lower_high, upper_low = high.copy(), low.copy()
        lower_high[at] = (over[at] + under[at]) // 2
        upper_low[at] = lower_high[at] + 1
        return [(low, lower_high), (upper_low, high)]


def _better(found: BestCuts | None, picks: np.ndarray, values: np.ndarray) -> BestCuts | None:
    if not len(values) or (found and values.max() <= found.value + _NEGLIGIBLE):
        return found
    return BestCuts(picks[values.argmax()], float(values.max()))
