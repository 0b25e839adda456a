"""A model made outside fairdash, with what could be learnt about the input it expects."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, TypeGuard

import cloudpickle
import numpy as np
import pandas as pd

from fairdash.errors import InputError

Categories = dict[str | int, tuple[object, ...]]
"""The values that a model was fitted on, by the name or the position of their column."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ForeignModel:
    """A model from another library.

    `predict` takes a frame of `features`, in that order.

    A model fitted on a bare array has no `features`: it is `positional`, and may know its `width`.
    """

    name: str
    predict: Callable[[pd.DataFrame], Any]
    features: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    positional: bool = False
    width: int | None = None
    categories: Categories = field(default_factory=dict)
    find_categories: Callable[[Categories, pd.DataFrame], None] | None = None
    """Completes `categories` from a table, where the library does not store enough."""
    logits: bool = False
    """Whether outputs that are not probabilities are log-odds."""
    decide: Callable[[pd.DataFrame, np.ndarray], np.ndarray] | None = None
    """From rows and their outputs to the position of the class that its library predicts; -1 for no class."""
    threshold: float | None = None
    """The threshold that it stores. `decide` has the last word."""
    original: Any = None
    """The estimator or booster itself."""
    file: Callable[[], bytes] | None = None
    """Gives it as a file that runs no code."""
    saved_by: str | None = None
    """The scikit-learn version that saved it, if that is not the installed one."""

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


def lacks_names(model: object) -> TypeGuard[ForeignModel]:
    """Whether the model was fitted on a bare array, so that only the order of its columns counts."""
    return isinstance(model, ForeignModel) and model.positional and not model.features


def _by_index(output: pd.Series | pd.DataFrame, frame: pd.DataFrame) -> pd.Series | pd.DataFrame:
    """Rows are handed over numbered from 0, so a function that sorts them can still be followed."""
    if len(output) != len(frame) or not frame.index.isin(output.index).all():
        raise InputError(
            "The model returned scores whose index does not match the rows it was given. Return an array in "
            "the order of the rows, or keep their index."
        )
    return output.loc[frame.index]


def in_fixed_batches(
    run: Callable[[pd.DataFrame], np.ndarray], frame: pd.DataFrame, size: object
) -> np.ndarray:
    """For a graph exported for a fixed number of rows, `size`. The last batch is filled with repeats."""
    if not isinstance(size, int) or size < 1:
        return run(frame)
    padded = frame.iloc[np.resize(np.arange(len(frame)), -(-len(frame) // size) * size)]
    parts = [run(padded.iloc[start : start + size]) for start in range(0, len(padded), size)]
    return np.concatenate(parts)[: len(frame)]


def other_version(name: str, saved_by: str) -> InputError:
    return InputError(
        f'"{name}" was saved with scikit-learn {saved_by} and does not run with {version("scikit-learn")}, which '
        f"is installed here. Fit and save it again with {version('scikit-learn')}; or, with {saved_by}, export "
        "it to ONNX or put its scores in a column of the table."
    )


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
