"""Knowing a model by what it does: its scores for a few made-up rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.dates import as_dates, holds_dates
from fairdash.data.values import is_numeric
from fairdash.errors import InputError

Cell = bool | int | float | str | None
Scorer = Callable[[pd.DataFrame], np.ndarray]

_ROWS = 32
_SAMPLE_ROWS = 5_000
_COMMON = 5
"""A value that fewer rows have could point to a person, so it is never stored."""
_TOLERANCE = 1e-4
"""Wide enough for the same model in single precision, as in ONNX."""


@dataclass(frozen=True)
class Specimen:
    """Made-up rows, by column, and a model's `scores` for them. The columns in `dates` are given to it as such."""

    columns: dict[str, tuple[Cell, ...]]
    scores: tuple[float, ...]
    dates: tuple[str, ...] = ()

    @classmethod
    def of(cls, scorer: Scorer, features: pd.DataFrame) -> "Specimen | None":
        """Each column is drawn apart, so no row is a person's. None if the model cannot be known in this way."""
        random = np.random.default_rng(0)
        sample = features.sample(min(len(features), _SAMPLE_ROWS), random_state=random)
        columns = {str(name): _made_up(values.dropna(), random) for name, values in sample.items()}
        dates = tuple(name for name in columns if pd.api.types.is_datetime64_any_dtype(sample[name]))
        try:
            scores = scorer(cls(columns, (), dates).rows)
        except InputError:
            return None
        specimen = cls(columns, tuple(float(f"{score:.7g}") for score in scores), dates)
        return specimen if specimen.matches(scorer) else None

    @property
    def rows(self) -> pd.DataFrame:
        rows = pd.DataFrame(self.columns).fillna(np.nan)
        return rows.assign(**{name: pd.to_datetime(rows[name], format="ISO8601") for name in self.dates})

    def matches(self, scorer: Scorer) -> bool:
        """A model that cannot score the rows is another one."""
        try:
            scores = scorer(self.rows)
        except InputError:
            return False
        return bool(np.allclose(scores, self.scores, rtol=0, atol=_TOLERANCE * np.abs(self.scores).max()))


def _made_up(values: pd.Series, random: np.random.Generator) -> tuple[Cell, ...]:
    """Common values; or else round numbers, or first days of months, from the middle of the column."""
    if values.empty:
        return (None,) * _ROWS
    levels = random.permutation(np.linspace(0.05, 0.95, _ROWS))
    if holds_dates(values):
        return tuple(as_dates(values).quantile(levels).dt.strftime("%Y-%m-01"))
    plain = values if pd.api.types.is_numeric_dtype(values) else values.astype(object).map(_cell)
    common = plain[plain.map(plain.value_counts()) >= _COMMON]
    if is_numeric(values) and len(common) < len(values) / 2:
        numbers = (float(f"{number:.2g}") for number in values.quantile(levels))
        return tuple(map(int if pd.api.types.is_integer_dtype(values) else float, numbers))
    if common.empty:
        return ("other",) * _ROWS
    return tuple(map(_cell, common.sample(_ROWS, replace=True, random_state=random)))


def _cell(value: object) -> Cell:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not np.isfinite(value):
        return None
    return value if isinstance(value, bool | int | float) else str(value)
