"""The Lagrange multipliers of a correction: how far to move a score for the chance of being in each cell."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.special import expit

from fairdash.metrics.decisions import score_selecting
from fairdash.mitigation.remedies.bounds import Bounds

_STEPS = 120
_REACH, _SHRINKING = 0.08, 0.96
"""How far a step may move the scores, as a root mean square, and how that shrinks with each step.

Equalized odds can draw a whole group's scores close to the threshold, where only short steps settle.
"""
_CLOSE_ENOUGH = 0.05
"""In standard errors. Each bound is aimed at this far inside, and counts as reached this near to that."""


@dataclass(frozen=True)
class Effort:
    """How far a correction goes.

    Each bound is multiplied by `tightness`, and keeps the share `leeway` of what the uncorrected scores exceed
    it by. With `sparing`, small groups get what `Bounds.spare` gives them.
    """

    leeway: float = 0.0
    tightness: float = 1.0
    sparing: bool = False


@dataclass(frozen=True, eq=False)
class DualProblem:
    """A person gets the beneficial decision when `margins + offset + chances @ weights` is at least 0.

    `chances[i, j]` is person i's guessed chance of being in cell `guessed[j]`, and `cell[i]` their true cell.
    `rate` is the share of everyone who must get the beneficial decision, if that is to be kept.
    """

    margins: np.ndarray
    chances: np.ndarray
    guessed: np.ndarray
    cell: np.ndarray
    mass: np.ndarray
    bounds: Bounds
    rate: float | None

    def solve(self, effort: Effort) -> tuple[np.ndarray, float]:
        """The weights and offset that meet the bounds on the true groups' real decisions, or come closest.

        This is dual ascent, with each step scaled by the curvature: a group of a hundred and one of a million
        then converge together.
        """
        bounds, mass = self.bounds, self.mass / self.mass.sum()
        shares = bounds.cells.totals(self.cell, mass)
        slopes = np.column_stack([self.chances / shares[self.guessed], np.ones(len(mass))])
        aimed = np.isin(bounds.ahead, self.guessed) & np.isin(bounds.behind, self.guessed)
        rows = self._constraint_rows(aimed)
        multipliers, kept = np.zeros(len(rows)), None
        best, least = multipliers, np.inf
        for step in range(_STEPS):
            moved = self.margins - slopes @ (rows.T @ multipliers)
            rates = bounds.cells.totals(self.cell, mass * (moved >= 0)) / shares
            excess = bounds.differences(rates) - effort.tightness * bounds.allowed(rates)
            excess -= effort.sparing * bounds.spare(rates)
            kept = effort.leeway * np.maximum(excess, 0) if kept is None else kept
            excess, noise = (excess - kept)[aimed], bounds.noise(rates)[aimed]
            if self.rate is not None:
                off = mass @ (moved >= 0) - self.rate
                excess, noise = np.r_[excess, off, -off], np.r_[noise, [noise.min()] * 2]
            excess += _CLOSE_ENOUGH * noise * (np.arange(len(rows)) < aimed.sum())
            # A multiplier on a bound with room to spare is a miss too, though a lesser one: it wastes accuracy.
            miss = np.max(np.where(multipliers > 0, np.maximum(excess, -excess / 4), excess) / noise)
            if miss < least:
                best, least = multipliers, miss
            if miss <= _CLOSE_ENOUGH:
                break
            reach = _REACH * _SHRINKING**step
            change = _newton_step(
                multipliers, excess, noise, rows, _curvature(slopes, moved, mass, reach / 2)
            )
            length = np.sqrt(mass @ (slopes @ (rows.T @ change)) ** 2)
            multipliers = multipliers + change * min(1 / (1 + step / 20), reach / max(length, 1e-12))
        solution = -(rows.T @ best)
        weights, offset = solution[:-1] / shares[self.guessed], float(solution[-1])
        if self.rate is not None:
            offset = 1e-12 - score_selecting(self.margins + self.chances @ weights, self.mass, self.rate)
        return weights, offset

    def _constraint_rows(self, aimed: np.ndarray) -> np.ndarray:
        """Each constraint's coefficients on the guessed cells' rates and, last, on the overall rate."""
        bounds, unit = self.bounds, np.eye(len(self.guessed) + 1)
        ahead, behind = (unit[np.searchsorted(self.guessed, c[aimed])] for c in (bounds.ahead, bounds.behind))
        rows = ahead * (1 - bounds.max_gap if bounds.ratio else 1) - behind
        return rows if self.rate is None else np.vstack([rows, unit[-1], -unit[-1]])


def _curvature(slopes: np.ndarray, moved: np.ndarray, mass: np.ndarray, bandwidth: float) -> np.ndarray:
    """How each rate responds to each weight, judged by the people within about `bandwidth` of the threshold."""
    near = expit(moved / bandwidth)
    # The constant keeps a step finite where nobody is near the threshold, as with a few distinct scores.
    density = near * (1 - near) / bandwidth + 0.05
    return slopes.T @ (slopes * (mass * density)[:, None])


def _newton_step(
    multipliers: np.ndarray, excess: np.ndarray, noise: np.ndarray, rows: np.ndarray, curvature: np.ndarray
) -> np.ndarray:
    """The change that would meet every bound if the rates were linear, with no multiplier below 0."""
    working = multipliers > 0
    working[np.argsort(-excess / noise)[: 2 * rows.shape[1]]] = True
    matrix = rows[working] @ curvature @ rows[working].T
    # The pairs' bounds depend on each other, so the matrix is singular without this damping.
    upper = cholesky(matrix + np.diag(0.02 * matrix.diagonal() + 1e-9))
    target = upper @ multipliers[working] + solve_triangular(upper, excess[working], trans="T")
    change = np.zeros(len(multipliers))
    change[working] = nnls(upper, target, maxiter=50 * len(target))[0] - multipliers[working]
    return change
