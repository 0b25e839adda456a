"""How far apart two groups' rates may lie on validation people, once their noise is allowed for."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from scipy.special import ndtri

from fairdash.data.dataset import Dataset
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.intervals import ALPHA
from fairdash.mitigation.adversarial.cells import GroupCells


@dataclass(frozen=True, eq=False)
class Bounds:
    """One bound for each ordered pair of cells: `ahead`'s rate of beneficial decisions less `behind`'s.

    With `ratio`, `max_gap` is a share of the rate that is ahead. `sizes` are the cells' effective numbers
    among all validation people. With a `reference` group, only its pairs are bounded. `retained` is the part
    of each pair's present difference that is put down to noise, and so is left in place.
    """

    cells: GroupCells
    ahead: np.ndarray
    behind: np.ndarray
    sizes: np.ndarray
    max_gap: float
    ratio: bool
    reference: int | None = None
    retained: np.ndarray | float = 0.0

    @classmethod
    def of(
        cls, people: Dataset, cells: GroupCells, *, max_gap: float, ratio: bool, reference: int | None = None
    ) -> "Bounds":
        """A `reference` that has no cell is passed over."""
        pairs = np.array([pair for peers in cells.by_stratum() for pair in permutations(peers, 2)])
        own = np.isin(pairs, [] if reference is None else cells.table[reference]).any(axis=1)
        ahead, behind = (pairs[own] if own.any() else pairs).T
        sizes = shares_by(people, cells.of_rows(people), len(cells), np.zeros(len(people))).effective_size
        return cls(cells, ahead, behind, sizes, max_gap, ratio, reference if own.any() else None)

    def shrunk(self, rates: np.ndarray) -> "Bounds":
        """For a system with these rates. Of a difference d, the share max(0, 1 - SE²/d²) of the excess is closed."""
        differences = self.differences(rates)
        doubt = np.minimum(self.noise(rates) ** 2 / np.maximum(differences**2, 1e-24), 1)
        return replace(self, retained=doubt * np.maximum(differences - self.allowed(rates), 0))

    def above_aim(self, rates: np.ndarray, sizes: np.ndarray | None = None) -> np.ndarray:
        """By how many standard errors each pair's difference exceeds the allowed gap."""
        with np.errstate(divide="ignore", invalid="ignore"):
            variances = self._variances(rates, sizes)
            # Under a ratio, the allowed gap rises and falls with the rate that is ahead.
            slope = 1 - self.max_gap if self.ratio else 1
            noise = np.sqrt(slope**2 * variances[self.ahead] + variances[self.behind])
            errors = (self.differences(rates) - self.max_gap * self._scale(rates)) / noise
        return np.where(np.isnan(errors), -np.inf, errors)

    @property
    def clear(self) -> float:
        """The standard errors that make 95% over all pairs. Each is listed both ways round, so it is two-sided."""
        return float(ndtri(1 - ALPHA / len(self.ahead)))

    def noise(self, rates: np.ndarray, sizes: np.ndarray | None = None) -> np.ndarray:
        """The standard error of each pair's difference."""
        variances = self._variances(rates, sizes)
        return np.sqrt(variances[self.ahead] + variances[self.behind])

    def _variances(self, rates: np.ndarray, sizes: np.ndarray | None) -> np.ndarray:
        sizes = self.sizes if sizes is None else sizes
        # Two imaginary people keep a cell that is all selected, or none, from seeming exactly known.
        centres = (rates * sizes + 1) / (sizes + 2)
        return centres * (1 - centres) / sizes

    def differences(self, rates: np.ndarray) -> np.ndarray:
        return rates[self.ahead] - rates[self.behind]

    def gap(self, rates: np.ndarray) -> float:
        return float(np.nanmax(self.differences(rates) / self._scale(rates), initial=0))

    def tightest_gap(self, rates: np.ndarray) -> float:
        """A gap within which every pair is within its bound."""
        return float(np.min(self.allowed(rates) / self._scale(rates), initial=self.max_gap))

    def _scale(self, rates: np.ndarray) -> np.ndarray | float:
        return np.maximum(rates[self.ahead], 1e-12) if self.ratio else 1.0

    def allowed(self, rates: np.ndarray) -> np.ndarray:
        """The allowed gap, less one standard error or half of itself, whichever is less.

        A difference within half its own standard error always passes:
        closing it would cost accuracy and change nothing for new people.
        """
        limit = self.max_gap * self._scale(rates)
        noise = self.noise(rates)
        return np.maximum(limit - np.minimum(noise, limit / 2), noise / 2) + self.retained

    def spare(self, rates: np.ndarray) -> np.ndarray:
        """The noise that each pair has beyond the best-measured pair of its stratum, at 95% over all pairs.

        A small group can differ by this much from a large one that the features cannot tell it from. Only
        making everyone's decisions worse would close that.
        """
        variances, strata = self.noise(rates) ** 2, self.cells.strata[self.ahead]
        least = np.full(strata.max() + 1, np.inf)
        np.fmin.at(least, strata, variances)
        return self.clear * np.sqrt(variances - least[strata])

    def _doubted(self, rates: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The differences, plus the extra noise of rates that were measured on fewer than all validation people."""
        return self.differences(rates) + self.noise(rates, sizes) - self.noise(rates)

    def shortfall(self, rates: np.ndarray, sizes: np.ndarray) -> float:
        """By how many standard errors the worst pair misses its bound; 0 or less if none does."""
        worst = ((self._doubted(rates, sizes) - self.allowed(rates)) / self.noise(rates)).max()
        return np.inf if np.isnan(worst) else float(worst)

    def accept(self, rates: np.ndarray, sizes: np.ndarray) -> bool:
        """Whether every pair is within its bound and what it can spare, or within both the gap and its noise."""
        as_measured = np.minimum(self.max_gap * self._scale(rates), self.noise(rates))
        limits = np.maximum(self.allowed(rates) + self.spare(rates), as_measured)
        return bool((self._doubted(rates, sizes) <= limits).all())

    def within_reach(self, rates: np.ndarray, sizes: np.ndarray) -> bool:
        """Whether no pair misses its bound by more than two standard errors."""
        return not (self.differences(rates) - 2 * self.noise(rates, sizes) > self.allowed(rates)).any()
