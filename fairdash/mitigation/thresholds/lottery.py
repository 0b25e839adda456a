"""The best randomized thresholds, by linear programming."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp, nnls

from fairdash.mitigation.thresholds.candidate_thresholds import Band, CandidateThresholds
from fairdash.mitigation.thresholds.cuts import Curve

Mixture = tuple[np.ndarray, np.ndarray]
"""Positions among a group's cuts, and the chance of each."""

_NO_CHANCE = 1e-10


@dataclass(frozen=True, eq=False)
class Drawn:
    """A lottery among cuts for each group."""

    mixtures: list[Mixture]
    value: float


@dataclass(frozen=True, eq=False)
class Program:
    """The linear program of the best lottery.

    The unknowns are each cut's chance and, for each compared rate, the band's anchor.
    """

    candidates: CandidateThresholds

    @cached_property
    def _cuts(self) -> np.ndarray:
        candidates = self.candidates
        # A place is not always a unit of the weight fitted on, so cuts inside the hull can fill places better.
        if candidates.places.most < np.inf and any(
            (c.people != c.weight.sum(axis=0)).any() for c in candidates.curves
        ):
            return np.arange(len(candidates.value))
        return np.concatenate(
            [start + c.corners for start, c in zip(candidates.starts, candidates.curves, strict=True)]
        )

    @cached_property
    def _rows(self) -> sparse.csc_array:
        """By group: the sum of chances, the floor's rate, and each compared rate twice. Then all places."""
        candidates, cuts = self.candidates, self._cuts
        place = candidates.group[cuts], np.arange(len(cuts))
        amounts = [np.ones(len(candidates.value)), candidates.merited, *candidates.rates, *candidates.rates]
        rows = [sparse.coo_array((amount[cuts], place)) for amount in amounts]
        return sparse.vstack([*rows, sparse.coo_array(candidates.people[None, cuts])], format="csc")

    def best(self, band: Band) -> Drawn | None:
        """The lotteries that earn the most, or None if none meet the band, the floors and the places."""
        candidates, cuts = self.candidates, self._cuts
        groups, rates = len(candidates.curves), len(candidates.rates)
        each, ones = np.repeat(np.eye(rates), groups, axis=0), np.ones(groups)
        edges = [-each * np.tile(edge.slope, rates)[:, None] for edge in (band.lower, band.upper)]
        anchors = np.vstack([np.zeros((2 * groups, rates)), *edges, np.zeros((1, rates))])
        lower, upper = (np.tile(edge.offset, rates) for edge in (band.lower, band.upper))
        free = np.full(groups * rates, np.inf)
        # A lottery can fill places exactly, so it needs no room below a volume that is to be kept.
        most = candidates.places.most
        least = most * (1 - 1e-9) - 1e-6 if candidates.places.least > -np.inf else 0
        limits = LinearConstraint(
            sparse.hstack([self._rows, sparse.csc_array(anchors)], format="csc"),
            np.concatenate([ones, candidates.floors, lower, -free, [least]]),
            np.concatenate([ones, ones * np.inf, free, upper, [most]]),
        )
        # Values are shares of everyone, and a small group's would vanish below the solver's tolerance.
        objective = np.concatenate([-1e5 * candidates.value[cuts], np.zeros(rates)])
        result = milp(objective, constraints=limits, bounds=Bounds(0, 1), options={"presolve": False})
        if result.x is None:
            return None
        chances = result.x[: len(cuts)]
        used, kept = cuts[chances > _NO_CHANCE], chances[chances > _NO_CHANCE]
        mixtures = [
            (used[mine] - start, kept[mine] / kept[mine].sum())
            for start, mine in zip(
                candidates.starts, candidates.group[used] == np.arange(groups)[:, None], strict=True
            )
        ]
        return Drawn(mixtures, float(candidates.value[cuts] @ chances))


def narrowed(curve: Curve, mixture: Mixture, *, keep_places: bool) -> Mixture:
    """A lottery with the same rates among the fewest people.

    Seen from the lottery's point in ROC space, a cut that selects fewer and one that selects more balance
    each other when they lie in opposite directions, that is, at the same slope.
    """
    positions, chances = mixture
    if len(positions) == 1 or curve.lacks_outcomes:
        return mixture
    rates = [curve.rate("selection_rate"), curve.weight[1] / curve.weight[:, -1].sum()]
    rows = np.array([*rates, np.ones(len(curve.cuts)), curve.people / curve.people[-1]])[: 3 + keep_places]
    target = rows[:, positions] @ chances
    across, up = rows[:2] - target[:2, None]
    after = int(across.searchsorted(0).clip(1, len(across) - 1))
    fewer = up[after - 1 :: -1] / np.minimum(across[after - 1 :: -1], -1e-15)
    more = up[after:] / np.maximum(across[after:], 1e-15)
    if fewer[0] < more[0]:
        fewer, more = -fewer, -more
    partners = after + np.maximum.accumulate(more).searchsorted(np.minimum.accumulate(fewer) - 1e-9)
    drawn = np.r_[curve.people, np.inf][partners] - curve.people[after - 1 :: -1]
    best = int(drawn.argmin())
    ends = np.unique([after - 1 - best, after - 1, after, min(partners[best], len(across) - 1)])
    found, error = nnls(rows[:, ends], target)
    if error > 1e-10:
        return mixture
    return ends[found > _NO_CHANCE], found[found > _NO_CHANCE] / found[found > _NO_CHANCE].sum()
