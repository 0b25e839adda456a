"""The rates of a confusion matrix. A rate with no denominator is undefined, never 0."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, isnan
from typing import Any, ClassVar

import numpy as np

from fairdash.metrics.intervals import ALPHA, exact, pairwise_differences, pairwise_ratios, wilson
from fairdash.metrics.measures import GroupMeans, Sums, matched
from fairdash.metrics.tally import Counts
from fairdash.rates import MEASURES, RATES
from fairdash.units import OWN_UNITS, SHARES, Units

_HITS = np.array([rate.numerator for rate in RATES.values()], dtype=float)
_OF = np.array([rate.among.value for rate in RATES.values()], dtype=float)


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval; None where it is undefined, or `suppressed` in a document."""

    units: ClassVar[Units] = SHARES
    value: float | None
    low: float | None
    high: float | None
    suppressed: bool = field(default=False, kw_only=True, repr=False)

    @property
    def measured(self) -> float:
        """The value, where it is known to be defined."""
        assert self.value is not None
        return self.value

    @property
    def with_limits(self) -> tuple[float, float, float]:
        """The value and its two limits, where they are known to be defined."""
        assert self.low is not None
        assert self.high is not None
        return self.measured, self.low, self.high

    @property
    def clear_of_zero(self) -> float:
        """How far the interval stays from 0, on either side. It is negative if it spans 0 or is undefined."""
        if self.low is None or self.high is None:
            return -inf
        return max(self.low, -self.high)

    def to_dict(self) -> dict[str, float | None]:
        withheld = {"withheld": True} if self.suppressed else {}
        return {"value": self.value, "low": self.low, "high": self.high, **withheld}


@dataclass(frozen=True)
class Rate(Estimate):
    """A share, and the people behind it: `hits` out of `of`. With weights it is not their plain quotient."""

    hits: float
    of: float

    @property
    def people_text(self) -> str:
        """The people behind it, for a tooltip."""
        return f"{self.hits:,.0f} of {self.of:,.0f} people"

    @property
    def base_text(self) -> str:
        """Its denominator, to follow the figure."""
        return f" of {self.of:,.0f}"


@dataclass(frozen=True)
class Mean(Rate):
    """A mean in the amounts' own units: `hits` is their total, `of` so many people."""

    units = OWN_UNITS

    @property
    def people_text(self) -> str:
        return f"{self.of:,.0f} people"

    @property
    def base_text(self) -> str:
        return f", {self.people_text}"


def shown_means(means: GroupMeans, alpha: float = ALPHA) -> list[Rate]:
    """Each group's mean with its own interval."""
    columns = means.value, *means.limits(alpha), means.sums.moments[0, 1], means.denominator
    rows = np.array(columns).T.tolist()
    return [Mean(None, None, None, *row[3:]) if isnan(row[0]) else Mean(*row) for row in rows]


def defined(value: float) -> float | None:
    return None if isnan(value) else float(value)


@dataclass(frozen=True, eq=False)
class GroupRates:
    """One rate for each group, NaN where undefined. The numerator and denominator count people."""

    units: ClassVar[Units] = SHARES
    powers: ClassVar[int] = 3
    matched = staticmethod(matched)
    rate: np.ndarray
    effective_size: np.ndarray
    numerator: np.ndarray
    denominator: np.ndarray

    @classmethod
    def of(cls, sums: Sums) -> "GroupRates":
        return cls(np.minimum(sums.mean, 1), sums.effective_size, sums.moments[0, 1], sums.people)

    def __getitem__(self, index: Any) -> "GroupRates":
        return GroupRates(
            self.rate[index], self.effective_size[index], self.numerator[index], self.denominator[index]
        )

    @property
    def value(self) -> np.ndarray:
        return self.rate

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        if alpha not in self._limits:
            self._limits[alpha] = exact(self.rate, self.effective_size, alpha)
        return self._limits[alpha]

    def differences(self, alpha: float) -> np.ndarray:
        """`[:, i, j]` is group i's rate less group j's, with its low and high limit."""
        return pairwise_differences(self.rate, *self.limits(alpha)).clip(-1, 1)

    def for_pairs(self, wanted: np.ndarray) -> "GroupRates":
        """Where each pair has rates of its own, those of the others are dropped, which spares their exact limits."""
        if self.rate.shape != wanted.shape:
            return self
        return replace(self, rate=np.where(wanted, self.rate, np.nan))

    def ratios(self, alpha: float) -> np.ndarray:
        """As `differences`, for one rate over the other."""
        return pairwise_ratios(self.rate, *self.limits(alpha))

    @cached_property
    def _limits(self) -> dict[float, tuple[np.ndarray, np.ndarray]]:
        """Several verdicts ask for the same level, and exact limits are the dearest part of an audit."""
        return {}

    def rates(self, alpha: float = ALPHA) -> list[Rate]:
        """Each rate as it is shown, with Wilson's interval. Several axes are read row by row."""
        limits = wilson(self.rate, self.effective_size, alpha)
        rows = np.array([self.rate, *limits, self.numerator, self.denominator]).reshape(5, -1).T.tolist()
        return [Rate(None, None, None, *row[3:]) if isnan(row[0]) else Rate(*row) for row in rows]

    def beneficial(self, *, adverse: bool) -> "GroupRates":
        """For selection rates: how often each group gets the beneficial decision."""
        if not adverse:
            return self
        return replace(self, rate=1 - self.rate, numerator=self.denominator - self.numerator)

    def reach(self, missing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each rate could fall and rise, if this share of its people is missing from it."""
        return missing * np.nan_to_num(self.rate, nan=1), missing * np.nan_to_num(1 - self.rate, nan=1)

    def scaled(self, factor: float) -> "GroupRates":
        """The same rates, as sure as so many times the people would make them."""
        return self if factor == 1 else replace(self, effective_size=self.effective_size * factor)


def rate_sums(counts: Counts, *, labelled: bool = True) -> Sums:
    """The sums by rate, in the order of `RATES`, and group. Without outcomes only the selection rate has any."""
    cells = np.array([counts.people, counts.weight, counts.squared]).reshape(3, -1, 4).swapaxes(1, 2)
    usable = np.array([[labelled or not rate.needs_outcomes] for rate in RATES.values()])
    sums = Sums.of_shares((_OF * usable) @ cells, (_HITS * usable) @ cells)
    if counts.by_person:
        sums = replace(sums, by_person=counts.by_person.sums(_HITS * usable, _OF * usable))
    return sums.surveyed() if counts.surveyed else sums


def shares(counts: Counts, *, labelled: bool = True) -> dict[str, GroupRates]:
    """Every rate for every group."""
    every = GroupRates.of(rate_sums(counts, labelled=labelled))
    return {name: every[index] for index, name in enumerate(RATES)}


def measure_type(name: str) -> type[GroupRates | GroupMeans]:
    """The class that holds this rate or mean by group. Its `of` takes sums with so many `powers`."""
    kinds: tuple[type[GroupRates | GroupMeans], ...] = GroupRates, GroupMeans
    return next(kind for kind in kinds if kind.units == MEASURES[name].units)
