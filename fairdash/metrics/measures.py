"""A measure by group is sums, then a ratio, then an interval. Rates and means share that path.

Sums can be added across groups, segments or periods, and an engine can work them out. Whatever has `value` and
`limits` can be judged by `criteria.judge` and compared by `reference.differences`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Protocol

import numpy as np
from scipy.special import stdtrit

from fairdash.metrics.persons import PersonSums

UNEVEN_WEIGHTS = 5
"""Weights are uneven where they shrink the effective sample size by more than this factor."""


class Measure(Protocol):
    span: ClassVar[float]
    """The most by which two figures can differ."""

    @property
    def value(self) -> np.ndarray:
        """One figure for each group, NaN where it is undefined."""

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """Each figure's own interval, safe to build a verdict on."""


@dataclass(frozen=True, eq=False)
class Sums:
    """`moments[i, j]` is the sum over people of weight**i * x**j, for i and j up to 2. Further axes are groups.

    For a rate, x is 0 or 1. `by_person` is given for rates where a person has several rows.
    """

    moments: np.ndarray
    by_person: PersonSums | None = None

    @classmethod
    def of_shares(cls, everyone: np.ndarray, counted: np.ndarray) -> "Sums":
        """From the people, weight and squared weight (the first axis) of a rate's denominator and numerator."""
        return cls(np.stack([everyone, counted, counted], axis=1))

    @property
    def people(self) -> np.ndarray:
        return self.moments[0, 0]

    @cached_property
    def mean(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.moments[1, 1] / self.moments[1, 0]

    @cached_property
    def variance(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.maximum(self.moments[1, 2] / self.moments[1, 0] - self.mean**2, 0)

    @property
    def sampling_variance(self) -> np.ndarray:
        """Of the mean. It allows for heavy rows that vary more than the others."""
        squared, mean = self.moments[2], self.mean
        with np.errstate(divide="ignore", invalid="ignore"):
            return (squared[2] - 2 * mean * squared[1] + mean**2 * squared[0]) / self.moments[1, 0] ** 2

    @property
    def kish_size(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.moments[1, 0] ** 2 / self.moments[2, 0]

    @cached_property
    def effective_size(self) -> np.ndarray:
        """How many people of equal weight would give as sure a mean.

        Kish's size is too large if the heavy rows vary more than the others. So with uneven weights it is capped
        at the size that the mean's own sampling variance implies (Korn and Graubard).
        """
        if self.by_person is not None:
            return self.by_person.effective_size
        size = self.kish_size
        uneven = self.people > UNEVEN_WEIGHTS * size
        if not uneven.any():
            return size
        with np.errstate(divide="ignore", invalid="ignore"):
            implied = self.variance / self.sampling_variance
        return np.where(uneven & (self.variance > 1e-12) & (implied > 0), np.minimum(size, implied), size)

    def centred(self) -> "Sums":
        """From sums by stratum and group: each amount less its stratum's mean, so that strata add no variance.

        The mean was estimated, which costs each stratum one person's variance, and that is put back.
        """
        stratum, (zeroth, first, second) = self.pooled(), self.moments.swapaxes(0, 1)
        centre = np.nan_to_num(stratum.mean)
        lost = np.nan_to_num(stratum.variance / np.maximum(stratum.kish_size - 1, 1))
        about = zeroth, first - centre * zeroth, second - 2 * centre * first + (centre**2 + lost) * zeroth
        return Sums(np.stack(about, axis=1))

    def widened(self, factor: float) -> "Sums":
        """With so many times the variance, as where the parts that were added up share persons."""
        return Sums(np.concatenate([self.moments[:2], factor * self.moments[2:]]))

    def pooled(self) -> "Sums":
        """All the groups, which are the last axis, as one."""
        return Sums(self.moments.sum(axis=-1, keepdims=True))

    def with_pooled(self) -> "Sums":
        """With everyone as one more group."""
        moments = np.concatenate([self.moments, self.pooled().moments], axis=-1)
        return Sums(moments, self.by_person and self.by_person.with_pooled())


def matched(sums: Sums) -> Sums:
    """From sums by stratum and group: `[i, j]` is group i in the strata that it shares with j.

    Both groups of a pair give a stratum the same weight, Mantel and Haenszel's, so their means are like for like.
    """
    sizes = np.nan_to_num(sums.effective_size)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.nan_to_num(sums.moments[1] / sums.moments[1, 0])

    def against_each(group: int) -> list[np.ndarray]:
        size, mean = sizes[:, [group]], means[:, :, group]
        # A stratum's weight is size * share, and so each of the group's people in it weighs `share`.
        share = np.divide(sizes, size + sizes, out=np.zeros(sizes.shape), where=sizes > 0)
        weight = size * share
        return [sums.moments[0, :, :, group] @ (share > 0), mean @ weight, mean @ (weight * share)]

    return Sums(np.stack([against_each(group) for group in range(sizes.shape[1])], axis=2))


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """The mean of an amount in each group."""

    span: ClassVar[float] = np.inf
    sums: Sums

    @property
    def value(self) -> np.ndarray:
        return self.sums.mean

    @property
    def denominator(self) -> np.ndarray:
        return self.sums.people

    def __getitem__(self, index: Any) -> "GroupMeans":
        return GroupMeans(Sums(self.sums.moments[(slice(None), slice(None), *np.index_exp[index])]))

    def scaled(self, factor: float) -> "GroupMeans":
        """The same means, as sure as so many times the people would make them."""
        return self if factor == 1 else GroupMeans(Sums(self.sums.moments * factor))

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """Student's interval, with at least the variance that all groups have within themselves.

        A small sample of skewed amounts often misses the tail, and then its own variance is far too low. A
        few people can also be alike by chance, so it is at least what one more person from any group would add.
        """
        sums, size = self.sums, self.sums.effective_size
        weight, freedom = sums.moments[1, 0], np.maximum(size - 1, 1)
        with np.errstate(invalid="ignore"):
            within = np.nansum(weight * sums.variance) / weight.sum()
        total = Sums(sums.moments.reshape(3, 3, -1).sum(axis=2)).variance
        # Sums of squares have lost any variance below their last digits.
        floors = sums.sampling_variance * size, within, total / size, 1e-14 * self.value**2
        variance = np.max(np.broadcast_arrays(sums.variance, *floors), axis=0)
        half = stdtrit(freedom, 1 - alpha / 2) * np.sqrt(variance / freedom)
        return self.value - half, self.value + half
