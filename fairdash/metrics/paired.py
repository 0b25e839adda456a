"""Two sets of decisions about the same people: what changed, and how surely.

The intervals are paired: people who get the same decision both times add no noise to a change.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist
from typing import Any

import numpy as np

from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.data.dataset import Dataset
from fairdash.metrics.intervals import ALPHA, pairs
from fairdash.metrics.rates import Estimate


class Word(StrEnum):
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
    accuracy: Change
    gaps: dict[Criterion, Change]

    def to_dict(self) -> dict[str, Any]:
        gaps = {criterion.value: change.to_dict() for criterion, change in self.gaps.items()}
        return {"accuracy": self.accuracy.to_dict(), **gaps}


_UNDEFINED = Change(None, None, None, Word.UNDEFINED)


@dataclass(frozen=True, eq=False)
class _PairedRates:
    """One rate, before and after (the first axis), for the `groups` that have it.

    `compared` says which of them each side's gap is taken over.
    """

    rates: np.ndarray
    variances: np.ndarray
    covariances: np.ndarray
    groups: np.ndarray
    compared: np.ndarray

    def among(self, compared: np.ndarray) -> "_PairedRates":
        """`compared` has a row for each side, and a column for every group."""
        own = compared[:, self.groups]
        kept = own.any(axis=0)
        parts = (self.rates, self.variances, self.covariances, self.groups, own)
        return _PairedRates(*(part[..., kept] for part in parts))

    def gap(self, side: int) -> float:
        return float(np.ptp(self.rates[side, self.compared[side]]))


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
    accuracy = _UNDEFINED
    if data.labels is not None:
        among |= {"true_positive_rate": data.labels, "false_positive_rate": ~data.labels}
        right = np.where(data.labels, decisions, 1 - decisions)
        accuracy = _rate_change(_paired(data, right, np.zeros(len(data), dtype=int), everyone))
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
    return Changes(accuracy, gaps)


def _paired(data: Dataset, values: np.ndarray, codes: np.ndarray, rows: np.ndarray) -> _PairedRates:
    mass = data.mass * rows
    total = np.bincount(codes, mass)
    present = total > 0

    def mean(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(codes, mass * amounts)[present] / total[present]

    size = total[present] / (1 if data.weights is None else mean(data.weights))
    rates, squares = (np.array([mean(side**power) for side in values]) for power in (1, 2))
    # For the variances, one imaginary person joins each of the four ways to be selected before and after.
    # Otherwise a small group that is all selected, or none, would seem to be known exactly.
    centres, squares = (size * rates + 2) / (size + 4), (size * squares + 2) / (size + 4)
    both = (size * mean(values[0] * values[1]) + 1) / (size + 4)
    variances, covariances = (squares - centres**2) / size, (both - centres[0] * centres[1]) / size
    return _PairedRates(
        rates, variances, covariances, np.flatnonzero(present), np.ones(rates.shape, dtype=bool)
    )


def _rate_change(paired: _PairedRates) -> Change:
    value = float(paired.rates[1, 0] - paired.rates[0, 0])
    half = NormalDist().inv_cdf(1 - ALPHA / 2) * (paired.variances.sum() - 2 * paired.covariances[0]) ** 0.5
    return _worded(value, value - half, value + half, rising=Word.BETTER, falling=Word.WORSE)


def _gap_change(compared: list[_PairedRates]) -> Change:
    """Bound the change in the largest difference between two groups, over all pairs of groups at once."""
    compared = [paired for paired in compared if paired.compared.sum(axis=1).min() > 1]
    if not compared:
        return _UNDEFINED
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / sum(pairs(len(paired.covariances)) for paired in compared))
    before, after = (max(paired.gap(side) for paired in compared) for side in (0, 1))
    low, high = -_most_excess(compared, 0, z), _most_excess(compared, 1, z)
    return _worded(float(after - before), low, high, rising=Word.WORSE, falling=Word.BETTER)


def _most_excess(compared: list[_PairedRates], side: int, z: float) -> float:
    """How far the gap on this `side` may exceed the other side's.

    The other side's gap is at least the difference in its widest pair, so every pair here is set against that.
    """
    other = 1 - side
    widest = max(compared, key=lambda paired: paired.gap(other))
    contrast = np.zeros(len(widest.covariances))
    order = np.argsort(widest.rates[other], kind="stable")
    contrast[order[widest.compared[other, order]][[0, -1]]] = -1, 1
    gap, gap_variance = contrast @ widest.rates[other], contrast**2 @ widest.variances[other]
    limits = []
    for paired in compared:
        rates, own = paired.rates[side], paired.variances[side]
        shared = contrast * paired.covariances if paired is widest else np.zeros(len(rates))
        variance = own[:, None] + own + gap_variance - 2 * (shared[:, None] - shared)
        upper = rates[:, None] - rates - gap + z * np.sqrt(variance)
        own_pairs = np.outer(paired.compared[side], paired.compared[side]) & ~np.eye(len(rates), dtype=bool)
        limits.append(upper[own_pairs].max())
    return float(max(limits))


def _worded(value: float, low: float, high: float, *, rising: Word, falling: Word) -> Change:
    word = rising if low > 0 else falling if high < 0 else Word.UNCLEAR
    return Change(value, max(float(low), -1.0), min(float(high), 1.0), word)


def mean_change(data: Dataset, changes: np.ndarray) -> Change:
    """The mean of each row's change in something of which more is better."""
    share, weights = data.mass / data.mass.sum(), np.ones(len(data)) if data.weights is None else data.weights
    mean = float(share @ changes)
    variance = (share * weights) @ (changes - mean) ** 2 / data.mass.sum()
    # One more changed person is imagined, so that a handful of lucky ones cannot seem a sure gain.
    variance += (np.abs(changes).max() * (share @ weights) / data.mass.sum()) ** 2
    half = float(NormalDist().inv_cdf(1 - ALPHA / 2) * variance**0.5)
    word = Word.BETTER if mean > half else Word.WORSE if mean < -half else Word.UNCLEAR
    return Change(mean, mean - half, mean + half, word)
