"""A candidate as plain data, with its model named and not included."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import isnan

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate, Column
from fairdash.data.splits import Split, SplitKey
from fairdash.errors import InputError
from fairdash.goal import Goal
from fairdash.models.base import Model
from fairdash.policy import Policy

IMPLIED = ""
"""The digest of a key that a file leaves to its own settings, as version 1 does."""


@dataclass(frozen=True, kw_only=True)
class StoredCandidate(Policy):
    """A policy with the rest of its candidate. With no `column` or `model` it is for the set-up's scores."""

    fitted: bool = False
    by_hand: bool = False
    column: Column | None = None
    model: str | None = None
    trained_on: SplitKey | None = None
    features: tuple[str, ...] = ()
    tuned_on: SplitKey | None = None
    goal: Goal | None = None
    protected: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for rule in (*(rule for _, rule in self.rules), *filter(None, [self.common_rule])):
            paired = len(rule.thresholds) == len(rule.chances) and not any(map(isnan, rule.thresholds))
            if not (paired and min(rule.chances, default=0) >= 0 and abs(sum(rule.chances) - 1) < 1e-6):
                raise InputError(
                    f'In "{self.name}", each threshold must be a number with a chance, and the chances of '
                    "a group must add up to 1"
                )

    @classmethod
    def of(cls, candidate: Candidate, analysis: Analysis) -> "StoredCandidate":
        own = candidate.scorer == analysis.scorer
        names = {model: name for name, model in models_of(analysis).items()}
        return cls(
            **vars(candidate.named(candidate.name).policy),
            **{name: getattr(candidate, name) for name in ("by_hand", "tuned_on", "goal", "protected")},
            fitted=candidate.tuned_on is not None,
            column=None if own or not isinstance(candidate.scorer, Column) else candidate.scorer,
            model=None if own or candidate.model is None else names[candidate.model],
            trained_on=None if own else candidate.trained_on,
            features=() if own else candidate.features,
        )

    def restored(self, analysis: Analysis, models: Mapping[str, Model]) -> Candidate:
        """The candidate on this analysis. Its keys stay as stored, so it may be out of date there."""
        own, scorer = analysis.as_set_up, models[self.model] if self.model else self.column
        implied = SplitKey(Split.THRESHOLDS, IMPLIED) if self.fitted and not self.by_hand else None
        policy = Policy(**{field.name: getattr(self, field.name) for field in fields(Policy)})
        if policy.own or policy == Policy(name=self.name):
            policy = analysis.candidate(scorer or own.scorer, trained_here=bool(self.trained_on)).policy
        return replace(
            own if scorer is None else Candidate("", scorer, policy, self.trained_on, self.features),
            name=self.name,
            policy=policy,
            tuned_on=self.tuned_on or implied,
            goal=self.goal,
            by_hand=self.by_hand,
            protected=self.protected or analysis.data.groups.columns,
        )


def models_of(analysis: Analysis) -> dict[str, Model]:
    """Each model once, the set-up's first, under a name that no other has."""
    every = (analysis.as_set_up, analysis.baseline, analysis.current, *analysis.pinned)
    models: dict[str, Model] = {}
    for model in dict.fromkeys(filter(None, (candidate.model for candidate in every))):
        name = model.name
        while name in models:
            name += " (another)"
        models[name] = model
    return models
