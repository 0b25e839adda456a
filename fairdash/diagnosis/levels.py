"""Any column as a few levels: bands of a number or date, or the commonest values of a text."""

from dataclasses import dataclass
from itertools import pairwise
from math import floor

import numpy as np
import pandas as pd

from fairdash.data.conditions import band_name
from fairdash.data.dates import as_days, holds_dates
from fairdash.data.values import as_numbers, as_text, categorize, is_numeric

OTHER, MISSING = "(other values)", "(missing)"


@dataclass(frozen=True, eq=False)
class Levels:
    """A feature in a few bands or values.

    `names[codes[row]]` is the row's level. The last level is always "missing".

    An amount has `cuts` between its left-closed bands. A text has its commonest `values`, and then one level for all
    the others. Where a level holds several values, `exact` numbers each row's own value.
    """

    column: str
    codes: np.ndarray
    names: tuple[str, ...]
    cuts: tuple[float, ...] = ()
    values: tuple[str, ...] = ()
    exact: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.names)


def amounts_of(values: pd.Series) -> np.ndarray | None:
    """A column of numbers as floats, or of dates as days, NaN unless finite. None for other columns."""
    if holds_dates(values):
        return as_days(values)
    if not is_numeric(values):
        return None
    return as_numbers(values.mask(values.isin([np.inf, -np.inf])), "feature")


def levels_of(values: pd.Series, mass: np.ndarray, *, most: int) -> Levels:
    """At most `most` bands or named values, chosen by how much `mass` each holds."""
    amounts = amounts_of(values)
    if amounts is None:
        return _commonest(values.astype("str") if values.dtype == object else values, mass, most)
    missing = np.isnan(amounts)
    distinct, places = np.unique(amounts[~missing], return_inverse=True)
    if len(distinct) <= most:
        cuts = np.array([_short_cut(*pair) for pair in pairwise(distinct.tolist())])
        names = [_date(value) if holds_dates(values) else as_text(value) for value in distinct] or [OTHER]
    else:
        cuts = _round_cuts(distinct, np.bincount(places, mass[~missing]), most)
        name = _date_band if holds_dates(values) else band_name
        names = [name(low, high) for low, high in pairwise([None, *cuts.tolist(), None])]
    codes = np.full(len(amounts), len(names), dtype=np.intp)
    codes[~missing] = np.searchsorted(cuts, distinct, side="right")[places]
    exact = None
    if len(distinct) > most:
        exact = np.zeros(len(amounts), dtype=np.intp)
        exact[~missing] = places + 1
    return Levels(str(values.name), codes, (*names, MISSING), cuts=tuple(cuts.tolist()), exact=exact)


def _short_cut(below: float, value: float) -> float:
    """A cut that parts the two as `value` itself does, with no more than four decimals if those can."""
    shorter = floor(value * 1e4) / 1e4
    return shorter if round(value, 4) != value and below < shorter else value


def _round_cuts(distinct: np.ndarray, sizes: np.ndarray, bands: int) -> np.ndarray:
    """Cuts near the quantiles, with no more digits than it takes to keep them apart."""
    # Capping each value's share keeps one common value, such as an amount of 0, from using up every cut.
    capped = np.minimum(sizes, 2 * (sizes.sum() - sizes.max()) / bands)
    edges = np.unique(
        np.quantile(distinct, np.linspace(0, 1, bands + 1), weights=capped, method="inverted_cdf")
    )
    room = np.minimum(np.diff(edges)[:-1], np.diff(edges)[1:])
    digits = -np.floor(np.log10(room)).astype(int)
    cuts = [round(edge, digit) for edge, digit in zip(edges[1:-1].tolist(), digits.tolist(), strict=True)]
    return np.unique(cuts or distinct[1:2])


def _commonest(values: pd.Series, mass: np.ndarray, most: int) -> Levels:
    found = categorize(values)
    sizes = np.bincount(found.codes + 1, mass, minlength=len(found.names) + 1)[1:]
    kept = np.sort(np.argsort(-sizes, kind="stable")[:most])
    recode = np.r_[np.full(len(found.names), len(kept)), len(kept) + 1]
    recode[kept] = np.arange(len(kept))
    names = tuple(found.names[code] for code in kept)
    exact = found.codes.astype(np.intp) + 1 if len(found.names) > most else None
    return Levels(str(values.name), recode[found.codes], (*names, OTHER, MISSING), values=names, exact=exact)


def _date(days: float) -> str:
    return str(np.datetime64(int(days), "D"))


def _date_band(low: float | None, high: float | None) -> str:
    ends = (("from", low), ("before", high))
    return ", ".join(f"{word} {_date(days)}" for word, days in ends if days is not None)
