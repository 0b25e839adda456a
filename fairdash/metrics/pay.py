"""The arithmetic of a pay audit: four bands, the 5% mark, and the adjusted gap with the cost of closing it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.decomposition import decompose
from fairdash.metrics.rates import Estimate, Rate
from fairdash.metrics.two_groups import TwoGroups

BANDS = 4
MARK_PERCENT = 5
"""From this gap in mean pay within a category, Article 10 of Directive (EU) 2023/970 asks the employer for reasons."""
_UNDEFINED = Estimate(None, None, None)


def reaches_the_mark(gap: Estimate) -> bool | None:
    """In either direction and, as in the law, with no allowance for chance."""
    return None if gap.value is None else abs(gap.value) >= MARK_PERCENT - 1e-9


def band_shares(data: Dataset) -> list[list[Rate]]:
    """By group, its share of each of four bands of equally many people, from the lowest paid.

    People who are paid alike across the edge of a band are divided between the two in proportion.
    """
    level = np.unique(np.asarray(data.scores), return_inverse=True)[1]
    edges = BANDS * np.r_[0, np.bincount(level, data.mass).cumsum()] / data.mass.sum()
    below, above, bands = edges[level, None], edges[level + 1, None], np.arange(BANDS)
    inside = (np.minimum(above, bands + 1) - np.maximum(below, bands)) / (above - below)
    rows, band = np.nonzero(inside > 1e-9)
    banded = replace(data.take(rows), counts=data.row_counts[rows] * inside[rows, band])
    return [
        shares_by(banded, band, BANDS, banded.groups.codes == group).rates()
        for group in range(len(data.groups))
    ]


@dataclass(frozen=True)
class AdjustedPayGap:
    """How many `percent` less a group is paid than the reference at the same controls.

    `cost` is that of raising all pay on the lower-paid side by as much. It rests on so many `people`: those whose
    pay is above 0 and who have a number for every control. An `obstacle` says why there are no figures.
    """

    percent: Estimate = _UNDEFINED
    cost: Estimate = _UNDEFINED
    people: float = 0
    obstacle: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "gap_percent": self.percent.to_dict(),
            "cost_to_close": self.cost.to_dict(),
            "people": self.people,
        }


def adjusted_pay_gap(two: TwoGroups, factors: pd.DataFrame) -> AdjustedPayGap:
    """With u the group's coefficient on log pay, the gap is 100 (1 − exp u), and the raise is exp |u| − 1."""
    pay = np.asarray(two.data.scores)
    usable = (pay > 0) & factors.notna().all(axis=1).to_numpy()
    measured = two.take(usable)
    try:
        unexplained = decompose(measured, np.log(pay[usable]), factors[usable], bending=False).unexplained
    except InputError as error:
        return AdjustedPayGap(obstacle=error.message)
    logs = np.array([unexplained.value, unexplained.high, unexplained.low], dtype=float)
    reference_total, group_total = two.totals(two.data.mass * np.maximum(pay, 0))
    if logs[0] <= 0:
        cost = group_total * np.expm1(-logs)
    else:
        cost = reference_total * np.expm1(logs[[0, 2, 1]])
    percent = -100 * np.expm1(logs)
    return AdjustedPayGap(Estimate(*percent.tolist()), Estimate(*cost.clip(0).tolist()), measured.data.people)
