"""Where the drag control's handles can rest."""

from math import ceil, floor, log10

import numpy as np

from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.tally import CumulativeCounts, Tally
from fairdash.mitigation.thresholds.cuts import distinct_scores, spaced

MOST_BARS = 60
MOST_STOPS = 250


def grid(tally: Tally) -> tuple[np.ndarray, bool]:
    """The thresholds that a handle can rest on, from selecting everybody to selecting nobody.

    They are the scores themselves where those are few, which the second result tells. Otherwise they are
    up to about `MOST_STOPS` round numbers at equal steps.
    """
    parts = [steps for pair in tally.steps for steps in pair if len(steps.scores)]
    scores = distinct_scores(parts, MOST_BARS)
    if scores is not None:
        return np.r_[scores, np.inf], True
    lowest, highest = tally.score_range
    low, high = _bulk(parts) or (lowest, highest)
    if highest - lowest < 3 * (high - low):
        low, high = lowest, highest
    rough = (high - low) / MOST_STOPS
    if all((spaced(steps, 100) % 1 == 0).all() for steps in parts):
        rough = max(rough, 1)
    power = floor(log10(rough))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
    cuts = (np.arange(floor(low / step), ceil(high / step) + 1) * step).round(max(-power, 0))
    first, last = cuts[0] if cuts[0] <= lowest else -np.inf, cuts[-1] if cuts[-1] > highest else np.inf
    return np.r_[first, cuts[1:-1], last], False


def thinned(stops: tuple[np.ndarray, bool], most: int) -> tuple[np.ndarray, bool]:
    """Every so many of a grid's stops, with both its ends, so that about `most` are left."""
    cuts, discrete = stops
    return np.r_[cuts[: -1 : max(round(len(cuts) / most), 1)], cuts[-1]], discrete


def _bulk(parts: list[CumulativeCounts]) -> tuple[float, float] | None:
    """The range without its outliers, which would squeeze everyone else into one bar."""
    ends = [spaced(steps, 200) for steps in parts if steps.people[0] >= SMALL_GROUP]
    inner = np.concatenate([[], *(scores[1:-1] for scores in ends)])
    return (inner.min(), inner.max()) if len(inner) and np.ptp(inner) else None
