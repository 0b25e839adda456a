"""The problem that both solvers get: pick a cut for each group, so that their rates lie close together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.mitigation.thresholds.cuts import Curve

# Rates that are equal on paper differ by less than this in floating point.
SLACK = 1e-12


@dataclass(frozen=True)
class Band:
    """If the lowest group's rate is `low`, the highest may be `slope * low + width`."""

    slope: float
    width: float

    @classmethod
    def of(cls, gap: float, *, ratio: bool = False, adverse: bool = False) -> "Band":
        """A difference of at most `gap`, or a `ratio` of beneficial decisions of at least `1 - gap`."""
        if not ratio or gap == 1:
            return cls(1.0, gap)
        return cls(1 - gap, gap) if adverse else cls(1 / (1 - gap), 0.0)

    def top(self, low: np.ndarray) -> np.ndarray:
        return self.slope * low + self.width

    def bottom(self, high: np.ndarray) -> np.ndarray:
        return (high - self.width) / self.slope


@dataclass(frozen=True, eq=False)
class CandidateThresholds:
    """The cuts of all constrained groups, end to end. Within a group, later cuts select more people.

    `rates` has a row for each rate that must be close. `merited` is the share of those who merit the
    beneficial decision who get it, and must reach the group's entry in `floors`.
    """

    curves: Sequence[Curve]
    value: np.ndarray
    people: np.ndarray
    rates: np.ndarray
    merited: np.ndarray
    floors: np.ndarray
    capacity: float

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
        """Each group's first cut with at least these rates. Their second axis runs over the compared rates."""
        return self._position(rates - SLACK)

    def last_to(self, rates: np.ndarray) -> np.ndarray:
        return self._position(rates + SLACK) - 1

    def _position(self, rates: np.ndarray) -> np.ndarray:
        shifted = np.minimum(np.maximum(rates, -0.5), 1.5)[..., None] + 2.0 * np.arange(len(self.curves))
        return np.stack([keys.searchsorted(shifted[:, row]) for row, keys in enumerate(self._keys)], axis=1)
