"""Features of mixed types, with missing values, as a matrix of numbers from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.dates import as_days, holds_dates
from fairdash.data.values import as_numbers, categorize, fold, is_numeric
from fairdash.errors import InputError
from fairdash.prose import counted, listed

_MAX_STRETCHES = 48
MAX_CATEGORIES = 100
_MIN_PEOPLE = 5
"""A rarer category teaches a model nothing but its few members, so it gets no column."""
_WIDTH_BUDGET = 1_000
"""With many features each gets fewer columns, so that the matrix is about this wide."""


@dataclass(frozen=True)
class Amount:
    """A number or date. Each stretch between two `edges` gets a column: how much of it the value has passed.

    That lets a small network bend anywhere, and bounds the effect of an outlier. A missing value is read as
    `typical`, and flagged in the last column.
    """

    column: str
    edges: tuple[float, ...]
    typical: float
    dates: bool = False

    @property
    def width(self) -> int:
        return len(self.edges)

    def write(self, values: pd.Series, out: np.ndarray) -> None:
        numbers = _numbers(values, dates=self.dates)
        missing = np.isnan(numbers)
        position = np.interp(np.where(missing, self.typical, numbers), self.edges, range(self.width))
        stretches = np.arange(self.width - 1, dtype=np.float32)
        out[:, :-1] = np.clip(position.astype(np.float32)[:, None] - stretches, 0, 1)
        out[:, -1] = missing


@dataclass(frozen=True)
class Category:
    """One column for each of `values`, whatever the case, and a last one for no value. Others get none."""

    column: str
    values: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.values) + 1

    def write(self, values: pd.Series, out: np.ndarray) -> None:
        codes = category_codes(values, self.values, missing=len(self.values), unknown=-1)
        out[codes >= 0, codes[codes >= 0]] = 1


@dataclass(frozen=True)
class Encoding:
    """How each feature becomes columns."""

    parts: tuple[Amount | Category, ...]

    @classmethod
    def fit(
        cls, frame: pd.DataFrame, features: Sequence[str], counts: np.ndarray | None = None
    ) -> "Encoding":
        """Learn edges and categories from these rows, each of which stands for `counts` people."""
        people = np.ones(len(frame)) if counts is None else counts
        room = max(_WIDTH_BUDGET // max(len(features), 1), 4)
        stretches = min(max(int(people.sum() ** 0.5 / 4), 4), _MAX_STRETCHES, room)
        return cls(
            tuple(
                _fit_amount(frame[name], people, stretches)
                if _is_amount(frame[name])
                else _fit_category(frame[name], people, min(MAX_CATEGORIES, 4 * room))
                for name in features
            )
        )

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(part.column for part in self.parts)

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def transform(self, frame: pd.DataFrame, *, dtype: type = np.float32) -> np.ndarray:
        """One row per row of `frame`, whose columns are matched by name."""
        if absent := [name for name in self.features if name not in frame.columns]:
            raise InputError(
                f"The model needs {listed(absent)}, which the table does not have. Add or rename those "
                "columns, or choose another model."
            )
        matrix: np.ndarray = np.zeros((len(frame), self.width), dtype=dtype)
        start = 0
        for part in self.parts:
            part.write(frame[part.column], matrix[:, start : start + part.width])
            start += part.width
        return matrix

    def unfamiliar(self, frame: pd.DataFrame) -> tuple[str, ...]:
        """A warning for each text feature in which many rows have values that the model does not know."""
        warnings = []
        for part in self.parts:
            if isinstance(part, Category) and part.values:
                found = categorize(frame[part.column])
                strange = [code for code, name in enumerate(found.names) if fold(name) not in part.values]
                if (rows := np.isin(found.codes, strange).sum()) > len(frame) / 20:
                    warnings.append(
                        f'In "{part.column}", {listed(found.names[code] for code in strange)} were rare or '
                        f"absent in training, so they tell the model nothing ({counted(rows, 'row')})."
                    )
        return tuple(warnings)


def _is_amount(values: pd.Series) -> bool:
    return (is_numeric(values) or holds_dates(values)) and bool(values.notna().any())


def _numbers(values: pd.Series, *, dates: bool) -> np.ndarray:
    return as_days(values) if dates else as_numbers(values, "feature")


def _fit_amount(values: pd.Series, people: np.ndarray, stretches: int) -> Amount:
    numbers = _numbers(values, dates=holds_dates(values))
    present = ~np.isnan(numbers)
    distinct, codes = np.unique(numbers[present], return_inverse=True)
    sizes = np.bincount(codes, people[present])
    # Capping each value's share keeps one common value, such as an amount of 0, from using up every edge.
    capped = np.minimum(sizes, max((sizes.sum() - sizes.max()) / stretches, sizes.min()))
    edges = np.quantile(distinct, np.linspace(0, 1, stretches + 1), weights=capped, method="inverted_cdf")
    typical = np.quantile(distinct, 0.5, weights=sizes, method="inverted_cdf")
    return Amount(str(values.name), tuple(np.unique(edges).tolist()), float(typical), holds_dates(values))


def _fit_category(values: pd.Series, people: np.ndarray, limit: int) -> Category:
    sizes = category_sizes(values, people).head(limit)
    return Category(str(values.name), tuple(sorted(sizes.index[sizes >= _MIN_PEOPLE])))


def category_sizes(values: pd.Series, people: np.ndarray | None = None) -> pd.Series:
    """The people in each category, by its folded name, commonest first. By default a row is one person."""
    found = categorize(values)
    sizes = np.bincount(found.codes + 1, people, minlength=len(found.names) + 1)[1:]
    return pd.Series(sizes, index=map(fold, found.names)).sort_values(ascending=False, kind="stable")


def category_codes(values: pd.Series, known: Sequence[str], *, missing: int, unknown: int) -> np.ndarray:
    """Each row's place among the `known` folded names, or the code for a `missing` or an `unknown` value."""
    found = categorize(values)
    places = pd.Index(known, dtype=object).get_indexer([fold(name) for name in found.names])
    return np.append(np.where(places < 0, unknown, places), missing)[found.codes]
