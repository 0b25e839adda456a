"""Measuring an alternative on validation people, and picking one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.diagnosis.people import shares_by
from fairdash.mitigation.remedies.bounds import Bounds
from fairdash.mitigation.remedies.folds import Folds

_LEAST_SKILL = 1 / 3
"""The share of the baseline's skill (true minus false positive rate) that decisions must keep to count."""
_PRICE = 0.01
"""The accuracy that is worth giving up to be one standard error nearer to the bounds."""
_AS_CLOSE = 0.5
"""Shortfalls this many standard errors apart are not told from each other."""


@dataclass(frozen=True)
class Validated:
    """One set of decisions about validation `people`.

    `gain` is their accuracy less the baseline's on the same people, and `gain_error` its standard error.
    `shortfall` is as in `Bounds`. `promising` says that more people could yet show the gap to be met.
    Decisions are not `sound` if they hardly follow the outcomes, which closes any gap.
    """

    people: float
    accuracy: float
    gap: float
    gain: float
    gain_error: float
    shortfall: float
    promising: bool
    sound: bool
    meets: bool


@dataclass(frozen=True, eq=False)
class Validation:
    """`baseline` holds the decisions of the system in use about `people`.

    Decisions about fewer people are about the first of them, who make up the first folds.
    """

    folds: Folds
    bounds: Bounds
    baseline: np.ndarray
    adverse: bool
    same_rate: bool

    @property
    def people(self) -> Dataset:
        return self.folds.people

    @property
    def selection_rate(self) -> float:
        return float(np.average(self.baseline, weights=self.people.mass))

    @property
    def benefit_rate(self) -> float:
        return 1 - self.selection_rate if self.adverse else self.selection_rate

    def threshold_at_same_rate(self, scores: np.ndarray) -> float:
        """The threshold that comes nearest to selecting as many of these people as the baseline does."""
        mass = self.people.mass[: len(scores)]
        distinct, codes = np.unique(scores, return_inverse=True)
        selected = np.bincount(codes, mass)[::-1].cumsum()[::-1]
        return float(distinct[np.abs(selected - mass @ self.baseline[: len(scores)]).argmin()])

    def measure(self, decisions: np.ndarray) -> Validated:
        """Under a lottery, a decision is the chance of a positive one."""
        people = self.people.without_columns().take(np.arange(len(decisions)))
        labels, mass, cells = np.asarray(people.labels), people.mass, self.bounds.cells
        both = np.array([self.baseline[: len(decisions)], decisions], dtype=float)
        before, after = np.where(labels, both, 1 - both)
        gain = np.average(after - before, weights=mass)
        with np.errstate(invalid="ignore"):
            skills = both @ (mass * labels) / (mass @ labels) - both @ (mass * ~labels) / (mass @ ~labels)
        found = shares_by(people, cells.of_rows(people), len(cells), 1 - both[1] if self.adverse else both[1])
        sound = bool(skills[1] >= min(skills[0], _LEAST_SKILL * skills[0]))
        return Validated(
            people=people.people,
            accuracy=float(np.average(after, weights=mass)),
            gap=self.bounds.gap(found.rate),
            gain=float(gain),
            gain_error=float(np.sqrt(people.squared_mass @ (after - before - gain) ** 2) / mass.sum()),
            shortfall=self.bounds.shortfall(found.rate, found.effective_size),
            promising=self.bounds.within_reach(found.rate, found.effective_size),
            sound=sound,
            meets=sound and self.bounds.accept(found.rate, found.effective_size),
        )


def pick(measured: Sequence[Validated]) -> int:
    """The position of the most accurate one that meets the gap, or else of those that come closest.

    Accuracy counts less one standard error of its change, so that luck does not unseat the baseline.
    """
    running = [place for place, one in enumerate(measured) if one.meets]
    if not running:
        sound = [place for place, one in enumerate(measured) if one.sound] or range(len(measured))
        closest = min(measured[place].shortfall for place in sound)
        running = [place for place in sound if measured[place].shortfall <= closest + _AS_CLOSE]
    worth = [one.gain - one.gain_error - _PRICE * max(one.shortfall, 0) for one in measured]
    return max(running, key=worth.__getitem__)
