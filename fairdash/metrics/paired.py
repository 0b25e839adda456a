"""Two sets of decisions about the same people: what changed, and how surely.

The intervals are paired: people who get the same decision both times add no noise to a change.
"""

from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist
from typing import Any

import numpy as np

from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.data.dataset import Dataset
from fairdash.metrics.intervals import ALPHA, SMALL_GROUP, pairs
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
    """A small group makes a gap's change very unsure. Where there is one, `large_gaps` leaves it out."""

    accuracy: Change
    gaps: dict[Criterion, Change]
    large_gaps: dict[Criterion, Change]

    def to_dict(self) -> dict[str, Any]:
        gaps = {criterion.value: change.to_dict() for criterion, change in self.gaps.items()}
        return {"accuracy": self.accuracy.to_dict(), **gaps}


_UNDEFINED = Change(None, None, None, Word.UNDEFINED)


@dataclass(frozen=True, eq=False)
class _PairedRates:
    """One rate, before and after (the first axis), for the groups that have it."""

    rates: np.ndarray
    variances: np.ndarray
    covariances: np.ndarray
    large: np.ndarray

    def of_large(self) -> "_PairedRates":
        return _PairedRates(*(part[..., self.large] for part in vars(self).values()))


def paired_changes(
    data: Dataset,
    before: np.ndarray,
    after: np.ndarray,
    *,
    adverse: bool = False,
    counted: np.ndarray | None = None,
) -> Changes:
    """Compare two decisions for each row of `data`. Under a lottery, give each row's chance of selection.

    `counted` says which groups enter the gaps; by default, all.
    """
    decisions = np.array([before, after], dtype=np.float64)
    everyone = np.ones(len(data), dtype=bool)
    among = {"selection_rate": everyone}
    accuracy = _UNDEFINED
    if data.labels is not None:
        among |= {"true_positive_rate": data.labels, "false_positive_rate": ~data.labels}
        right = np.where(data.labels, decisions, 1 - decisions)
        accuracy = _rate_change(_paired(data, right, np.zeros(len(data), dtype=int), everyone))
    in_gaps = everyone if counted is None else counted[data.groups.codes]
    rates = {
        name: _paired(data, decisions, data.groups.codes, rows & in_gaps) for name, rows in among.items()
    }
    gaps, large_gaps = {}, {}
    for criterion in CORE_CRITERIA:
        compared = [rates[name] for name in criterion.rates(adverse=adverse) if name in rates]
        gaps[criterion] = _gap_change(compared)
        if not all(paired.large.all() for paired in compared) and any(p.large.sum() > 1 for p in compared):
            large_gaps[criterion] = _gap_change([paired.of_large() for paired in compared])
    return Changes(accuracy, gaps, large_gaps)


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
    large = np.bincount(codes, rows * (1 if data.counts is None else data.counts))[present] >= SMALL_GROUP
    return _PairedRates(rates, (squares - centres**2) / size, (both - centres[0] * centres[1]) / size, large)


def _rate_change(paired: _PairedRates) -> Change:
    value = float(paired.rates[1, 0] - paired.rates[0, 0])
    half = NormalDist().inv_cdf(1 - ALPHA / 2) * (paired.variances.sum() - 2 * paired.covariances[0]) ** 0.5
    return _worded(value, value - half, value + half, rising=Word.BETTER, falling=Word.WORSE)


def _gap_change(compared: list[_PairedRates]) -> Change:
    """Bound the change in the largest difference between two groups, over all pairs of groups at once."""
    compared = [paired for paired in compared if len(paired.covariances) > 1]
    if not compared:
        return _UNDEFINED
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / sum(pairs(len(paired.covariances)) for paired in compared))
    before, after = np.max([np.ptp(paired.rates, axis=1) for paired in compared], axis=0)
    low, high = -_most_excess(compared, 0, z), _most_excess(compared, 1, z)
    return _worded(float(after - before), low, high, rising=Word.WORSE, falling=Word.BETTER)


def _most_excess(compared: list[_PairedRates], side: int, z: float) -> float:
    """How far the gap on this `side` may exceed the other side's.

    The other side's gap is at least the difference in its widest pair, so every pair here is set against that.
    """
    other = 1 - side
    widest = max(compared, key=lambda paired: np.ptp(paired.rates[other]))
    contrast = np.zeros(len(widest.covariances))
    contrast[np.argsort(widest.rates[other], kind="stable")[[0, -1]]] = -1, 1
    gap, gap_variance = contrast @ widest.rates[other], contrast**2 @ widest.variances[other]
    limits = []
    for paired in compared:
        rates, own = paired.rates[side], paired.variances[side]
        shared = contrast * paired.covariances if paired is widest else np.zeros(len(rates))
        variance = own[:, None] + own + gap_variance - 2 * (shared[:, None] - shared)
        upper = rates[:, None] - rates - gap + z * np.sqrt(variance)
        limits.append(upper[~np.eye(len(rates), dtype=bool)].max())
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
