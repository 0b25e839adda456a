"""Each group's median amount, and gaps in per cent."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import ndtri

from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import pairwise_ratios
from fairdash.metrics.measures import Measure
from fairdash.metrics.rates import Estimate, defined
from fairdash.metrics.tally import CumulativeCounts
from fairdash.units import OWN_UNITS, Units

_NO_FIGURE = Estimate(None, None, None)
_WITHHELD = Estimate(None, None, None, suppressed=True)


@dataclass(frozen=True)
class AmountGaps:
    """A group's `median`, and how far its mean and its median are below the reference's, in per cent of that."""

    median: Estimate
    mean_gap: Estimate
    median_gap: Estimate


@dataclass(frozen=True, eq=False)
class GroupMedians:
    """The median of each group's `amounts`. Where half the weight ends between two amounts, it is their middle."""

    units: ClassVar[Units] = OWN_UNITS
    amounts: tuple[CumulativeCounts, ...]

    @cached_property
    def value(self) -> np.ndarray:
        return np.array([(_at(own, 0.5 - 1e-12) + _at(own, 0.5 + 1e-12)) / 2 for own in self.amounts])

    def _reach(self, alpha: float) -> np.ndarray:
        """How far from a half the share below the true median may be: z / (2 √n), and half a person."""
        with np.errstate(divide="ignore", invalid="ignore"):
            size = np.array([own.weight[0] ** 2 / own.squared[0] for own in self.amounts])
            return ndtri(1 - alpha / 2) / (2 * np.sqrt(size)) + 0.5 / size

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """The amounts at the ends of that share's interval (Woodruff 1952). NaN for about six people or fewer."""
        reaches = list(zip(self.amounts, self._reach(alpha), strict=True))
        low, high = (np.array([_at(own, 0.5 + side * reach) for own, reach in reaches]) for side in (-1, 1))
        return low, high

    def near_an_end(self, alpha: float, people: int) -> np.ndarray:
        """Whether a limit is one of a group's few lowest or highest amounts, and so tells what those people get."""
        sizes = np.array([own.people[0] for own in self.amounts])
        return (people > 1) & (sizes > 0) & (np.ceil(sizes * (0.5 - self._reach(alpha))) < people)


def _at(amounts: CumulativeCounts, share: float) -> float:
    """The lowest amount that this share of the weight does not exceed."""
    if not (len(amounts.scores) and 0 < share < 1):
        return np.nan
    up_to = 1 - amounts.weight[1:] / amounts.weight[0]
    return float(amounts.scores[up_to.searchsorted(share)])


def amount_gaps(audit: Audit, reference: int | None = None) -> list[AmountGaps]:
    """For each group of an audit of amounts, by default from its own reference. The known groups' gaps hold together.

    A document withholds a median whose limits are a few people's amounts.
    """
    rate, alpha = audit.task.parity_rate, audit.standard.alpha
    reference = audit.roster.reference if reference is None else reference
    compared = max(int((audit.roster.known & (audit.measure(rate).denominator > 0)).sum()) - 1, 1)
    medians = GroupMedians(tuple(amounts for amounts, _ in audit.of_everyone.tally.steps))
    no_mean = audit.suppressed(rate)
    no_median = no_mean | medians.near_an_end(alpha, audit.standard.min_cell)

    def gaps(measure: Measure | GroupMedians, gone: np.ndarray) -> list[Estimate]:
        if reference is None:
            return [_NO_FIGURE] * len(gone)
        return _without(_percent_gaps(measure, reference, alpha / compared), gone | gone[reference])

    own = [Estimate(*map(defined, group)) for group in np.transpose([medians.value, *medians.limits(alpha)])]
    figures = _without(own, no_median), gaps(audit.measure(rate), no_mean), gaps(medians, no_median)
    return list(map(AmountGaps, *figures))


def _without(figures: list[Estimate], gone: np.ndarray) -> list[Estimate]:
    return [_WITHHELD if is_gone else figure for figure, is_gone in zip(figures, gone, strict=True)]


def _percent_gaps(measure: Measure | GroupMedians, reference: int, alpha: float) -> list[Estimate]:
    """100 × (reference − group) / reference.

    It is undefined unless the reference's figure is above 0. It has no limits where an amount's own reach 0.
    """
    value, (low, high) = measure.value, measure.limits(alpha)
    if not value[reference] > 0:
        return [_NO_FIGURE] * len(value)
    ratio, lower, upper = pairwise_ratios(value, low, high)[:, :, reference]
    gaps = 100 * (1 - np.array([ratio, upper, lower]))
    gaps[1:, ~np.isfinite(gaps).all(axis=0)] = np.nan
    gaps[:, reference] = 0
    return [Estimate(*map(defined, group)) for group in gaps.T]
