"""Measuring an alternative on validation people, and picking one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.metrics.decisions import score_selecting, shares_by
from fairdash.metrics.rates import GroupRates
from fairdash.mitigation.remedies.bounds import Bounds
from fairdash.mitigation.remedies.folds import Folds

_LEAST_SKILL = 1 / 3
"""The share of the baseline's skill (true minus false positive rate) that decisions must keep to count."""
_PRICE = 0.01
"""The accuracy that is worth giving up to be one standard error nearer to the bounds."""
_AS_CLOSE = 0.5
"""Shortfalls this many standard errors apart are not told from each other."""
_CLEAR_GAIN = 1.645
"""A gap is clearly narrower if it is by so many paired standard errors: 95%, one-sided."""


@dataclass(frozen=True)
class Validated:
    """One set of decisions about validation `people`.

    `gain` is their accuracy less the baseline's on the same people, and `gain_error` its standard error. Where
    the volume is to be kept, each person by whom they miss it counts as one more error.
    `shortfall` is as in `Bounds`. `promising` says that more people could yet show the gap to be met.
    Decisions are not `sound` if they hardly follow the outcomes, which closes any gap.
    `improves` says that the baseline's gap is clearly above the aim, and theirs clearly narrower.
    `off_volume` says that ties keep the finished candidate far from the volume to be kept.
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
    improves: bool
    off_volume: bool = False


@dataclass(frozen=True, eq=False)
class Validation:
    """The people on whom remedies are measured and picked.

    `baseline` holds the decisions of the system in use about `people`.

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
        return score_selecting(scores, mass, float(np.average(self.baseline[: len(scores)], weights=mass)))

    def benefit_rates(self, decisions: np.ndarray) -> GroupRates:
        """Each cell's share of beneficial decisions."""
        people, cells = self.people.without_columns().take(np.arange(len(decisions))), self.bounds.cells
        return shares_by(
            people, cells.of_rows(people), len(cells), 1 - decisions if self.adverse else decisions
        )

    @cached_property
    def _above_aim(self) -> np.ndarray:
        return self.bounds.above_aim(self.benefit_rates(self.baseline).rate)

    @property
    def gap_is_clear(self) -> bool:
        """Whether the baseline's gap is above the aim by more than its noise."""
        return bool(self._above_aim.max() > self.bounds.clear)

    @property
    def retained_gap(self) -> float:
        """The part of the baseline's clearest difference that is put down to noise."""
        return float(np.broadcast_to(self.bounds.retained, self._above_aim.shape)[self._above_aim.argmax()])

    def _clearly_narrows(self, people: Dataset, before: np.ndarray, after: np.ndarray) -> bool:
        """Whether the baseline's clearest difference shrinks beyond its paired noise, and none becomes clearer."""
        bounds, pair = self.bounds, self._above_aim.argmax()
        was, now = self.benefit_rates(before), self.benefit_rates(after)
        if (
            bounds.above_aim(now.rate, now.effective_size).max()
            >= bounds.above_aim(was.rate, was.effective_size).max()
        ):
            return False
        moved, cell = before - after if self.adverse else after - before, bounds.cells.of_rows(people)
        closed, variance = 0.0, 0.0
        for rows, sign in ((cell == bounds.behind[pair], 1), (cell == bounds.ahead[pair], -1)):
            if not rows.any():
                return False
            mass, squared = people.mass[rows], people.squared_mass[rows]
            mean = np.average(moved[rows], weights=mass)
            closed += sign * mean
            variance += squared @ (moved[rows] - mean) ** 2 / mass.sum() ** 2
        return bool(closed > _CLEAR_GAIN * np.sqrt(variance))

    def measure(self, decisions: np.ndarray) -> Validated:
        """Under a lottery, a decision is the chance of a positive one."""
        people = self.people.without_columns().take(np.arange(len(decisions)))
        labels, mass = np.asarray(people.labels), people.mass
        both = np.array([self.baseline[: len(decisions)], decisions], dtype=float)
        before, after = np.where(labels, both, 1 - both)
        gain = np.average(after - before, weights=mass)
        with np.errstate(invalid="ignore"):
            skills = both @ (mass * labels) / (mass @ labels) - both @ (mass * ~labels) / (mass @ ~labels)
        found = self.benefit_rates(both[1])
        missed = abs(np.average(both[1] - both[0], weights=mass)) if self.same_rate else 0.0
        sound = bool(skills[1] >= min(skills[0], _LEAST_SKILL * skills[0]))
        return Validated(
            people=people.people,
            accuracy=float(np.average(after, weights=mass)),
            gap=self.bounds.gap(found.rate),
            gain=float(gain - missed),
            gain_error=float(np.sqrt(people.squared_mass @ (after - before - gain) ** 2) / mass.sum()),
            shortfall=self.bounds.shortfall(found.rate, found.effective_size),
            promising=self.bounds.within_reach(found.rate, found.effective_size),
            sound=sound,
            meets=sound and self.bounds.accept(found.rate, found.effective_size),
            improves=sound and self.gap_is_clear and self._clearly_narrows(people, *both),
        )


def pick(measured: Sequence[Validated]) -> int:
    """The position of the most accurate one that meets the gap, or else of those that come closest.

    Accuracy counts less one standard error of its change, so that luck counts for little.
    """
    running = [place for place, one in enumerate(measured) if one.meets]
    if not running:
        sound = [place for place, one in enumerate(measured) if one.sound] or range(len(measured))
        closest = min(measured[place].shortfall for place in sound)
        running = [place for place in sound if measured[place].shortfall <= closest + _AS_CLOSE]
    worth = [one.gain - one.gain_error - _PRICE * max(one.shortfall, 0) for one in measured]
    return max(running, key=worth.__getitem__)
