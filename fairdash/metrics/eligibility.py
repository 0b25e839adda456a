"""The one rule for small and unknown groups. Gaps, ratios, optimizers and the browser all take it from here.

Unknown groups stay out. A rate that rests on under `min_group` people cannot block `holds`, be the benchmark or
set the gap, unless it is beyond the limit against a large group even allowing for its noise. Where fewer than two
groups have so many people, all known groups are compared, and the verdict cannot be `holds`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.data.unknown import says_unknown
from fairdash.policy import GroupKey
from fairdash.settings import Settings


def known_groups(keys: Sequence[GroupKey]) -> np.ndarray:
    return np.array([not any(part is None or says_unknown(part) for part in key) for key in keys])


def groups_in(pairs: np.ndarray) -> np.ndarray:
    """Whether each group is in any of these pairs."""
    return np.asarray(pairs.any(axis=1))


@dataclass(frozen=True, eq=False)
class PairStanding:
    """The standing of each pair of groups in one rate. Entry `[i, j]` is about the groups i and j.

    `measured` pairs are of two known groups that have the rate. `few[i, j]` says that i's rate rests on too
    few people.
    """

    measured: np.ndarray
    few: np.ndarray

    @cached_property
    def large(self) -> np.ndarray:
        return self.measured & ~self.few & ~self.few.T

    @cached_property
    def counted(self) -> np.ndarray:
        """The pairs that set the gap, whatever their rates are."""
        return self.large if self.large.any() else self.measured

    @cached_property
    def small(self) -> np.ndarray:
        """The pairs that count only by exception: a small group against a large one."""
        return self.measured & ~self.counted & (self.few != self.few.T)

    def with_exceptions(self, beyond_limit: np.ndarray) -> np.ndarray:
        """The counted pairs, and those of any small group that is clearly beyond the limit against a large one."""
        failing = self.small & (beyond_limit | beyond_limit.T)
        if not failing.any():
            return self.counted
        exceptional = groups_in(failing & self.few)
        joined = groups_in(self.counted | failing)
        added = self.measured & np.outer(exceptional, joined)
        return self.counted | added | added.T


@dataclass(frozen=True, eq=False)
class Eligibility:
    """Which groups are `known`, and how many people a rate needs. By default every group is known.

    For a document, a rate on fewer than `min_cell` people is not compared at all. A group whose probabilities
    are too `vague` counts as small, however large it is.
    """

    min_group: float = Settings.min_group
    known: np.ndarray | bool = True
    min_cell: int = 0
    vague: np.ndarray | bool = False

    @classmethod
    def of(cls, keys: Sequence[GroupKey], min_group: float) -> "Eligibility":
        return cls(min_group, known_groups(keys))

    def enough(self, people: np.ndarray) -> np.ndarray:
        # The margin keeps a group of exactly the minimum in, whichever way fractions of people round.
        return (people >= self.min_group - 1e-6) & ~np.asarray(self.vague)

    def large(self, people: np.ndarray) -> np.ndarray:
        """The known groups with enough of these people."""
        return self.known & self.enough(people)

    def counted(self, people: np.ndarray) -> np.ndarray:
        """The groups that set a gap, whatever their rates are: the large ones, or without two, all known ones."""
        large = self.large(people)
        return large if large.sum() > 1 else np.broadcast_to(self.known, large.shape)

    def pairs(self, value: np.ndarray, people: np.ndarray) -> PairStanding:
        """From each group's rate and its people. In square arrays, `[i, j]` is i's when it is set against j."""
        size = len(value)
        usable = (~np.isnan(value) & (people >= self.min_cell - 1e-6)).reshape(size, -1)
        usable = usable & np.reshape(self.known, (-1, 1))
        measured = usable & usable.T & ~np.eye(size, dtype=bool)
        return PairStanding(measured, np.broadcast_to(~self.enough(people).reshape(size, -1), measured.shape))


def too_few(people: np.ndarray, min_cell: int) -> np.ndarray:
    """Whether each count is above 0 and under `min_cell`, whichever way fractions of people round."""
    return (people > 1e-6) & (people < min_cell - 1e-6)
