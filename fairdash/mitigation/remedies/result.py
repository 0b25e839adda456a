"""What remedies made, as candidates, set against the system in use on the held-out people."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Comparison, Effect, compare
from fairdash.analysis.search_log import Method, SearchLog, Tried
from fairdash.goal import AttributeUse, Goal
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.audit_data import audit_dict
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.remedies.remedy import Fitted
from fairdash.mitigation.remedies.search import RemedySearch, search
from fairdash.mitigation.remedies.start import Start, search_obstacle
from fairdash.prose import unused_name


def find_alternatives(analysis: Analysis, goal: Goal, *, progress: Progress = silent) -> "RemedyResult":
    analysis.settings.require_people_in_groups("The search for alternatives")
    analysis.task.require_threshold("The search for alternatives")
    if obstacle := search_obstacle(analysis):
        raise obstacle
    return RemedyResult.of(search(Start.of(analysis), goal, progress=progress), analysis)


def candidate_of(fitted: Fitted, analysis: Analysis) -> Candidate:
    """`analysis` is the one that the fit started from."""
    key, protected = analysis.people.key, analysis.usable_rows.groups.columns
    if fitted.model is not None:
        return Candidate(
            fitted.name, fitted.model, fitted.policy, key, analysis.usable_rows.features, protected=protected
        )
    rivals = {one.name: one for one in analysis.pinned if fitted.method == Method.RIVAL}
    known = rivals.get(fitted.name, analysis.baseline)
    if known.policy == fitted.policy:
        return known
    name = f"{fitted.name}, at today's volume" if rivals else fitted.name
    refitted: dict[str, Any] = {"tuned_on": key, "goal": None, "by_hand": False, "protected": protected}
    return replace(known, name=name, policy=fitted.policy, focus=(), **refitted)


@dataclass(frozen=True, eq=False)
class RemedyResult:
    """A search as `analysis` judges it now. `candidates` follow `search.fitted`, so the first is the baseline.

    `aimed_at` has the groups and the good result of the analysis that the search started from.
    """

    search: RemedySearch
    analysis: Analysis
    candidates: tuple[Candidate, ...]
    aimed_at: tuple[object, ...]

    @classmethod
    def of(cls, found: RemedySearch, analysis: Analysis, **more: Any) -> Self:
        """`more` has the fields of a subclass."""
        candidates = [candidate_of(one, analysis) for one in found.fitted]
        taken = {one.name for one in (analysis.baseline, *analysis.pinned)}
        for place, one in enumerate(candidates):
            # An earlier search may have left a pinned candidate of this name.
            if place and one not in analysis.pinned:
                candidates[place] = one.named(unused_name(one.name, taken))
                taken.add(candidates[place].name)
        return cls(found, analysis, tuple(candidates), _aim(analysis), **more)

    @property
    def goal(self) -> Goal:
        return self.search.goal

    @property
    def chosen(self) -> Candidate:
        return self.candidates[self.search.chosen]

    @property
    def out_of_date(self) -> str | None:
        if self.aimed_at != _aim(self.analysis):
            return "It was made for other people or groups, or for another good result."
        if self.goal.by_ratio and self.search.reference != self.analysis.audit.chosen_reference:
            return "It was made before the reference group changed."
        if not any(one.decides_as(self.analysis.baseline) for one in self.candidates):
            return "It started from another system in use."
        return next(filter(None, map(self.analysis.out_of_date, self.candidates)), None)

    @cached_property
    def comparison(self) -> Comparison:
        """Against the system that was in use at the start, even once another is adopted. It follows `candidates`."""
        return compare(self.analysis, self.candidates, baseline=self.candidates[0])

    @property
    def adopted(self) -> Candidate | None:
        """The one of the candidates that has since been made the system in use."""
        in_use = self.analysis.baseline
        return None if in_use.decides_as(self.candidates[0]) else in_use

    @property
    def single_cut_off(self) -> Effect | None:
        """Of moving the single cut-off, which changes nothing if it is best where it is. None without scores."""
        effects = zip(self.search.fitted, self.comparison.effects, strict=True)
        moved = (effect for one, effect in effects if one.method == Method.SINGLE_CUT_OFF)
        return next(moved, self.comparison.effects[0] if self.candidates[0].has_scores else None)

    @property
    def effect(self) -> Effect:
        """From the system in use to the chosen alternative."""
        return self.comparison.effects[self.search.chosen]

    @property
    def met(self) -> bool:
        """Whether the chosen one met the gap on the validation people, and as measured on the held-out ones."""
        gap = self.effect.after.criteria[self.goal.criterion].gap
        picked = self.search.fitted[self.search.chosen].validated
        return picked.meets and gap is not None and gap <= self.goal.max_gap + 1e-9

    @cached_property
    def log(self) -> SearchLog:
        tried = tuple(map(self._tried, self.search.fitted, self.comparison.effects))
        return SearchLog(
            goal=self.goal,
            protected=self.analysis.usable_rows.groups.columns,
            baseline=self.candidates[0].title,
            basis=self.comparison.basis,
            chosen=self.chosen.name,
            met=self.met,
            tried=tried,
            notes=tuple(map(str, self.search.notes)),
            reference=self.search.reference,
            gap_is_clear=self.search.gap_is_clear,
        )

    def _tried(self, fitted: Fitted, effect: Effect) -> Tried:
        gap, accuracy = effect.after.criteria[self.goal.criterion], effect.after.overall["accuracy"]
        found, auc = effect.after.overall["true_positive_rate"], effect.new.auc
        return Tried(
            name=effect.candidate.name,
            method=fitted.method,
            use=fitted.use,
            validation_people=fitted.validated.people,
            validation_accuracy=fitted.validated.accuracy,
            validation_gap=fitted.validated.gap,
            meets=fitted.validated.meets,
            sound=fitted.validated.sound,
            accuracy=Estimate(accuracy.value, accuracy.low, accuracy.high),
            gap=Estimate(gap.gap, gap.low, gap.high),
            selection_rate=effect.after.overall["selection_rate"].value,
            gained=effect.gained,
            lost=effect.lost,
            found=Estimate(found.value, found.low, found.high),
            selected=effect.new.selected,
            over_capacity=effect.new.over_capacity,
            auc=auc.value if auc else None,
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. The system in use is among `alternatives` only if it was chosen."""
        listed = list(zip(self.log.tried, self.comparison.effects, strict=True))[bool(self.search.chosen) :]
        blind = self.search.best_blind
        return {
            "criterion": self.goal.criterion.value,
            "max_gap": self.goal.max_gap,
            "same_rate": self.goal.same_rate,
            "baseline": audit_dict(self.effect.before),
            "chosen": self.chosen.name,
            "kept": not self.search.chosen,
            "keep": list(self.goal.keep),
            "best_without_attribute": None if blind is None else self.candidates[blind].name,
            "met": self.met,
            "alternatives": [
                {
                    "name": tried.name,
                    "method": tried.method.value,
                    "uses_attribute": tried.use == AttributeUse.READS,
                    "attribute_use": tried.use.value,
                    "audit": audit_dict(effect.after),
                    "change": effect.changes.to_dict()
                    | effect.price_data()
                    | {"groups": [vars(group) for group in effect.groups]},
                    "validation": {
                        "people": tried.validation_people,
                        "accuracy": tried.validation_accuracy,
                        "gap": tried.validation_gap,
                        "met": tried.meets,
                    },
                }
                for tried, effect in listed
            ],
        }


def _aim(analysis: Analysis) -> tuple[object, ...]:
    return (
        analysis.people.key,
        analysis.usable_rows.groups.columns,
        analysis.usable_rows.groups.keys,
        analysis.standard.adverse,
    )
