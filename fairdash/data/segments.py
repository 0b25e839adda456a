"""Who is in which segment: the values of the `by` columns, with a date cut into periods."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.bins import banded, default_cuts, is_age
from fairdash.data.dates import holds_dates, with_dates
from fairdash.data.groups import Groups, cross
from fairdash.data.periods import date_columns, periods_of
from fairdash.data.recoding import read_column
from fairdash.data.values import FILE, Categories, as_text, categorize, column, is_numeric
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.policy import GroupKey
from fairdash.prose import listed
from fairdash.settings import ColumnType, Condition, Period, Reading, Settings

MAX_SEGMENTS = 1_000


@dataclass(frozen=True, eq=False)
class Segmenting:
    """The segments by every column, by all but the `date`, and by the date alone. None where there is no column."""

    crossed: Groups
    plain: Groups | None
    periods: Groups | None
    date: str | None
    period: Period

    def conditions(self, columns: Sequence[str], key: GroupKey) -> tuple[Condition, ...]:
        """What singles out the rows of one segment."""
        return tuple(map(self._condition, columns, key))

    def _condition(self, name: str, value: str | None) -> Condition:
        cuts = sorted(set(self.crossed.bins.get(name, ())))
        if not cuts or value is None:
            return Condition(column=name, values=(value,), period=self.period if name == self.date else None)
        band, edges = banded(pd.Series([], dtype=float), cuts).names.index(value), [None, *cuts, None]
        return Condition(column=name, low=edges[band], high=edges[band + 1])


def check_factor(name: str, settings: Settings) -> None:
    if name in (*settings.protected, settings.score, settings.prediction):
        raise InputError(
            f'People who are alike in "{name}" cannot differ in group or decision. Choose another factor.'
        )


def segment_columns(frame: pd.DataFrame, settings: Settings) -> tuple[tuple[str, ...], str | None]:
    """The columns that make the segments, and the date among them. A period alone takes the table's only date."""
    columns = tuple(dict.fromkeys(settings.by))
    for name in columns:
        column(frame, name, "segment")
        check_factor(name, settings)
    dates = _dates_among(frame, columns, settings.period)
    if settings.period and not dates:
        dates = date_columns(frame) or _dates_among(frame, frame.columns, Period.MONTH)
        if not dates:
            raise InputError(
                f"No column holds dates, so the people cannot be divided by {settings.period}. Add one with "
                "dates such as 2024-12-31."
            )
    if len(dates) > 1:
        raise InputError(f"{listed(dates)} hold dates. Choose one of them.", option="by", example=dates[0])
    return tuple(dict.fromkeys([*columns, *dates])), next(iter(dates), None)


def _dates_among(frame: pd.DataFrame, columns: Iterable[str], period: Period | None) -> list[str]:
    """Those that open with a date, so that a faulty one further down is refused. Failing that, years or files."""

    def opens_with_date(values: pd.Series) -> bool:
        first = values.iloc[values.notna().to_numpy().argmax() :].head(1).to_frame()
        return bool(date_columns(with_dates(first, Reading())))

    def gives_periods(values: pd.Series) -> bool:
        years = period == Period.YEAR and is_numeric(values) and values.dropna().between(1900, 2100).all()
        return bool(period) and (years or values.name == FILE)

    dates = [name for name in columns if holds_dates(frame[name]) or opens_with_date(frame[name])]
    return dates or [name for name in columns if gives_periods(frame[name])]


def make_segments(frame: pd.DataFrame, settings: Settings, counts: np.ndarray | None = None) -> Segmenting:
    columns, date = segment_columns(frame, settings)
    period = settings.period or Period.MONTH
    plain = {name: read_column(frame, name, "segment", settings) for name in columns if name != date}
    bins = {name: cuts for name, values in plain.items() if (cuts := _cuts(values, settings, counts))}
    parts = {
        name: periods_of(frame[name], period)
        if name == date
        else _values(plain[name], bins.get(name), settings)
        for name in columns
    }

    def by(names: Sequence[str]) -> Groups:
        return replace(cross({name: parts[name] for name in names}, check_segments), bins=bins)

    crossed, others = by(columns), [name for name in columns if name != date]
    if date is None or not others:
        return Segmenting(crossed, crossed if others else None, None if others else crossed, date, period)
    return Segmenting(crossed, by(others), by([date]), date, period)


def _cuts(values: pd.Series, settings: Settings, counts: np.ndarray | None) -> tuple[float, ...]:
    """Whole numbers other than ages are taken as codes, since bands would mix up branches or departments."""
    if values.name in settings.bins or not is_numeric(values):
        return settings.bins.get(str(values.name), ())
    whole = pd.api.types.is_integer_dtype(values) or (values.dropna() % 1 == 0).all()
    amount = settings.types.get(str(values.name)) == ColumnType.AMOUNT
    return default_cuts(values, counts, amount=amount) if amount or is_age(values) or not whole else ()


def _values(values: pd.Series, cuts: tuple[float, ...] | None, settings: Settings) -> Categories:
    name = str(values.name)
    if cuts:
        note = Note(Kind.ASSUMED, f'"{name}" was cut into bands at {", ".join(map(as_text, cuts))}.', "bins")
        return replace(banded(values, cuts), notes=() if name in settings.bins else (note,))
    # Looking at the first rows refuses an id column before millions of its values are spelled out.
    check_segments([name], len(categorize(values.iloc[: 10 * MAX_SEGMENTS]).names))
    return categorize(values)


def check_segments(columns: Sequence[str], segments: int) -> None:
    if segments > MAX_SEGMENTS:
        raise InputError(
            f"Dividing by {listed(columns)} gives more than {MAX_SEGMENTS:,} segments, which is the limit. Choose "
            "fewer columns or a longer period, or cut numbers into bands.",
            option="bins",
        )
