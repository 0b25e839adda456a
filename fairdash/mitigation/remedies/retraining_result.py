"""A retrain's networks as candidates, against the system in use, a plain network and the simpler methods."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect
from fairdash.analysis.search_log import Method
from fairdash.goal import AttributeUse
from fairdash.metrics.audit_data import audit_dict
from fairdash.metrics.paired import Word
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.remedies.result import RemedyResult
from fairdash.mitigation.remedies.retraining import RetrainingRun, StrengthTrial


@dataclass(frozen=True, eq=False)
class SimpleMethod:
    """A remedy without an adversary, to compare with.

    `effect` leads from the picked network to this method. It is `comparable` if sound, at the goal's volume.
    """

    method: Method
    effect: Effect
    comparable: bool

    @property
    def needs_attribute(self) -> bool | None:
        """None where that is not known, as for a column of scores."""
        if self.effect.use == AttributeUse.READS:
            return True
        return None if self.effect.candidate.model is None else False


@dataclass(frozen=True, eq=False)
class Retraining(RemedyResult):
    """A retrain's result, with its training and its probes. `picked` is the position of the trial being looked at."""

    run: RetrainingRun
    picked: int

    @classmethod
    def of_run(cls, run: RetrainingRun, analysis: Analysis) -> "Retraining":
        return cls.of(run.search, analysis, run=run, picked=run.sweep.chosen)

    @property
    def plain(self) -> StrengthTrial:
        """The same network with no adversary."""
        return self.run.trials[0]

    @property
    def trial(self) -> StrengthTrial:
        return self.run.trials[self.picked]

    @property
    def network(self) -> Candidate:
        """The picked one."""
        return self.candidates[1 + self.picked]

    @property
    def improves(self) -> bool:
        """Whether the picked network is sound, and clearly narrows a gap that is clearly above the aim."""
        return self.trial.sound and self.search.fitted[1 + self.picked].validated.improves

    @property
    def failed(self) -> bool:
        """Whether the picked network collapsed, or diverged where there was a clear gap to close."""
        return self.trial.health == Health.COLLAPSED or (not self.trial.sound and self.search.gap_is_clear)

    @property
    def network_effects(self) -> tuple[Effect, ...]:
        """From the system that was in use to each strength's network."""
        return self.comparison.effects[1 : 1 + len(self.run.trials)]

    @property
    def network_effect(self) -> Effect:
        """From the system that was in use to the picked network."""
        return self.network_effects[self.picked]

    @cached_property
    def against_plain(self) -> Effect:
        """What the adversary alone does."""
        return self.comparison.between(1, 1 + self.picked)

    @cached_property
    def plain_to_chosen(self) -> Effect:
        """From the network with no adversary to what was chosen, which may be the system in use."""
        return self.comparison.between(1, self.search.chosen)

    @cached_property
    def methods(self) -> tuple[SimpleMethod, ...]:
        """The system in use, and then the simpler remedies."""
        return tuple(
            SimpleMethod(
                one.method,
                self.comparison.between(1 + self.picked, place),
                one.competes(self.goal),
            )
            for place, one in enumerate(self.search.fitted)
            if one.method != Method.ADVERSARIAL
        )

    def within_allowed_gap(self, effect: Effect) -> bool:
        """Whether the held-out gap, as measured, is what was aimed for."""
        gap = effect.after.criteria[self.goal.criterion].gap
        return gap is not None and gap <= self.goal.max_gap

    @property
    def met(self) -> bool:
        return not self.failed and self.within_allowed_gap(self.effect)

    @property
    def winners(self) -> tuple[SimpleMethod, ...]:
        """The simpler methods that are clearly better on accuracy or on the gap, and no worse on the other."""
        return tuple(other for other in self.methods if other.comparable and self._wins(other.effect))

    def _wins(self, effect: Effect) -> bool:
        gap, accuracy = effect.changes.gaps[self.goal.rates_of], effect.changes.accuracy
        reached = effect.after.criteria[self.goal.rates_of].gap
        if gap.value is None or reached is None:
            return False
        # With few people nothing is clearly worse, so a rival must also hold up as measured.
        as_narrow = gap.word != Word.WORSE and (gap.value <= 0 or reached <= effect.after.tolerance)
        as_accurate = (accuracy.value or 0) >= 0
        return (accuracy.word == Word.BETTER and as_narrow) or (gap.word == Word.BETTER and as_accurate)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. `before` is the plain network, and `baseline` the system in use.

        `after` is what was chosen: the best `network`, or the system in use if that is `kept`.
        """
        single = self.single_cut_off
        sides = {"before": self.plain, "after": self.trial}
        return {
            "criterion": self.goal.criterion.value,
            "max_gap": self.goal.max_gap,
            "same_rate": self.goal.same_rate,
            "kept": not self.search.chosen,
            "strength": self.trial.checkpoint.strength,
            "health": self.trial.health.value,
            "met": self.met,
            "exempt": list(self.run.sweep.exempt),
            "baseline": audit_dict(self.effect.before),
            "before": audit_dict(self.against_plain.before),
            "after": audit_dict(self.effect.after),
            "network": audit_dict(self.network_effect.after),
            "change": self.plain_to_chosen.changes.to_dict(),
            "change_from_baseline": self.effect.to_dict(),
            "single_cut_off": single and {"after": audit_dict(single.after), "change": single.to_dict()},
            "leakage": {side: trial.leakage.strongest.value for side, trial in sides.items()},
            "probes": {
                side: {"linear": t.leakage.linear.to_dict(), "nonlinear": t.leakage.nonlinear.to_dict()}
                for side, t in sides.items()
            },
            "curve": [
                {
                    "strength": checkpoint.strength,
                    "accuracy": checkpoint.validation.accuracy,
                    "true_positive_rate": checkpoint.validation.found,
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
                    "attribute_use": other.effect.use.value,
                    "wins": other in self.winners,
                    "audit": audit_dict(other.effect.after),
                    "change": other.effect.changes.to_dict(),
                }
                for other in self.methods
            ],
        }
