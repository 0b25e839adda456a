"""The adversarial trainer as a scikit-learn classifier."""

import warnings
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fairdash.criteria import CORE_CRITERIA
from fairdash.data.dataset import Dataset, prepare
from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.cells import TooFewPeople
from fairdash.mitigation.adversarial.recipe import STRENGTHS, Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.sweep import Sweep, sweep
from fairdash.models.network import Network, train_network
from fairdash.models.network.model import STEPS
from fairdash.prose import listed
from fairdash.settings import Settings


class AdversarialClassifier(ClassifierMixin, BaseEstimator):
    """A network trained to keep the gap in one criterion within `max_gap`.

    `X` may be sparse, or mix numbers, text and missing values. The positive outcome is `classes_[1]`. After
    `fit`, `network_` is the chosen network and `sweep_` holds every strength's, with its validation figures.
    The other parameters are those of `Recipe`.

    `fit` gives a `ConvergenceWarning` if the network learned nothing, or if the groups are too small to
    compare. It then trains with no adversary, and `sweep_` is None.
    """

    def __init__(
        self,
        criterion: str = "demographic_parity",
        *,
        max_gap: float = Goal.max_gap,
        adverse: bool = False,
        strengths: tuple[float, ...] = STRENGTHS,
        steps: int = STEPS,
        threshold: float | None = None,
        adversary_rows: int | None = None,
        balanced: bool = True,
        outcomes: str | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 0,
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
        features = self._frame(X, reset=True)
        if y is None:
            raise InputError("This classifier requires y to be passed, but the target y is None.")
        y = check_array(column_or_1d(y, warn=True), dtype=None, ensure_2d=False, input_name="y")
        check_classification_targets(y)
        protected = _named(pd.DataFrame(sensitive_features), "sensitive feature ")
        weights = np.ones(len(y)) if sample_weight is None else column_or_1d(sample_weight, dtype=float)
        check_consistent_length(features, y, protected, weights)
        self.classes_, outcomes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            cause = (
                "Only binary classification is supported."
                if len(self.classes_) > 2
                else "There is one class."
            )
            raise InputError(f"{cause} y has the values {listed(self.classes_)}. Give it exactly two.")
        if len(np.unique(outcomes[weights != 0])) < 2:
            raise InputError("Every sample weight of a class is zero. Give rows of both classes a weight.")
        settings = Settings(protected=tuple(protected), label="the outcome", weight="the weight")
        roles = {"the outcome": outcomes, "the weight": weights}
        data, seed = prepare(pd.concat([features, protected], axis=1).assign(**roles), settings), self._seed()
        try:
            self.sweep_: Sweep | None = sweep(
                data, self._goal(), self._recipe(), adverse=self.adverse, seed=seed
            )
        except TooFewPeople as error:
            warnings.warn(
                f"Nothing was done about the gap. {error.message}", ConvergenceWarning, stacklevel=2
            )
            self.sweep_, self.network_ = None, self._without_adversary(data, seed)
            return self
        chosen = self.sweep_.checkpoints[self.sweep_.chosen]
        if chosen.validation.health != Health.SOUND:
            warnings.warn(
                f"No usable network came of training: the best one {chosen.validation.health}. The features "
                "may say too little about y. Add features or rows, or set another threshold.",
                ConvergenceWarning,
                stacklevel=2,
            )
        self.network_ = replace(chosen.network, name=f"Network for {self._goal().criterion.words}")
        return self

    def _without_adversary(self, data: Dataset, seed: int) -> Network:
        """Equal rows are merged and sorted, so that a weight acts exactly like repeated rows, in any order."""
        rows = (
            data.frame.groupby([*data.features, "the outcome"], dropna=False, observed=True)["the weight"]
            .sum()
            .reset_index()
        )
        if (rows["the weight"] % 1).any():
            rows["the weight"] /= data.mass.mean()
        settings = Settings(protected=("the group",), label="the outcome", count="the weight")
        network = train_network(
            prepare(rows.assign(**{"the group": 0}), settings), seed=seed, steps=self.steps
        )
        return replace(network, threshold=self.threshold or network.threshold)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        if isinstance(self.random_state, np.random.Generator):
            return int(self.random_state.integers(2**31))
        return int(check_random_state(self.random_state).randint(2**31 - 1))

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
        tags.input_tags.sparse = True
        return tags

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            rows = X.toarray() if sparse.issparse(X) else X
            if isinstance(X, list):
                rows = np.asarray(X, dtype=object)
            rows = check_array(rows, dtype=None, ensure_all_finite=False)
        else:
            rows = X
        validate_data(self, X if hasattr(X, "columns") else rows, reset=reset, skip_check_array=True)
        frame = _named(pd.DataFrame(rows), "x")
        return frame.set_axis(getattr(self, "feature_names_in_", frame.columns), axis=1)

    def _goal(self) -> Goal:
        if self.criterion not in CORE_CRITERIA:
            raise InputError(
                f'There is no criterion "{self.criterion}" for retraining. Choose {listed(CORE_CRITERIA)}.'
            )
        return Goal(Aim(self.criterion), self.max_gap)

    def _recipe(self) -> Recipe:
        return Recipe(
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
