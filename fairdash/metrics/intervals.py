"""Confidence intervals as arithmetic on counts. Undefined values are NaN."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy.special import betaincinv

ALPHA = 0.05
SMALL_GROUP = 30
"""With fewer people than this in its denominator, a rate is flagged and exempt from a fitted constraint."""


def wilson(rate: np.ndarray, size: np.ndarray, alpha: float = ALPHA) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's score interval for a share of `size` people."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        pull = z * z / size
        centre = (rate + pull / 2) / (1 + pull)
        half = z * np.sqrt(rate * (1 - rate) / size + pull / (4 * size)) / (1 + pull)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


def exact(rate: np.ndarray, size: np.ndarray, alpha: float = ALPHA) -> tuple[np.ndarray, np.ndarray]:
    """The Clopper-Pearson interval, which keeps its coverage at any count. Counts may be fractions."""
    hits, misses = rate * size, (1 - rate) * size
    low = np.where(hits <= 0, 0.0, betaincinv(hits, misses + 1, alpha / 2))
    high = np.where(misses <= 0, 1.0, betaincinv(hits + 1, misses, 1 - alpha / 2))
    return np.minimum(low, rate), np.maximum(high, rate)


@dataclass(frozen=True)
class Spread:
    """The highest rate minus the lowest, with its interval and the positions of those two rates.

    `clearest` is the pair that sets `low`. It differs from the other two when one of them is a small group.
    """

    gap: float
    low: float
    high: float
    highest: int
    lowest: int
    clearest: tuple[int, int]


def pairs(groups: int) -> int:
    return groups * (groups - 1) // 2


def spread(rate: np.ndarray, low: np.ndarray, high: np.ndarray) -> Spread:
    """Bound the largest difference among two or more rates, given each rate's own limits.

    Each pair's interval combines the limits as in Newcombe's method. If the limits were set at a level that
    makes all pairs hold together, the largest difference lies between the largest of their lower ends and
    the largest of their upper ends. Undefined rates are left out.
    """
    defined = np.flatnonzero(~np.isnan(rate))
    rate, down, up = rate[defined], (rate - low)[defined], (high - rate)[defined]
    difference = rate[:, None] - rate
    lower = difference - np.hypot(down[:, None], up)
    upper = difference + np.hypot(up[:, None], down)
    np.fill_diagonal(lower, -np.inf)
    np.fill_diagonal(upper, 0.0)
    above, below = defined[list(divmod(lower.argmax(), len(rate)))]
    ranked = defined[np.argsort(rate, kind="stable")]
    return Spread(
        gap=float(difference.max()),
        low=max(float(lower.max()), 0.0),
        high=min(float(upper.max()), 1.0),
        highest=int(ranked[-1]),
        lowest=int(ranked[0]),
        clearest=(int(above), int(below)),
    )


def ratios_to_highest(rate: np.ndarray, size: np.ndarray, alpha: float = ALPHA) -> np.ndarray:
    """Each rate over the highest, with its low and high limit (the first axis).

    The group with the truly highest rate is unknown, so each group is compared with every other, on the log
    scale, at a level that makes those comparisons hold together.
    """
    defined = ~np.isnan(rate)
    if defined.sum() < 2 or not rate[defined].max() > 0:
        return np.full((3, len(rate)), np.nan)
    low, high = exact(rate, size, alpha / (defined.sum() - 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        down, up = np.log(rate / low), np.log(high / rate)
        ratio = rate[:, None] / rate
        lower = ratio * np.exp(-np.hypot(down[:, None], up))
        upper = ratio * np.exp(np.hypot(up[:, None], down))
        # A rate of 0 has no logarithm, so there the limits are divided directly.
        zero = (rate == 0)[:, None] | (rate == 0)
        lower, upper = np.where(zero, low[:, None] / high, lower), np.where(zero, high[:, None] / low, upper)
    others = defined & ~np.eye(len(rate), dtype=bool)
    limits = [np.min(side, axis=1, where=others, initial=1.0) for side in (lower, upper)]
    return np.where(defined, [rate / rate[defined].max(), *limits], np.nan)
