"""The difference between two groups' averages, and intervals for the parts of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from fairdash.data.dataset import Dataset
from fairdash.metrics.dot import dot
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.rates import Estimate

LEAST_PEOPLE = 10
"""With fewer in either group, no gap is split."""


@dataclass(frozen=True, eq=False)
class TwoGroups:
    """The rows of one `group` and of its `reference`, each given by its position among the groups."""

    data: Dataset
    group: int
    reference: int

    @classmethod
    def among(cls, data: Dataset, group: int, reference: int) -> "TwoGroups":
        return cls(data.take(np.isin(data.groups.codes, (group, reference))), group, reference)

    def take(self, rows: np.ndarray) -> "TwoGroups":
        return TwoGroups(self.data.take(rows), self.group, self.reference)

    @cached_property
    def member(self) -> np.ndarray:
        """Whether each row is in the group."""
        return self.data.groups.codes == self.group

    def totals(self, values: np.ndarray) -> np.ndarray:
        """The reference's sum, and then the group's."""
        return np.bincount(self.member, values, 2)

    @property
    def people(self) -> np.ndarray:
        return self.totals(self.data.heads)

    def means(self, values: np.ndarray) -> np.ndarray:
        return self.totals(self.data.mass * values) / self.totals(self.data.mass)

    def gap(self, values: np.ndarray) -> float:
        """The group's mean less the reference's."""
        return float(np.diff(self.means(values))[0])

    @cached_property
    def contrast(self) -> np.ndarray:
        """How far the gap moves with a unit of each row's weighted value."""
        return (np.array([-1, 1]) / self.totals(self.data.mass))[self.member.astype(int)]

    def influence(self, values: np.ndarray) -> np.ndarray:
        """Each row's pull on the gap in these values, for a unit of its weight."""
        return self.contrast * (values - self.means(values)[self.member.astype(int)])

    def variance(self, influence: np.ndarray) -> float:
        return dot(self.data.squared_mass, influence**2)

    @cached_property
    def effective_sizes(self) -> np.ndarray:
        return self.totals(self.data.mass) ** 2 / self.totals(self.data.squared_mass)

    def estimate(self, value: float, variance: float) -> Estimate:
        """With Student's interval for the smaller group, whose variance rests on n - 1 of its n people."""
        size = max(float(self.effective_sizes.min()), 2)
        half = float(stdtrit(size - 1, 1 - ALPHA / 2)) * (variance * size / (size - 1)) ** 0.5
        return Estimate(float(value), float(value - half), float(value + half))
