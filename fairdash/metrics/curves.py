"""What scores show across all thresholds: distributions, ROC curves, AUC and calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.metrics.dot import dot
from fairdash.metrics.intervals import SMALL_GROUP, wilson
from fairdash.metrics.measures import Sums
from fairdash.metrics.rates import Estimate, GroupRates
from fairdash.metrics.tally import CumulativeCounts, Tally


def _placements(own: CumulativeCounts, other: CumulativeCounts) -> np.ndarray:
    """For each of `own`'s scores, the share of `other` below it, with ties counting half."""
    sides = [other.weight[other.scores.searchsorted(own.scores, side=side)] for side in ("left", "right")]
    return 1 - (sides[0] + sides[1]) / (2 * other.weight[0])


def auc(negatives: CumulativeCounts, positives: CumulativeCounts) -> Estimate:
    """The chance that a person with a positive outcome outscores one with a negative outcome.

    The interval is Wilson's at the sample size that DeLong's variance implies. For small or perfectly separated
    groups, where that variance is too low, the size is that of the rarer outcome.

    The variance is that of DeLong, DeLong and Clarke-Pearson (1988), from each person's placement among those with
    the other outcome.
    """
    if not (negatives.people[0] and positives.people[0]):
        return Estimate(None, None, None)
    sides = (
        (positives, _placements(positives, negatives)),
        (negatives, 1 - _placements(negatives, positives)),
    )
    value = float(np.clip(dot(-np.diff(positives.weight), sides[0][1]) / positives.weight[0], 0, 1))
    variance = sum(dot(-np.diff(s.squared), (placed - value) ** 2) / s.weight[0] ** 2 for s, placed in sides)
    rarer = min(s.weight[0] ** 2 / s.squared[0] for s in (negatives, positives))
    trusted = rarer >= SMALL_GROUP and variance > 1e-15
    low, high = wilson(np.array(value), np.array(value * (1 - value) / variance if trusted else rarer))
    return Estimate(value, float(low), float(high))


@dataclass(frozen=True, eq=False)
class Roc:
    """One group's ROC curve."""

    thresholds: np.ndarray
    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray


def roc(negatives: CumulativeCounts, positives: CumulativeCounts, *, points: int = 150) -> Roc | None:
    """Exact points of the curve, at up to `points` scores of each outcome. None without both outcomes."""
    if not (negatives.people[0] and positives.people[0]):
        return None
    picks = [
        s.scores[np.linspace(0, len(s.scores) - 1, points).round().astype(int)]
        for s in (negatives, positives)
    ]
    thresholds = np.r_[np.inf, np.union1d(*picks)[::-1]]
    return Roc(thresholds, *(s.above(thresholds)[1] / s.weight[0] for s in (negatives, positives)))


@dataclass(frozen=True, eq=False)
class Bands:
    """People in bands of score. `amounts` is indexed by people/weight/squared weight, group, outcome, band."""

    centres: np.ndarray
    amounts: np.ndarray

    def outcome_rates(self, group: int) -> GroupRates:
        """The share of a group with a positive outcome in each band."""
        return GroupRates.of(Sums.of_shares(self.amounts[:, group].sum(axis=1), self.amounts[:, group, 1]))


def score_bands(tally: Tally, *, bands: int) -> Bands:
    """Equal bands over the scores' range, or one band per score where there are no more than that."""
    firsts = tally.lowest_scores(bands + 1)
    if len(firsts) <= bands:
        starts = centres = firsts
    else:
        edges = np.linspace(*tally.score_range, bands + 1)
        starts, centres = edges[:-1], (edges[:-1] + edges[1:]) / 2
    return Bands(centres, tally.between(starts))


def mean_scores(tally: Tally, group: int, *, bands: int) -> np.ndarray:
    """The group's mean score in each of the same bands, NaN where it has nobody."""
    centres = score_bands(tally, bands=bands).centres
    steps = CumulativeCounts.pooled(tally.steps[group])
    band = np.searchsorted((centres[:-1] + centres[1:]) / 2, steps.scores, side="right")
    weight = -np.diff(steps.weight)
    with np.errstate(invalid="ignore"):
        return np.bincount(band, weight * steps.scores, len(centres)) / np.bincount(
            band, weight, len(centres)
        )


def shares_by_standing(tally: Tally, outcomes: Sequence[int], *, slices: int) -> np.ndarray:
    """Each group's share in equal slices of all who have these outcomes, by group and from the lowest scores up.

    People tied across a boundary are shared between its slices. It depends only on the scores' order, so two models
    can be compared. Where groups score alike every share is 1 / `slices`, and a group with nobody has NaN.
    """
    groups = [CumulativeCounts.pooled(steps[outcome] for outcome in outcomes) for steps in tally.steps]
    everyone = CumulativeCounts.pooled(groups)
    cuts, places = np.append(everyone.scores, np.inf), 1 - everyone.weight / everyone.weight[0]
    above = np.array([np.interp(np.linspace(0, 1, slices + 1), places, one.above(cuts)[1]) for one in groups])
    with np.errstate(invalid="ignore"):
        return -np.diff(above) / above[:, :1]
