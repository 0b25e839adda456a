"""From an analysis's candidates and searches to their stored forms, and back."""

from collections.abc import Mapping
from dataclasses import replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate, ScoreColumn
from fairdash.analysis.search_log import Method, SearchLog, Tried
from fairdash.goal import AttributeUse
from fairdash.models.base import Model
from fairdash.policy import ThresholdPolicy
from fairdash.prose import unused_name
from fairdash.storage.analysis.candidate import StoredCandidate, StoredColumn, StoredKey
from fairdash.storage.analysis.search import StoredAlternative, StoredEstimate, StoredSearch
from fairdash.storage.parts import StoredCondition, StoredGoal


def models_of(analysis: Analysis) -> dict[str, Model]:
    """Each model once, the set-up's first, under a name that no other has."""
    every = (analysis.as_set_up, analysis.baseline, analysis.current, *analysis.pinned)
    models: dict[str, Model] = {}
    for model in dict.fromkeys(filter(None, (candidate.model for candidate in every))):
        models[unused_name(model.name, models)] = model
    return models


def stored_candidate(candidate: Candidate, analysis: Analysis) -> StoredCandidate:
    rest: dict[str, object] = {
        "name": candidate.name,
        "policy_name": None if candidate.policy.name == candidate.name else candidate.policy.name,
        "protected": candidate.protected or analysis.usable_rows.groups.columns,
        "by_hand": candidate.by_hand,
        "focus": tuple(map(StoredCondition.of, candidate.focus)),
        "goal": candidate.goal and StoredGoal.of(candidate.goal),
        "tuned_on": candidate.tuned_on and StoredKey.of(candidate.tuned_on),
    }
    if (scorer := candidate.scorer) != analysis.scorer:
        rest["trained_on"] = candidate.trained_on and StoredKey.of(candidate.trained_on)
        rest["features"] = candidate.features
        if isinstance(scorer, ScoreColumn):
            rest["column"] = _stored_column(scorer)
        else:
            rest["model"] = next(name for name, model in models_of(analysis).items() if model == scorer)
    return StoredCandidate.of(candidate.policy).model_copy(update=rest)


def restored_candidate(stored: StoredCandidate, analysis: Analysis, models: Mapping[str, Model]) -> Candidate:
    """The candidate on this analysis. Its keys stay as stored, so it may be out of date there."""
    candidate, policy = analysis.as_set_up, stored.policy
    trained_on = stored.trained_on.restored() if stored.trained_on else None
    if stored.model:
        candidate = Candidate("", models[stored.model], policy, trained_on, stored.features)
    elif stored.column:
        candidate = Candidate("", _restored_column(stored.column), policy, trained_on, stored.features)
    if policy.own or policy == ThresholdPolicy(name=policy.name):
        policy = analysis.candidate(candidate.scorer, trained_here=trained_on is not None).policy
    return replace(
        candidate,
        name=stored.name,
        policy=policy,
        tuned_on=stored.tuned_on.restored() if stored.tuned_on else None,
        goal=stored.goal.restored() if stored.goal else None,
        by_hand=stored.by_hand,
        focus=tuple(test.restored() for test in stored.focus),
        protected=stored.protected or analysis.usable_rows.groups.columns,
    )


def _stored_column(column: ScoreColumn) -> StoredColumn:
    return StoredColumn(
        column=column.column,
        decisions=column.decisions,
        amounts=column.amounts,
        lowest_first=column.lowest_first,
    )


def _restored_column(stored: StoredColumn) -> ScoreColumn:
    return ScoreColumn(
        column=stored.column,
        decisions=stored.decisions,
        amounts=stored.amounts,
        lowest_first=stored.lowest_first,
    )


def stored_search(log: SearchLog) -> StoredSearch:
    return StoredSearch(
        goal=StoredGoal.of(log.goal),
        tried=tuple(map(_stored_alternative, log.tried)),
        protected=log.protected,
        baseline=log.baseline,
        basis=log.basis,
        chosen=log.chosen,
        met=log.met,
        notes=log.notes,
        reference=log.reference,
        gap_is_clear=log.gap_is_clear,
        retraining=log.retraining,
    )


def restored_search(stored: StoredSearch) -> SearchLog:
    return SearchLog(
        goal=stored.goal.restored(),
        tried=tuple(map(_restored_alternative, stored.tried)),
        protected=stored.protected,
        baseline=stored.baseline,
        basis=stored.basis,
        chosen=stored.chosen,
        met=stored.met,
        notes=stored.notes,
        reference=stored.reference,
        gap_is_clear=stored.gap_is_clear,
        retraining=stored.retraining,
    )


def _stored_alternative(tried: Tried) -> StoredAlternative:
    return StoredAlternative(
        name=tried.name,
        validation_people=tried.validation_people,
        validation_accuracy=tried.validation_accuracy,
        validation_gap=tried.validation_gap,
        meets=tried.meets,
        sound=tried.sound,
        selection_rate=tried.selection_rate,
        gained=tried.gained,
        lost=tried.lost,
        selected=tried.selected,
        over_capacity=tried.over_capacity,
        auc=tried.auc,
        method=tried.method.value,
        use=tried.use.value,
        accuracy=StoredEstimate.of(tried.accuracy),
        gap=StoredEstimate.of(tried.gap),
        found=StoredEstimate.of(tried.found) if tried.found else None,
    )


def _restored_alternative(stored: StoredAlternative) -> Tried:
    return Tried(
        name=stored.name,
        validation_people=stored.validation_people,
        validation_accuracy=stored.validation_accuracy,
        validation_gap=stored.validation_gap,
        meets=stored.meets,
        sound=stored.sound,
        selection_rate=stored.selection_rate,
        gained=stored.gained,
        lost=stored.lost,
        selected=stored.selected,
        over_capacity=stored.over_capacity,
        auc=stored.auc,
        method=Method(stored.method),
        use=AttributeUse(stored.use),
        accuracy=stored.accuracy.restored(),
        gap=stored.gap.restored(),
        found=stored.found.restored() if stored.found else None,
    )
