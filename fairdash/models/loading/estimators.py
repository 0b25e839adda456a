"""scikit-learn estimators and pipelines, and objects that behave like them."""

from collections.abc import Iterator, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from fairdash.data.values import as_text
from fairdash.errors import InputError
from fairdash.models.foreign import ForeignModel
from fairdash.models.loading.skops_files import write_skops

_WRAPPERS = ("FixedThresholdClassifier", "TunedThresholdClassifierCV", "FrozenEstimator")


def from_estimator(estimator: Any, name: str) -> ForeignModel:
    classes = list(getattr(estimator, "classes_", ()))
    if any(np.ndim(value) for value in classes):
        raise InputError(
            f'The model "{name}" predicts several outcomes at once. Fit one for a single outcome.'
        )
    method = next(m for m in ("predict_proba", "decision_function", "predict") if hasattr(estimator, m))
    if method == "predict" and classes:
        predict = partial(_decided, estimator, classes)
    else:
        predict = (
            partial(_margins, estimator) if method == "decision_function" else getattr(estimator, method)
        )
    steps = _steps(estimator)
    # A wrapper around a model that was already fitted does not know the columns itself.
    fitted = estimator if hasattr(estimator, "n_features_in_") else steps[0]
    columns = [str(column) for column in getattr(fitted, "feature_names_in_", ())]
    width, unused = getattr(fitted, "n_features_in_", None), _dropped(steps[0])
    decides = hasattr(estimator, "predict") and method != "predict"
    return ForeignModel(
        name=name,
        predict=predict,
        features=tuple(column for column in columns if column not in unused),
        classes=tuple(map(as_text, classes)),
        positional=width is not None,
        width=width,
        categories=dict(_categories(estimator, columns or list(range(width or 0)))),
        logits=method == "decision_function",
        decide=partial(_picked, estimator, classes) if decides else None,
        threshold=_stored_threshold(estimator, classes, margins=method == "decision_function"),
        original=estimator,
        file=partial(write_skops, estimator),
    )


def _picked(estimator: Any, classes: list[object], frame: pd.DataFrame, output: np.ndarray) -> np.ndarray:
    places = {value: place for place, value in enumerate(classes or range(max(output.shape[1], 2)))}
    return pd.Series(np.ravel(estimator.predict(frame)), dtype=object).map(places).fillna(-1).to_numpy(int)


def _stored_threshold(estimator: Any, classes: list[object], *, margins: bool) -> float | None:
    """That of a FixedThresholdClassifier or TunedThresholdClassifierCV, as a probability of the second class."""
    while hasattr(estimator, "best_estimator_") or hasattr(estimator, "named_steps"):
        estimator = estimator.best_estimator_ if hasattr(estimator, "best_estimator_") else estimator[-1]
    stored = getattr(estimator, "best_threshold_", getattr(estimator, "threshold", None))
    if not isinstance(stored, Real) or len(classes) != 2:
        return None
    threshold = float(expit(stored) if margins else stored)
    return 1 - threshold if getattr(estimator, "pos_label", None) == classes[0] else threshold


def _decided(estimator: Any, classes: list[object], frame: pd.DataFrame) -> np.ndarray:
    return np.asarray(estimator.predict(frame)).reshape(-1, 1) == np.array(classes)


def _margins(estimator: Any, frame: pd.DataFrame) -> np.ndarray:
    """One column per class, so that margins which happen to lie in 0 to 1 do not pass for chances."""
    margins = np.asarray(estimator.decision_function(frame))
    return np.column_stack([-margins / 2, margins / 2]) if margins.ndim == 1 else margins


def _steps(estimator: Any) -> list[Any]:
    """The steps in order, looking inside nested pipelines and the estimators that wrap one."""
    if hasattr(estimator, "named_steps"):
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    parts = getattr(estimator, "__dict__", {})
    if calibrated := parts.get("calibrated_classifiers_"):
        return _steps(calibrated[0].estimator)
    if "best_estimator_" in parts:
        return _steps(parts["best_estimator_"])
    if type(estimator).__name__ in _WRAPPERS:
        return _steps(parts.get("estimator_", estimator.estimator))
    return [estimator]


def _dropped(step: Any) -> set[str]:
    """Columns that a ColumnTransformer was fitted beside but never reads, such as an id."""
    parts = [(part, columns) for _, part, columns in getattr(step, "transformers_", ())]
    used = [[columns] if isinstance(columns, str) else columns for part, columns in parts if part != "drop"]
    if not used or not all(np.iterable(c) and all(isinstance(column, str) for column in c) for c in used):
        return set()
    return set(getattr(step, "feature_names_in_", ())) - {column for columns in used for column in columns}


def _categories(
    estimator: Any, columns: Sequence[str | int]
) -> Iterator[tuple[str | int, tuple[object, ...]]]:
    """The values that each column's encoder has seen, where the column reaches it unchanged."""
    step = next((step for step in _steps(estimator) if type(step).__name__ != "SimpleImputer"), None)
    # Histogram boosting keeps an encoder of its own.
    step = getattr(step, "_preprocessor", None) or step
    if columns and len(seen := getattr(step, "categories_", ())) == len(columns):
        yield from zip(columns, map(tuple, seen), strict=True)
    for _, part, chosen in getattr(step, "transformers_", ()) if columns else ():
        if np.ndim(chosen) == 1 and len(chosen):
            chosen = np.asarray(chosen)
            names = np.array(columns)[chosen] if chosen.dtype.kind in "bi" else chosen
            yield from _categories(part, names.tolist())
    # The members of a vote or a stack each read the columns as they come.
    for member in getattr(step, "named_estimators_", {}).values():
        yield from _categories(member, columns)
