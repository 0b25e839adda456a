"""The problem that both solvers get: pick a cut for each group, so that their rates lie close together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.mitigation.thresholds.cuts import Curve
from fairdash.mitigation.thresholds.volume import Places

# Rates that are equal on paper differ by less than this in floating point.
SLACK = 1e-12


@dataclass(frozen=True, eq=False)
class Edge:
    """A limit on each group's rate (the last axis): `slope * anchor + offset`."""

    slope: np.ndarray
    offset: np.ndarray

    def at(self, anchors: np.ndarray) -> np.ndarray:
        return self.slope * anchors[..., None] + self.offset

    def anchors(self, rates: np.ndarray) -> np.ndarray:
        """The anchor at which each group's rate is on this edge."""
        return (rates - self.offset) / self.slope


@dataclass(frozen=True, eq=False)
class Band:
    """Rates are close enough if some anchor puts each between the `lower` and the `upper` edge.

    The anchor is the lowest group's rate or, with a reference, that group's.
    """

    lower: Edge
    upper: Edge

    @classmethod
    def of(
        cls,
        gap: float,
        groups: int,
        *,
        ratio: bool = False,
        adverse: bool = False,
        reference: int | None = None,
    ) -> "Band":
        """A difference of at most `gap`, or a `ratio` of beneficial decisions of at least `1 - gap`.

        It binds every pair of groups, or only the pairs with the `reference`, either way round.
        """
        slope, width = 1.0, gap
        if ratio and gap < 1:
            slope, width = (1 - gap, gap) if adverse else (1 / (1 - gap), 0.0)
        others = np.arange(groups) != reference
        upper = Edge(np.where(others, slope, 1.0), others * width)
        if reference is None:
            return cls(Edge(np.ones(groups), np.zeros(groups)), upper)
        return cls(Edge(1 / upper.slope, -upper.offset / upper.slope), upper)

    def anchor_limits(self, rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that the anchor may be for these rates. They cross where the band is not met."""
        return self.upper.anchors(rates).max(axis=-1), self.lower.anchors(rates).min(axis=-1)

    @cached_property
    def least_slope(self) -> float:
        return float(min(self.lower.slope.min(), self.upper.slope.min()))


@dataclass(frozen=True, eq=False)
class CandidateThresholds:
    """The cuts of all constrained groups, end to end. Within a group, later cuts select more people.

    `rates` has a row for each rate that must be close. `merited` is the share of those who merit the
    beneficial decision who get it, and must reach the group's entry in `floors`. Two choices' values differ by at
    least `grain`, or not at all.
    """

    curves: Sequence[Curve]
    value: np.ndarray
    people: np.ndarray
    rates: np.ndarray
    merited: np.ndarray
    floors: np.ndarray
    places: Places
    grain: float = 0.0

    @cached_property
    def group(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.curves)), [len(curve.cuts) for curve in self.curves])

    @cached_property
    def starts(self) -> np.ndarray:
        return self.group.searchsorted(np.arange(len(self.curves)))

    @cached_property
    def ends(self) -> np.ndarray:
        return np.r_[self.starts[1:], len(self.value)] - 1

    @cached_property
    def allowed(self) -> tuple[np.ndarray, np.ndarray]:
        """Each group's first and last cut that meets its floor."""
        meeting = np.flatnonzero(self.merited >= self.floors[self.group] - SLACK)
        return meeting[meeting.searchsorted(self.starts)], meeting[meeting.searchsorted(self.ends + 1) - 1]

    @cached_property
    def _keys(self) -> np.ndarray:
        """Rates shifted apart by group, so that one binary search serves all groups."""
        return self.rates + 2.0 * self.group

    def first_from(self, rates: np.ndarray) -> np.ndarray:
        """Each group's first cut with at least these rates. Axis 1 is the compared rate, and the last the group."""
        return self._position(rates - SLACK)

    def last_to(self, rates: np.ndarray) -> np.ndarray:
        return self._position(rates + SLACK) - 1

    def last_taking(self, people: np.ndarray) -> np.ndarray:
        """Each group's (the last axis) last cut that selects at most so many people."""
        apart = 2 * self.people.max()
        shifted = np.clip(people, 0, apart / 2) + apart * np.arange(len(self.curves))
        return (self.people + apart * self.group).searchsorted(shifted, side="right") - 1

    def _position(self, rates: np.ndarray) -> np.ndarray:
        shifted = np.minimum(np.maximum(rates, -0.5), 1.5) + 2.0 * np.arange(len(self.curves))
        return np.stack([keys.searchsorted(shifted[:, row]) for row, keys in enumerate(self._keys)], axis=1)
