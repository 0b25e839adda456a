"""What every remedy is given, and what it yields. It is fitted and measured on the training people alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.search_log import Method
from fairdash.errors import InputError
from fairdash.goal import AttributeUse, Goal
from fairdash.jobs.progress import Progress
from fairdash.metrics.decisions import chances, score_selecting
from fairdash.metrics.reference import group_position
from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.mitigation.adversarial.recipe import Outcomes
from fairdash.mitigation.remedies.bounds import Bounds
from fairdash.mitigation.remedies.correction import calibrate
from fairdash.mitigation.remedies.folds import FOLDS, Folds
from fairdash.mitigation.remedies.refits import Refit, Refits
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.remedies.validation import Validated, Validation
from fairdash.models.base import Model
from fairdash.policy import Policy, ThresholdPolicy

_FLATTERED, _MEMORIZED = 0.985, 0.8
"""A model's squared error on its training people, as a share of that on others.

Below the first, its scores for them flatter its gap and its price. Below the second, they misstate its volume too.
"""
_NEAR_VOLUME = 0.1
"""A volume is near today's within this share of those who get the rarer decision."""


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

    def competes(self, goal: Goal) -> bool:
        """Whether it is sound. Where the volume is kept, the single cut-off is for comparison only."""
        return self.validated.sound and not (goal.same_rate and self.method == Method.SINGLE_CUT_OFF)


class TrainingPeople:
    """The training people in folds, with the baseline's `scores` for them and the `validation` of one goal.

    `threshold` gives the baseline's volume on those scores. `reference` names the chosen group that four fifths
    compares with. `final_scores` are the nearest there are to the scores that the baseline gives new people in bulk,
    and `share` is what it selects by them. Finished models are set to that share.
    """

    def __init__(self, start: Start, goal: Goal) -> None:
        self.start, self.folds = start, Folds.of(start.training_rows, start.seed)
        self.refits = Refits(start, self.folds)
        rows = self.folds.people
        outcomes = Outcomes.of(goal.rates_of, adverse=start.adverse)
        cells = GroupCells.of(rows, outcomes, min_group=start.standard.min_group)
        chosen = group_position(rows.groups, start.standard.reference) if goal.by_ratio else None
        self.reference = None if chosen is None else rows.groups.names[chosen]
        self.scores, self.final_scores = self._baseline_scores()
        policy = start.policy
        if not start.scored:
            policy = ThresholdPolicy.single(score_selecting(self.scores, rows.mass, start.share))
        decisions, final = (
            chances(rows if scores is rows.scores else rows.with_scores(scores), policy)
            for scores in (self.scores, self.final_scores)
        )
        self.share = float(np.average(final, weights=rows.mass))
        bounds = Bounds.of(rows, cells, max_gap=goal.max_gap, ratio=goal.by_ratio, reference=chosen)
        validation = Validation(self.folds, bounds, decisions, start.adverse, goal.same_rate)
        self.validation = replace(validation, bounds=bounds.shrunk(validation.benefit_rates(decisions).rate))
        self.threshold = validation.threshold_at_same_rate(self.scores) if policy.cut is None else policy.cut
        self._goal = goal

    def _baseline_scores(self) -> tuple[np.ndarray, np.ndarray]:
        """Its own, unless they flatter it or it has none for these people. Refits' scores then stand for them."""
        own, same = self.folds.people.scores, Refit("", Method.OWN)
        if own is None:
            own = self.refits.scores(same, FOLDS)
        if self.start.stands_in or not self.start.scored or not self.start.may_have_memorized:
            return own, own
        error = self._error_ratio(own, same)
        scores = self.refits.scores(same, FOLDS) if error < _FLATTERED else own
        return scores, scores if error < _MEMORIZED else own

    def _error_ratio(self, seen: np.ndarray, refit: Refit) -> float:
        """On the first fold: the squared error of scores from a fit that saw it, over that of one that did not."""
        rows, unseen = self.folds.people, self.refits.scores(refit, 1)
        labels, mass = np.asarray(rows.labels)[: len(unseen)], rows.mass[: len(unseen)]
        errors = [mass @ (scores - labels) ** 2 for scores in (seen[: len(unseen)], unseen)]
        return errors[0] / errors[1] if errors[1] else 1.0

    def final_scores_of(self, refit: Refit, model: Model, folds: int) -> np.ndarray:
        """As `final_scores`, for the finished `model` of a refit that was measured on so many folds.

        Its own scores serve if they flatter it no more than the baseline's do, or if all else would take more fits.
        Otherwise each person gets its score at the rank that they reached with a fit that did not see them. That
        fit's own scores would not do, since it has a scale of its own.
        """
        own = np.asarray(with_model_scores(self.folds.people, model).scores)
        strict = folds == FOLDS and self.final_scores is self.scores
        flattered = self._error_ratio(own, refit) < (_FLATTERED if strict else _MEMORIZED)
        if not flattered:
            return own
        return np.quantile(
            own, self.refits.ranks(refit), weights=self.folds.people.mass, method="inverted_cdf"
        )

    def at_volume(self, scores: np.ndarray) -> Policy:
        """The single threshold that selects today's share by these scores of everyone in the folds."""
        return ThresholdPolicy.single(score_selecting(scores, self.folds.people.mass, self.share))

    @property
    def share_to_keep(self) -> float | None:
        """None where the goal frees the volume."""
        return self.share if self._goal.same_rate else None

    @property
    def refits_keep_volume(self) -> bool:
        """The baseline's threshold means nothing on a stand-in's scale, so a stand-in always does."""
        return self._goal.same_rate or self.start.stands_in is not None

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

    def finished(self, validated: Validated, decisions: np.ndarray) -> Validated:
        """With the volume of the finished candidate's `decisions` about everyone. Its ties are not the folds'."""
        missed = abs(np.average(decisions, weights=self.folds.people.mass) - self.share)
        far = self._goal.same_rate and missed > _NEAR_VOLUME * min(self.share, 1 - self.share)
        return replace(validated, off_volume=bool(far))

    def refit_threshold(self, scores: np.ndarray) -> float:
        """For a refit's scores on the first folds."""
        return self.validation.threshold_at_same_rate(scores) if self.refits_keep_volume else self.threshold

    def measure_refit(self, refit: Refit, folds: int) -> Validated:
        scores = self.refits.scores(refit, folds)
        return self.measure(scores >= self.refit_threshold(scores))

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
