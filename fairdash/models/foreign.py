"""A model made outside fairdash, with what could be learnt about the input it expects."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from fairdash.errors import InputError


@dataclass(frozen=True, kw_only=True, eq=False)
class ForeignModel:
    """`predict` takes a frame of `features`, in that order.

    A model fitted on a bare array has no `features`: it is `positional`, and may know its `width`.
    `categories` holds the values that it was fitted on, per column. `logits` says that outputs which are
    not probabilities are log-odds. `file` gives the model as a file that runs no code, if there is one.
    """

    name: str
    predict: Callable[[pd.DataFrame], Any]
    features: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    positional: bool = False
    width: int | None = None
    categories: dict[str, tuple[object, ...]] = field(default_factory=dict)
    logits: bool = False
    file: Callable[[], bytes] | None = None

    def __getstate__(self) -> bytes:
        """A function from a notebook cannot be pickled in the usual way, yet jobs run in other processes."""
        return cloudpickle.dumps(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(cloudpickle.loads(state))

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        output = self.predict(frame)
        if isinstance(output, pd.Series | pd.DataFrame) and not output.index.equals(frame.index):
            output = _by_index(output, frame)
        return np.asarray(output)


def _by_index(output: pd.Series | pd.DataFrame, frame: pd.DataFrame) -> pd.Series | pd.DataFrame:
    """Rows are handed over numbered from 0, so a function that sorts them can still be followed."""
    if len(output) != len(frame) or not frame.index.isin(output.index).all():
        raise InputError(
            "The model returned scores whose index does not match the rows it was given. Return an array in "
            "the order of the rows, or keep their index."
        )
    return output.loc[frame.index]


def number_column(values: pd.Series) -> pd.Series:
    """A feature that the model takes as a number."""
    try:
        return pd.to_numeric(values).astype("float64")
    except (ValueError, TypeError) as error:
        raise InputError(
            f'The model takes numbers, but column "{values.name}" holds text ({error}). Declare that value a '
            "missing-value mark, or save the model together with the step that encodes its text."
        ) from error


def number_matrix(frame: pd.DataFrame, dtype: Any) -> np.ndarray:
    return np.column_stack([number_column(values) for _, values in frame.items()]).astype(dtype)
