"""A fitted built-in model as plain numbers, so that its file outlives a version of scikit-learn.

A file is checked as it is read: no index in it can point outside its arrays.
"""

from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator
from scipy.special import expit, softmax

from fairdash.data.dates import as_days
from fairdash.data.values import as_numbers
from fairdash.models.encoding import category_codes


class _Plain(BaseModel):
    """A part of a built-in model, in plain numbers."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")


class Slope(_Plain):
    """A numeric feature's part in a linear model: `(value - centre) * slope`, or `missing` without one."""

    feature: NonNegativeInt
    centre: float
    slope: float
    missing: float

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        values = matrix[:, self.feature]
        return np.where(np.isnan(values), self.missing, (values - self.centre) * self.slope)


class Effects(_Plain):
    """A text feature's part in a linear model: one effect per category, and a last one for any other."""

    feature: NonNegativeInt
    effects: Annotated[tuple[float, ...], Field(min_length=1)]

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        return np.take(self.effects, matrix[:, self.feature].astype(np.intp), mode="clip")


class TreeSplit(_Plain):
    """A row goes left with a number up to `threshold`, or with a category's code in `codes`."""

    feature: NonNegativeInt
    threshold: float = 0.0
    codes: tuple[Annotated[int, Field(ge=0, le=255)], ...] | None = None
    missing: Literal["left", "right"]
    left: NonNegativeInt
    right: NonNegativeInt

    def goes_left(self, values: np.ndarray) -> np.ndarray:
        if self.codes is None:
            return ~(values > self.threshold) if self.missing == "left" else values <= self.threshold
        left = np.zeros(256, dtype=bool)
        left[list(self.codes)] = True
        return left.take(values.astype(np.intp), mode="clip")


class Tree(_Plain):
    """The root comes first, and every node before its children. A leaf is its log-odds."""

    nodes: Annotated[tuple[float | TreeSplit, ...], Field(min_length=1, max_length=255)]

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        for place, node in enumerate(self.nodes):
            if isinstance(node, TreeSplit) and not all(
                place < child < len(self.nodes) for child in (node.left, node.right)
            ):
                raise ValueError("a node's children must follow it")
        return self

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        # Asking every row every question vectorizes, and beats following each row down its own path.
        leaves: list[np.ndarray] = list(np.arange(len(self.nodes), dtype=np.uint8)[:, None])
        for place, node in reversed(list(enumerate(self.nodes))):
            if isinstance(node, TreeSplit):
                left, right = leaves[node.left], leaves[node.right]
                leaves[place] = right + (left - right) * node.goes_left(matrix[:, node.feature]).view(
                    np.uint8
                )
        return np.take([0.0 if isinstance(node, TreeSplit) else node for node in self.nodes], leaves[0])


class Output(_Plain):
    """The log-odds of one class: `intercept` plus every term's."""

    intercept: float
    terms: tuple[Tree | Slope | Effects, ...]

    def log_odds(self, matrix: np.ndarray) -> np.ndarray:
        total = np.full(len(matrix), self.intercept)
        for term in self.terms:
            total += term.log_odds(matrix)
        return total


class TrainedModel(_Plain):
    """A built-in model after training.

    `categories` lists each text feature's commonest values. Two classes share one output, for the second.

    With no classes it is a regressor, and what is called log-odds here is the amount itself.

    `positive` are the classes that counted as the positive outcome in training. With a `threshold`, it predicts its
    second class from that probability on. The features in `dates` are read as days since 1970.
    """

    name: str
    features: Annotated[tuple[str, ...], Field(min_length=1)]
    classes: tuple[str, ...]
    positive: tuple[str, ...]
    categories: dict[str, tuple[str, ...]] = Field(repr=False)
    outputs: tuple[Output, ...] = Field(repr=False)
    threshold: float | None = None
    dates: tuple[str, ...] = ()

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if len(self.classes) == 1 or len(self.outputs) != (len(self.classes) if self.classes[2:] else 1):
            raise ValueError("the outputs do not match the classes")
        for term in (term for output in self.outputs for term in output.terms):
            for part in term.nodes if isinstance(term, Tree) else (term,):
                if not isinstance(part, float) and part.feature >= len(self.features):
                    raise ValueError("a term reads a feature that is not listed")
        return self

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        matrix = feature_matrix(frame, self.features, self.categories, self.dates)
        log_odds = np.column_stack([output.log_odds(matrix) for output in self.outputs])
        if not self.classes:
            return log_odds
        if len(self.outputs) > 1:
            return softmax(log_odds, axis=1)
        return np.hstack([1 - expit(log_odds), expit(log_odds)])


def feature_matrix(
    frame: pd.DataFrame,
    features: tuple[str, ...],
    categories: dict[str, tuple[str, ...]],
    dates: tuple[str, ...],
) -> np.ndarray:
    """Numbers as they are, NaN where missing, and text as codes.

    A missing, rare or unseen category has the code after the last.
    """
    matrix = np.empty((len(frame), len(features)), order="F")
    for place, name in enumerate(features):
        if name in categories:
            other = len(categories[name])
            matrix[:, place] = category_codes(frame[name], categories[name], missing=other, unknown=other)
        else:
            matrix[:, place] = as_days(frame[name]) if name in dates else as_numbers(frame[name], "feature")
    return matrix
