"""What a retrain found. It holds networks and audits but no rows."""

from dataclasses import dataclass, replace
from typing import Any

from fairdash.metrics.audit import Audit
from fairdash.mitigation.adversarial.probes import Leakage, Portrait
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.selection import Candidate, Health
from fairdash.mitigation.adversarial.sweep import Sweep
from fairdash.mitigation.baselines import Method
from fairdash.mitigation.comparison import Comparison, Word
from fairdash.settings import Criterion


@dataclass(frozen=True, eq=False)
class Trial:
    """One strength's network on the held-out people.

    `change` leads from the network with no adversary to this one, and each of `rivals` from this one to the
    alternative at the same position.
    """

    candidate: Candidate
    audit: Audit
    health: Health
    change: Comparison
    leakage: Leakage
    portrait: Portrait
    rivals: tuple[Comparison, ...]

    @property
    def sound(self) -> bool:
        return self.health == Health.SOUND


@dataclass(frozen=True, eq=False)
class Alternative:
    """A simpler method on the held-out people. `needs_attribute` is None where that is not known."""

    method: Method
    detail: str
    needs_attribute: bool | None
    audit: Audit
    sound: bool
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Retraining:
    """`trials` follow the sweep's candidates. `picked` is the sweep's choice unless the user made another."""

    recipe: Recipe
    sweep: Sweep
    trials: tuple[Trial, ...]
    alternatives: tuple[Alternative, ...]
    picked: int

    @property
    def before(self) -> Trial:
        """The same network with no adversary."""
        return self.trials[0]

    @property
    def after(self) -> Trial:
        return self.trials[self.picked]

    @property
    def within_allowed_gap(self) -> bool:
        """Whether a sound network's held-out gap, as measured, is what was aimed for."""
        gap = self.after.audit.criteria[self.recipe.criterion].gap
        return self.after.sound and gap is not None and gap <= self.recipe.max_gap

    @property
    def worsened(self) -> tuple[Criterion, ...]:
        """The criteria whose gap clearly grew."""
        return tuple(c for c, change in self.after.change.gaps.items() if change.word == Word.WORSE)

    @property
    def winners(self) -> tuple[Alternative, ...]:
        """The simpler methods that are clearly better on accuracy or on the gap, and no worse on the other."""
        pairs = zip(self.alternatives, self.after.rivals, strict=True)
        return tuple(other for other, change in pairs if other.sound and self._wins(other, change))

    def _wins(self, other: Alternative, change: Comparison) -> bool:
        gap, accuracy = change.gaps[self.recipe.criterion], change.accuracy
        reached = other.audit.criteria[self.recipe.criterion].gap
        if gap.value is None or reached is None:
            return False
        # With few people nothing is clearly worse, so a rival must also hold up as measured.
        as_narrow = gap.word != Word.WORSE and (gap.value <= 0 or reached <= other.audit.tolerance)
        as_accurate = (accuracy.value or 0) >= 0
        return (accuracy.word == Word.BETTER and as_narrow) or (gap.word == Word.BETTER and as_accurate)

    def at_tolerance(self, tolerance: float) -> "Retraining":
        """The same result, with verdicts for another tolerance."""

        def judged(audit: Audit) -> Audit:
            again = Audit.of(audit.tally, audit.policy, tolerance=tolerance, adverse=audit.adverse)
            return replace(again, basis=audit.basis, notes=audit.notes)

        if tolerance == self.before.audit.tolerance:
            return self
        return replace(
            self,
            trials=tuple(replace(trial, audit=judged(trial.audit)) for trial in self.trials),
            alternatives=tuple(replace(other, audit=judged(other.audit)) for other in self.alternatives),
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        sides = {"before": self.before, "after": self.after}
        return {
            "criterion": self.recipe.criterion.value,
            "max_gap": self.recipe.max_gap,
            "strength": self.after.candidate.strength,
            "health": self.after.health.value,
            "met": self.within_allowed_gap,
            "exempt": list(self.sweep.exempt),
            **{side: trial.audit.to_dict() for side, trial in sides.items()},
            "change": self.after.change.to_dict(),
            "leakage": {side: trial.leakage.strongest.value for side, trial in sides.items()},
            "probes": {
                side: {"linear": t.leakage.linear.to_dict(), "nonlinear": t.leakage.nonlinear.to_dict()}
                for side, t in sides.items()
            },
            "curve": [
                {
                    "strength": candidate.strength,
                    "accuracy": candidate.validation.accuracy,
                    "gap": candidate.validation.gap,
                    "health": candidate.validation.health.value,
                }
                for candidate in self.sweep.candidates
            ],
            "baselines": [
                {
                    "method": other.method.value,
                    "detail": other.detail,
                    "needs_attribute": other.needs_attribute,
                    "wins": other in self.winners,
                    "audit": other.audit.to_dict(),
                    "change": change.to_dict(),
                }
                for other, change in zip(self.alternatives, self.after.rivals, strict=True)
            ],
        }
