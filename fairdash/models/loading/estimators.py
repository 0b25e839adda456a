"""scikit-learn estimators and pipelines, and objects that behave like them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.values import as_text
from fairdash.errors import InputError
from fairdash.models.foreign import ForeignModel
from fairdash.models.loading.skops_files import write_skops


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
    first = _steps(estimator)[0]
    unused = _dropped(first)
    return ForeignModel(
        name=name,
        predict=predict,
        features=tuple(
            str(column) for column in getattr(estimator, "feature_names_in_", ()) if column not in unused
        ),
        classes=tuple(map(as_text, classes)),
        positional=hasattr(estimator, "n_features_in_"),
        width=getattr(estimator, "n_features_in_", None),
        categories=dict(_categories(estimator, list(getattr(estimator, "feature_names_in_", ())))),
        logits=method == "decision_function",
        file=partial(write_skops, estimator),
    )


def _decided(estimator: Any, classes: list[object], frame: pd.DataFrame) -> np.ndarray:
    return np.asarray(estimator.predict(frame)).reshape(-1, 1) == np.array(classes)


def _margins(estimator: Any, frame: pd.DataFrame) -> np.ndarray:
    """One column per class, so that margins which happen to lie in 0 to 1 do not pass for chances."""
    margins = np.asarray(estimator.decision_function(frame))
    return np.column_stack([-margins / 2, margins / 2]) if margins.ndim == 1 else margins


def _steps(estimator: Any) -> list[Any]:
    """The steps in order, looking inside searches and nested pipelines."""
    if hasattr(estimator, "best_estimator_"):
        return _steps(estimator.best_estimator_)
    if hasattr(estimator, "named_steps"):
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    return [estimator]


def _dropped(step: Any) -> set[str]:
    """Columns that a ColumnTransformer was fitted beside but never reads, such as an id."""
    parts = [(part, columns) for _, part, columns in getattr(step, "transformers_", ())]
    used = [[columns] if isinstance(columns, str) else columns for part, columns in parts if part != "drop"]
    if not used or not all(np.iterable(c) and all(isinstance(column, str) for column in c) for c in used):
        return set()
    return set(getattr(step, "feature_names_in_", ())) - {column for columns in used for column in columns}


def _categories(estimator: Any, columns: list[str]) -> Iterator[tuple[str, tuple[object, ...]]]:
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
            yield from _categories(part, [str(name) for name in names])
