"""How sure a rate is when a person has several rows, which tend to get the same decision.

A rate's variance then depends on each person's numerator y and denominator n only through the sums of y², yn and
n². Those are step functions of the threshold, so a tally can hold them and no threshold goes back to the rows.
In a ranking with several lists, each list stands where a person does here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from fairdash.data.dataset import Dataset
from fairdash.metrics.dot import dot
from fairdash.metrics.intervals import ALPHA
from fairdash.policy import Rule

# A person's amounts are their negative and positive rows, then the selected ones of each. These give from them
# the true negatives, false positives, false negatives and true positives.
_TO_CELLS = np.array([[1, 0, -1, 0], [0, 0, 1, 0], [0, 1, 0, -1], [0, 0, 0, 1]])
_PAIRS = np.triu_indices(4)


@dataclass(frozen=True, eq=False)
class PersonSums:
    """Sums over the persons behind each rate, whose last axis is the group.

    `overlap` is as from the function of that name, for the groups. `rivalry` is 2 where the groups compete for
    places: one's luck is then another's loss, which can double the variance of the gap between them.
    """

    persons: np.ndarray
    y: np.ndarray
    n: np.ndarray
    yy: np.ndarray
    yn: np.ndarray
    nn: np.ndarray
    overlap: float = 1.0
    rivalry: float = 1.0

    @property
    def effective_size(self) -> np.ndarray:
        """The independent rows that would give the rate its variance between persons.

        It lies between what the persons alone are worth and their rows, and shrinks further, by Student's t, where
        few persons tell that variance.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            rate, least = self.y / self.n, self.n**2 / self.nn
            spread = np.maximum(self.yy - 2 * rate * self.yn + rate**2 * self.nn, 0)
            # Where a few persons hold many of the rows, they can all lie near the rate by chance. Half an imaginary
            # one allows for that, and is nothing where everyone has as many rows.
            spread += rate * (1 - rate) * ((self.nn / self.n) ** 2 - (self.n / self.persons) ** 2) / 2
            size = rate * (1 - rate) * self.n**2 / spread * (1 - 1 / self.persons)
            size = np.where((rate * (1 - rate) > 1e-9) & (size > 0), size, least)
            student = stdtrit(np.maximum(least - 1, 1), 1 - ALPHA / 2)
        size = np.minimum(np.maximum(size, least) / self.rivalry, np.maximum(self.n, least))
        return size * (ndtri(1 - ALPHA / 2) / student) ** 2

    def with_pooled(self) -> "PersonSums":
        """With everyone as one more group."""

        def pooled(sums: np.ndarray, factor: float = 1.0) -> np.ndarray:
            return np.concatenate([sums, sums.sum(axis=-1, keepdims=True) * factor], axis=-1)

        yy, yn, nn = (pooled(sums, self.overlap) for sums in (self.yy, self.yn, self.nn))
        persons = pooled(self.persons, 1 / self.overlap)
        return PersonSums(persons, pooled(self.y), pooled(self.n), yy, yn, nn, rivalry=self.rivalry)


@dataclass(frozen=True, eq=False)
class PersonCells:
    """Confusion matrices that allow for several rows of one person.

    By group: the persons with a negative, a positive or any row, and their confusion cells and products.
    """

    persons: np.ndarray
    cells: np.ndarray
    products: np.ndarray
    overlap: float
    rivalry: float

    def sums(self, numerators: np.ndarray, denominators: np.ndarray) -> PersonSums:
        """For rates that add up these cells, with a row for each rate."""
        outcomes = denominators.reshape(-1, 2, 2).max(axis=2).astype(int) @ [1, 2]
        pairs = (numerators, numerators), (numerators, denominators), (denominators, denominators)
        yy, yn, nn = (np.einsum("ri,gij,rj->rg", left, self.products, right) for left, right in pairs)
        y, n = numerators @ self.cells.T, denominators @ self.cells.T
        return PersonSums(self.persons.T[outcomes - 1], y, n, yy, yn, nn, self.overlap, self.rivalry)


@dataclass(frozen=True, eq=False)
class PersonTally:
    """Cumulative counts that allow for several rows of one person.

    For each group, `steps[i]` holds the persons' summed amounts and products at the threshold `scores[i]`.
    """

    scores: tuple[np.ndarray, ...]
    steps: tuple[np.ndarray, ...]
    persons: np.ndarray
    overlap: float
    rivalry: float

    @classmethod
    def of(cls, data: Dataset) -> "PersonTally | None":
        """None where nobody has several rows."""
        if data.units is None or (data.lists is None and data.people == len(data)):
            return None
        assert data.scores is not None
        # Weights of about 1 let a sum of them stand for the number of rows.
        rows = len(data) if data.counts is None else data.counts.sum()
        mass = data.mass * (1 if data.weights is None else rows / data.mass.sum())
        outcomes = np.zeros(len(data), dtype=int) if data.labels is None else data.labels.astype(int)
        order = np.lexsort([-data.scores, data.groups.codes])
        ends = np.bincount(data.groups.codes, minlength=len(data.groups)).cumsum()[:-1]
        scores, steps, persons = zip(
            *(
                _group_steps(data.scores[rows], data.units[rows], outcomes[rows], mass[rows])
                for rows in np.split(order, ends)
            ),
            strict=True,
        )
        return cls(
            scores, steps, np.array(persons), overlap(data, data.groups.codes), 1 if data.lists is None else 2
        )

    def at(self, rules: Sequence[Rule]) -> PersonCells:
        """In a lottery the products are as if a person drew once for all their rows, which errs on the safe side."""
        found = np.array(
            [
                np.array(rule.chances) @ steps[scores.searchsorted(rule.thresholds)]
                for scores, steps, rule in zip(self.scores, self.steps, rules, strict=True)
            ]
        )
        products = np.zeros((len(found), 4, 4))
        products[:, *_PAIRS] = products[:, *_PAIRS[::-1]] = found[:, 4:]
        cells = found[:, :4] @ _TO_CELLS.T
        return PersonCells(
            self.persons, cells, _TO_CELLS @ products @ _TO_CELLS.T, self.overlap, self.rivalry
        )


def _group_steps(
    scores: np.ndarray, persons: np.ndarray, outcomes: np.ndarray, mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From rows in falling order of score: each, once selected, changes one person's amounts."""
    persons, distinct = pd.factorize(persons)
    added = [mass * (outcomes == outcome) for outcome in (0, 1)]
    totals = [np.bincount(persons, part, len(distinct)) for part in added]
    selected = [pd.Series(part).groupby(persons).cumsum().to_numpy() for part in added]
    fixed = [total[persons] for total in totals]
    after, before = [*fixed, *selected], [*fixed, *map(np.subtract, selected, added)]
    reached = np.r_[0, np.flatnonzero(np.diff(scores, append=-np.inf)) + 1][::-1]

    def running(changes: np.ndarray, start: float = 0.0) -> np.ndarray:
        return start + np.r_[0, changes.cumsum()][reached]

    columns = [np.full(len(reached), total.sum()) for total in totals] + [running(part) for part in added]
    for i, j in zip(*_PAIRS, strict=True):
        start = dot(totals[i], totals[j]) if j < 2 else 0.0
        columns.append(running(after[i] * after[j] - before[i] * before[j], start))
    counted = np.array([*map(np.count_nonzero, totals), len(distinct)])
    return scores[reached[:-1] - 1], np.column_stack(columns), counted


def overlap(data: Dataset, codes: np.ndarray) -> float:
    """At most how many times wider a variance is than it seems, if these parts of the rows are taken as independent.

    It is 1 where each person lies within one part, and k where each is spread evenly over k.
    """
    if data.units is None or not len(data):
        return 1.0
    within = pd.Series(data.mass).groupby([data.units, codes]).sum().to_numpy()
    return float(data.squared_mass.sum() / dot(within, within))
