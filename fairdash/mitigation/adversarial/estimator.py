"""The adversarial trainer as a scikit-learn classifier."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from fairdash.data.dataset import prepare
from fairdash.errors import InputError, listed
from fairdash.mitigation.adversarial.recipe import STRENGTHS, Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.sweep import sweep
from fairdash.models.network.model import STEPS
from fairdash.settings import Criterion, Settings


class AdversarialClassifier(ClassifierMixin, BaseEstimator):
    """A network trained to keep the gap in one criterion within `max_gap`.

    `X` may mix numbers, text and missing values. The positive outcome is `classes_[1]`. After `fit`,
    `network_` is the chosen network and `sweep_` holds every strength's, with its validation figures. The
    other parameters are those of `Recipe`.
    """

    def __init__(
        self,
        criterion: str = "demographic_parity",
        *,
        max_gap: float = Recipe.max_gap,
        adverse: bool = False,
        strengths: tuple[float, ...] = STRENGTHS,
        steps: int = STEPS,
        threshold: float | None = None,
        adversary_rows: int | None = None,
        balanced: bool = True,
        outcomes: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.criterion = criterion
        self.max_gap = max_gap
        self.adverse = adverse
        self.strengths = strengths
        self.steps = steps
        self.threshold = threshold
        self.adversary_rows = adversary_rows
        self.balanced = balanced
        self.outcomes = outcomes
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, *, sensitive_features: Any, sample_weight: Any = None
    ) -> "AdversarialClassifier":
        """`sensitive_features` has a column per protected attribute, in the order of the rows of `X`."""
        check_consistent_length(X, y, sensitive_features, sample_weight)
        self.classes_, outcomes = np.unique(column_or_1d(y), return_inverse=True)
        if len(self.classes_) != 2:
            raise InputError(f"y has the values {listed(self.classes_)}. Give it exactly two.")
        features = self._frame(X, reset=True)
        protected = _named(pd.DataFrame(sensitive_features), "sensitive feature ")
        roles = {
            "the outcome": outcomes,
            "the weight": 1.0 if sample_weight is None else np.array(sample_weight),
        }
        settings = Settings(protected=tuple(protected), label="the outcome", weight="the weight")
        data = prepare(pd.concat([features, protected], axis=1).assign(**roles), settings)
        self.sweep_ = sweep(data, self._recipe(), adverse=self.adverse, seed=self.random_state)
        chosen = self.sweep_.candidates[self.sweep_.chosen]
        if chosen.validation.health != Health.SOUND:
            raise InputError(
                f"No usable network came of training: the best one {chosen.validation.health}. The features "
                "may say too little about y. Add features or rows, or set another threshold."
            )
        self.network_ = chosen.network
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "network_")
        return self.network_.predict_proba(self._frame(X, reset=False))

    def predict(self, X: Any) -> np.ndarray:
        """`classes_[1]` where its probability is at least `network_.threshold`."""
        positive = self.predict_proba(X)[:, 1] >= self.network_.threshold
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        validate_data(self, X, reset=reset, skip_check_array=True)
        frame = _named(pd.DataFrame(X), "x")
        return frame.set_axis(getattr(self, "feature_names_in_", frame.columns), axis=1)

    def _recipe(self) -> Recipe:
        return Recipe(
            criterion=Criterion(self.criterion),
            max_gap=self.max_gap,
            strengths=tuple(self.strengths),
            steps=self.steps,
            threshold=self.threshold,
            adversary_rows=self.adversary_rows,
            balanced=self.balanced,
            outcomes=Outcomes(self.outcomes) if self.outcomes else None,
        )


def _named(frame: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """Rows and columns by position, as scikit-learn pairs them."""
    names = [f"{prefix}{position}" for position in range(frame.shape[1])]
    return frame.infer_objects().reset_index(drop=True).set_axis(names, axis=1)
