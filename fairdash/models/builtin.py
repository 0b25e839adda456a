"""Models trained here, for tables that come without one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.values import as_numbers, categorize, fold, is_numeric
from fairdash.errors import InputError, counted
from fairdash.models.base import Model
from fairdash.settings import Builtin

MIN_PEOPLE = 20
NAMES = {
    Builtin.LOGISTIC: "Logistic regression",
    Builtin.BOOSTING: "Gradient boosting",
    Builtin.NETWORK: "Neural network",
}


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A scikit-learn estimator. `categories` numbers each text feature's commonest values."""

    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    categories: dict[str, dict[str, int]]
    estimator: Any

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        return self.estimator.predict_proba(_matrix(frame, self.features, self.categories))


def check_trainable(data: Dataset) -> None:
    """Refuse rows that no model could learn from."""
    if data.labels is None:
        raise InputError(
            "There is no score or decision column, and no outcome to train a model on. Choose one of them "
            "(--score, --prediction or --label)."
        )
    if not any(data.frame[name].astype("str").nunique(dropna=False) > 1 for name in data.features):
        raise InputError(
            "There are no features that vary to train a model on. Choose some, or a score or decision column. "
            "To compare the outcomes themselves, choose their column as the decision."
        )
    if data.people < MIN_PEOPLE or data.labels.all() or not data.labels.any():
        raise InputError(
            f"Training needs at least {MIN_PEOPLE} people and both outcomes, but once some are held out there "
            f"are {counted(data.people, 'person', 'people')}, and {counted(data.labels.sum(), 'row')} with a "
            "positive outcome. Add rows, or choose a score or decision column."
        )


def train_builtin(data: Dataset, kind: Builtin, *, seed: int = 0) -> Model:
    """Fit a model of this kind to all of `data`, with its counts and weights."""
    check_trainable(data)
    if kind == Builtin.NETWORK:
        from fairdash.models.network import train_network

        return train_network(data, seed=seed)

    assert data.outcome is not None
    categories = {n: _commonest(data.frame[n]) for n in data.features if not is_numeric(data.frame[n])}
    matrix = _matrix(data.frame, data.features, categories)
    is_text = np.array([name in categories for name in data.features])
    usable = ~np.isnan(matrix).all(axis=0)
    estimator = (
        _logistic(is_text, usable) if kind == Builtin.LOGISTIC else _boosting(data, is_text, usable, seed)
    )
    weights = data.mass * data.people / data.mass.sum()
    estimator.fit(matrix, data.outcome.codes, model__sample_weight=weights)
    classes = tuple(data.outcome.classes[code] for code in estimator.classes_)
    return TrainedModel(NAMES[kind], data.features, classes, categories, estimator)


def _commonest(values: pd.Series) -> dict[str, int]:
    found = categorize(values)
    order = np.argsort(-np.bincount(found.codes + 1)[1:], kind="stable")
    return {fold(found.names[code]): rank for rank, code in enumerate(order[:100])}


def _matrix(
    frame: pd.DataFrame, features: tuple[str, ...], categories: dict[str, dict[str, int]]
) -> np.ndarray:
    """Numbers as they are and text as codes. Missing, rare and unseen values are NaN."""

    def encoded(name: str) -> np.ndarray:
        if name not in categories:
            return as_numbers(frame[name], "feature")
        found = categorize(frame[name])
        codes = [categories[name].get(fold(value), np.nan) for value in found.names]
        return np.array([*codes, np.nan])[found.codes]

    return np.column_stack([encoded(name) for name in features])


def _logistic(is_text: np.ndarray, usable: np.ndarray) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    columns = make_column_transformer(
        (numbers, ~is_text & usable), (OneHotEncoder(handle_unknown="ignore"), is_text & usable)
    )
    return Pipeline([("columns", columns), ("model", LogisticRegression(max_iter=1_000))])


def _boosting(data: Dataset, is_text: np.ndarray, usable: np.ndarray, seed: int) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.pipeline import Pipeline

    model = HistGradientBoostingClassifier(
        categorical_features=is_text[usable],
        # A leaf should hold 20 people, which in a table of counts takes fewer rows.
        min_samples_leaf=int(np.clip(round(20 * len(data) / data.people), 1, 20)),
        # Without early stopping, which would set rows aside, small trees keep a small table from being memorised.
        max_leaf_nodes=int(np.clip(data.people // 500, 4, 31)),
        early_stopping=False,
        random_state=seed,
    )
    return Pipeline([("columns", make_column_transformer(("passthrough", usable))), ("model", model)])
