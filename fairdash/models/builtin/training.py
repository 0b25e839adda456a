"""Checking the rows, and training the kind of model that was asked for."""

import numpy as np

from fairdash.builtin import Builtin
from fairdash.data.dataset import Dataset
from fairdash.data.dates import holds_dates
from fairdash.data.values import is_numeric
from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.builtin.boosting import fit_boosting
from fairdash.models.builtin.logistic import fit_logistic
from fairdash.models.builtin.model import TrainedModel, feature_matrix
from fairdash.models.encoding import MAX_CATEGORIES, category_sizes
from fairdash.prose import counted
from fairdash.task import AMOUNTS

MIN_PEOPLE = 20
NAMES = {
    Builtin.LOGISTIC: "Logistic regression",
    Builtin.LINEAR: "Linear regression",
    Builtin.BOOSTING: "Gradient boosting",
    Builtin.NETWORK: "Neural network",
}


def check_trainable(data: Dataset) -> None:
    """Refuse rows that no model could learn from."""
    if data.outcome is None:
        raise InputError(
            "There is no score or decision column, and no outcome to train a model on. Choose one of them.",
            option=("score", "prediction", "label"),
        )
    if not any(data.frame[name].astype("str").nunique(dropna=False) > 1 for name in data.features):
        raise InputError(
            "There are no features that vary to train a model on. Choose some, or a score or decision column. "
            "To compare the outcomes themselves, choose their column as the decision."
        )
    if data.labels is None:
        if data.people < MIN_PEOPLE:
            raise InputError(
                f"Training needs at least {MIN_PEOPLE} people, but once some are held out there are "
                f"{counted(data.people, 'person', 'people')}. Add rows, or choose a column of amounts.",
                option="score",
            )
    elif data.people < MIN_PEOPLE or data.labels.all() or not data.labels.any():
        raise InputError(
            f"Training needs at least {MIN_PEOPLE} people and both outcomes, but once some are held out there "
            f"are {counted(data.people, 'person', 'people')}, and {counted(data.labels.sum(), 'row')} with a "
            "positive outcome. Add rows, or choose a score or decision column."
        )


def train_builtin(data: Dataset, kind: Builtin, *, seed: int = 0, regularization: int = 0) -> Model:
    """Fit a model of this kind to all of `data`, with its counts and weights.

    A `regularization` of 1 gives a simpler model, and 2 a much simpler one. The network has only 0.
    """
    check_trainable(data)
    kind = data.task.builtin_like(kind)
    if kind == Builtin.NETWORK:
        from fairdash.models.network import train_network

        return train_network(data, seed=seed)

    assert data.outcome is not None
    dates = tuple(name for name in data.features if holds_dates(data.frame[name]))
    categories = {
        name: tuple(category_sizes(data.frame[name]).index[:MAX_CATEGORIES])
        for name in data.features
        if not (name in dates or is_numeric(data.frame[name]))
    }
    matrix = feature_matrix(data.frame, data.features, categories, dates)
    sizes = np.array([len(categories[name]) if name in categories else -1 for name in data.features])
    weights = data.mass * data.people / data.mass.sum()
    outcomes, amounts = data.outcome.targets, data.task == AMOUNTS
    # Even weights of 1 would put scikit-learn on a slower path.
    rows = matrix, sizes, outcomes, None if (weights == 1).all() else weights
    if kind == Builtin.BOOSTING:
        outputs = fit_boosting(
            *rows, people=data.people, seed=seed, regularization=regularization, amounts=amounts
        )
    else:
        outputs = fit_logistic(*rows, regularization=regularization, amounts=amounts)
    return TrainedModel(
        name=NAMES[kind],
        features=data.features,
        classes=tuple(name for code, name in enumerate(data.outcome.classes) if (outcomes == code).any()),
        positive=data.positive,
        categories=categories,
        dates=dates,
        outputs=outputs,
    )
