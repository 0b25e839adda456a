"""What every remedy is given, and what it yields. It is fitted and measured on the training people alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from fairdash.analysis.search_log import Method
from fairdash.errors import InputError
from fairdash.goal import AttributeUse, Goal
from fairdash.jobs.progress import Progress
from fairdash.metrics.decisions import chances, score_selecting
from fairdash.metrics.reference import group_position
from fairdash.mitigation.adversarial.cells import Cells
from fairdash.mitigation.adversarial.recipe import Outcomes
from fairdash.mitigation.remedies.bounds import Bounds
from fairdash.mitigation.remedies.correction import calibrate
from fairdash.mitigation.remedies.folds import FOLDS, Folds
from fairdash.mitigation.remedies.refits import Refit, Refits
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.remedies.validation import Validated, Validation
from fairdash.models.base import Model
from fairdash.policy import Policy

_FLATTERED = 0.985
"""A model has memorized its training people if its squared error there is below this share of a refit's."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A candidate before it has met the held-out people.

    With no `model`, it has the scores of the rival of its name, or else the baseline's.
    """

    name: str
    method: Method
    use: AttributeUse
    model: Model | None
    policy: Policy
    validated: Validated


class TrainingPeople:
    """The training people in folds, with the baseline's `scores` for them and the `validation` of one goal.

    `threshold` gives the baseline's volume on those scores. `reference` names the chosen group that four fifths
    compares with.
    """

    def __init__(self, start: Start, goal: Goal) -> None:
        self.start, self.folds = start, Folds.of(start.train, start.seed)
        self.refits = Refits(start, self.folds)
        rows = self.folds.people
        outcomes = Outcomes.of(goal.rates_of, adverse=start.adverse)
        cells = Cells.of(rows, outcomes, min_group=start.standard.min_group)
        chosen = group_position(rows.groups, start.standard.reference) if goal.by_ratio else None
        self.reference = None if chosen is None else rows.groups.names[chosen]
        self.scores = self._baseline_scores()
        policy = (
            start.policy
            if start.scored
            else Policy.single(score_selecting(self.scores, rows.mass, start.share))
        )
        decisions = chances(rows if self.scores is rows.scores else rows.with_scores(self.scores), policy)
        bounds = Bounds.of(rows, cells, max_gap=goal.max_gap, ratio=goal.by_ratio, reference=chosen)
        validation = Validation(self.folds, bounds, decisions, start.adverse, goal.same_rate)
        self.validation = replace(validation, bounds=bounds.shrunk(validation.benefit_rates(decisions).rate))
        self.threshold = validation.threshold_at_same_rate(self.scores) if policy.cut is None else policy.cut
        self._goal = goal

    def _baseline_scores(self) -> np.ndarray:
        """Its own, unless it has memorized these people or has none for them. Refits' scores then stand for them."""
        rows, same = self.folds.people, Refit("", Method.OWN)
        if rows.scores is None:
            return self.refits.scores(same, FOLDS)
        if self.start.stands_in or not self.start.may_have_memorized:
            return rows.scores
        first = self.refits.scores(same, 1)
        labels, mass = np.asarray(rows.labels)[: len(first)], rows.mass[: len(first)]
        seen, unseen = (mass @ (scores - labels) ** 2 for scores in (rows.scores[: len(first)], first))
        return self.refits.scores(same, FOLDS) if seen < _FLATTERED * unseen else rows.scores

    @property
    def gap_is_clear(self) -> bool:
        """Whether the system in use has a gap that is clearly above the aim."""
        if self.start.scored:
            return self.validation.gap_is_clear
        return self.start.least_gaps[self._goal.criterion] > self._goal.max_gap

    def measure(self, decisions: np.ndarray) -> Validated:
        """Of decisions about the people in the first folds, or in all.

        Whatever follows the outcomes improves on a system that gives everyone the same decision.
        """
        validated = self.validation.measure(decisions)
        if self.start.share in (0, 1):
            return replace(validated, improves=validated.sound)
        if not self.start.scored:
            narrower = validated.gap < self.start.least_gaps[self._goal.criterion]
            return replace(validated, improves=validated.sound and self.gap_is_clear and narrower)
        return validated

    def decide(self, scores: np.ndarray) -> tuple[Policy, Validated]:
        """For a refit's scores. The baseline's threshold means nothing on a stand-in's, so that keeps the rate."""
        by_rate = self._goal.same_rate or self.start.stands_in
        threshold = self.validation.threshold_at_same_rate(scores) if by_rate else self.threshold
        return Policy.single(threshold), self.measure(scores >= threshold)

    def unchanged(self) -> Fitted:
        start, validated = self.start, self.validation.measure(self.validation.baseline)
        return Fitted(start.name, Method.OWN, start.use, None, start.policy, validated)

    def require_scores(self) -> None:
        if not self.start.scored:
            raise InputError("the system in use has no scores for the training people")

    @cached_property
    def break_even(self) -> float:
        """The chance of a positive outcome at the baseline's threshold: what it implies about the two errors."""
        knots, chance = calibrate(self.folds.people, self.scores, self.threshold)
        return float(np.clip(np.interp(self.threshold, knots, chance), 0.01, 0.99).round(3))


class Remedy(Protocol):
    """A way of making candidates.

    `title` begins the sentence "... could not be tried". `duration` is its part of a search's time, and `uses`
    has whatever its candidates may do with the attribute.
    """

    title: str
    duration: float
    uses: tuple[AttributeUse, ...]
    needs_features: bool

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        """Raises InputError if these people cannot support it."""
