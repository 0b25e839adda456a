"""Other models and columns of scores that can be set against the system in use."""

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate, ScoreColumn
from fairdash.builtin import Builtin
from fairdash.data.outcomes import read_decisions
from fairdash.data.values import is_numeric
from fairdash.errors import InputError
from fairdash.models.builtin import NAMES, train_builtin
from fairdash.prose import listed

_SAMPLE_ROWS = 1_000


def possible_rivals(analysis: Analysis) -> dict[str, ScoreColumn | Builtin]:
    """What the table itself offers and is not yet pinned, by the name to show."""
    settings, data = analysis.settings, analysis.usable_rows
    rivals: dict[str, ScoreColumn | Builtin] = {}
    if data.labels is not None and data.features:
        rivals |= {NAMES[kind]: kind for kind in analysis.task.builtins}
    roles = {settings.label, settings.count, settings.weight, settings.person, settings.reading.join_on}
    for name in data.frame.columns.difference([*filter(None, roles), *settings.protected], sort=False):
        if found := _as_column(data.frame[name], analysis):
            rivals[found.name] = found
    taken = {
        one.scorer.name for one in (analysis.baseline, *analysis.pinned) if not analysis.out_of_date(one)
    }
    return {name: rival for name, rival in rivals.items() if name not in taken}


def _as_column(values: pd.Series, analysis: Analysis) -> ScoreColumn | None:
    # The last rows, because with a test file only those may have scores.
    sample = values.dropna().tail(_SAMPLE_ROWS)
    if is_numeric(sample) and sample.nunique() > 2:
        return ScoreColumn(str(values.name))
    try:
        read_decisions(sample, analysis.usable_rows.outcome, analysis.settings)
    except InputError:
        return None
    return ScoreColumn(str(values.name), decisions=True) if len(sample) else None


def rival_candidate(analysis: Analysis, rival: ScoreColumn | Builtin) -> Candidate:
    """A built-in model is trained now, on the analysis's training people."""
    if isinstance(rival, ScoreColumn):
        return analysis.candidate(rival)
    model = train_builtin(analysis.training_rows, rival, seed=analysis.settings.seed)
    return analysis.candidate(model, trained_here=True)


def borrowed_columns(analysis: Analysis) -> tuple[str, ...]:
    """A caution if a model trained here learns from the very scores that it is compared with."""
    every = (analysis.baseline, *analysis.options)
    read = {name for one in every if one.model and one.trained_on for name in one.model.features}
    used = [
        one.scorer.column
        for one in every
        if isinstance(one.scorer, ScoreColumn) and one.scorer.column in read
    ]
    note = f'Models trained here use {listed(dict.fromkeys(used))} as a feature. To stop that, see "Data and model".'
    return (note,) if used else ()
