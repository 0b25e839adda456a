"""Any model and a table in, one score per row out."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import softmax

from fairdash.errors import InputError
from fairdash.jobs.progress import Progress
from fairdash.models.base import Model
from fairdash.models.blame import faulty_cell
from fairdash.models.classes import name_classes
from fairdash.models.deciding import USUAL_THRESHOLD, own_policy, stated_threshold
from fairdash.models.foreign import ForeignModel, other_version
from fairdash.models.inputs import model_input
from fairdash.policy import Policy, ThresholdPolicy
from fairdash.prose import counted, listed

TRIAL_ROWS = 8
BATCH_ROWS = 20_000


@dataclass(frozen=True)
class Scored:
    """A model's output for some rows.

    `predicted` is each row's predicted outcome, or None if the model gives only a score.

    `classes` are the model's own names for the classes whose probabilities the scores add up. `policy` is how the
    model decides, if it says. Where its library decides, `decisions` is 1 for a positive class, 0 for another, and
    NaN for an answer that is none of its classes; in a lottery, the chance of a positive one. `matched_by_data` says
    that only the outcomes showed which classes are the positive ones.
    """

    scores: np.ndarray
    notes: tuple[str, ...] = ()
    predicted: np.ndarray | None = None
    classes: tuple[str, ...] = ()
    decisions: np.ndarray | None = None
    policy: Policy | None = None
    matched_by_data: bool = False


def score(
    model: Model,
    frame: pd.DataFrame,
    *,
    positive: tuple[str, ...],
    label_values: tuple[str, ...],
    labels: np.ndarray | None = None,
    selected: Sequence[str] = (),
    features: Sequence[str] = (),
    progress: Progress | None = None,
) -> Scored:
    """Each row's probability of the `positive` outcomes, or the model's own score if it gives just one.

    `labels` is 1 for a positive outcome, 0 for a negative and NaN for none. It only settles which way round a
    model's unnamed classes are, unless `selected` names the positive ones. `features` names, in order, the columns
    of a model that does not store their names.
    """
    output, picked, notes = _run(model, frame, features, progress)
    logits = isinstance(model, ForeignModel) and model.logits
    if output.shape[1] == 1 and not logits and len(model.classes) != 2:
        scores = output[:, 0]
        if positive:
            notes.append(
                f"The model gives one score per row. A high one is taken to predict {listed(positive)}."
            )
        return Scored(scores, tuple(notes), None, (), *_deciding(model, scores, picked, [False, True]))
    probabilities = _as_probabilities(output, model, logits, notes)
    classes = model.classes or tuple(map(str, range(probabilities.shape[1])))
    if len(classes) != probabilities.shape[1]:
        raise InputError(
            f'The model "{model.name}" has the classes {listed(classes)}, but returned '
            f"{counted(output.shape[1], 'column')}. It must return one for each class."
        )
    named = name_classes(
        classes,
        probabilities,
        positive=positive,
        label_values=label_values,
        labels=labels,
        selected=selected,
        foreign=isinstance(model, ForeignModel),
    )
    names, chosen = named.names, named.positive
    # Rounding can take a sum of probabilities a hair over 1, which would read as another scale.
    scores = probabilities[:, chosen].sum(axis=1).clip(0, 1)
    likeliest = probabilities.argmax(axis=1)
    if picked is None and len(classes) > 2:
        picked = likeliest
    predicted = np.array(names, dtype=object)[
        likeliest if picked is None else np.where(picked < 0, likeliest, picked)
    ]
    own = tuple(compress(classes, chosen))
    decisions, policy = _deciding(model, scores, picked, chosen)
    return Scored(scores, (*notes, *named.notes), predicted, own, decisions, policy, named.by_data)


def predict_amounts(
    model: Model, frame: pd.DataFrame, *, features: Sequence[str] = (), progress: Progress | None = None
) -> Scored:
    """A regressor's number for each row, on its own scale."""
    if model.classes:
        raise InputError(
            f'The model "{model.name}" predicts the classes {listed(model.classes)}, not an amount. Give a '
            "regressor, or audit a yes or no.",
            option="numeric",
        )
    output, _, notes = _run(model, frame, features, progress)
    if output.shape[1] > 1:
        raise InputError(
            f'The model "{model.name}" returned {output.shape[1]} numbers for each row. To audit amounts, give '
            "a model that returns one."
        )
    return Scored(output[:, 0], tuple(notes))


def _run(
    model: Model, frame: pd.DataFrame, features: Sequence[str], progress: Progress | None
) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    """As `_in_batches`, with the notes on the model and its input."""
    if not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(drop=True)
    table, notes = model_input(model, frame, _usable(model, frame, features))
    try:
        output, picked = _in_batches(model, table, progress)
    except InputError as error:
        # Another library's error does not say which cell is at fault.
        if isinstance(model, ForeignModel) and (cell := faulty_cell(partial(_in_batches, model), table)):
            raise error.prefixed(cell) from error
        raise
    if isinstance(model, ForeignModel) and model.saved_by:
        notes.append(
            f"The model was saved with scikit-learn {model.saved_by}, and its scores are those that it "
            f"gives with {version('scikit-learn')}, which is installed here."
        )
    return output, picked, notes


def _deciding(
    model: Model, scores: np.ndarray, picked: np.ndarray | None, chosen: list[bool]
) -> tuple[np.ndarray | None, Policy | None]:
    """`picked` is the position of each row's predicted class, and `chosen` says which classes are positive."""
    stated = stated_threshold(model)
    if stated is not None and not chosen[-1]:
        stated = round(1 - stated, 12)
        # Whoever is exactly at the threshold gets the second class.
        stated = stated if picked is not None else float(np.nextafter(stated, np.inf))
    if picked is None:
        return None, None if stated is None else ThresholdPolicy.single(stated)
    decisions = np.append(chosen, np.nan)[picked]
    stated = USUAL_THRESHOLD if stated is None else stated
    return decisions, own_policy(scores, decisions, stated, by_class=len(chosen) > 2)


def try_rows(model: Model, frame: pd.DataFrame, *, features: Sequence[str] = ()) -> None:
    """Raise now, on a few rows, the error that scoring the whole table would meet."""
    _predict(model, model_input(model, frame, features)[0].head(TRIAL_ROWS))


def _usable(model: Model, frame: pd.DataFrame, features: Sequence[str]) -> Sequence[str]:
    """A function gets the features alone if it can work on them. It may also want a protected attribute."""
    if isinstance(model, ForeignModel) and features and not (model.features or model.positional):
        try:
            try_rows(model, frame, features=features)
        except InputError:
            return ()
    return features


def _in_batches(
    model: Model, table: pd.DataFrame, progress: Progress | None = None
) -> tuple[np.ndarray, np.ndarray | None]:
    """The model's outputs and, if its library predicts one, the position of each row's class."""
    if isinstance(model, ForeignModel) and len(table) > TRIAL_ROWS:
        _predict(model, table.head(TRIAL_ROWS))
    decide = model.decide if isinstance(model, ForeignModel) else None
    outputs, picked = [], []
    for start in range(0, len(table), BATCH_ROWS):
        rows = table.iloc[start : start + BATCH_ROWS]
        outputs.append(_predict(model, rows))
        if decide is not None:
            with _blaming(model):
                found = decide(rows.reset_index(drop=True), outputs[-1]).reshape(len(rows))
            picked.append(np.where((found >= 0) & (found < max(outputs[-1].shape[1], 2)), found, -1))
        if progress is not None:
            done = min(start + BATCH_ROWS, len(table))
            progress(done / len(table), f"Scored {done:,} of {counted(len(table), 'row')}")
    output = np.concatenate(outputs)
    if unscored := int((~np.isfinite(output)).any(axis=1).sum()):
        raise InputError(
            f'The model "{model.name}" gave no score for {counted(unscored, "row")}, perhaps because of '
            "missing values. Fill them in, or filter those rows out."
        )
    return output, np.concatenate(picked) if picked else None


@contextmanager
def _blaming(model: Model) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        if isinstance(model, ForeignModel) and model.saved_by and not isinstance(error, ValueError):
            raise other_version(model.name, model.saved_by) from error
        cause = str(error).strip().partition("\n")[0][:300]
        raise InputError(
            f'The model "{model.name}" failed on this table ({type(error).__name__}: {cause}). Check that '
            "the columns have the types and values that it was fitted on."
        ) from error


def _predict(model: Model, rows: pd.DataFrame) -> np.ndarray:
    with _blaming(model):
        # Our own models name a faulty row by its index, and others get the rows numbered from 0.
        given = rows.reset_index(drop=True) if isinstance(model, ForeignModel) else rows
        output = np.asarray(model.predict_proba(given))
    if output.ndim not in (1, 2) or len(output) != len(rows) or not output.size:
        raise InputError(
            f'Given {counted(len(rows), "row")}, the model "{model.name}" returned an array of shape '
            f"{output.shape}. It must return one score, or one probability per class, for each row."
        )
    try:
        return output.reshape(len(rows), -1).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f'The model "{model.name}" returned {listed(output.flat[:1])}, which is not a number. Return '
            "scores, or put its decisions in a column of the table.",
            option="prediction",
        ) from error


def _as_probabilities(output: np.ndarray, model: Model, logits: bool, notes: list[str]) -> np.ndarray:
    single = output.shape[1] == 1
    within = output.min() >= -1e-6 and output.max() <= 1 + 1e-6
    if within and single:
        return np.hstack([1 - output, output])
    if within and np.allclose(output.sum(axis=1), 1, atol=1e-3):
        return output
    if not logits:
        raise InputError(
            f'The model "{model.name}" returned {counted(output.shape[1], "column")} that are not '
            "probabilities adding up to 1. Return probabilities, or a single score for each row."
        )
    notes.append(
        "The model's outputs are not probabilities. They are read as log-odds and turned into scores from 0 to 1."
    )
    return softmax(np.hstack([np.zeros_like(output), output]) if single else output, axis=1)
