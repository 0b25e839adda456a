"""Two sets of decisions about the same people: what changed, and how surely.

The intervals are paired: people who get the same decision both times add no noise to a change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from math import prod
from statistics import NormalDist
from typing import Any

import numpy as np

from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.data.dataset import Dataset
from fairdash.metrics.dot import dot
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.rates import Estimate


class Word(StrEnum):
    """Whether a change is clearly for the better or the worse."""

    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "no clear change"
    UNDEFINED = "undefined"


@dataclass(frozen=True)
class Change(Estimate):
    """After minus before, with its paired 95% interval. It is better or worse only if that excludes 0."""

    word: Word

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "word": self.word.value}


@dataclass(frozen=True)
class Changes:
    """The changes in accuracy, in the share `found` among the people with the outcome, and in each gap."""

    accuracy: Change
    found: Change
    gaps: dict[Criterion, Change]

    def to_dict(self) -> dict[str, Any]:
        gaps = {criterion.value: change.to_dict() for criterion, change in self.gaps.items()}
        return {"accuracy": self.accuracy.to_dict(), "true_positive_rate": self.found.to_dict(), **gaps}


_UNDEFINED = Change(None, None, None, Word.UNDEFINED)
_FOUR_WAYS = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])
"""To be selected or not, before and after (the first axis)."""
_CONTENDING = 2.5
"""A pair within so many standard errors of the widest may truly be the widest. Chosen by simulation."""
_MOST_TERMS = 20_000
"""With many groups, only the other side's most promising pairs are tried. That can only widen an interval."""


@dataclass(frozen=True, eq=False)
class _PairedRates:
    """Rates before and after (the first axis) by group (the last), with the moments of their sampling errors.

    With x a side's error and y the other side's, `variances` are E[x²], `covariances` E[xy], `cubes` E[x³] and
    `mixed_cubes` E[x²y]. `compared` says which groups each side's gap is taken over.
    """

    rates: np.ndarray
    variances: np.ndarray
    covariances: np.ndarray
    cubes: np.ndarray
    mixed_cubes: np.ndarray
    compared: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["_PairedRates"]) -> "_PairedRates":
        """Rates of different people, side by side as if they were more groups."""
        return cls(
            *(np.hstack(field) for field in zip(*(vars(part).values() for part in parts), strict=True))
        )

    def among(self, compared: np.ndarray) -> "_PairedRates":
        return replace(self, compared=self.compared & compared)


def paired_changes(
    data: Dataset,
    before: np.ndarray,
    after: np.ndarray,
    *,
    adverse: bool = False,
    compared: Mapping[Criterion, Mapping[str, np.ndarray]] | None = None,
) -> Changes:
    """Compare two decisions for each row of `data`. Under a lottery, give each row's chance of selection.

    `compared[criterion][rate]` says which groups enter the gap, before and after (the first axis). A rate that it
    does not have is left out. By default all groups enter.
    """
    decisions = np.array([before, after], dtype=np.float64)
    everyone = np.ones(len(data), dtype=bool)
    among = {"selection_rate": everyone}
    accuracy = found = _UNDEFINED
    if data.labels is not None:
        among |= {"true_positive_rate": data.labels, "false_positive_rate": ~data.labels}
        right = np.where(data.labels, decisions, 1 - decisions)
        accuracy = _rate_change(_paired(data, right, np.zeros(len(data), dtype=int), everyone))
        if data.labels.any():
            found = _rate_change(_paired(data, decisions, np.zeros(len(data), dtype=int), data.labels))
    rates = {name: _paired(data, decisions, data.groups.codes, rows) for name, rows in among.items()}
    gaps = {}
    for criterion in CORE_CRITERIA:
        names = [name for name in criterion.rates(adverse=adverse) if name in rates]
        if compared is None:
            gaps[criterion] = _gap_change([rates[name] for name in names])
        else:
            groups = compared[criterion]
            gaps[criterion] = _gap_change(
                [rates[name].among(groups[name]) for name in names if name in groups]
            )
    return Changes(accuracy, found, gaps)


def _paired(data: Dataset, values: np.ndarray, codes: np.ndarray, rows: np.ndarray) -> _PairedRates:
    """Errors are those of a weighted mean: each deviation counts with its squared weight, at Kish's size."""
    groups = len(data.groups)
    values, codes, mass, squared = values[:, rows], codes[rows], data.mass[rows], data.squared_mass[rows]
    total, total_squared = np.bincount(codes, mass, groups), np.bincount(codes, squared, groups)
    present = total > 0
    total, total_squared = np.where(present, [total, total_squared], 1)
    size = total**2 / total_squared
    rates = np.array([np.bincount(codes, mass * side, groups) for side in values]) / total
    # One imaginary person joins each of the four ways to be selected before and after.
    # Otherwise a small group that is all selected, or none, would seem to be known exactly.
    centres = (size * rates + 2) / (size + 4)
    real, imaginary = values - centres[:, codes], _FOUR_WAYS[:, :, None] - centres[:, None]

    def moment(*sides: int) -> np.ndarray:
        observed = np.bincount(codes, squared * prod(real[side] for side in sides), groups) / total_squared
        of_one = (size * observed + imaginary[list(sides)].prod(axis=0).sum(axis=0)) / (size + 4)
        return of_one / size ** (len(sides) - 1)

    return _PairedRates(
        rates,
        variances=np.array([moment(0, 0), moment(1, 1)]),
        covariances=moment(0, 1),
        cubes=np.array([moment(0, 0, 0), moment(1, 1, 1)]),
        mixed_cubes=np.array([moment(0, 0, 1), moment(1, 1, 0)]),
        compared=np.array([present, present]),
    )


def _rate_change(paired: _PairedRates) -> Change:
    """Of the first group's rate."""
    value = float(paired.rates[1, 0] - paired.rates[0, 0])
    variance = paired.variances[:, 0].sum() - 2 * paired.covariances[0]
    half = NormalDist().inv_cdf(1 - ALPHA / 2) * variance**0.5
    return _worded(value, value - half, value + half, rising=Word.BETTER, falling=Word.WORSE)


def _gap_change(rates: list[_PairedRates]) -> Change:
    """The change in the largest difference between two groups, in any of these rates."""
    rates = [one for one in rates if one.compared.sum(axis=1).min() > 1]
    if not rates:
        return _UNDEFINED
    paired = _PairedRates.joined(rates)
    rate = np.repeat(np.arange(len(rates)), len(rates[0].covariances))
    pairs = np.array(np.nonzero((rate[:, None] == rate) & ~np.eye(len(rate), dtype=bool)))
    before, after = (pairs[:, compared[pairs].all(axis=0)] for compared in paired.compared)
    value = _difference(paired.rates[1], after).max() - _difference(paired.rates[0], before).max()
    low = -_most_excess(paired, 0, before, after, pairs.shape[1])
    high = _most_excess(paired, 1, after, before, pairs.shape[1])
    return _worded(float(value), low, high, rising=Word.WORSE, falling=Word.BETTER)


def _most_excess(
    paired: _PairedRates, side: int, own: np.ndarray, others: np.ndarray, every_pair: int
) -> float:
    """How far the gap on this `side`, over its `own` ordered pairs of groups, may exceed that over the `others`.

    The excess is the largest over a of the smallest over b of d(a) - d'(b), where d and d' are a pair's difference
    on this side and on the other. Its limit is the same expression in each term's own upper limit. Only the a that
    is truly widest has to be covered, so their number costs nothing (an intersection-union test).

    The b are picked by their noise, so each of the m that may be the widest gets ALPHA / (m + 1). That leaves less
    than half of ALPHA for the other end only where they tie, and there that end, the largest of m limits, rarely errs.
    """
    differences, variances = _difference(paired.rates[1 - side], others), paired.variances[1 - side]
    errors = np.sqrt(variances[others].sum(axis=0))
    ranked = np.lexsort((-errors, differences.round(12)))
    widest = others[:, ranked[-1:]]
    apart = errors**2 + errors[ranked[-1]] ** 2 - 2 * _covariance(variances, widest, others)
    behind = differences.max() - differences
    contenders = int(np.count_nonzero(behind <= _CONTENDING * np.sqrt(np.maximum(apart, 0)) + 1e-9))
    if (paired.compared[1 - side] & ~paired.compared[side]).any():
        # A small group is in that gap because its rate came out extreme, as any other group's might have.
        contenders = every_pair
    z = NormalDist().inv_cdf(1 - ALPHA / (contenders + 1))

    tried = np.argsort(z * errors - differences, kind="stable")[: 1 + _MOST_TERMS // own.shape[1]]
    limits = _upper_limits(paired, side, own[:, :, None], others[:, None, tried], z).min(axis=1)
    if len(tried) < len(differences):
        # Where few decisions change, a pair is best set against itself.
        on_both_sides = paired.compared[1 - side][own].all(axis=0)
        limits = np.minimum(limits, np.where(on_both_sides, _upper_limits(paired, side, own, own, z), np.inf))
    return float(limits.max())


def _upper_limits(
    paired: _PairedRates, side: int, own: np.ndarray, others: np.ndarray, z: float
) -> np.ndarray:
    """Of the difference in each `own` pair on this side, less that in each of the `others` on the other side.

    A threshold moves few people, and all one way, so the errors are skewed. With skewness g, the limit lies
    z + g (2 z² + 1) / 6 standard errors away (the Cornish-Fisher expansion for a studentized mean), and at least z / 2.
    """
    other = 1 - side
    first, second = own
    in_first, in_second = _sign_in(first, others), _sign_in(second, others)
    variance = (
        paired.variances[side][own].sum(axis=0)
        + paired.variances[other][others].sum(axis=0)
        - 2 * _covariance(paired.covariances, own, others)
    )
    mixed, mixed_other = paired.mixed_cubes[side], paired.mixed_cubes[other]
    cube = (
        _difference(paired.cubes[side], own)
        - 3 * (mixed[first] * in_first + mixed[second] * in_second)
        + 3 * (mixed_other[first] * in_first**2 - mixed_other[second] * in_second**2)
        - _difference(paired.cubes[other], others)
    )
    # Among many millions of people, rounding could leave a variance just under 0.
    variance = np.maximum(variance, 1e-30)
    reach = np.maximum(z + cube / variance**1.5 * (2 * z**2 + 1) / 6, z / 2)
    excess = _difference(paired.rates[side], own) - _difference(paired.rates[other], others)
    return excess + reach * np.sqrt(variance)


def _difference(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return values[pairs[0]] - values[pairs[1]]


def _sign_in(group: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """1 where the group is the first of the pair, -1 where it is the second, and otherwise 0."""
    return (group == pairs[0]).astype(float) - (group == pairs[1])


def _covariance(covariances: np.ndarray, pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The covariance of two pairs' differences, which comes from the groups that they share."""
    first, second = pairs
    return covariances[first] * _sign_in(first, others) - covariances[second] * _sign_in(second, others)


def _word(low: float, high: float, *, rising: Word, falling: Word) -> Word:
    if low > 0:
        return rising
    return falling if high < 0 else Word.UNCLEAR


def _worded(value: float, low: float, high: float, *, rising: Word, falling: Word) -> Change:
    word = _word(low, high, rising=rising, falling=falling)
    return Change(value, max(float(low), -1.0), min(float(high), 1.0), word)


def mean_change(data: Dataset, changes: np.ndarray) -> Change:
    """The mean of each row's change in something of which more is better.

    Its interval is the normal one, from the weighted variance of the rows' changes.
    """
    share, weights = data.mass / data.mass.sum(), np.ones(len(data)) if data.weights is None else data.weights
    mean = dot(share, changes)
    variance = dot(share * weights, (changes - mean) ** 2) / data.mass.sum()
    # One more changed person is imagined, so that a handful of lucky ones cannot seem a sure gain.
    variance += (np.abs(changes).max() * dot(share, weights) / data.mass.sum()) ** 2
    half = float(NormalDist().inv_cdf(1 - ALPHA / 2) * variance**0.5)
    word = _word(mean - half, mean + half, rising=Word.BETTER, falling=Word.WORSE)
    return Change(mean, mean - half, mean + half, word)
