"""A last row that holds the sums of the others, and is no person."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.data.values import is_numeric

TOTAL = re.compile(
    r"((grand|sub|overall) ?)?(totals?|totaal|totale|sum|summe|suma|somme|gesamt\w*|average|mean)\b", re.I
)
_MANY_ROWS = 10
"""Among this many rows, one does not equal the sum of the others by chance."""


def ends_with_sums(frame: pd.DataFrame, protected: Sequence[str]) -> bool:
    """Whether the last row is in no group, and an amount in it is the sum of those above."""
    if len(frame) < 3:
        return False
    for name in protected:
        if name in frame and not is_numeric(frame[name]) and not _names_no_group(frame[name]):
            return False
    return any(_ends_with_sum(values) for _, values in frame.items() if is_numeric(values))


def _names_no_group(values: pd.Series) -> bool:
    last = values.iloc[-1]
    if not isinstance(last, str):
        return bool(pd.isna(last) is True)
    if not last.strip() or TOTAL.match(last):
        return True
    return len(values) > _MANY_ROWS and not (values.iloc[-1_000:-1].astype("str") == last).any()


def _ends_with_sum(values: pd.Series) -> bool:
    last = values.iloc[-1]
    # The first comparison spares a pass over nearly every column.
    if pd.isna(last) or not last > values.iloc[-1_000:-1].max():
        return False
    above = values.iloc[:-1]
    if above.count() < 2 or not last > above.max():
        return False
    return bool(np.isclose(float(last), float(above.sum()), rtol=1e-6, atol=0.01))
