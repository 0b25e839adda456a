"""Each way of making an alternative, fitted and measured on the training people alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.search_log import AttributeUse, Method, SearchGoal
from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.jobs.progress import Progress
from fairdash.metrics.decisions import chances
from fairdash.metrics.reference import group_position
from fairdash.metrics.tally import Tally
from fairdash.mitigation.adversarial.cells import Cells
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.sweep import sweep
from fairdash.mitigation.remedies.bounds import Bounds
from fairdash.mitigation.remedies.correction import Correction, Guesses, calibrate
from fairdash.mitigation.remedies.folds import FOLDS, Folds
from fairdash.mitigation.remedies.multipliers import Effort
from fairdash.mitigation.remedies.refits import Refit, Refits
from fairdash.mitigation.remedies.refitters import renamed
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.remedies.validation import Validated, Validation
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.models.base import Model
from fairdash.models.sources import ModelScores, ScoreSource
from fairdash.policy import Policy
from fairdash.settings import Costs

_STRENGTHS = (0.5, 1.0, 2.0, 4.0)
_FLATTERED = 0.985
"""A model has memorized its training people if its squared error there is below this share of a refit's."""
_CORRECTIONS = {
    "Corrected": Effort(),
    "Corrected, sparing small groups": Effort(sparing=True),
    "Corrected most of the way": Effort(leeway=0.2),
    "Corrected half way": Effort(leeway=0.5),
    "Corrected further": Effort(tightness=0.5),
}


@dataclass(frozen=True, eq=False)
class Fitted:
    """An alternative before it has met the held-out people.

    With no `model`, it has the scores of the rival of its name, or else the baseline's.
    """

    name: str
    method: Method
    use: AttributeUse
    model: Model | None
    policy: Policy
    validated: Validated


class Methods:
    """The methods share the folds, the baseline's scores on them and the guesses of the group."""

    def __init__(self, start: Start, goal: SearchGoal) -> None:
        self.start, self.goal = start, goal
        self._folds = Folds.of(start.train, start.seed)
        self._refits = Refits(start, self._folds)
        people = self._folds.people
        cells = Cells.of(
            people, Outcomes.of(goal.rates_of, adverse=start.adverse), min_group=start.standard.min_group
        )
        chosen = group_position(people.groups, start.standard.reference) if goal.by_ratio else None
        self.reference = None if chosen is None else people.groups.names[chosen]
        bounds = Bounds.of(people, cells, max_gap=goal.max_gap, ratio=goal.by_ratio, reference=chosen)
        self._scores = self._baseline_scores()
        scored = people if self._scores is people.scores else people.with_scores(self._scores)
        decisions = chances(scored, start.policy)
        self.validation = Validation(self._folds, bounds, decisions, start.adverse, goal.same_rate)
        single = start.policy.cut
        self._threshold = self.validation.threshold_at_same_rate(self._scores) if single is None else single

    def _baseline_scores(self) -> np.ndarray:
        """Its own scores, unless it has memorized these people. Then refits' scores are more like new ones."""
        people, same = self._folds.people, Refit("", Method.OWN)
        own = np.asarray(people.scores)
        if self.start.stands_in or not self.start.may_have_memorized:
            return own
        first = self._refits.scores(same, 1)
        labels, mass = np.asarray(people.labels)[: len(first)], people.mass[: len(first)]
        seen, unseen = (mass @ (scores - labels) ** 2 for scores in (own[: len(first)], first))
        return self._refits.scores(same, FOLDS) if seen < _FLATTERED * unseen else own

    def unchanged(self) -> Fitted:
        start, validated = self.start, self.validation.measure(self.validation.baseline)
        return Fitted(start.name, Method.OWN, start.use, None, start.policy, validated)

    def refits(self, progress: Progress) -> Iterator[Fitted]:
        """Each is measured on one fold, and up to four that could yet meet the gap on all of them."""
        refits = self._refits.all(self.validation.bounds.cells)
        first = {}
        for done, refit in enumerate(refits):
            progress(0.4 * done / len(refits), f"Trying: {refit.name}")
            first[refit] = self._measured(self._refits.scores(refit, 1))[1]
        promising = [refit for refit in refits if first[refit].promising and first[refit].sound]
        most_accurate = sorted(promising, key=lambda refit: -first[refit].gain)[:2]
        confirmed = {*most_accurate, *sorted(promising, key=lambda refit: first[refit].shortfall)[:2]}
        for done, refit in enumerate(refits):
            progress(0.4 + 0.6 * done / len(refits), f"Fitting: {refit.name}")
            yield self._refitted(refit, FOLDS if refit in confirmed else 1)

    def simple_refits(self, progress: Progress) -> Iterator[Fitted]:
        progress(0, "Trying simpler methods")
        return (self._refitted(refit, 1) for refit in self._refits.simple())

    def _refitted(self, refit: Refit, folds: int) -> Fitted:
        policy, validated = self._measured(self._refits.scores(refit, folds))
        model = renamed(self._refits.fit(refit, self.start.train), refit.name)
        return Fitted(refit.name, refit.method, AttributeUse.NEITHER, model, policy, validated)

    def _measured(self, scores: np.ndarray) -> tuple[Policy, Validated]:
        """The baseline's threshold means nothing on a stand-in's scale, so a stand-in always keeps the rate."""
        by_rate = self.goal.same_rate or self.start.stands_in
        threshold = self.validation.threshold_at_same_rate(scores) if by_rate else self._threshold
        return Policy.single(threshold), self.validation.measure(scores >= threshold)

    def corrections(self, progress: Progress) -> Iterator[Fitted]:
        """Of the baseline; and of a refit, where the baseline reads the attribute or gives only decisions."""
        start, reads = self.start, self.start.source_use == AttributeUse.READS
        progress(0, "Learning to guess the group")
        guesses = Guesses.fit(self.validation, start.features, start.seed)
        progress(0.8, "Correcting the scores")
        use = AttributeUse.READS if reads else AttributeUse.INFERS
        if use in self.goal.allow:
            yield from self._corrected(guesses, start.source, self._scores, self._threshold, use, "")
        if (reads or not start.has_scores) and AttributeUse.INFERS in self.goal.allow:
            blind = self._refits.blind
            model, scores = self._refits.fit(blind, start.train), self._refits.scores(blind, FOLDS)
            source = ModelScores(model, start.features, with_model_scores(start.train, model).model_classes)
            threshold = self._measured(scores)[0].threshold
            assert threshold is not None
            suffix = f", {blind.name[0].lower()}{blind.name[1:]}"
            yield from self._corrected(guesses, source, scores, threshold, AttributeUse.INFERS, suffix)

    def _corrected(
        self,
        guesses: Guesses,
        source: ScoreSource,
        scores: np.ndarray,
        threshold: float,
        use: AttributeUse,
        suffix: str,
    ) -> Iterator[Fitted]:
        correction = Correction.of(self.validation, guesses, source, scores, threshold)
        seen = [scores >= threshold]
        for name, effort in _CORRECTIONS.items():
            model, decisions = correction.fit(name + suffix, effort)
            if not any(np.array_equal(decisions, other) for other in seen):
                seen.append(decisions)
                policy, validated = Policy.single(model.threshold), self.validation.measure(decisions)
                yield Fitted(model.name, Method.CORRECTED, use, model, policy, validated)

    def networks(self, progress: Progress) -> Iterator[Fitted]:
        """The adversarial network that Retrain would choose among a few strengths."""
        start, fold = self.start, self._folds.people.take(self._folds.fold == 0)
        recipe = Recipe(
            criterion=self.goal.rates_of,
            max_gap=self.goal.max_gap * (self.validation.benefit_rate if self.goal.by_ratio else 1),
            strengths=_STRENGTHS,
            threshold=self._break_even,
        )
        data = replace(start.train, features=start.features)
        swept = sweep(data, recipe, adverse=start.adverse, seed=start.seed, progress=progress)
        network = swept.checkpoints[swept.chosen or 1].network
        scores = network.predict_proba(fold.frame)[:, 1]
        threshold = self.validation.threshold_at_same_rate(scores) if self.goal.same_rate else swept.threshold
        network = replace(network, name="Adversarial network", threshold=threshold)
        validated = self.validation.measure(scores >= threshold)
        yield Fitted(
            network.name,
            Method.ADVERSARIAL,
            AttributeUse.NEITHER,
            network,
            Policy.single(threshold),
            validated,
        )

    @cached_property
    def _break_even(self) -> float:
        """The chance of a positive outcome at the baseline's threshold: what it implies about the two errors."""
        knots, chance = calibrate(self._folds.people, self._scores, self._threshold)
        return float(np.clip(np.interp(self._threshold, knots, chance), 0.01, 0.99).round(3))

    def thresholds(self, progress: Progress) -> Iterator[Fitted]:
        if not self.start.has_scores:
            raise InputError("the system in use gives decisions, not scores")
        progress(0, "Fitting thresholds by group")
        people = self._folds.people.with_scores(self._scores)
        costs = Costs(false_positive_cost=self._break_even, false_negative_cost=1 - self._break_even)
        if self.goal.same_rate:
            # With a false positive almost free, every place is filled, and by the likeliest people.
            costs = Costs(false_positive_cost=1e-6, capacity=self.validation.selection_rate * people.people)
        optimizer = Optimizer(Tally.of(people), costs, standard=self.start.standard)
        bounds = self.validation.bounds
        max_gap = bounds.tightest_gap(np.full(len(bounds.cells), self.validation.benefit_rate))
        policy = optimizer.fit(Goal(Aim(self.goal.criterion.value), max_gap)).policy
        validated = self.validation.measure(chances(people, policy))
        yield Fitted("Thresholds by group", Method.THRESHOLDS, AttributeUse.READS, None, policy, validated)

    def rivals(self, progress: Progress) -> Iterator[Fitted]:
        """Each decides as it was loaded, unless the rate is to be kept."""
        people = self._folds.people
        for rival in self.start.rivals:
            scored, policy = (
                rival.train.take(rival.train.frame.index.get_indexer(people.frame.index)),
                rival.policy,
            )
            if self.goal.same_rate:
                policy = Policy.single(self.validation.threshold_at_same_rate(np.asarray(scored.scores)))
            validated = self.validation.measure(chances(scored, policy))
            yield Fitted(rival.name, Method.RIVAL, rival.use, None, policy, validated)
