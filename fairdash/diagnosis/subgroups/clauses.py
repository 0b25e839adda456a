"""The conditions that the search can set on a column, as runs of its levels."""

from dataclasses import dataclass
from itertools import combinations
from math import log

import numpy as np

from fairdash.diagnosis.levels import Levels
from fairdash.settings import Condition

# Where among a column's cuts the first pass looks. A rule's cuts are later moved to any of them.
_COARSE = (0, 0.04, 0.12, 0.25, 0.37, 0.5, 0.63, 0.75, 0.88, 0.96, 1)


@dataclass(frozen=True)
class Clause:
    """The levels `start <= code < stop` of the column at this position, or if `negated` all its others.

    `cost` is about the logarithm of how many such clauses there are to choose from.
    """

    column: int
    start: int
    stop: int
    negated: bool
    cost: float

    def holds(self, codes: np.ndarray) -> np.ndarray:
        return ((codes >= self.start) & (codes < self.stop)) != self.negated

    def condition(self, levels: Levels) -> Condition:
        name = levels.names[self.start]
        if self.start == len(levels) - 1:
            return Condition(column=levels.column, values=(None,), negated=self.negated)
        if levels.values or (self.stop == self.start + 1 and name.isdigit() and len(levels) <= 12):
            return Condition(column=levels.column, values=(name,), negated=self.negated)
        edges = (None, *levels.cuts, None)
        return Condition(column=levels.column, low=edges[self.start], high=edges[self.stop])


class Clauses:
    """Several clauses on one column, whose sums all come from one histogram over its levels."""

    def __init__(self, clauses: list[Clause], levels: int) -> None:
        self.each = clauses
        self.costs = np.array([clause.cost for clause in clauses])
        codes = np.arange(levels)
        self.members = np.array([clause.holds(codes) for clause in clauses], dtype=float).reshape(-1, levels)
        """A row per clause and a column per level."""

    def sums(self, histogram: np.ndarray) -> np.ndarray:
        """Turn the last axis from levels into clauses."""
        return (histogram.reshape(-1, histogram.shape[-1]) @ self.members.T).reshape(
            *histogram.shape[:-1], -1
        )


def coarse_clauses(column: int, levels: Levels, people: np.ndarray, *, least: float, columns: int) -> Clauses:
    """Each value and its opposite, or the bands between a few cuts; and having no value."""
    sizes, missing = np.bincount(levels.codes, people, len(levels)), len(levels) - 1
    singles = [code for code in (*range(len(levels.values)), missing) if sizes[code] >= least]
    # With only two levels, the opposite of one is the other.
    opposites = [
        code for code in singles if sizes[code] >= 0.05 * sizes.sum() and np.count_nonzero(sizes) > 2
    ]
    cost = log(columns * max(len(singles) + len(opposites), 2))
    clauses = [Clause(column, code, code + 1, False, cost) for code in singles]
    clauses += [Clause(column, code, code + 1, True, cost) for code in opposites]
    if cuts := len(levels.cuts):
        inner = range(1, cuts + 1) if cuts <= len(_COARSE) else {1 + round(at * (cuts - 1)) for at in _COARSE}
        runs = [run for run in combinations([0, *sorted(inner), missing], 2) if run != (0, missing)]
        clauses += [_band(column, levels, *run, columns) for run in runs]
    return Clauses(clauses, len(levels))


def nearby_clauses(clause: Clause, levels: Levels, *, columns: int) -> Clauses:
    """The band with either of its ends moved to any cut. A clause that is no band has only itself."""
    missing = len(levels) - 1
    if not levels.cuts or clause.start == missing:
        return Clauses([clause], len(levels))
    runs = [(start, clause.stop) for start in range(clause.stop)]
    runs += [(clause.start, stop) for stop in range(clause.start + 1, missing + 1)]
    return Clauses(
        [_band(clause.column, levels, *run, columns) for run in runs if run != (0, missing)], len(levels)
    )


def _band(column: int, levels: Levels, start: int, stop: int, columns: int) -> Clause:
    ends = (start > 0) + (stop < len(levels) - 1)
    # Neighbouring cuts pick nearly the same people, so many cuts count for no more than a dozen.
    return Clause(column, start, stop, False, log(2 * columns) + ends * log(min(len(levels.cuts), 12)))
