"""Which crossings of attributes hold too few people to be judged, and how many more they would need."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import product
from math import ceil, prod

import numpy as np
from scipy.special import ndtri

from fairdash.analysis.analysis import Analysis
from fairdash.data.groups import group_names
from fairdash.diagnosis.levels import MISSING, amounts_of, levels_of
from fairdash.errors import InputError
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.intervals import ALPHA, SMALL_GROUP, exact, pairs
from fairdash.task import AMOUNTS

MOST_CELLS = 2_000


@dataclass(frozen=True)
class Cell:
    """One intersection, with its size.

    `more` is how many more people the table needs here for a verdict; None if no number would do.
    """

    group: str
    level: str | None
    people: float
    more: int | None

    @property
    def thin(self) -> bool:
        return 0 < self.people < SMALL_GROUP


@dataclass(frozen=True)
class Crossing:
    """Every combination of the protected values and the levels of `column`, group by group.

    `needed` is how many audited people each cell needs, and `audited_share` the part of the table audited.
    """

    column: str | None
    cells: tuple[Cell, ...]
    needed: int | None
    audited_share: float


def people_needed(rate: float, groups: int, tolerance: float) -> int | None:
    """The fewest people per group with which equal rates would get the verdict `holds`.

    Any difference between the groups' rates raises the number. None where the tolerance is out of reach.
    """

    def enough(size: int) -> bool:
        low, high = exact(np.array(rate), np.array(size), ALPHA / max(pairs(groups), 1))
        return bool(np.hypot(rate - low, high - rate) <= tolerance)

    limit = 10**9
    return bisect_left(range(limit), True, lo=1, key=enough) if enough(limit) else None


def cross(analysis: Analysis, column: str | None = None) -> Crossing:
    """Cross the protected attributes with each other, and with `column` if one is given."""
    data, groups = analysis.usable_rows, analysis.usable_rows.groups
    axes = [list(dict.fromkeys(values)) for values in zip(*groups.keys, strict=True)]
    level_names: list[str | None] = [None]
    level_codes = np.zeros(len(data), dtype=np.intp)
    if column is not None:
        values = data.frame[column]
        levels = levels_of(values, data.mass, most=50 if amounts_of(values.head(1)) is None else 5)
        present, level_codes = np.unique(levels.codes, return_inverse=True)
        level_names = [levels.names[code] for code in present]
    if (count := prod(map(len, axes)) * len(level_names)) > MOST_CELLS:
        raise InputError(
            f"That makes {count:,} intersections, and the limit is {MOST_CELLS:,}. Choose fewer protected "
            "attributes or a column with fewer values."
        )
    keys = list(product(*axes))
    places = np.array([keys.index(key) for key in groups.keys])
    found = shares_by(data, places[groups.codes] * len(level_names) + level_codes, count, np.zeros(len(data)))

    share = analysis.audited_rows.people / data.people
    audit, tolerance = analysis.audit, analysis.audit.tolerance
    if audit.task == AMOUNTS:
        variance = float(audit.tally.score_sums.pooled().variance[0])
        reach = 2 * variance * ndtri(ALPHA / max(pairs(count), 1) / 2) ** 2
        needed = max(ceil(reach / tolerance**2), 2) if tolerance else None
    else:
        needed = people_needed(audit.overall["selection_rate"].value or 0, count, tolerance)
    # With unequal weights a person counts for less than one.
    worth = (
        np.where(found.denominator > 0, found.effective_size / np.maximum(found.denominator, 1e-12), 1)
        * share
    )
    named = product(zip(keys, group_names(groups.columns, keys, groups.naming), strict=True), level_names)
    cells = (
        Cell(
            name, level, people, None if needed is None else max(ceil(needed / counts_as - people - 1e-6), 0)
        )
        for ((key, name), level), people, counts_as in zip(
            named, found.denominator.tolist(), worth.tolist(), strict=True
        )
        # Nobody is lacking from a cell that exists only because a value is missing.
        if people or (None not in key and level != MISSING)
    )
    return Crossing(column, tuple(cells), needed, share)
