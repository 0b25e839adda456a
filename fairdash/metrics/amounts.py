"""Predicted amounts: each group's mean prediction, outcome and errors, as sums."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.metrics.measures import GroupMeans, Sums

TOLERANCE_IN_DEVIATIONS = 0.1
CLIPPED_SHARE = 0.01


def averaged(data: Dataset) -> dict[str, np.ndarray | None]:
    """Each row's part in each mean. None for those that need outcomes, where there are none."""
    errors = None if data.amounts is None else data.scores - data.amounts
    return {
        "mean_prediction": data.scores,
        "mean_outcome": data.amounts,
        "mean_residual": errors,
        "mean_absolute_error": None if errors is None else np.abs(errors),
    }


def quantiles(data: Dataset, values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The lowest value that each share of the weighted people do not exceed."""
    return np.quantile(values, shares, weights=data.mass, method="inverted_cdf")


def sums_by(data: Dataset, values: np.ndarray, codes: np.ndarray, cells: int) -> Sums:
    """The sums of each row's value by cell. A person's rows in one cell count as one, with their mean."""
    people, weight, squared = data.heads, data.mass, data.squared_mass
    if data.persons is not None:
        person, distinct = pd.factorize(data.persons * np.int64(cells) + codes)
        total, people, weight = (np.bincount(person, part) for part in (weight * values, people, weight))
        values, codes, squared = total / weight, distinct % cells, weight**2
    powers = 1.0, values, values**2, values**2 * values
    return Sums(
        np.array(
            [[np.bincount(codes, w * x, cells) for x in powers] for w in (people, weight, squared)], float
        )
    )


def means_by(data: Dataset, values: np.ndarray, codes: np.ndarray, groups: int) -> GroupMeans:
    """Each group's mean, with limits that allow for a long tail and for heavy rows that the sample missed."""
    sums = sums_by(data, values, codes, groups)
    if data.surveyed:
        # The limits of a mean already use its sampling variance, so only the missed weight is added.
        sums = sums.widened(1 + np.nan_to_num(sums.kish_size * sums.missed_weight**2))
    return GroupMeans(sums, one_signed=bool((values >= 0).all() or (values <= 0).all()))


@dataclass(frozen=True, eq=False)
class Means:
    """The means of an audit of amounts, by name. Without outcomes, only the mean prediction has anyone behind it."""

    by_group: dict[str, GroupMeans]
    overall: dict[str, GroupMeans]

    @classmethod
    def of(cls, data: Dataset) -> "Means":
        nobody, by_group, overall = Sums(np.zeros((3, 4, len(data.groups)))), {}, {}
        for name, each in averaged(data).items():
            if each is None:
                by_group[name], overall[name] = GroupMeans(nobody), GroupMeans(nobody.pooled())
                continue
            means = by_group[name] = means_by(data, each, data.groups.codes, len(data.groups))
            if data.persons is None and not data.surveyed:
                overall[name] = replace(means, sums=means.sums.pooled())
            else:
                # One person can be in several groups, and the groups' sums allow for each other's weights.
                overall[name] = means_by(data, each, np.zeros(len(data), dtype=int), 1)
        return cls(by_group, overall)

    def widened(self, factors: np.ndarray) -> "Means":
        """With so many times the variance in each group, and last over everyone."""

        def each(means: dict[str, GroupMeans], factor: np.ndarray) -> dict[str, GroupMeans]:
            return {name: replace(one, sums=one.sums.widened(factor)) for name, one in means.items()}

        return Means(each(self.by_group, factors[:-1]), each(self.overall, factors[-1:]))


def usual_tolerance(data: Dataset, values: np.ndarray) -> float:
    """A tenth of the values' weighted sample standard deviation, with the outer 1% on each side clipped.

    So a few wild amounts cannot excuse a real gap. Nothing is clipped where that would leave no spread at all.
    """
    # The margin clips exactly 1% of the people on either side, whichever way their weights round.
    share = CLIPPED_SHARE + 1e-9
    low, high = quantiles(data, values, np.array([share, 1 - share]))
    if low < high:
        values = values.clip(low, high)
    rows = len(data) if data.counts is None else data.counts.sum()
    variance = np.average((values - np.average(values, weights=data.mass)) ** 2, weights=data.mass)
    deviation = float(variance * rows / (rows - 1) if rows > 1 else variance) ** 0.5
    return TOLERANCE_IN_DEVIATIONS * deviation


def mean_exposure(data: Dataset) -> GroupMeans | None:
    """By group, with several lists as the independent units. None unless the people are ranked."""
    if data.exposure is None:
        return None
    by_unit = replace(data, persons=data.units, lists=None)
    sums = sums_by(by_unit, data.exposure, data.groups.codes, len(data.groups))
    # Exposure is at most 1, so it has no long tail to allow for, and needs no cubes.
    return GroupMeans(Sums(sums.moments[:, :3]))
