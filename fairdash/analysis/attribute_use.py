"""What a candidate reads when it decides, and so whether it uses the protected attribute."""

from weakref import WeakKeyDictionary

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate, ScoreColumn
from fairdash.analysis.judging import scoring_for
from fairdash.analysis.people import People
from fairdash.data.suspects import attribute_columns
from fairdash.data.values import ROWS, as_text, fold_outcome
from fairdash.errors import InputError
from fairdash.goal import AttributeUse
from fairdash.models.base import Model
from fairdash.models.corrected import Corrected
from fairdash.models.exported import Exported, without_policy
from fairdash.models.inputs import match_columns
from fairdash.models.scoring import try_rows
from fairdash.models.sources import ColumnScores, ModelScores, ScoreSource, unwrapped

_RESTATES: WeakKeyDictionary[People, dict[str, bool]] = WeakKeyDictionary()


def columns_read(analysis: Analysis, model: Model) -> tuple[str, ...]:
    """The table's columns that the model is given. A function that the features do not satisfy gets them all."""
    data = analysis.usable_rows
    if model.features:
        return tuple(match_columns(model.features, list(data.frame.columns), model.name))
    try:
        try_rows(model, data.frame, features=data.inputs)
    except InputError:
        return tuple(name for name in data.frame.columns if name not in (analysis.settings.label, ROWS))
    return data.inputs or tuple(data.frame.columns)


def attributes_among(analysis: Analysis, names: tuple[str, ...]) -> tuple[str, ...]:
    """Those of these columns that are a protected attribute, or restate one."""
    known = _RESTATES.setdefault(analysis.people, {})
    if new := [name for name in names if name not in known]:
        found = attribute_columns(analysis.training_rows, new)
        known |= {name: name in found for name in new}
    return tuple(name for name in names if known[name])


def scorer_use(analysis: Analysis, candidate: Candidate) -> AttributeUse:
    """What went into a column of scores cannot be seen, so it counts as using nothing."""
    model = candidate.model and without_policy(candidate.model)
    if model is not None and attributes_among(analysis, columns_read(analysis, model)):
        return AttributeUse.READS
    return AttributeUse.INFERS if model and isinstance(unwrapped(model), Corrected) else AttributeUse.NEITHER


def attribute_use(analysis: Analysis, candidate: Candidate) -> AttributeUse:
    model, policy = candidate.model, candidate.policy
    in_its_file = model.policy.group_columns if isinstance(model, Exported) and policy.own else ()
    reads = policy.uses_groups or attributes_among(analysis, in_its_file)
    return AttributeUse.READS if reads else scorer_use(analysis, candidate)


def score_source(analysis: Analysis, candidate: Candidate) -> ScoreSource:
    """The candidate's scores, to be read on new rows as they are read here."""
    scoring, scorer = scoring_for(analysis.people, candidate), candidate.scorer
    if not isinstance(scorer, ScoreColumn):
        scorer = without_policy(scorer)
        return ModelScores(scorer, columns_read(analysis, scorer), scoring.rows_with_outcome.model_classes)
    if not scorer.decisions:
        return ColumnScores(scorer.column)
    meant = pd.Series(scoring.all_rows.scores, scoring.all_rows.frame[scorer.column])
    meant = meant[~meant.index.duplicated()]
    return ColumnScores(
        scorer.column, {fold_outcome(as_text(value)): int(one) for value, one in meant.items()}
    )
