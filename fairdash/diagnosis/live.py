"""Asking the analysis's model about rows that are not in the table."""

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import output_of
from fairdash.errors import InputError
from fairdash.models.inputs import match_columns


def input_columns(analysis: Analysis) -> tuple[str, ...]:
    """The columns that the model is given. Where the scores come from a column, the features."""
    model, data = analysis.model, analysis.usable_rows
    if model is None:
        return data.features
    if model.features:
        return tuple(match_columns(model.features, list(data.frame.columns), model.name))
    return data.inputs or tuple(name for name in data.frame if name != analysis.settings.label)


def rescore(analysis: Analysis, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray | None]:
    """Scores for these rows, on the scale of the audited scores, and the model's own decisions if it makes any.

    How a foreign model's output is read can depend on the other rows. So the people with
    the lowest and the highest score go along, and must come back with the scores they had.
    """
    model, rows_with_outcome = analysis.model, analysis.scoring.rows_with_outcome
    if model is None:
        raise InputError("This needs a model to ask, but the table holds only its scores or decisions.")
    assert rows_with_outcome.scores is not None
    anchors = [int(rows_with_outcome.scores.argmin()), int(rows_with_outcome.scores.argmax())]
    rows = pd.concat([rows_with_outcome.frame.iloc[anchors], frame])
    scored = output_of(model, rows_with_outcome, rows)
    if np.allclose(scored.scores[:2], rows_with_outcome.scores[anchors], rtol=1e-4, atol=1e-5):
        return scored.scores[2:], None if scored.decisions is None else scored.decisions[2:]
    raise InputError(
        f'The model "{model.name}" gives the same person another score when asked again, so the effect of a '
        "change cannot be measured. Use a model that scores each row by itself, without chance."
    )
