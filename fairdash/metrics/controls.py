"""Each group's decisions against the reference group's, adjusted for legitimate factors by logistic regression.

Amounts are adjusted by least squares. Every group has a regression of its own, on its people and the reference group's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, stdtrit

from fairdash.data.bins import banded
from fairdash.data.dataset import Dataset
from fairdash.data.groups import MAX_GROUPS
from fairdash.data.recoding import read_column
from fairdash.data.segments import check_factor
from fairdash.data.values import as_numbers, categorize, is_numeric
from fairdash.errors import InputError
from fairdash.metrics.decisions import chances
from fairdash.metrics.dot import dot
from fairdash.metrics.eligibility import too_few
from fairdash.metrics.intervals import ALPHA, SMALL_GROUP
from fairdash.metrics.rates import Estimate
from fairdash.metrics.regression import (
    MOST_TERMS,
    PEOPLE_PER_TERM,
    cross_products,
    dummies,
    independent_terms,
    logistic,
)
from fairdash.notes import Kind, Note
from fairdash.policy import GroupKey, Policy
from fairdash.prose import counted, listed
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, DECISIONS, Task

LEAST_DECISIONS = 5
"""The people needed with each decision, in each of the two groups."""
MOST_ENTRIES = 50_000_000
"""The most distinct rows times controls in one regression."""
CAN_CARRY_BIAS = Note(
    Kind.CONTEXT,
    "A control can itself carry bias. If it reflects past discrimination or stands in for the group, adjusting "
    "for it hides part of the gap.",
)
_UNDEFINED = Estimate(None, None, None)
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True)
class GroupCoefficient:
    """The effect of being in a group on the positive decision: on its odds, and on its average chance."""

    odds_ratio: Estimate = _UNDEFINED
    difference: Estimate = _UNDEFINED

    def to_dict(self) -> dict[str, Any]:
        return {"odds_ratio": self.odds_ratio.to_dict(), "difference": self.difference.to_dict()}


@dataclass(frozen=True)
class Adjusted:
    """One group. `people` counts both groups; `obstacle` says why there is no adjusted figure, if there is none."""

    key: GroupKey
    name: str
    people: float
    raw: GroupCoefficient = GroupCoefficient()
    adjusted: GroupCoefficient = GroupCoefficient()
    obstacle: str | None = None


@dataclass(frozen=True)
class Controlled:
    """Each group against the reference, before and after adjusting for the controls."""

    columns: tuple[str, ...]
    reference: str | None
    groups: tuple[Adjusted, ...]
    notes: tuple[str, ...]
    task: Task = DECISIONS


class _UnfitError(Exception):
    """The regression has no trustworthy answer. The text completes "There is no adjusted figure, because ..."."""


@dataclass(frozen=True)
class _Regression:
    """A way to `fit` cells to a design. `informative` counts the people who limit it, by kind and group."""

    fit: Callable[[pd.DataFrame, sparse.csr_array], GroupCoefficient]
    informative: Callable[[pd.DataFrame], np.ndarray]


def _by_decision(totals: pd.DataFrame) -> np.ndarray:
    return np.array([totals["selected people"], totals["people"] - totals["selected people"]])


def _everyone(totals: pd.DataFrame) -> np.ndarray:
    return np.array([totals["people"]])


@dataclass(frozen=True, eq=False)
class Controls:
    """Scored people and their factors: a number enters as a straight line, and anything else value by value.

    Leaving out under `min_cell` people of a group for a blank would tell their results, so they get the median.
    """

    data: Dataset
    settings: Settings
    min_cell: int = 1

    @classmethod
    def of(cls, data: Dataset, settings: Settings, min_cell: int = 1) -> "Controls":
        for name in settings.controls:
            values = read_column(data.frame, name, "control", settings)
            check_factor(name, settings)
            found = () if is_numeric(values) else categorize(values).names
            if len(found) > MAX_GROUPS:
                raise InputError(
                    f'The control "{name}" has {counted(len(found), "value")}, and the limit is {MAX_GROUPS}. '
                    "Choose another column, or merge its values."
                )
        return cls(data, settings, min_cell)

    def adjust(self, policy: Policy, reference: int | None) -> Controlled:
        columns = tuple(dict.fromkeys(self.settings.controls))
        if reference is None:
            note = Note(Kind.UNMEASURED, "No group is known, so the controls need a reference.", "reference")
            return Controlled(columns, None, (), (note,))
        factors = self.factors().add_prefix("control ")
        blank = factors.isna().any(axis=1).to_numpy()
        data = replace(self.data.without_columns(), notes=()).without(blank, "no number for a control")
        cells = _cells(data, factors[~blank], chances(data, policy))
        weighted = data.weights is not None or data.units is not None
        regression = _Regression(partial(_fit, weighted=weighted), _by_decision)
        if data.task == AMOUNTS:
            regression = _Regression(_fit_amounts, _everyone)
        groups = tuple(
            _compare(cells, code, reference, Adjusted(key, name, 0), regression)
            for code, (key, name) in enumerate(zip(data.groups.keys, data.groups.names, strict=True))
            if code != reference
        )
        notes = (CAN_CARRY_BIAS, *_obstacles(groups), *(f"For the controls: {note}" for note in data.notes))
        return Controlled(columns, data.groups.names[reference], groups, notes, data.task)

    def factors(self) -> pd.DataFrame:
        """A column for each control, of numbers or of categories. A blank is NaN, or a category of its own."""
        columns = {name: self._factor(name) for name in self.settings.controls}
        return pd.DataFrame(columns, index=range(len(self.data)))

    def singling_out(self, reference: int, people: int) -> tuple[str, ...]:
        """The controls in which some, but under so many `people` of a group and the reference differ from the rest.

        Adjusting for one of them is like leaving those people out, so it tells their results.
        """
        heads, groups = self.data.heads, self.data.groups

        def singles_out(values: pd.Series) -> bool:
            codes = pd.factorize(values, use_na_sentinel=False)[0]
            sizes = sparse.csr_array((heads, (groups.codes, codes)), (len(groups), codes.max() + 1))
            large = np.flatnonzero(sizes.sum(axis=1) >= people)
            pairs = (sizes[[group, reference]].sum(axis=0) for group in large if group != reference)
            return any(too_few(pair.sum() - pair.max(), people) for pair in pairs)

        return tuple(str(name) for name, values in self.factors().items() if singles_out(values))

    def _factor(self, name: str) -> Any:
        values, cuts = (
            read_column(self.data.frame, name, "control", self.settings),
            self.settings.bins.get(name),
        )
        if is_numeric(values) and not cuts:
            return self._without_few_blanks(as_numbers(values, "control"))
        found = banded(values, cuts) if cuts else categorize(values)
        return pd.Categorical(found.codes)

    def _without_few_blanks(self, numbers: np.ndarray) -> np.ndarray:
        blank, codes = np.isnan(numbers), self.data.groups.codes
        few = blank & too_few(np.bincount(codes, self.data.heads * blank), self.min_cell)[codes]
        if not few.any() or blank.all():
            return numbers
        return np.where(few, np.nanmedian(numbers), numbers)


def _cells(data: Dataset, factors: pd.DataFrame, chance: np.ndarray) -> pd.DataFrame:
    """People, weight and squared weight, and their selected parts, for each group, list and set of factors."""
    amounts = {"people": data.heads, "weight": data.mass, "squared": data.squared_mass}
    amounts |= {f"selected {name}": amount * chance for name, amount in amounts.items()}
    amounts["second moment"] = data.squared_mass * chance**2
    lists = {"list": data.lists} if data.lists is not None and data.units is data.lists else {}
    table = factors.assign(group=data.groups.codes, **lists, **amounts)
    return table.groupby(["group", *lists, *factors.columns], observed=True).sum()


def _compare(
    cells: pd.DataFrame, group: int, reference: int, blank: Adjusted, regression: _Regression
) -> Adjusted:
    cells = cells[cells.index.isin((group, reference), level="group")]
    totals = cells.groupby(level="group").sum().reindex([group, reference], fill_value=0)
    result = replace(blank, people=float(totals["people"].sum()))
    fit, informative = regression.fit, regression.informative(totals)
    try:
        if totals["people"].min() < SMALL_GROUP:
            raise _UnfitError(f"it or the reference has fewer than {SMALL_GROUP} people")
        if informative.min() < LEAST_DECISIONS:
            raise _UnfitError(
                f"fewer than {LEAST_DECISIONS} people in it or the reference got one of the decisions"
            )
        raw = cells.groupby(level=["group", "list"]).sum() if "list" in cells.index.names else totals
        result = replace(result, raw=fit(raw, _design(raw, group)))
        design = _design(cells, group)
        if informative.sum(axis=1).min() < PEOPLE_PER_TERM * design.shape[1]:
            raise _UnfitError(
                "there are too few people for so many controls. Use fewer, or merge their values"
            )
        return replace(result, adjusted=fit(cells, design))
    except _UnfitError as reason:
        return replace(result, obstacle=str(reason))


def _design(cells: pd.DataFrame, group: int) -> sparse.csr_array:
    """A constant, the factors' terms without any that repeat the others, and last membership."""
    factors = cells.index.to_frame(index=False).drop(columns="list", errors="ignore")
    member = (factors.pop("group") == group).to_numpy(float)[:, None]
    too_large = _UnfitError("the regression is too large. Cut numbers into bands, or use fewer controls")
    if factors.size > MOST_ENTRIES:
        raise too_large
    blocks = [np.ones_like(member), *(_terms(values) for _, values in factors.items()), member]
    design = sparse.hstack(list(map(sparse.csr_array, blocks)), format="csr")
    if design.shape[1] > MOST_TERMS:
        raise too_large
    kept = independent_terms(cross_products(design, np.ones(len(cells))))
    if not kept[-1]:
        raise _UnfitError(
            "the controls alone tell it from the reference, so there are no like people to compare"
        )
    return design[:, kept]


def _terms(values: pd.Series) -> np.ndarray | sparse.csr_array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return dummies(values)
    numbers = values.to_numpy(float)[:, None]
    if np.ptp(numbers) == 0:
        return np.zeros_like(numbers)
    return (numbers - numbers.mean()) / numbers.std()


def _fit(cells: pd.DataFrame, design: sparse.csr_array, *, weighted: bool) -> GroupCoefficient:
    """Logistic regression of the decision on membership and the controls. Weights get Huber and White's variance."""
    unit = cells["weight"].sum() / cells["people"].sum()
    weight, rate = cells["weight"].to_numpy() / unit, (cells["selected weight"] / cells["weight"]).to_numpy()
    terms, covariance = logistic(design, rate.clip(0, 1), weight)
    chance = expit(design @ terms)
    unexplained = dot(weight, chance * (1 - chance))
    # Separation is judged by its effect on this group's term; in a control's own term it does no harm.
    if not (unexplained > 1 and abs(terms[-1]) < 15 and 0 < covariance[-1, -1] < 25):
        raise _UnfitError(
            "the controls and the group predict the decision all but perfectly (separation). Leave out the "
            "control that the decision is made from"
        )
    if "list" in cells.index.names:
        covariance = covariance @ _between_lists(cells, design, weight * (rate - chance)) @ covariance
    elif weighted:
        # Survey weights and repeated rows are not people, so the variance is the sandwich estimate.
        selected = cells["selected squared"].to_numpy()
        errors = selected * (1 - chance) ** 2 + (cells["squared"].to_numpy() - selected) * chance**2
        covariance = covariance @ cross_products(design, errors / unit**2) @ covariance
    return _effect(design, weight / weight.sum(), terms, covariance)


def _between_lists(cells: pd.DataFrame, design: sparse.csr_array, residuals: np.ndarray) -> np.ndarray:
    """The middle of the sandwich with each list as one unit, widened by Student's t where they are few."""
    sizes = cells["weight"].groupby(level=["group", "list"]).sum()
    lists = (sizes.groupby(level="group").sum() ** 2 / (sizes**2).groupby(level="group").sum()).min()
    if lists < 2:
        raise _UnfitError("it or the reference is in too few lists")
    codes = pd.factorize(cells.index.get_level_values("list"))[0]
    sums = sparse.csr_array((residuals, (codes, np.arange(len(cells))))) @ design
    widening = lists / (lists - 1) * (stdtrit(lists - 1, 1 - ALPHA / 2) / _Z) ** 2
    return (sums.T @ sums).toarray() * widening


def _fit_amounts(cells: pd.DataFrame, design: sparse.csr_array) -> GroupCoefficient:
    """Weighted least squares of the amount on membership and the controls.

    It has the sandwich variance, since amounts spread more in some groups and at some levels than others.

    A small group may miss the tail of skewed amounts, so it is at least the variance that one common spread gives.
    """
    weight, total, squared, first, second = (
        cells[name].to_numpy()
        for name in ("weight", "selected weight", "squared", "selected squared", "second moment")
    )
    inverse = np.linalg.inv(cross_products(design, weight))
    terms = inverse @ (design.T @ total)
    fitted, influence, people = design @ terms, design @ inverse[-1], cells["people"].sum()
    errors = np.maximum(second - 2 * fitted * first + fitted**2 * squared, 0)
    variance = max(dot(influence**2, errors), dot(influence**2, squared) * errors.sum() / squared.sum())
    half = _Z * (variance * people / (people - len(terms))) ** 0.5
    return GroupCoefficient(difference=Estimate(*(terms[-1] + half * np.array([0, -1, 1])).tolist()))


def _effect(
    design: sparse.csr_array, share: np.ndarray, terms: np.ndarray, covariance: np.ndarray
) -> GroupCoefficient:
    """The difference is everyone's chance as a member less that as a non-member; its interval is the delta method's."""
    others = design[:, :-1]
    inside, outside = (expit(others @ terms[:-1] + member * terms[-1]) for member in (1, 0))
    slopes = share * inside * (1 - inside), share * outside * (1 - outside)
    gradient = np.r_[others.T @ (slopes[0] - slopes[1]), slopes[0].sum()]
    sides = _Z * np.array([0, -1, 1])
    odds = np.exp(terms[-1] + sides * covariance[-1, -1] ** 0.5)
    difference = dot(share, inside - outside) + sides * (gradient @ covariance @ gradient) ** 0.5
    return GroupCoefficient(Estimate(*odds.tolist()), Estimate(*difference.clip(-1, 1).tolist()))


def _obstacles(groups: Sequence[Adjusted]) -> list[Note]:
    return [
        Note(
            Kind.UNMEASURED,
            f"There is no adjusted figure for {listed(g.name for g in groups if g.obstacle == reason)}: {reason}.",
        )
        for reason in dict.fromkeys(group.obstacle for group in groups)
        if reason
    ]
