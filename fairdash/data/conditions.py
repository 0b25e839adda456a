"""Which rows meet a set of conditions, and those conditions in words."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairdash.data.periods import periods_of
from fairdash.data.values import as_numbers, as_text, categorize, column, fold
from fairdash.settings import Condition


def rows_meeting(frame: pd.DataFrame, conditions: Iterable[Condition]) -> np.ndarray:
    """A mask of the rows that meet every condition."""
    mask = np.ones(len(frame), dtype=bool)
    for condition in conditions:
        mask &= _meets(column(frame, condition.column, "condition"), condition) != condition.negated
    return mask


def _meets(values: pd.Series, condition: Condition) -> np.ndarray:
    if condition.values:
        found = periods_of(values, condition.period) if condition.period else categorize(values)
        wanted = {fold(value) for value in condition.values if value is not None}
        return np.array([fold(name) in wanted for name in found.names] + [None in condition.values])[
            found.codes
        ]
    numbers = as_numbers(values, "condition")
    low = -np.inf if condition.low is None else condition.low
    high = np.inf if condition.high is None else condition.high
    return (numbers >= low) & (numbers < high)


def describe(conditions: Iterable[Condition]) -> str:
    """For example: `age is 25 to under 40 and region is not North`."""
    return " and ".join(
        f"{condition.column} is {'not ' if condition.negated else ''}"
        + (
            " or ".join("missing" if value is None else value for value in condition.values)
            or band_name(condition.low, condition.high)
        )
        for condition in conditions
    )


def band_name(low: float | None, high: float | None) -> str:
    """The name of the left-closed band `low <= value < high`."""
    if low is None:
        return "any number" if high is None else f"under {as_text(high)}"
    return f"{as_text(low)} and over" if high is None else f"{as_text(low)} to under {as_text(high)}"
