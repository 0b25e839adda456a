"""Turning a numeric column into bands."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from fairdash.data.conditions import band_name
from fairdash.data.values import Categories, as_numbers, is_numeric
from fairdash.data.vocabulary import AGES

AGE_CUTS = (25.0, 40.0, 60.0)
# Whole numbers with no more distinct values than this may be codes for groups, which banding would mix up.
MAX_CODES = 50
FEW_VALUES = 10
OLDEST = 125


def default_cuts(
    values: pd.Series, counts: np.ndarray | None = None, *, amount: bool = False
) -> tuple[float, ...]:
    """Usual bands for an age and quartiles for other amounts.

    None where there are few values, or where they may be codes and the column is not known to be an `amount`.
    """
    if not is_numeric(values):
        return ()
    numbers = as_numbers(values, "protected")
    present = ~np.isnan(numbers)
    distinct = pd.unique(numbers[present])
    if len(distinct) <= FEW_VALUES:
        return ()
    if is_age(values):
        if 40 <= distinct.max() <= OLDEST:
            return AGE_CUTS
    elif not amount and len(distinct) <= MAX_CODES and (distinct == distinct.round()).all():
        return ()
    weights = None if counts is None else counts[present]
    quartiles = np.quantile(numbers[present], [0.25, 0.5, 0.75], method="inverted_cdf", weights=weights)
    cuts = sorted({float(cut) for cut in quartiles if cut > distinct.min()})
    return tuple(cuts) or (float(np.sort(distinct)[1]),)


def is_age(values: pd.Series) -> bool:
    return AGES.occur_in(str(values.name))


def banded(values: pd.Series, cuts: Sequence[float]) -> Categories:
    """Left-closed bands: a value equal to a cut goes into the band above it."""
    numbers = as_numbers(values, "banded")
    edges = sorted({float(cut) for cut in cuts})
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, side="right"))
    return Categories(codes, tuple(band_name(low, high) for low, high in pairwise([None, *edges, None])))
