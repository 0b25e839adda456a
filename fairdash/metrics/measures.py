"""A measure by group is sums, then a ratio, then an interval. Rates and means share that path.

Sums can be added across groups, segments or periods, and an engine can work them out. Whatever has `value` and
`limits` can be judged by `criteria.judge` and compared by `reference.differences`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Protocol

import numpy as np
from scipy.special import stdtrit

from fairdash.metrics.intervals import pairwise_differences
from fairdash.metrics.persons import PersonSums
from fairdash.units import OWN_UNITS, Units

UNEVEN_WEIGHTS = 5
"""Weights are uneven where they shrink the effective sample size by more than this factor."""

AMOUNT_REACH = 2
"""Amounts have no limits, so missing ones are taken to average within so many standard deviations of the rest."""
_MOST_LEAN = 2
"""Keeps the limits of two or three people, whose t is huge, within seven times Student's."""
_BATCH = 100_000
"""About how many numbers `matched` works on at a time."""
_FEW = 30
"""A sample of fewer people than this often shows no sign of its tail."""


class Measure(Protocol):
    """A figure for each group, which can be judged and compared."""

    units: ClassVar[Units]

    @property
    def value(self) -> np.ndarray:
        """One figure for each group, NaN where it is undefined."""

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """Each figure's own interval, safe to build a verdict on."""

    def differences(self, alpha: float) -> np.ndarray:
        """`[:, i, j]` is group i's figure less group j's, with its low and high limit."""


@dataclass(frozen=True, eq=False)
class Sums:
    """The sums from which a rate or a mean and its interval follow.

    `moments[i, j]` is the sum over people of weight**i * x**j, for i and j up to 2. Further axes are groups.

    For a rate, x is 0 or 1. For amounts j runs to 3, which gives their skewness. `by_person` is given for rates where
    a person has several rows, and `missed`, which is `missed_weight`, for rates with survey weights.
    """

    moments: np.ndarray
    by_person: PersonSums | None = None
    missed: np.ndarray | None = None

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
    def has_cubes(self) -> bool:
        """They are summed for amounts, which may have a long tail."""
        return self.moments.shape[1] > 3

    @property
    def skewness(self) -> np.ndarray:
        """0 where the sums cannot tell it: they have no cubes, or have lost it in their last digits."""
        if not self.has_cubes:
            return np.zeros_like(self.mean)
        with np.errstate(divide="ignore", invalid="ignore"):
            third = _cubes_about(self.moments[1], self.mean) / self.moments[1, 0]
            return np.where(self.variance > 0, third / self.variance**1.5, 0)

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

        Heavy rows that the sample missed count as one more person, who has their share of the weight.
        """
        size = self._observed_size if self.by_person is None else self.by_person.effective_size
        return size if self.missed is None else size / (1 + size * self.missed**2)

    @property
    def _observed_size(self) -> np.ndarray:
        """Kish's size is too large if the heavy rows vary more than the others.

        So with survey weights, or very uneven ones of any kind, it is capped at the size that the mean's own
        sampling variance implies (Korn and Graubard).
        """
        size = self.kish_size
        uneven = (self.people > UNEVEN_WEIGHTS * size) | (self.missed is not None)
        if not uneven.any():
            return size
        with np.errstate(divide="ignore", invalid="ignore"):
            implied = self.variance / self.sampling_variance
        return np.where(uneven & (self.variance > 1e-12) & (implied > 0), np.minimum(size, implied), size)

    def surveyed(self) -> "Sums":
        """With an effective size that allows for survey weights. The last axis must be the group."""
        return replace(self, missed=self.missed_weight)

    @property
    def missed_weight(self) -> np.ndarray:
        """The share of each group's survey weight that its sample may lack.

        A group whose sample lacks its rare heavy rows looks evenly weighted, and only the other groups show that
        such rows exist. With n people, the design effect d = n / Kish's size, and the others' mean design effect D,
        it may lack m = 3 (D - 1) + 20 max(D - d, 0) people's worth of weight: a share m / (n + m). A sample can
        miss three rows of any kind (the rule of three), and a heavy row weighs at least D - 1. The second term
        is for a group that looks more even than the rest; its factor was set by simulation.
        """
        people = self.people
        with np.errstate(divide="ignore", invalid="ignore"):
            own = np.fmax(people / self.kish_size, 1)
            rest, excess = (x.sum(axis=-1, keepdims=True) - x for x in (people, people * (own - 1)))
            others = 1 + np.where(rest > 0, np.maximum(excess / rest, 0), 0)
            missed = 3 * (others - 1) + 20 * np.maximum(others - own, 0)
            return missed / (people + missed)

    def centred(self) -> "Sums":
        """From sums by stratum and group: each amount less its stratum's mean, so that strata add no variance.

        The mean was estimated, which costs each stratum one person's variance, and that is put back.
        """
        stratum, (zeroth, first, second, _) = self.pooled(), self.moments.swapaxes(0, 1)
        centre = np.nan_to_num(stratum.mean)
        lost = np.nan_to_num(stratum.variance / np.maximum(stratum.kish_size - 1, 1))
        about = zeroth, first - centre * zeroth, second - 2 * centre * first + (centre**2 + lost) * zeroth
        return Sums(np.stack([*about, _cubes_about(self.moments.swapaxes(0, 1), centre)], axis=1))

    def widened(self, factor: float | np.ndarray) -> "Sums":
        """With so many times the variance, as where the parts that were added up share persons."""
        return Sums(np.concatenate([self.moments[:2], factor * self.moments[2:]]))

    def pooled(self) -> "Sums":
        """All the groups, which are the last axis, as one."""
        return Sums(self.moments.sum(axis=-1, keepdims=True))

    def with_pooled(self) -> "Sums":
        """With everyone as one more group."""
        moments = np.concatenate([self.moments, self.pooled().moments], axis=-1)
        missed = self.missed
        if missed is not None:
            missed = np.concatenate([missed, np.zeros_like(missed[..., :1])], axis=-1)
        return Sums(moments, self.by_person and self.by_person.with_pooled(), missed)


def _cubes_about(powers: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """From the sums of x**0 to x**3, that of (x - centre)**3. It is 0 where only rounding would be left."""
    zeroth, first, second, third = powers
    cubes = third - 3 * centre * second + 3 * centre**2 * first - centre**3 * zeroth
    return np.where(np.abs(cubes) > 1e-12 * np.abs(third), cubes, 0)


def matched(sums: Sums) -> Sums:
    """From sums by stratum and group: `[i, j]` is group i in the strata that it shares with j.

    Both groups of a pair give a stratum the same weight, Mantel and Haenszel's, so their means are like for like.

    For effective sizes m and n, that weight is m n / (m + n) (Mantel and Haenszel 1959).
    """
    sizes = np.nan_to_num(sums.effective_size)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.nan_to_num(sums.moments[1] / sums.moments[1, 0])

    def against_each(groups: np.ndarray) -> np.ndarray:
        """By power of the weight, power of the amount, one of these groups, and the other group."""
        own, size = (slice(None), slice(None), groups), sizes.T[groups, :, None]
        # A stratum's weight is size * share, and so each of the group's people in it weighs `share`.
        share = sizes / np.maximum(size + sizes, 1e-300)
        weight = size * share
        mean, people = means[own].transpose(2, 0, 1), sums.moments[0][own].transpose(2, 0, 1)
        return np.array([people @ (share > 0), mean @ weight, mean @ (weight * share)]).swapaxes(1, 2)

    groups = np.arange(sizes.shape[1])
    batches = np.array_split(groups, min(sizes.size * len(groups) // _BATCH + 1, len(groups)))
    return Sums(np.concatenate(list(map(against_each, batches)), axis=2))


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """The mean of an amount in each group. It is `one_signed` if no two amounts lie on opposite sides of 0."""

    units: ClassVar[Units] = OWN_UNITS
    powers: ClassVar[int] = 4
    sums: Sums
    one_signed: bool = False

    @classmethod
    def of(cls, sums: Sums) -> "GroupMeans":
        return cls(sums)

    @staticmethod
    def matched(sums: Sums) -> Sums:
        """As the function, after taking out what the strata themselves explain."""
        return matched(sums.centred())

    def reach(self, missing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each mean could fall and rise, if this share of its people is missing from it."""
        reach = missing * AMOUNT_REACH * float(self.sums.pooled().variance[0]) ** 0.5
        return reach, reach

    @property
    def value(self) -> np.ndarray:
        return self.sums.mean

    @property
    def denominator(self) -> np.ndarray:
        return self.sums.people

    def __getitem__(self, index: Any) -> "GroupMeans":
        return replace(self, sums=Sums(self.sums.moments[(slice(None), slice(None), *np.index_exp[index])]))

    def scaled(self, factor: float) -> "GroupMeans":
        """The same means, as sure as so many times the people would make them."""
        return self if factor == 1 else replace(self, sums=Sums(self.sums.moments * factor))

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """Student's interval, with at least the pooled variance within groups, and longer toward a tail.

        A small sample of skewed amounts often misses the tail, and then its own variance is far too low. A
        few people can also be alike by chance, so it is at least what one more person from any group would add.
        Amounts of under 30 people get (30 / n)**(1/3) times the pooled deviation, a power chosen by simulation.

        The group's tail may be longer than the others', too. With skewness g, a sample's standard deviation s
        moves by g / 2 for each unit of its mean. A limit h that uses the deviation at the limit itself, as Wilson's
        does, solves h = r (s + g h / 2), with r = t / sqrt(n - 1). That is r s / (1 - x) with the lean x = r g / 2,
        taken here to second order, r s (1 + x + x**2), so that it stays finite.
        """
        sums, size = self.sums, self.sums.effective_size
        weight, freedom = sums.moments[1, 0], np.maximum(size - 1, 1)
        with np.errstate(invalid="ignore"):
            within = np.nansum(weight * sums.variance) / weight.sum()
        if sums.has_cubes:
            within = within * np.maximum(_FEW / size, 1) ** (2 / 3)
        total = Sums(sums.moments.reshape(*sums.moments.shape[:2], -1).sum(axis=2)).variance
        own = np.maximum(sums.variance, sums.sampling_variance * size)
        # Sums of squares have lost any variance below their last digits.
        floor = np.max(np.broadcast_arrays(within, total / size, 1e-14 * self.value**2), axis=0)
        reach = stdtrit(freedom, 1 - alpha / 2) / np.sqrt(freedom)
        lean = np.minimum(reach * self._tails / 2, _MOST_LEAN)
        down, up = reach * np.maximum(np.sqrt(own) * (1 + lean + lean**2), np.sqrt(floor))
        return self.value - down, self.value + up

    def differences(self, alpha: float) -> np.ndarray:
        return pairwise_differences(self.value, *self.limits(alpha))

    def for_pairs(self, wanted: np.ndarray) -> "GroupMeans":
        """All stay, since each mean's limits draw on the others' variance."""
        return self

    @property
    def _tails(self) -> np.ndarray:
        """The skewness to allow for, downward and upward (the first axis).

        A sample that missed the tail hides its skewness, but much less its coefficient of variation c. So amounts of
        one sign get 4 c, which is at least a lognormal's 3 c + c**3 up to c = 1. Any sample skewness beyond that
        counts double from 60 people up, and fourfold up to 30, since a small sample shows little of it. The factors
        were chosen by simulation.
        """
        sums, expected = self.sums, np.zeros_like(self.value)
        if self.one_signed:
            np.divide(4 * np.sqrt(sums.variance), sums.mean, out=expected, where=sums.mean != 0)
        least = np.maximum([-expected, expected], 0)
        factor = np.clip(4 * _FEW / sums.effective_size, 2, 4)
        return least + factor * np.maximum([-sums.skewness, sums.skewness] - least, 0)
