"""Dates written as text.

A table keeps the text, since a model may have been fitted on it and a saved analysis holds its hash.
`with_dates` records in `frame.attrs` which columns hold dates and which way round, because a few of the rows
may no longer show that. pandas hands `attrs` on to every selection of rows or columns.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.data.values import as_text, refuse_rows
from fairdash.errors import InputError
from fairdash.settings import Reading

_ATTRIBUTE = "fairdash day first"
_NO_DATE = ("", "na", "n/a", "nan", "nat", "null", "none", "unknown", "?", "-", ".")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_OPENING = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d|\d{{4}}-\d\d$|\d\d?([-/])\d\d?\1\d\d|\d\d\.\d\d\.\d\d|\d\d?\. ?\d\d?\. ?\d{{4}}"
    rf"|([a-z]+,? )?(\d\d?[a-z.]*[- /]?)?{_MONTH}[- /,]*\d"
)
_CLEANING = (
    (r"(t|:|,? )\d\d?:\d\d.*$", ""),
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", ""),
    (r"(\d)(st|nd|rd|th)\b", r"\1"),
    (rf"{_MONTH}", r" \1 "),
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3"),
    (r"[-/., ]+", " "),
)
_ONE_WAY = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%b %Y", "%Y %m")
_TWO_WAYS = {True: ("%d %m %Y", "%d %m %y"), False: ("%m %d %Y", "%m %d %y")}
_FIRST_ROWS = 200
# The first months of .NET, SQL Server and spreadsheets, and years that stand for "no end". They are given as whole
# months because an engine returns no days.
_PLACEHOLDER_MONTHS, _PLACEHOLDER_YEARS_FROM = (1_01, 1753_01, 1899_12, 1900_01), 2999


def with_dates(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The same table, knowing its columns of dates. Those that can be read two ways are not among them."""
    orders = _orders(frame, reading)
    settled = {name: order for name, order in orders.items() if order is not None}
    if not settled:
        return frame
    frame = frame.copy(deep=False)
    frame.attrs[_ATTRIBUTE] = settled
    return frame


def ambiguous_dates(frame: pd.DataFrame) -> list[str]:
    """The columns for which the user must say whether the day or the month comes first."""
    return [name for name, order in _orders(frame, Reading()).items() if order is None]


def with_dates_as_text(reading: Reading, frame: pd.DataFrame) -> Reading:
    """A reading under which a model takes this table's dates as categories."""
    return replace(reading, types=dict.fromkeys(_orders(frame, reading), "text") | reading.types)  # type: ignore[arg-type]


def holds_dates(values: pd.Series) -> bool:
    typed = pd.api.types.is_datetime64_any_dtype(values) or isinstance(values.dtype, pd.PeriodDtype)
    return typed or values.name in values.attrs.get(_ATTRIBUTE, ())


def as_dates(values: pd.Series) -> pd.Series:
    """The column as dates, NaT where there is none. Text gives the day as written, and a period its start."""
    if isinstance(values.dtype, pd.PeriodDtype):
        return values.dt.start_time
    if pd.api.types.is_datetime64_any_dtype(values):
        return values
    codes, texts = _spellings(values)
    readings = _readings(texts)
    known = values.attrs.get(_ATTRIBUTE, {}).get(values.name)
    fitting = _fitting(readings)
    if known is None and len(fitting) == 2 and not readings[True].equals(readings[False]):
        example = values.iloc[np.append(readings[True] != readings[False], False)[codes].argmax()]
        raise InputError(
            f'Dates such as "{example}" in "{values.name}" can be read with the day or the month first. Say which '
            "comes first.",
            option=("day_first", "month_first"),
        )
    dates = readings[max(readings, key=lambda order: (readings[order].count(), order == known))]
    refuse_rows(
        values,
        np.append(dates.isna(), False)[codes],
        "This column must hold dates",
        "Write them all in one way, such as 2024-12-31.",
    )
    return dates.reindex(codes).set_axis(values.index).rename(values.name)


def known_dates(values: pd.Series) -> pd.Series:
    """As `as_dates`, with NaT also for placeholders such as 1900-01-01 and 9999-12-31."""
    dates = as_dates(values)
    year, month = dates.dt.year, dates.dt.month
    return dates.mask((100 * year + month).isin(_PLACEHOLDER_MONTHS) | (year >= _PLACEHOLDER_YEARS_FROM))


def as_days(values: pd.Series) -> np.ndarray:
    """Dates as days since 1970, NaN where there is none. A time in the ISO spelling adds its part of a day."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = as_dates(values)
    moments = pd.to_datetime(values, errors="coerce", utc=True, format="ISO8601")
    if moments.count() < values.count():
        moments = pd.to_datetime(as_dates(values), utc=True)
    return ((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(dtype=np.float64)


def _orders(frame: pd.DataFrame, reading: Reading) -> dict[str, bool | None]:
    """For each column of dates, whether the day comes first. One column can settle that for the others."""
    found = {
        str(name): _readings(_spellings(values)[1])
        for name, values in frame.items()
        if name not in reading.types and _opens_with_dates(values)
    }
    fitting = {name: _fitting(readings) for name, readings in found.items()}
    evident = {orders[0] for orders in fitting.values() if len(orders) == 1}
    usual = evident.pop() if reading.day_first is None and len(evident) == 1 else reading.day_first
    return {
        name: orders[0] if len(orders) == 1 or found[name][True].equals(found[name][False]) else usual
        for name, orders in fitting.items()
        if orders
    }


def _opens_with_dates(values: pd.Series) -> bool:
    if not pd.api.types.is_string_dtype(values.dtype):
        return False
    first = values.iloc[:_FIRST_ROWS].dropna()
    texts = (str(value).strip().lower() for value in (first if len(first) else values.dropna()[:_FIRST_ROWS]))
    return bool(_OPENING.match(next((text for text in texts if text not in _NO_DATE), "")))


def _spellings(values: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each row's position among the distinct days, or -1, and those days in a plain form such as "3 mar 2024"."""
    codes, distinct = pd.factorize(values)
    texts = pd.Series(distinct if distinct.dtype == "str" else map(as_text, distinct), dtype="str")
    texts = texts.str.strip().str.lower().str.replace(*_CLEANING[0], regex=True)
    day, days = pd.factorize(texts.mask(texts.isin(_NO_DATE)))
    for pattern, replacement in _CLEANING[1:]:
        days = days.str.replace(pattern, replacement, regex=True)
    return np.append(day, -1)[codes], pd.Series(days.str.strip())


def _readings(texts: pd.Series) -> dict[bool, pd.Series]:
    """The dates with the day first and with the month first. Most spellings give the same either way."""

    def read(formats: tuple[str, ...], dates: pd.Series) -> pd.Series:
        for written in formats:
            if dates.hasnans:
                dates = dates.fillna(pd.to_datetime(texts[dates.isna()], format=written, errors="coerce"))
        return dates

    plain = read(_ONE_WAY, pd.Series(pd.NaT, texts.index, dtype="datetime64[us]"))
    return {order: read(formats, plain) for order, formats in _TWO_WAYS.items()}


def _fitting(readings: dict[bool, pd.Series]) -> list[bool]:
    return [order for order, dates in readings.items() if not dates.hasnans]
