"""Rates that are known only as a range across several estimators."""

from dataclasses import dataclass
from math import isnan

import numpy as np
from scipy.special import ndtri

from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.rates import GroupRates, Rate


@dataclass(frozen=True, eq=False)
class RangedRates(GroupRates):
    """Each group's rate `by_method`, with their `covariances`. The `rate` is the methods' average.

    Every interval runs from the lowest of the methods' low limits to the highest of their high ones. It is beyond a
    limit only if each of them is, so they need no correction for their number.
    """

    by_method: np.ndarray
    covariances: np.ndarray

    @classmethod
    def around(cls, weighted: GroupRates, by_method: np.ndarray, covariances: np.ndarray) -> "RangedRates":
        """It is undefined wherever the `weighted` rate is, whose people it takes."""
        by_method = np.where(np.isnan(weighted.rate), np.nan, by_method)
        rate, people = by_method.clip(0, 1).mean(axis=0), weighted.denominator
        return cls(
            rate, weighted.effective_size, np.nan_to_num(rate) * people, people, by_method, covariances
        )

    def alone(self, method: int) -> "RangedRates":
        return self.around(self, self.by_method[[method]], self.covariances[[method]])

    def beneficial(self, *, adverse: bool) -> "RangedRates":
        return self.around(self, 1 - self.by_method, self.covariances) if adverse else self

    @property
    def _variances(self) -> np.ndarray:
        return self.covariances.diagonal(axis1=1, axis2=2)

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        reach = ndtri(1 - alpha / 2) * np.sqrt(self._variances)
        return (self.by_method - reach).min(axis=0).clip(0, 1), (self.by_method + reach).max(axis=0).clip(
            0, 1
        )

    def rates(self, alpha: float = ALPHA) -> list[Rate]:
        rows = np.array([self.rate, *self.limits(alpha), self.numerator, self.denominator]).T.tolist()
        return [Rate(None, None, None, *row[3:]) if isnan(row[0]) else Rate(*row) for row in rows]

    def differences(self, alpha: float) -> np.ndarray:
        apart = self.by_method[:, :, None] - self.by_method[:, None]
        variance = self._variances[:, :, None] + self._variances[:, None] - 2 * self.covariances
        reach = ndtri(1 - alpha / 2) * np.sqrt(np.maximum(variance, 0))
        return _spanning(self.rate[:, None] - self.rate, apart - reach, apart + reach).clip(-1, 1)

    def ratios(self, alpha: float) -> np.ndarray:
        """Fieller's (1954) limits: the ratios r for which one rate less r times the other could be 0."""
        z = ndtri(1 - alpha / 2)
        first, second = self.by_method[:, :, None], self.by_method[:, None]
        a = second**2 - z**2 * self._variances[:, None]
        b = first * second - z**2 * self.covariances
        c = first**2 - z**2 * self._variances[:, :, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            root = np.sqrt(np.maximum(b**2 - a * c, 0))
            is_bounded = (a > 0) & (second > 0)
            # If the second rate could be 0, the first can still be clearly many times as high.
            low = np.where((c > 0) & (first > 0) & (b + root > 0), c / (b + root), 0)
            high = np.where(is_bounded, np.maximum((b + root) / a, 0), np.inf)
            return _spanning(self.rate[:, None] / self.rate, low, high)


def _spanning(value: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    return np.array([value, np.minimum(lows.min(axis=0), value), np.maximum(highs.max(axis=0), value)])
