"""How many people thresholds may select: up to a capacity, or as many as the system in use does."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdash.metrics.tally import CumulativeCounts, Tally
from fairdash.policy import Policy

_ROUNDING = 1e-12
_SAME = 0.001
"""Volumes count as the same within this share of those who get the rarer decision, or within half a person."""


@dataclass(frozen=True)
class Places:
    """The least and the most people to select."""

    least: float = -np.inf
    most: float = np.inf

    def hold(self, selected: np.ndarray) -> np.ndarray:
        return (selected >= self.least) & (selected <= self.most)

    def less(self, taken: float) -> "Places":
        return Places(self.least - taken, self.most - taken)

    def widened(self, miss: float) -> "Places":
        """With every volume that is at most `miss` from the most."""
        return Places(min(self.least, self.most - miss), self.most + miss) if miss else self

    @classmethod
    def up_to(cls, capacity: float | None) -> "Places":
        return cls() if capacity is None else cls(most=capacity * (1 + _ROUNDING))


@dataclass(frozen=True, eq=False)
class Volume:
    """A `share` of these `people` to select. Amounts are of their weight, which is 1 a row in a plain table."""

    people: Tally
    share: float

    @cached_property
    def by_weight(self) -> Tally:
        """The people, with each taking as many places as they weigh."""

        def weighed(steps: CumulativeCounts) -> CumulativeCounts:
            return replace(steps, people=steps.weight)

        return replace(self.people, steps=tuple((weighed(no), weighed(yes)) for no, yes in self.people.steps))

    @property
    def total(self) -> float:
        return float(self.people.totals[1].sum())

    @property
    def rarer(self) -> float:
        """The amount that gets the rarer of the two decisions."""
        return min(self.share, 1 - self.share) * self.total

    @cached_property
    def places(self) -> Places:
        half_a_person = self.total / self.people.totals[0].sum() / 2
        amount = self.share * self.total
        return Places(amount - max(_SAME * self.rarer, half_a_person), amount + _ROUNDING * self.total)


def share_selected(tally: Tally, policy: Policy) -> float:
    weight = tally.counts(policy).weight
    return float(weight[..., 1].sum() / weight.sum())
