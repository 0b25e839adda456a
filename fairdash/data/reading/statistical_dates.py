"""Dates in Stata, SPSS and SAS files, where only its display format tells a date from a number.

pyreadstat converts few of these formats, and takes the seconds under SAS's DTDATE for days.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa

_DAY = 86_400
_DATE, _MOMENT, _TIME = pa.date32(), pa.timestamp("us"), pa.time64("us")
_FIRST, _LAST = (np.datetime64(day, "s").astype(np.int64) for day in ("0001-01-01", "9999-12-31T23:59:59"))


class _Family(NamedTuple):
    """Formats that match `pattern` show a `kind` of value, stored in units of so many `seconds` since `epoch`."""

    pattern: str
    kind: pa.DataType
    seconds: float
    epoch: str = "1960-01-01"


_STATA = (
    _Family(r"%-?t[cC][Hh]{2}:MM.*", _TIME, 0.001),
    _Family(r"%-?t[cC].*", _MOMENT, 0.001),
    _Family(r"%-?t?d.*", _DATE, _DAY),
)
_SPSS = (
    _Family(r"D?TIME", _TIME, 1),
    _Family(r"DATETIME|YMDHMS", _MOMENT, 1, "1582-10-14"),
    _Family(r"[AEJS]?DATE|MOYR|QYR|WKYR", _DATE, 1, "1582-10-14"),
)
_SAS = (
    _Family(r"TIME(AMPM)?|HHMM|TOD|([BE]|IS)8601TM", _TIME, 1),
    _Family(
        r"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM[A-Z]*|EURDFDT|([BE]|IS)8601D[NTXZ]",
        _MOMENT,
        1,
    ),
    _Family(
        r"DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|WEEK(DATE|DATX|DAY|[UVW])|WORDDAT[EX]"
        r"|JULIAN|JULDAY|YEAR|QTRR?|MONTH|MONNAME|DAY|DOWNAME|NLDATE[A-Z]*|EURDF(DD|DE|MY|WDX|WKX)|([BE]|IS)8601DA",
        _DATE,
        _DAY,
    ),
)
_FAMILIES = {"read_dta": _STATA, "read_sav": _SPSS, "read_sas7bdat": _SAS, "read_xport": _SAS}
_STATA_PERIOD = re.compile(r"%-?t([wmqh])")
_STATA_MONTHS = {"m": 1, "q": 3, "h": 6}


def shows_date(reader: str, display: str) -> bool:
    """Whether this format, in a file for this reader of pyreadstat's, is one of dates or times."""
    return bool(_family_of(reader, display) or _STATA_PERIOD.match(display))


def as_displayed(stored: pa.ChunkedArray, reader: str, display: str) -> pa.ChunkedArray:
    """The dates or times that the numbers stand for. Any other column stays, as do numbers beyond the calendar."""
    if pa.types.is_string(stored.type) or not shows_date(reader, display):
        return stored
    numbers = stored.cast(pa.float64()).to_numpy()
    blank, numbers = np.isnan(numbers), np.nan_to_num(numbers)
    if family := _family_of(reader, display):
        kind, seconds = (
            family.kind,
            numbers * family.seconds + np.datetime64(family.epoch, "s").astype(np.int64),
        )
    else:
        kind, seconds = (
            _DATE,
            _stata_starts(numbers, display.lstrip("%-")[1]).astype("datetime64[s]").astype(float),
        )
    if not ((seconds >= _FIRST) & (seconds <= _LAST)).all():
        return stored
    moments = pa.array(np.round(seconds * 1e6).astype("datetime64[us]"), mask=blank)
    return pa.chunked_array([moments.cast(kind)])


def _family_of(reader: str, display: str) -> _Family | None:
    return next((one for one in _FAMILIES[reader] if re.fullmatch(rf"({one.pattern})[\d.]*", display)), None)


def _stata_starts(numbers: np.ndarray, unit: str) -> np.ndarray:
    """The first days of weeks, months, quarters or half-years that are counted from 1960."""
    periods = np.floor(numbers).astype(np.int64)
    if unit != "w":
        return np.datetime64("1960-01") + _STATA_MONTHS[unit] * periods
    # Each of Stata's years has 52 weeks, and the first begins on 1 January.
    years, weeks = np.divmod(periods, 52)
    return (np.datetime64("1960") + years).astype("datetime64[D]") + 7 * weeks
