"""A trained network with its preprocessing: raw rows in, probabilities out."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

from fairdash.models.encoding import Encoding

Layer = tuple[np.ndarray, np.ndarray]
"""Weights, with a row per output, and biases."""
HIDDEN, NARROW = 32, 4
"""Units in the two layers of the encoder. A wide representation keeps leaking whatever an adversary does."""
STEPS = 1_200
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Network:
    """An encoder (`hidden`, then `narrow`) and a task `head`.

    `classes` are the negative and the positive outcome. `threshold` is the one it was trained to decide at.
    """

    encoding: Encoding = field(repr=False)
    hidden: Layer = field(repr=False)
    narrow: Layer = field(repr=False)
    head: Layer = field(repr=False)
    classes: tuple[str, ...]
    name: str = "Neural network"
    threshold: float = 0.5

    @property
    def features(self) -> tuple[str, ...]:
        return self.encoding.features

    def represent(self, frame: pd.DataFrame) -> np.ndarray:
        """The few numbers per row that the encoder hands to the task head."""
        starts = range(0, max(len(frame), 1), _ROWS_AT_ONCE)
        chunks = (self.encoding.transform(frame.iloc[start : start + _ROWS_AT_ONCE]) for start in starts)
        return np.concatenate([self._encode(matrix) for matrix in chunks])

    def _encode(self, matrix: np.ndarray) -> np.ndarray:
        return np.tanh(_apply(self.narrow, np.maximum(_apply(self.hidden, matrix), 0)))

    def score(self, representation: np.ndarray) -> np.ndarray:
        """The probability of the positive outcome."""
        # Rounding removes the last digits, which vary with a row's place in the batch and would split ties.
        return expit(_apply(self.head, representation)[:, 0]).round(9)

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """The probabilities of the negative and the positive outcome. Columns are matched by name."""
        positive = self.score(self.represent(frame))
        return np.column_stack([1 - positive, positive])


def _apply(layer: Layer, values: np.ndarray) -> np.ndarray:
    weights, biases = layer
    return values @ weights.T + biases
