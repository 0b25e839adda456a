"""Calibration by group: whether people with the same score have a positive outcome equally often.

Two groups are compared inside narrow bands of score, and the bands are averaged with Mantel-Haenszel weights, so
scores that only one of them has add nothing. Curves that cross would cancel in one average, so the lower and the
upper half of the scores are compared apart.
"""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fairdash.metrics.criteria import Gap, Verdict, gap_of
from fairdash.metrics.intervals import Spread, exact, spread
from fairdash.metrics.measures import Sums, matched
from fairdash.metrics.tally import Tally

HALVES = ("outcome_rate_at_lower_scores", "outcome_rate_at_higher_scores")
MOST_BANDS = 200


def judge_calibration(
    tally: Tally, *, counted: np.ndarray, tolerance: float, alpha: float, scale: float = 1.0
) -> Gap:
    """The widest difference between two counted groups. `scale` multiplies the number of people."""
    if not tally.labelled or tally.decisions_only:
        return Gap()
    key = ("calibration", counted.tobytes(), tolerance, alpha, scale)
    if key not in tally.memo:
        halves = _Matched.of(tally, counted, parts=2)
        spreads = {HALVES[part]: found for part, found in halves.spreads(alpha, scale).items()}
        never_met = np.isnan(halves.rate).all(axis=0) & counted & ~np.eye(len(counted), dtype=bool)
        unmeasured = tuple(compress(tally.names, counted & never_met.any(axis=1)))
        gap = gap_of(spreads, tally.names, tolerance=tolerance, unmeasured=unmeasured)
        if gap.verdict == Verdict.HOLDS:
            # Half of the scores can still hide a wide difference in a narrow stretch.
            tenths = _Matched.of(tally, counted, parts=10).spreads(alpha, scale)
            if any(found.low > tolerance for found in tenths.values()):
                gap = replace(gap, verdict=Verdict.INCONCLUSIVE)
        tally.memo[key] = gap
    return tally.memo[key]


@dataclass(frozen=True, eq=False)
class _Matched:
    """`rate[part, i, j]` is group i's outcome rate at the scores it shares with j, in one part of the scores."""

    rate: np.ndarray
    effective_size: np.ndarray

    @classmethod
    def of(cls, tally: Tally, counted: np.ndarray, *, parts: int) -> "_Matched":
        bands = _outcomes_by_band(tally)
        people = bands[0, 0].sum(axis=1)
        part_of = ((people.cumsum() - people / 2) / people.sum() * parts).astype(int)
        found = [matched(Sums(bands[:, :, part_of == part] * counted)) for part in range(parts)]
        rate, size = np.array([(sums.mean, sums.kish_size) for sums in found]).swapaxes(0, 1)
        return cls(np.where(np.eye(len(counted), dtype=bool), np.nan, np.minimum(rate, 1)), size)

    def spreads(self, alpha: float, scale: float) -> dict[int, Spread]:
        """For each part in which two groups meet. The intervals hold across parts and pairs."""
        comparisons = (~np.isnan(self.rate)).sum(axis=(1, 2)) / 2
        low, high = exact(self.rate, self.effective_size * scale, alpha / max(comparisons.sum(), 1))
        return {
            part: spread(self.rate[part], low[part], high[part])
            for part in np.flatnonzero(comparisons).tolist()
        }


def _outcomes_by_band(tally: Tally) -> np.ndarray:
    """The moments of `Sums`, by band and group."""
    if "outcomes by band" not in tally.memo:
        amounts = tally.between(_band_starts(tally)).swapaxes(1, 3)
        bands = Sums.of_shares(amounts.sum(axis=2), amounts[:, :, 1])
        if tally.surveyed:
            groups = Sums(bands.moments.sum(axis=2)).surveyed()
            bands = bands.widened(np.nan_to_num(groups.kish_size / groups.effective_size))
        tally.memo["outcomes by band"] = bands.moments
    return tally.memo["outcomes by band"]


def _band_starts(tally: Tally) -> np.ndarray:
    """Bands of about equally many people. They narrow as people are added, so that their bias stays below noise."""
    people = tally.totals[0].sum()
    bands = int(min(max(people**0.5 / 2, 20), MOST_BANDS))
    cells = [s for pair in tally.steps for s in pair if len(s.scores)]
    if all(len(s.scores) <= bands for s in cells) and len(distinct := tally.lowest_scores(bands)) <= bands:
        return distinct
    # Quantiles are picked from a few scores of each cell, since merging all scores would take a second sort.
    step = people / (8 * bands)
    marks = [
        s.scores[(-s.people[:-1]).searchsorted(np.arange(-s.people[0], 0, step), "right") - 1] for s in cells
    ]
    candidates = np.unique(np.concatenate(marks))
    below = people - sum(s.people[s.scores.searchsorted(candidates)] for s in cells)
    picked = below.searchsorted(np.arange(bands) * people / bands - 1e-6)
    return np.unique(np.append(candidates[0], candidates[np.minimum(picked, len(candidates) - 1)]))
