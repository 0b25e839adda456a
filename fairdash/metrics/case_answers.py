"""The answers of a paired test, and how sure a difference between two groups is.

Cases and names are both samples. A difference is taken within each case, and its variance is that between the cases
plus what each group's names add. docs/methods/intervals.md has the formulas.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from fairdash.data.cases import Cases
from fairdash.data.dataset import Dataset
from fairdash.metrics.intervals import ALPHA

_ALIKE = 1e-12


@dataclass(frozen=True)
class CaseDifference:
    """One group's answers less another's, averaged over the `cases` that both have. NaN if there are none.

    In so many cases the first group's answer is `higher`, or `lower`. `names` is the fewer of the two groups' names, if
    names stood for them. With one case or one name, all that is known is that the difference is within `span`.
    """

    value: float
    variance: float
    span: float
    cases: int
    names: int | None = None
    higher: int = 0
    lower: int = 0

    @property
    def alike(self) -> int:
        return self.cases - self.higher - self.lower

    def limits(self, alpha: float = ALPHA) -> tuple[float, float]:
        freedom = min(self.cases, self.names or self.cases) - 1
        if freedom < 0:
            return np.nan, np.nan
        if freedom == 0:
            return -self.span, self.span
        reach = float(stdtrit(freedom, 1 - alpha / 2)) * self.variance**0.5
        return max(self.value - reach, -self.span), min(self.value + reach, self.span)

    def reversed(self) -> "CaseDifference":
        return replace(self, value=0.0 - self.value, higher=self.lower, lower=self.higher)


@dataclass(frozen=True, eq=False)
class _Side:
    """One group's answers. The `i`th is for `cases[case_of[i]]`. Each case has `sizes` answers, with their `means`."""

    rows: np.ndarray
    cases: np.ndarray
    case_of: np.ndarray
    sizes: np.ndarray
    means: np.ndarray


@dataclass(frozen=True, eq=False)
class CaseAnswers:
    """Each row's answer among the `values`, with its case and its group, which is one of `group_count`.

    The values `are_shares` where they are decisions or chances. `index` says where the rows are in their table.
    """

    values: np.ndarray
    cases: Cases
    groups: np.ndarray
    group_count: int
    index: pd.Index
    are_shares: bool = False
    _differences: dict[tuple[int, int], CaseDifference] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, data: Dataset) -> "CaseAnswers | None":
        """With the scores as the answers. None unless it is a paired test."""
        if data.cases is None or data.scores is None:
            return None
        return cls(data.scores, data.cases, data.groups.codes, len(data.groups), data.frame.index)

    def take(self, rows: np.ndarray) -> "CaseAnswers":
        return replace(
            self,
            values=self.values[rows],
            cases=self.cases.take(rows),
            groups=self.groups[rows],
            index=self.index[rows],
        )

    @cached_property
    def _sides(self) -> list[_Side]:
        sides = []
        for group in range(self.group_count):
            rows = np.flatnonzero(self.groups == group)
            cases, case_of, sizes = np.unique(self.cases.ids[rows], return_inverse=True, return_counts=True)
            sides.append(_Side(rows, cases, case_of, sizes, np.bincount(case_of, self.values[rows]) / sizes))
        return sides

    @property
    def cases_by_group(self) -> np.ndarray:
        return np.array([len(side.cases) for side in self._sides])

    @cached_property
    def span(self) -> float:
        """The largest difference that two answers can have."""
        return 1.0 if self.are_shares else float(np.diff(np.unique(self.values)).sum())

    @cached_property
    def step(self) -> float:
        """The smallest difference between two answers."""
        return 1.0 if self.are_shares else float(np.diff(np.unique(self.values)).min(initial=self.span))

    def by_case(self, first: int, second: int) -> tuple[np.ndarray, np.ndarray]:
        """The cases that both groups have, and in each the first's mean answer less the second's."""
        one, other = self._sides[first], self._sides[second]
        shared, here, there = np.intersect1d(one.cases, other.cases, assume_unique=True, return_indices=True)
        return shared, one.means[here] - other.means[there]

    def difference(self, first: int, second: int) -> CaseDifference:
        if first > second:
            return self.difference(second, first).reversed()
        if (first, second) not in self._differences:
            self._differences[first, second] = self._work_out_difference(first, second)
        return self._differences[first, second]

    def _work_out_difference(self, first: int, second: int) -> CaseDifference:
        shared, apart = self.by_case(first, second)
        if not len(shared):
            return CaseDifference(np.nan, np.nan, self.span, 0)
        gap = float(apart.mean())
        variance = float(apart.var(ddof=1)) / len(shared) if len(shared) > 1 else 0.0
        names, unseen_flip = [], 0.0
        for group, excess in ((first, apart - gap), (second, gap - apart)):
            side = self._sides[group]
            kept = np.isin(side.cases, shared, assume_unique=True)[side.case_of]
            rows, case_of = side.rows[kept], side.case_of[kept]
            unseen_flip += 1 / len(rows) ** 2
            if self.cases.signals is not None:
                beyond_gap = (
                    self.values[rows] - side.means[case_of] + excess[shared.searchsorted(side.cases[case_of])]
                )
                parts = beyond_gap / (len(shared) * side.sizes[case_of])
                variance += _between_names(parts, self.cases.signals[rows])
                names.append(len(np.unique(self.cases.signals[rows])))
        if self.are_shares:
            variance += unseen_flip
        # Cases can all differ alike by chance, however often each was asked.
        variance = max(variance, 2 * (self.step / len(shared)) ** 2)
        higher, lower = int((apart > _ALIKE).sum()), int((apart < -_ALIKE).sum())
        return CaseDifference(gap, variance, self.span, len(shared), min(names, default=None), higher, lower)

    @cached_property
    def against_other_groups(self) -> np.ndarray:
        """Each answer less the mean answer for its case under the other groups. NaN where there is none."""
        ids, found = self.cases.ids, np.full(len(self.values), np.nan)
        totals, sizes = np.bincount(ids, self.values), np.bincount(ids)
        for side in self._sides:
            with np.errstate(divide="ignore", invalid="ignore"):
                others = sizes[side.cases] - side.sizes
                means = (totals[side.cases] - side.sizes * side.means) / np.where(others > 0, others, np.nan)
            found[side.rows] = self.values[side.rows] - means[side.case_of]
        return found

    @cached_property
    def design_effects(self) -> np.ndarray:
        """For each group's mean, and last for everyone's: how many times the variance of independent answers it has."""
        of_names = np.array([self._variance_of_names(side.rows) for side in self._sides])
        shares = np.array([len(side.rows) for side in self._sides]) / max(len(self.values), 1)
        everyone = self._design_effect(np.arange(len(self.values)), float(shares**2 @ of_names))
        return np.array([*map(self._design_effect, (side.rows for side in self._sides), of_names), everyone])

    def _variance_of_names(self, rows: np.ndarray) -> float:
        """What one group's names add to the variance of its mean, and by Student's t more where they are few."""
        rows = rows[~np.isnan(self.against_other_groups[rows])]
        if self.cases.signals is None or (names := len(np.unique(self.cases.signals[rows]))) < 2:
            return 0.0
        apart = self.against_other_groups[rows]
        variance = _between_names((apart - apart.mean()) / len(rows), self.cases.signals[rows])
        return variance * float(stdtrit(names - 1, 1 - ALPHA / 2) / ndtri(1 - ALPHA / 2)) ** 2

    def _design_effect(self, rows: np.ndarray, of_names: float) -> float:
        if not len(rows):
            return 1.0
        ids, parts = self.cases.ids[rows], (self.values[rows] - self.values[rows].mean()) / len(rows)
        if np.ptp(self.values[rows]) == 0:
            return len(rows) / len(np.unique(ids))
        return max(float(((np.bincount(ids, parts) ** 2).sum() + of_names) / (parts @ parts)), 1.0)


def _between_names(parts: np.ndarray, signals: np.ndarray) -> float:
    """The variance that a sum of `parts` has because those of one name go together, beyond what they have alone."""
    names, answers = len(np.unique(signals)), len(parts)
    if names < 2:
        return 0.0
    together = names / (names - 1) * (np.bincount(signals, parts) ** 2).sum()
    return max(float(together - answers / (answers - 1) * (parts @ parts)), 0.0)
