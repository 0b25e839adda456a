"""Calibration by group: whether people with the same score have a positive outcome equally often.

Two groups are compared inside narrow bands of score, and the bands are averaged with Mantel-Haenszel weights, so
scores that only one of them has add nothing. Curves that cross would cancel in one average, so the lower and the
upper half of the scores are compared apart.
"""

import numpy as np

from fairdash.metrics.criteria import Gap, Verdict, judge, requiring_pairs
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.measures import Sums, matched
from fairdash.metrics.rates import GroupRates
from fairdash.metrics.tally import CumulativeCounts, Tally

HALVES = ("outcome_rate_at_lower_scores", "outcome_rate_at_higher_scores")
MOST_BANDS = 200


def judge_calibration(
    tally: Tally, *, eligibility: Eligibility, tolerance: float, alpha: float, scale: float = 1.0
) -> Gap:
    """The widest difference between two groups. `scale` multiplies the number of people."""
    if not tally.labelled or tally.decisions_only:
        return Gap()

    def judged(rates: dict[str, GroupRates]) -> Gap:
        # A stretch of the scores in which no two groups meet says nothing either way.
        shared = {
            name: one.scaled(scale)
            for name, one in rates.items()
            if eligibility.pairs(one.value, one.denominator).measured.any()
        }
        return judge(shared, tally.names, tolerance=tolerance, alpha=alpha, eligibility=eligibility)

    key = (
        "calibration",
        np.asarray(eligibility.known).tobytes(),
        eligibility.min_group,
        eligibility.min_cell,
        tolerance,
        alpha,
        scale,
    )
    if key not in tally.memo:
        halves = _matched_rates(tally, parts=2)
        met = ~(np.isnan(halves[0].value) & np.isnan(halves[1].value))
        large = eligibility.large(tally.totals[0].sum(axis=1))
        gap = requiring_pairs(judged(dict(zip(HALVES, halves, strict=True))), met, large, tally.names)
        if gap.verdict == Verdict.HOLDS:
            # Half of the scores can still hide a wide difference in a narrow stretch.
            tenths = {str(part): one for part, one in enumerate(_matched_rates(tally, parts=10))}
            is_wide = any((one.value - one.value.T > tolerance).any() for one in tenths.values())
            if is_wide and judged(tenths).verdict == Verdict.FAILS:
                gap = gap.unsettled()
        tally.memo[key] = gap
    return tally.memo[key]


def _matched_rates(tally: Tally, *, parts: int) -> list[GroupRates]:
    """For each part of the scores: `[i, j]` is group i's outcome rate at the scores that it shares with j."""
    bands = _outcomes_by_band(tally)
    people = bands[0, 0].sum(axis=1)
    part_of = ((people.cumsum() - people / 2) / people.sum() * parts).astype(int)
    found = (matched(Sums(bands[:, :, part_of == part])) for part in range(parts))
    return [GroupRates(np.minimum(s.mean, 1), s.kish_size, s.moments[0, 1], s.people) for s in found]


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
    marks = [_every(step, s) for s in cells]
    candidates = np.unique(np.concatenate(marks))
    below = people - sum(s.people[s.scores.searchsorted(candidates)] for s in cells)
    picked = below.searchsorted(np.arange(bands) * people / bands - 1e-6)
    return np.unique(np.append(candidates[0], candidates[np.minimum(picked, len(candidates) - 1)]))


def _every(step: float, cell: CumulativeCounts) -> np.ndarray:
    """The lowest score, and that of every `step`-th person after it."""
    from_the_top = cell.people[::-1].searchsorted(-np.arange(-cell.people[0], 0, step))
    return cell.scores[len(cell.scores) - from_the_top]
