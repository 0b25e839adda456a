"""Confidence intervals as arithmetic on counts. Undefined values are NaN."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy.special import betaincinv

ALPHA = 0.05
SMALL_GROUP = 30
"""With fewer people than this in its denominator, a rate is flagged and exempt from a fitted constraint."""


def wilson(rate: np.ndarray, size: np.ndarray, alpha: float = ALPHA) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's (1927) score interval for a share p of n people: the values q with |p - q| <= z sqrt(q (1 - q) / n)."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        pull = z * z / size
        centre = (rate + pull / 2) / (1 + pull)
        half = z * np.sqrt(rate * (1 - rate) / size + pull / (4 * size)) / (1 + pull)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


def exact(rate: np.ndarray, size: np.ndarray, alpha: float = ALPHA) -> tuple[np.ndarray, np.ndarray]:
    """The interval of Clopper and Pearson (1934), which keeps its coverage at any count. With k hits of n, its limits
    are quantiles of Beta(k, n - k + 1) and Beta(k + 1, n - k). Counts may be fractions.
    """
    hits, misses = rate * size, (1 - rate) * size
    low = np.where(hits <= 0, 0.0, betaincinv(hits, misses + 1, alpha / 2))
    high = np.where(misses <= 0, 1.0, betaincinv(hits + 1, misses, 1 - alpha / 2))
    return np.minimum(low, rate), np.maximum(high, rate)


@dataclass(frozen=True)
class Spread:
    """The highest rate minus the lowest, with its interval and the positions of those two rates.

    `clearest` is the pair that sets `low`. It differs from the other two when one of them is a small group.
    `loosest` is the pair that sets `high`.
    """

    gap: float
    low: float
    high: float
    highest: int
    lowest: int
    clearest: tuple[int, int]
    loosest: tuple[int, int]


def pairs(groups: int) -> int:
    return groups * (groups - 1) // 2


def pairwise_differences(value: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Each value minus each other, with its low and high limit (the first axis), by Newcombe's method.

    Given as square arrays, `[i, j]` is i's value when it is set against j.

    A limit lies sqrt(a² + b²) from the difference, where a and b are the two values' own distances to the limits that
    move it that way (Newcombe 1998, method 10).
    """
    own = np.array([value, value - low, high - value])
    (first, down, up), (second, other_down, other_up) = _both_sides(own)
    difference = first - second
    return np.array(
        [difference, difference - np.hypot(down, other_up), difference + np.hypot(up, other_down)]
    )


def pairwise_ratios(rate: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Each rate over each other, with its low and high limit (the first axis): Newcombe's way, on the log scale.

    Zou and Donner (2008) give this form, as the method of variance estimates recovery.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        down, up = np.log(rate / low), np.log(high / rate)
        ratio = rate[:, None] / rate
        lower = ratio * np.exp(-np.hypot(down[:, None], up))
        upper = ratio * np.exp(np.hypot(up[:, None], down))
        # A rate of 0 has no logarithm, so there the limits are divided directly.
        zero = (rate == 0)[:, None] | (rate == 0)
        lower, upper = np.where(zero, low[:, None] / high, lower), np.where(zero, high[:, None] / low, upper)
    return np.array([ratio, lower, upper])


def _both_sides(own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = own if own.ndim == 3 else own[:, :, None]
    return rows, rows.swapaxes(1, 2)


def spread(value: np.ndarray, low: np.ndarray, high: np.ndarray, *, span: float = 1.0) -> Spread:
    """Bound the largest difference among two or more values, given each one's own limits.

    If the limits were set at a level that makes all pairs hold together, the largest difference lies between the
    largest of the pairs' lower ends and the largest of their upper ends. Undefined values are left out.
    """
    pairwise = pairwise_differences(value, low, high)
    size = len(value)
    pairwise[np.isnan(pairwise) | np.eye(size, dtype=bool)] = -np.inf
    difference, lower, upper = pairwise
    # Among ties, the highest is the last group and the lowest the first.
    from_end, lowest = divmod(int(difference[::-1].argmax()), size)
    return Spread(
        gap=float(difference.max()),
        low=max(float(lower.max()), 0.0),
        high=min(float(upper.max()), span),
        highest=size - 1 - from_end,
        lowest=lowest,
        clearest=divmod(int(lower.argmax()), size),
        loosest=divmod(int(upper.argmax()), size),
    )
