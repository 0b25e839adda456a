"""A retrain's networks as candidates, against the system in use, a plain network and the simpler methods."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import attribute_use
from fairdash.analysis.candidate import Candidate, Scorer
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.analysis.search_log import AttributeUse, Method
from fairdash.metrics.decisions import chances
from fairdash.metrics.paired import Word
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.retraining import Run, Trial
from fairdash.mitigation.adversarial.selection import collapsed
from fairdash.models.base import Model
from fairdash.policy import Policy


@dataclass(frozen=True, eq=False)
class SimpleMethod:
    """`effect` leads from the picked network to this method."""

    method: Method
    effect: Effect
    use: AttributeUse

    @property
    def needs_attribute(self) -> bool | None:
        """None where that is not known, as for a column of scores."""
        return self.use == AttributeUse.READS or (None if self.effect.candidate.model is None else False)

    @cached_property
    def sound(self) -> bool:
        rows = self.effect.new.rows
        return not collapsed(rows, chances(rows, self.effect.candidate.policy))


@dataclass(frozen=True, eq=False)
class Retraining:
    """A run as `analysis` judges it now. `scorer` is the baseline's when it began; `picked` a trial's position."""

    run: Run
    analysis: Analysis
    scorer: Scorer
    picked: int

    @classmethod
    def of(cls, run: Run, analysis: Analysis) -> "Retraining":
        return cls(run, analysis, analysis.baseline.scorer, run.sweep.chosen)

    @property
    def recipe(self) -> Recipe:
        return self.run.recipe

    @property
    def plain(self) -> Trial:
        """The same network with no adversary."""
        return self.run.trials[0]

    @property
    def trial(self) -> Trial:
        return self.run.trials[self.picked]

    def _trained(self, model: Model, policy: Policy) -> Candidate:
        return Candidate(model.name, model, policy, self.run.key, self.run.features)

    def _network(self, trial: Trial) -> Candidate:
        network = trial.checkpoint.network
        return self._trained(network, Policy.single(network.threshold))

    @property
    def candidate(self) -> Candidate:
        """The picked network."""
        return self._network(self.trial)

    @property
    def out_of_date(self) -> str | None:
        groups = self.analysis.data.groups
        if (self.run.groups, self.run.adverse) != (
            (groups.columns, groups.keys),
            self.analysis.standard.adverse,
        ):
            return "It aimed at other groups, or at another good result."
        return self.analysis.out_of_date(self.candidate)

    @cached_property
    def effect(self) -> Effect:
        """From the system in use to the picked network."""
        return effect_of(self.analysis, self.candidate)

    @cached_property
    def against_plain(self) -> Effect:
        """What the adversary alone does."""
        return effect_of(self.analysis, self.candidate, baseline=self._network(self.plain))

    @cached_property
    def methods(self) -> tuple[SimpleMethod, ...]:
        baseline, others = self.analysis.baseline, {Method.OWN: self.analysis.baseline}
        for remedy in self.run.remedies:
            if remedy.model is not None:
                others[remedy.method] = self._trained(remedy.model, remedy.policy)
            elif baseline.scorer == self.scorer:
                others[remedy.method] = replace(
                    baseline, policy=remedy.policy, tuned_on=self.run.key, by_hand=False
                )
        return tuple(
            SimpleMethod(
                method,
                effect_of(self.analysis, other, baseline=self.candidate),
                attribute_use(self.analysis, other),
            )
            for method, other in others.items()
        )

    @property
    def within_allowed_gap(self) -> bool:
        """Whether a sound network's held-out gap, as measured, is what was aimed for."""
        gap = self.against_plain.after.criteria[self.recipe.criterion].gap
        return self.trial.sound and gap is not None and gap <= self.recipe.max_gap

    @property
    def winners(self) -> tuple[SimpleMethod, ...]:
        """The simpler methods that are clearly better on accuracy or on the gap, and no worse on the other."""
        return tuple(other for other in self.methods if other.sound and self._wins(other.effect))

    def _wins(self, effect: Effect) -> bool:
        gap, accuracy = effect.changes.gaps[self.recipe.criterion], effect.changes.accuracy
        reached = effect.after.criteria[self.recipe.criterion].gap
        if gap.value is None or reached is None:
            return False
        # With few people nothing is clearly worse, so a rival must also hold up as measured.
        as_narrow = gap.word != Word.WORSE and (gap.value <= 0 or reached <= effect.after.tolerance)
        as_accurate = (accuracy.value or 0) >= 0
        return (accuracy.word == Word.BETTER and as_narrow) or (gap.word == Word.BETTER and as_accurate)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. `before` is the plain network, and `baseline` the system in use."""
        sides = {"before": self.plain, "after": self.trial}
        return {
            "criterion": self.recipe.criterion.value,
            "max_gap": self.recipe.max_gap,
            "strength": self.trial.checkpoint.strength,
            "health": self.trial.health.value,
            "met": self.within_allowed_gap,
            "exempt": list(self.run.sweep.exempt),
            "baseline": self.effect.before.to_dict(),
            "before": self.against_plain.before.to_dict(),
            "after": self.against_plain.after.to_dict(),
            "change": self.against_plain.changes.to_dict(),
            "leakage": {side: trial.leakage.strongest.value for side, trial in sides.items()},
            "probes": {
                side: {"linear": t.leakage.linear.to_dict(), "nonlinear": t.leakage.nonlinear.to_dict()}
                for side, t in sides.items()
            },
            "curve": [
                {
                    "strength": checkpoint.strength,
                    "accuracy": checkpoint.validation.accuracy,
                    "gap": checkpoint.validation.gap,
                    "health": checkpoint.validation.health.value,
                }
                for checkpoint in self.run.sweep.checkpoints
            ],
            "baselines": [
                {
                    "method": other.method.value,
                    "detail": other.effect.candidate.title,
                    "needs_attribute": other.needs_attribute,
                    "attribute_use": other.use.value,
                    "wins": other in self.winners,
                    "audit": other.effect.after.to_dict(),
                    "change": other.effect.changes.to_dict(),
                }
                for other in self.methods
            ],
        }
