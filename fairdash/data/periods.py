"""Dates as months, quarters or years."""

import numpy as np
import pandas as pd

from fairdash.data.dates import ambiguous_dates, holds_dates, known_dates
from fairdash.data.values import FILE, Categories, is_numeric, refuse_rows
from fairdash.settings import Period

PER_YEAR = {Period.MONTH: 12, Period.QUARTER: 4, Period.YEAR: 1}
_NAMES = {Period.MONTH: "{}-{:02}", Period.QUARTER: "{}-Q{}", Period.YEAR: "{}"}
_MONTH_IN_NAME = r"(?<!\d)((?:19|20)\d\d)[-_. ]?(0[1-9]|1[0-2])(?:\d\d)?(?!\d)"


def date_columns(frame: pd.DataFrame) -> list[str]:
    """Those of a table that `with_dates` has seen, with any whose order of day and month is still open."""
    others = [name for name in frame if not holds_dates(frame[name])]
    undecided = ambiguous_dates(frame[others])
    return [name for name in frame if name not in others or name in undecided]


def periods_of(values: pd.Series, period: Period) -> Categories:
    """Each row's period, named as "2024-03", "2024-Q1" or "2024", in order of time."""
    per_year = PER_YEAR[period]
    codes, numbers = pd.factorize(_months(values, period) * per_year // 12, sort=True)
    return Categories(
        codes, tuple(_NAMES[period].format(int(n // per_year), int(n % per_year) + 1) for n in numbers)
    )


def _months(values: pd.Series, period: Period) -> np.ndarray:
    """Months since the year 0, NaN where there is no date."""
    if values.name == FILE:
        codes, names = pd.factorize(values)
        year, month = pd.Series(names, dtype="str").str.extract(_MONTH_IN_NAME).astype(float).to_numpy().T
        months = (12 * year + month - 1)[codes]
        refuse_rows(
            values,
            np.isnan(months),
            "With no column of dates, each file's name must hold its month",
            "Name the files as in 2024-03.csv.",
        )
        return months
    if period == Period.YEAR and is_numeric(values) and values.dropna().isin(range(1000, 3000)).all():
        return 12 * values.to_numpy(dtype=float, na_value=np.nan)
    dates = known_dates(values).dt
    return (12 * dates.year + dates.month - 1).to_numpy(dtype=float, na_value=np.nan)
