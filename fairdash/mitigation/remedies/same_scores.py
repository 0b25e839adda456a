"""The remedies that keep the scores there are: corrections, thresholds, and the user's rivals."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.search_log import Method
from fairdash.errors import InputError
from fairdash.goal import AttributeUse, Goal
from fairdash.jobs.progress import Progress
from fairdash.metrics.decisions import chances
from fairdash.metrics.tally import Tally
from fairdash.mitigation.remedies.correction import Correction, Guesses
from fairdash.mitigation.remedies.folds import FOLDS
from fairdash.mitigation.remedies.multipliers import Effort
from fairdash.mitigation.remedies.remedy import Fitted, TrainingPeople
from fairdash.mitigation.thresholds import single_cut_off
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.models.sources import ModelScores
from fairdash.policy import Policy, ThresholdPolicy
from fairdash.settings import Costs

_EFFORTS = {
    "for {}": Effort(),
    "for {}, sparing small groups": Effort(sparing=True),
    "to close most of the gap in {}": Effort(leeway=0.2),
    "to close half the gap in {}": Effort(leeway=0.5),
    "for {}, with room to spare": Effort(tightness=0.5),
}


@dataclass
class Correcting:
    """The scores, moved by a guess of the group. If `quick`, in one strength."""

    quick: bool = False
    title: str = "Corrections"
    duration: float = 0.14
    uses: tuple[AttributeUse, ...] = (AttributeUse.INFERS,)
    needs_features: bool = True

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        """Of the baseline; and of a refit, where the baseline reads the attribute or gives only decisions."""
        people.require_scores()
        start, validation = people.start, people.validation
        reads = start.source_use == AttributeUse.READS
        progress(0, "Learning to guess the group")
        guesses = Guesses.fit(validation, start.features, start.seed)
        progress(0.8, "Correcting the scores")
        use = AttributeUse.READS if reads else AttributeUse.INFERS
        if use in goal.allow:
            correction = Correction.of(validation, guesses, start.source, people.scores, people.threshold)
            yield from self._strengths(people, goal, correction, people.final_scores, "Scores adjusted", use)
        if (reads or not start.has_scores) and not self.quick:
            blind = people.refits.blind
            model, scores = people.refits.fit(blind, start.training_rows), people.refits.scores(blind, FOLDS)
            source = ModelScores(
                model, start.features, with_model_scores(start.training_rows, model).model_classes
            )
            correction = Correction.of(validation, guesses, source, scores, people.refit_threshold(scores))
            final = people.final_scores_of(blind, model, FOLDS)
            yield from self._strengths(
                people, goal, correction, final, f"{blind.name}, adjusted", AttributeUse.INFERS
            )

    def _strengths(
        self,
        people: TrainingPeople,
        goal: Goal,
        correction: Correction,
        final_scores: np.ndarray,
        what: str,
        use: AttributeUse,
    ) -> Iterator[Fitted]:
        """Those that decide differently from each other, and from the scores as they are."""
        seen = [correction.uncorrected]
        for aim, effort in list(_EFFORTS.items())[: 1 if self.quick else None]:
            model, decisions = correction.fit(f"{what} {aim.format(goal.criterion.words)}", effort)
            if not any(np.array_equal(decisions, other) for other in seen):
                seen.append(decisions)
                if goal.same_rate:
                    model = correction.at_share(model, final_scores, people.share)
                policy, validated = ThresholdPolicy.single(model.threshold), people.measure(decisions)
                yield Fitted(model.name, Method.CORRECTED, use, model, policy, validated)


@dataclass
class GroupThresholds:
    """The same scores, with a threshold for each group."""

    title: str = "Thresholds by group"
    duration: float = 0.01
    uses: tuple[AttributeUse, ...] = (AttributeUse.READS,)
    needs_features: bool = False

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        progress(0, "Fitting thresholds by group")
        validation = people.validation
        max_gap = validation.bounds.tightest_gap(
            np.full(len(validation.bounds.cells), validation.benefit_rate)
        )
        aimed = Goal(goal.aim, min(max_gap + validation.retained_gap, 1), same_rate=goal.same_rate)
        name, policy = f"{self.title} for {goal.criterion.words}", _optimizer(people).fit(aimed).policy
        yield _rethresholded(people, name, Method.THRESHOLDS, AttributeUse.READS, policy)


@dataclass
class SingleCutOff:
    """The simplest remedy, which every other is set beside. It changes the volume."""

    title: str = "Moving the single cut-off"
    duration: float = 0.01
    uses: tuple[AttributeUse, ...] = tuple(AttributeUse)
    needs_features: bool = False

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        """Nothing, if the cut-off is best where it is."""
        policy = single_cut_off.moved_cut_off(_optimizer(people), goal)
        if policy and not np.array_equal(people.scores >= policy.threshold, people.validation.baseline):
            use = people.start.source_use
            yield _rethresholded(people, single_cut_off.NAME, Method.SINGLE_CUT_OFF, use, policy)


def _optimizer(people: TrainingPeople) -> Optimizer:
    """Where the volume is free, it weighs the two errors as the baseline's threshold does."""
    people.require_scores()
    if not people.start.has_scores:
        raise InputError("the system in use gives decisions, not scores")
    return Optimizer(
        Tally.of(people.folds.people.with_scores(people.scores)),
        Costs(false_positive_cost=people.break_even, false_negative_cost=1 - people.break_even),
        standard=people.start.standard,
        share=people.validation.selection_rate,
    )


def _rethresholded(
    people: TrainingPeople, name: str, method: Method, use: AttributeUse, policy: Policy
) -> Fitted:
    decisions = chances(people.folds.people.with_scores(people.scores), policy)
    return Fitted(name, method, use, None, policy, people.measure(decisions))


@dataclass
class Rivals:
    """The models and columns that the user brought. To keep the volume, a single threshold is moved."""

    title: str = "Rivals"
    duration: float = 0.01
    uses: tuple[AttributeUse, ...] = tuple(AttributeUse)
    needs_features: bool = False

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        rows = people.folds.people.frame.index
        for rival in people.start.rivals:
            scored, policy = (
                rival.training_rows.take(rival.training_rows.frame.index.get_indexer(rows)),
                rival.policy,
            )
            if goal.same_rate and policy.cut is not None:
                policy = people.at_volume(np.asarray(scored.scores))
            validated = people.measure(chances(scored, policy))
            yield Fitted(rival.name, Method.RIVAL, rival.use, None, policy, validated)
