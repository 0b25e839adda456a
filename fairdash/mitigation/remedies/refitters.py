"""Fitting the user's kind of model again: without some features, simpler, or on other weights."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.candidate import Candidate
from fairdash.analysis.scoring import with_model_scores
from fairdash.builtin import Builtin
from fairdash.data.dataset import Dataset
from fairdash.data.values import is_numeric
from fairdash.diagnosis.people import at_most
from fairdash.errors import InputError
from fairdash.mitigation.remedies import estimators
from fairdash.models.base import Model
from fairdash.models.blanked import Blanked
from fairdash.models.builtin import TrainedModel, train_builtin
from fairdash.models.builtin.model import Tree
from fairdash.models.foreign import ForeignModel
from fairdash.models.inputs import model_input
from fairdash.models.loading import as_model
from fairdash.models.network import Network
from fairdash.models.sources import unwrapped
from fairdash.task import AMOUNTS

_TRIAL_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class BuiltinRefitter:
    """A way to fit a built-in model again. `features` are the table's columns that it learns from."""

    kind: Builtin
    features: tuple[str, ...]
    seed: int

    @property
    def can_regularize(self) -> bool:
        return self.kind != Builtin.NETWORK

    def fit(self, data: Dataset, *, without: tuple[str, ...] = (), regularization: int = 0) -> Model:
        data = replace(data, features=tuple(name for name in self.features if name not in without))
        return train_builtin(data, self.kind, seed=self.seed, regularization=regularization)


@dataclass(frozen=True, eq=False)
class LoadedRefitter:
    """A way to fit the user's model again.

    `estimator` is an unfitted copy of `model`, whose inputs are the table's `features`, in that order.
    """

    model: ForeignModel
    estimator: Any
    features: tuple[str, ...]
    seed: int

    @classmethod
    def of(cls, model: Model, features: tuple[str, ...], data: Dataset, seed: int) -> "LoadedRefitter":
        """`data` has the model's scores. The error says why the model cannot be refitted."""
        if not isinstance(model, ForeignModel) or model.original is None:
            raise InputError("it does not say how it was trained")
        try:
            new = cls(model, estimators.unfitted(model.original, data.model_classes, seed), features, seed)
        except InputError:
            raise
        except Exception as error:
            raise _failed(error) from error
        few = at_most(data, _TRIAL_ROWS, seed)
        with_model_scores(few, new.fit(few))
        return new

    @property
    def can_regularize(self) -> bool:
        return bool(estimators.regularized(self.estimator, 1))

    def fit(self, data: Dataset, *, without: tuple[str, ...] = (), regularization: int = 0) -> Model:
        """A pipeline's steps name their columns, so one to do without stays in, with one value for everyone."""
        from sklearn.base import clone

        table = model_input(self.model, data.frame, self.features)[0].reset_index(drop=True)
        blank = [name for name, column in zip(table, self.features, strict=True) if column in without]
        constants = {name: next(iter(table[name].mode().tolist()), None) for name in blank}
        table, estimator = table.assign(**constants), clone(self.estimator)
        if regularization:
            estimator.set_params(**estimators.regularized(estimator, regularization))
        try:
            with warnings.catch_warnings(action="ignore"):
                self._fit(estimator, table, data)
        except Exception as error:
            raise _failed(error) from error
        model = as_model(estimator, name=self.model.name, features=list(table), classes=data.class_names)
        return Blanked(model, constants) if constants else model

    def _fit(self, estimator: Any, table: pd.DataFrame, data: Dataset) -> None:
        if estimators.takes_categories(estimator):
            text = [name for name in table if not is_numeric(table[name]) and table[name].dtype != bool]
            table = table.astype(
                dict.fromkeys({*text, *table.columns[list(self.model.categories)]}, "category")
            )
        # Steps may name a column only to drop it.
        if len(named := getattr(self.model.original, "feature_names_in_", ())) > table.shape[1]:
            table = table.reindex(columns=named)
        labels, weights = np.asarray(data.labels, dtype=int), data.mass * data.people / data.mass.sum()
        if (weights == 1).all():
            estimator.fit(table, labels)
        elif argument := estimators.weight_argument(estimator):
            estimator.fit(table, labels, **{argument: weights})
        else:
            rows = np.random.default_rng(self.seed).choice(len(table), len(table), p=weights / weights.sum())
            estimator.fit(table.iloc[rows], labels[rows])


Refitter = BuiltinRefitter | LoadedRefitter


def refitter_of(system: Candidate, train: Dataset, seed: int) -> tuple[Refitter | None, str | None]:
    """A refitter of the system's own kind of model on `train`'s features, or else why there is none.

    `train` has the system's scores.
    """
    if system.model is None:
        return None, "the table holds only its output"
    if kind := builtin_kind(unwrapped(system.model)):
        return BuiltinRefitter(kind, train.features, seed), None
    if train.task == AMOUNTS:
        return None, "only classifiers can be fitted again"
    try:
        return LoadedRefitter.of(system.model, train.features, train, seed), None
    except InputError as error:
        return None, error.message


def renamed(model: Model, name: str) -> Model:
    if isinstance(model, Blanked):
        return replace(model, model=renamed(model.model, name))
    if isinstance(model, TrainedModel):
        return model.model_copy(update={"name": name})
    assert isinstance(model, ForeignModel | Network)
    return replace(model, name=name)


def builtin_kind(model: Model | None) -> Builtin | None:
    """Which of the built-in models this is, if any."""
    if isinstance(model, TrainedModel):
        return Builtin.BOOSTING if isinstance(model.outputs[0].terms[0], Tree) else Builtin.LOGISTIC
    return Builtin.NETWORK if isinstance(model, Network) else None


def _failed(error: Exception) -> InputError:
    cause = str(error).strip().partition("\n")[0][:200]
    return InputError(f"fitting it again failed ({type(error).__name__}: {cause})")
