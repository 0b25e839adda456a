"""Turning a numeric column into bands."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from fairdash.data.conditions import band_name
from fairdash.data.values import Categories, as_numbers, is_numeric
from fairdash.errors import InputError

AGE_CUTS = (25.0, 40.0, 60.0)
# Whole numbers with no more distinct values than this may be codes for groups, which banding would mix up.
MAX_CODES = 50
FEW_VALUES = 10
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
# Nobody writes the number 0 as 000, so "30,000" alone is one number, while "100,200" is two.
_ROUND_THOUSANDS = re.compile(r"^\s*-?\d+(,000)+\s*$")


def default_cuts(values: pd.Series, counts: np.ndarray | None = None) -> tuple[float, ...]:
    """Usual bands for an age and quartiles for other amounts; none where the values look like codes."""
    if not is_numeric(values):
        return ()
    numbers = as_numbers(values, "protected")
    present = ~np.isnan(numbers)
    distinct = pd.unique(numbers[present])
    if len(distinct) <= FEW_VALUES:
        return ()
    if "age" in re.split(r"[^a-z]+", str(values.name).lower()) and 40 <= distinct.max() <= 125:
        return AGE_CUTS
    if len(distinct) <= MAX_CODES and (distinct == distinct.round()).all():
        return ()
    weights = None if counts is None else counts[present]
    quartiles = np.quantile(numbers[present], [0.25, 0.5, 0.75], method="inverted_cdf", weights=weights)
    cuts = sorted({float(cut) for cut in quartiles if cut > distinct.min()})
    return tuple(cuts) or (float(np.sort(distinct)[1]),)


def banded(values: pd.Series, cuts: Sequence[float]) -> Categories:
    """Left-closed bands: a value equal to a cut goes into the band above it."""
    numbers = as_numbers(values, "banded")
    edges = sorted({float(cut) for cut in cuts})
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, side="right"))
    return Categories(codes, tuple(band_name(low, high) for low, high in pairwise([None, *edges, None])))


def parse_cuts(text: str) -> tuple[float, ...]:
    """Read cuts typed as `25, 40, 60`, `25,40,60` or `30,000, 50,000`."""
    items = [item for item in re.split(r",?[;\s]+", text.strip(", ")) if item]
    if len(items) > 1 or _ROUND_THOUSANDS.search(text):
        items = [item.replace(",", "") if _THOUSANDS.fullmatch(item) else item for item in items]
    parts = [part for item in items for part in item.split(",") if part]
    try:
        cuts = [float(part) for part in parts]
    except ValueError:
        cuts = [np.nan]
    if not np.isfinite(cuts).all():
        raise InputError(f'"{text}" is not a list of numbers. Write the cuts like this: 25, 40, 60')
    in_order = sorted(set(cuts))
    tangled = re.search(r"\d,\d{3}\b", text) and cuts not in (in_order, in_order[::-1])
    decimal_commas = len(items) > 1 and all(item.count(",") == 1 for item in items)
    if tangled or decimal_commas or any(re.fullmatch(r"0\d\d|-?[1-9]\d\.000", part) for part in parts):
        raise InputError(
            f'The cuts "{text}" can be read in two ways. Write each number without a mark for thousands, and with '
            "a point for decimals, like this: 30000, 50000 or 0.5, 1.5"
        )
    return tuple(in_order)
