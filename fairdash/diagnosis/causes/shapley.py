"""A model's gap as the Shapley values of its inputs. People of the reference are walked into people of the group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.diagnosis.walking import ModelInput, walk
from fairdash.metrics.decomposition import Decomposition
from fairdash.metrics.rates import Estimate
from fairdash.metrics.two_groups import TwoGroups

MOST_STEPS = 120_000
"""The model is asked about so many rows at most, unless it has over 120 inputs."""
_LEAST_PAIRS, _MOST_ROUNDS = 1_000, 20


@dataclass(frozen=True, eq=False)
class _Walkers:
    """People of one group: their `rows`, their `shares` of its weight, and the independent `units` they belong to."""

    rows: np.ndarray
    shares: np.ndarray
    units: np.ndarray

    @classmethod
    def of(cls, data: Dataset, rows: np.ndarray, most: int, random: np.random.Generator) -> "_Walkers":
        """Everyone in these rows, or else the people at `most` even steps through their shuffled weight."""
        rows = random.permutation(rows)
        heads, mass = np.ceil(data.row_counts[rows]).astype(np.int64), data.mass[rows]
        if heads.sum() <= most:
            places, people = np.repeat(np.arange(len(rows)), heads), np.arange(heads.sum())
            shares = (mass / heads)[places] / mass.sum()
        else:
            marks = (np.arange(most) + random.random()) / most * mass.sum()
            people = np.interp(marks, np.r_[0, mass.cumsum()], np.r_[0, heads.cumsum()]).astype(np.int64)
            places = np.minimum(heads.cumsum().searchsorted(people, side="right"), len(rows) - 1)
            shares = np.full(most, 1 / most)
        units = people if data.units is None else data.units[rows[places]]
        return cls(rows[places], shares, pd.factorize(units)[0])


def _matched(first: _Walkers, second: _Walkers, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Random pairs, as a walker of each side and a weight, in which everyone has exactly their own share.

    Each side is shuffled and laid along a line from 0 to 1. Two walkers make a pair where they overlap.
    """
    sides = [(random.permutation(len(side.rows)), side.shares) for side in (first, second)]
    ends = [shares[order].cumsum()[:-1] for order, shares in sides]
    edges = np.unique(np.concatenate([[0, 1], *ends]).round(12))
    middles = (edges[:-1] + edges[1:]) / 2
    walkers = (order[own.searchsorted(middles)] for (order, _), own in zip(sides, ends, strict=True))
    return *walkers, np.diff(edges)


def shapley_parts(
    analysis: Analysis, two: TwoGroups, inputs: Sequence[ModelInput], figure: Callable[[Dataset], np.ndarray]
) -> Decomposition:
    """Each input's part of the gap in the `figure`.

    Where everyone walks, the mean steps add up to the gap. Where a sample does, they miss it a little, and each step
    takes the share of the miss that is its covariance with the whole walk over that walk's variance.
    """
    random = np.random.default_rng(Split.SAMPLE.seed(analysis.settings.seed))
    budget, data = max(MOST_STEPS // len(inputs), _LEAST_PAIRS), two.data
    heads = two.totals(np.ceil(data.row_counts))
    most = int(budget - min(heads.min(), budget / 2))
    reference, group = (
        _Walkers.of(data, np.flatnonzero(two.member == side), most, random) for side in (0, 1)
    )
    rounds = int(np.clip(budget // (len(reference.rows) + len(group.rows)), 1, _MOST_ROUNDS))
    matches = (_matched(reference, group, random) for _ in range(rounds))
    starts, ends, weights = map(np.concatenate, zip(*matches, strict=True))
    weights = weights / rounds

    steps = walk(analysis, data, inputs, (reference.rows[starts], group.rows[ends]), figure, random)
    means = weights @ steps
    pulls = weights[:, None] * (steps - means)
    covariances = (steps.sum(axis=1) - means.sum()) @ pulls
    if covariances.sum() > 1e-12 * np.abs(steps).max() ** 2:
        means = means + covariances / covariances.sum() * (two.gap(figure(data)) - means.sum())
    # A small group may have nobody for whom a feature matters, so each gets one more person with the largest step.
    unseen = np.abs(steps).max(axis=0) ** 2 * (two.effective_sizes**-2).sum()
    variances = _variances(pulls, reference.units[starts], group.units[ends]) + unseen
    parts = {one.name: two.estimate(*found) for one, *found in zip(inputs, means, variances, strict=True)}
    return Decomposition(parts, _left_over(two, figure(data), means.sum()))


def _left_over(two: TwoGroups, figures: np.ndarray, explained: float) -> Estimate:
    """Nothing, unless the result is so rare that the sample which walked never met it."""
    rest = two.gap(figures) - explained
    if abs(rest) <= 1e-9 * np.abs(figures).max():
        return Estimate(0.0, 0.0, 0.0)
    return two.estimate(rest, two.variance(two.influence(figures)))


def _variances(pulls: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of the mean steps, where pairs that share a person are not independent (Cameron, Gelbach and Miller 2011)."""

    def among(*units: np.ndarray) -> np.ndarray:
        return (pd.DataFrame(pulls).groupby(list(units)).sum().to_numpy() ** 2).sum(axis=0)

    one, other = among(first), among(second)
    return np.max([one + other - among(first, second), one, other], axis=0)
