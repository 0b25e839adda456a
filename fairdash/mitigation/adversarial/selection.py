"""Judging networks on validation rows, and choosing among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.metrics.intervals import spread, wilson
from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.models.network import Network

_ONE_STANDARD_ERROR = 0.3173
_COLLAPSE = 0.2
"""A network has collapsed if its rarer decision is this much rarer than the rarer outcome, and than was asked for."""
_LOSS_LIMIT, _LEAST_SKILL = 1.25, 0.05
_SAME_LOSS = 0.002
"""Among networks this close in loss, the strongest adversary wins: it hides more at no cost."""


class Health(StrEnum):
    """Whether a network's training ended in something usable."""

    SOUND = "sound"
    COLLAPSED = "collapsed"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class Measures:
    """One network on some rows. `gap` is over the compared cells, and `margin` is one standard error of it.

    `found` is the true positive rate.
    """

    loss: float
    accuracy: float
    found: float
    gap: float
    margin: float
    health: Health


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The network of one strength at one step of training."""

    strength: float
    step: int
    network: Network
    validation: Measures
    training: Measures


def measure(
    data: Dataset, scores: np.ndarray, cells: GroupCells, threshold: float, share: float | None = None
) -> Measures:
    assert data.labels is not None
    labels, mass, decisions = data.labels, data.mass, scores >= threshold
    gap, margin = _gap(data, decisions, cells)
    return Measures(
        loss=_log_loss(labels, scores, mass),
        accuracy=float(np.average(decisions == labels, weights=mass)),
        found=float(mass @ (decisions & labels) / (mass @ labels or 1)),
        gap=gap,
        margin=margin,
        health=health_of(data, scores, threshold, share),
    )


def health_of(data: Dataset, scores: np.ndarray, threshold: float, share: float | None = None) -> Health:
    """Whether the decisions still vary, and still follow the outcomes. Otherwise a small gap is worthless.

    `share` is the one that the threshold was set to select, if any.
    """
    assert data.labels is not None
    labels, mass, decisions = data.labels, data.mass, scores >= threshold
    if not np.isfinite(scores).all():
        return Health.DIVERGED
    base_rate, selected, both = (np.average(x, weights=mass) for x in (labels, decisions, labels & decisions))
    rarer_outcome = min(base_rate, 1 - base_rate)
    expected = rarer_outcome if share is None else min(rarer_outcome, share, 1 - share)
    if min(selected, 1 - selected) <= _COLLAPSE * expected:
        return Health.COLLAPSED
    # The covariance over the outcome's variance is the true positive rate minus the false positive rate.
    guessing = both - base_rate * selected < _LEAST_SKILL * expected * (1 - rarer_outcome)
    wild = _log_loss(labels, scores, mass) > _LOSS_LIMIT * _log_loss(
        labels, np.full(len(labels), base_rate), mass
    )
    return Health.DIVERGED if guessing or wild else Health.SOUND


def choose(checkpoints: Sequence[Checkpoint], max_gap: float) -> Checkpoint:
    """The best sound network whose validation gap is within `max_gap` by a margin for its noise.

    Validation rows are few and can flatter a network, so it must also be within `max_gap` on its training
    rows. Those that cannot be told from the closest network stay in the running even if they miss a bar.
    If the winner's gap clearly opens again on validation rows, the training gaps are overfitted and ignored.
    """
    pool = [c for c in checkpoints if c.validation.health == Health.SOUND] or list(checkpoints)
    closest = min((c.training for c in pool), key=lambda m: m.gap)
    bar = max_gap if closest.gap <= max_gap else closest.gap + closest.margin / 2
    best = _best_on_validation([c for c in pool if c.training.gap <= bar], max_gap)
    overfitted = best.validation.gap - 2 * best.validation.margin > bar
    return _best_on_validation(pool, max_gap) if overfitted else best


def _best_on_validation(pool: Sequence[Checkpoint], max_gap: float) -> Checkpoint:
    closest = min((c.validation for c in pool), key=lambda m: m.gap)
    clear = [c for c in pool if c.validation.gap + c.validation.margin <= max_gap]
    close = [c for c in pool if c.validation.gap <= closest.gap + closest.margin]
    # The loss ranks networks as accuracy would, with far less noise.
    least = min(c.validation.loss for c in clear + close)
    best = [c for c in clear + close if c.validation.loss <= least * (1 + _SAME_LOSS)]
    return max(best, key=lambda c: (c.strength, -c.validation.loss))


def _log_loss(labels: np.ndarray, scores: np.ndarray, mass: np.ndarray) -> float:
    from sklearn.metrics import log_loss

    return float(log_loss(labels, np.clip(scores, 1e-9, 1 - 1e-9), sample_weight=mass, labels=[False, True]))


def _gap(data: Dataset, decisions: np.ndarray, cells: GroupCells) -> tuple[float, float]:
    cell, mass = cells.of_rows(data), data.mass
    total = cells.totals(cell, mass)
    squared = total if data.weights is None else cells.totals(cell, mass * data.weights)
    with np.errstate(invalid="ignore"):
        rates, sizes = np.minimum(cells.totals(cell, mass * decisions) / total, 1), total**2 / squared
    spreads = [
        spread(rates[peers], *wilson(rates[peers], sizes[peers], _ONE_STANDARD_ERROR))
        for peers in cells.by_stratum()
        if np.count_nonzero(total[peers]) > 1
    ]
    gap = max((s.gap for s in spreads), default=0.0)
    return gap, max((s.high for s in spreads), default=1.0) - gap
