"""A test on one column's values, and how it is typed."""

import csv
import re
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from math import inf, isfinite, nextafter

from fairdash.errors import InputError

_TYPED = re.compile(r"(.+?)\s*(!=|>=|<=|==?|<|>)\s*(.*)", re.DOTALL)


class Period(StrEnum):
    """The length of the periods in which an audit is repeated."""

    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


@dataclass(frozen=True, kw_only=True)
class Condition:
    """A test on one column: its value is one of `values`, or else lies in `low <= value < high`.

    None among `values` stands for a missing value. `negated` turns the test round. A date lies in
    `since <= day < before`, each written as 2024-12-31. With `period`, the values name periods, such as "2024-03".
    """

    column: str
    values: tuple[str | None, ...] = ()
    low: float | None = None
    high: float | None = None
    since: str | None = None
    before: str | None = None
    negated: bool = False
    period: Period | None = None

    @classmethod
    def parse(cls, text: str) -> "Condition":
        """Read `COL=A,B`, `COL!=A`, or `COL` with one of `>=`, `>`, `<`, `<=` and a number or a date."""
        if (match := _TYPED.fullmatch(text.strip())) is None:
            raise InputError(
                f'The condition "{text}" compares nothing. Write it like one of these: region=North,South, '
                "status!=Pending, age>=18 or applied<2024-07-01."
            )
        column, sign, operand = match.groups()
        if sign in ("=", "==", "!="):
            values = next(csv.reader([operand.replace("\n", " ")], skipinitialspace=True), None) or [""]
            return cls(column=column, values=tuple(v.strip() or None for v in values), negated=sign == "!=")
        try:
            limit = float(operand)
        except ValueError:
            return cls._on_dates(column, sign, operand)
        if not isfinite(limit):
            raise InputError(f'The condition "{text}" needs a finite number. Give one such as 18.')
        if sign in (">", "<="):
            limit = nextafter(limit, inf)
        return cls(column=column, low=limit) if sign[0] == ">" else cls(column=column, high=limit)

    @classmethod
    def _on_dates(cls, column: str, sign: str, operand: str) -> "Condition":
        try:
            day = date.fromisoformat(operand)
            if sign in (">", "<="):
                day += timedelta(days=1)
        except (ValueError, OverflowError) as error:
            raise InputError(
                f'"{column}" is compared with "{operand}", which is neither a number nor a date. Write it like '
                "this: 18, 0.5 or 2024-12-31."
            ) from error
        if sign[0] == ">":
            return cls(column=column, since=day.isoformat())
        return cls(column=column, before=day.isoformat())

    @property
    def on_dates(self) -> bool:
        return self.since is not None or self.before is not None

    @property
    def is_empty(self) -> bool:
        """Whether it names no value and no limit."""
        return not (self.values or self.on_dates) and self.low is None and self.high is None
