"""Counting people inside Polars, DuckDB or Spark, so that only a table of counts comes back."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import narwhals as nw
import pandas as pd

from fairdash.data.column_names import with_column_names
from fairdash.data.dates import with_dates
from fairdash.data.groups import MAX_GROUPS
from fairdash.data.one_hot import with_one_hot
from fairdash.data.recoding import without_bands
from fairdash.data.segments import MAX_SEGMENTS, make_segments, segment_columns
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.values import CELL, ROWS, as_text, column
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.settings import ColumnType, Settings
from fairdash.task import DECISIONS

EXACT_SCORES = 10_000
MAX_CELLS = 2_000_000
_PROBE_ROWS = 100_000
_DATE_ROWS = 1_000
_BAD_COUNT = "fairdash bad count"


def count_people(
    native: Any, settings: Settings, thresholds: Iterable[float] = ()
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """One row for each combination of the values that these settings look at, and notes on what was lost.

    The table serves these settings only: a number that matters only by its band keeps only its band.
    """
    frame = nw.from_native(native).lazy()
    schema = frame.collect_schema()
    if not (settings.score or settings.prediction):
        raise InputError(
            "The rows stay in their engine, so no model can be trained or run on them here. Add the model's "
            "output as a column and name it.",
            option=("score", "prediction"),
        )
    if not settings.has_people_in_groups:
        raise InputError(
            "The rows stay in their engine, which returns only counts, but paired tests and estimated groups need "
            "single rows. Pass one file or a pandas frame."
        )
    if settings.person or settings.stage_log:
        raise InputError(
            f'The rows stay in their engine, which returns only counts, so the rows of one "{settings.person}" cannot '
            "be kept together. Pass one file or a pandas frame, or keep one row for each person. If each "
            "row is another person, say so.",
            option=("person", "confirm"),
        )
    settings = with_column_names(settings, schema.names())
    settings, date = _with_date(frame, settings)
    cuts = _cuts_by_column(settings)
    if settings.age_at and settings.age_at in schema.names():
        cuts[settings.age_at] = []
    for name in (*cuts, *filter(None, [settings.count])):
        column(pd.DataFrame(columns=schema.names()), name, "chosen")
    for name in filter(None, (settings.score, settings.count)):
        if not (schema[name].is_numeric() or schema[name] == nw.Boolean):
            raise InputError(f'"{name}" must hold numbers, but its type is {schema[name]}. Cast it first.')

    probe = frame.select(list(cuts)).head(_PROBE_ROWS).collect(backend="pyarrow")
    for name in () if settings.age_at else settings.protected:
        if name in cuts and not cuts[name] and probe[name].n_unique() > 5 * MAX_GROUPS:
            raise InputError(
                f'"{name}" has over {5 * MAX_GROUPS:,} values, and the limit is {MAX_GROUPS} groups. Choose '
                "another column, or cut it into bands.",
                option="bins",
            )
    keys = {name: _key(name, schema[name], edges) for name, edges in cuts.items()}
    by_day = settings.age_at == date or any(one.column == date for one in settings.filters)
    if date is not None and not schema[date].is_numeric() and not by_day:
        keys[date] = _month(date, schema[date])
    notes = _zone_notes(frame, [name for name in cuts if schema[name] == nw.Datetime])
    steps = _steps(frame, {name: keys[name] for name in settings.by if name in keys}, date, settings)
    as_they_are = settings.task != DECISIONS or settings.score in settings.recode
    if settings.score and not as_they_are and _many_scores(frame, probe, settings.score, steps):
        exact = sorted(t for t in {settings.threshold, *thresholds} if t is not None and math.isfinite(t))
        keys[settings.score], rounded = _on_grid(frame, settings.score, exact, steps)
        notes += rounded
    return _group(frame, keys, settings.count), notes


def _with_date(frame: nw.LazyFrame, settings: Settings) -> tuple[Settings, str | None]:
    """The settings with the date, which the first rows reveal, among the columns of the segments."""
    if not (settings.by or settings.period):
        return settings, None
    first = frame.head(_DATE_ROWS).collect(backend="pyarrow").to_arrow().to_pandas(date_as_object=False)
    columns, date = segment_columns(
        with_dates(with_one_hot(first, settings.one_hot), settings.reading), settings
    )
    return replace(settings, by=columns), date


def _zone_notes(frame: nw.LazyFrame, moments: list[str]) -> tuple[str, ...]:
    """DuckDB and Spark keep no zone with a column: their session has one for all."""
    if not (frame.implementation.is_duckdb() or frame.implementation.is_spark_like()):
        return ()
    schema: Any = frame.collect_schema()
    return tuple(
        f'Days and months in "{name}" are those of the engine\'s time zone, {schema[name].time_zone}.'
        for name in moments
        if schema[name].time_zone
    )


def _month(name: str, dtype: Any) -> nw.Expr:
    """A date as its month, where the engine can tell it. Other spellings come back as they are."""
    if dtype in (nw.Date, nw.Datetime):
        return nw.col(name).dt.truncate("1mo").cast(nw.String).str.slice(0, 7)
    text = nw.col(name).cast(nw.String)
    return nw.when(text.str.contains(r"^\d{4}-\d\d-")).then(text.str.slice(0, 7)).otherwise(text)


def _steps(frame: nw.LazyFrame, by: dict[str, nw.Expr], date: str | None, settings: Settings) -> int:
    """How many distinct scores are kept exact. More segments get fewer, and too many are refused now."""
    if not by:
        return EXACT_SCORES
    if plain := {name: key for name, key in by.items() if name != date}:
        # The first rows refuse an id without a pass over the table.
        first = frame.head(_PROBE_ROWS).select(**plain).unique().collect(backend="pyarrow").to_pandas()
        make_segments(first, replace(settings, by=tuple(plain), period=None))
    found = len(frame.select(**by).unique().head(MAX_SEGMENTS).collect(backend="pyarrow"))
    if found <= 10:
        return EXACT_SCORES
    return EXACT_SCORES // (10 if found <= 100 else 100)


def _cuts_by_column(settings: Settings) -> dict[str, list[float]]:
    """The columns needed, each with the cuts at which it is compared, or none if its own values matter."""
    conditions = [
        *settings.filters,
        *settings.focus,
        *(c for rule in settings.subgroups.values() for c in rule),
    ]
    grouped = (
        *settings.protected,
        *settings.within,
        *settings.controls,
        *settings.bins,
        *settings.recode,
        *(name for name, kind in settings.types.items() if kind != ColumnType.IGNORE),
        *settings.by,
        *settings.stages,
    )
    uses: list[tuple[str | None, Iterable[float | None]]] = [
        *((name, settings.bins.get(name or "", ())) for name in grouped if name not in settings.subgroups),
        *((name, ()) for name in settings.recode if without_bands(settings.recode[name])),
        *((c.column, () if c.values else (c.low, c.high)) for c in conditions),
        (settings.label, [settings.label_cut]),
        (settings.list_by, ()),
        *(
            (name, ())
            for name in (
                settings.score,
                settings.prediction,
                settings.weight,
                settings.other_outcome,
                settings.bonus,
            )
        ),
        *((part, ()) for parts in settings.one_hot.values() for part in parts),
    ]
    found = [
        (name, [edge for edge in edges if edge is not None])
        for name, edges in uses
        if name and name not in (*settings.one_hot, EVERY_STAGE)
    ]
    whole = {name for name, edges in found if not edges}
    return {
        name: [] if name in whole else [edge for other, edges in found if other == name for edge in edges]
        for name, _ in found
    }


def _key(name: str, dtype: Any, edges: list[float]) -> nw.Expr:
    if not dtype.is_numeric():
        return nw.col(name) if dtype == nw.Boolean else nw.col(name).cast(nw.String)
    number = _number(name, dtype)
    if not edges:
        return number
    return _raised_to(nw.when(~number.is_null()).then(nw.lit(min(edges) - 1.0)), number, dtype, edges)


def _number(name: str, dtype: Any) -> nw.Expr:
    """With NaN as missing, since the engines sort it above every number."""
    if dtype.is_integer():
        return nw.col(name)
    number = nw.col(name) if dtype.is_float() else nw.col(name).cast(nw.Float64)
    return nw.when(~number.is_nan()).then(number)


def _in_type(value: nw.Expr, dtype: Any) -> nw.Expr:
    """A cut as a column of this type would store it, so that a 32-bit 0.7 reaches a cut at 0.7."""
    return value.cast(nw.Float32 if dtype == nw.Float32 else nw.Float64)


def _raised_to(floor: nw.Expr, number: nw.Expr, dtype: Any, edges: Iterable[float]) -> nw.Expr:
    """The highest of `floor` and the edges that `number` reaches."""
    cuts = [nw.lit(float(edge), nw.Float64) for edge in edges]
    return nw.max_horizontal(floor, *(nw.when(number >= _in_type(cut, dtype)).then(cut) for cut in cuts))


def _many_scores(frame: nw.LazyFrame, probe: nw.DataFrame, score: str, steps: int) -> bool:
    if probe[score].n_unique() > steps:
        return True
    return len(frame.select(score).unique().head(steps + 1).collect(backend="pyarrow")) > steps


def _on_grid(
    frame: nw.LazyFrame, name: str, thresholds: list[float], steps: int
) -> tuple[nw.Expr, tuple[str, ...]]:
    """Scores rounded down to a decimal grid that also has the thresholds asked for."""
    dtype = frame.collect_schema()[name]
    score = _number(name, dtype)
    ends = frame.select(low=score.min(), high=score.max()).collect(backend="pyarrow")
    low, high = map(float, ends.row(0))
    if not math.isfinite(high - low):
        raise InputError(f'The score column must hold finite numbers, but "{name}" has infinity. Correct it.')
    digits = math.floor(math.log10(steps / (high - low)))
    nearest = (score.cast(nw.Float64) * 10.0**digits + 0.5).floor().cast(nw.Float64)

    def cut(index: nw.Expr) -> nw.Expr:
        # Dividing by a column, since an engine may turn division by a constant into an inexact product.
        return index / (index * 0.0 + 10.0**digits) if digits > 0 else index * 10.0**-digits

    grid = cut(nearest - (score < _in_type(cut(nearest), dtype)).cast(nw.Float64))
    also = f" and at {', '.join(map(as_text, thresholds[:8]))}" if thresholds else ""
    note = (
        f"Scores were rounded down to steps of {10.0**-digits:g}. Results are exact at thresholds on that grid"
        f"{also}; any other threshold acts as the next one up, and AUC and the median are approximate."
    )
    return _raised_to(grid, score, dtype, thresholds), (note,)


def _group(frame: nw.LazyFrame, keys: dict[str, nw.Expr], count: str | None) -> pd.DataFrame:
    totals, amounts = {ROWS: nw.len()}, {}
    if count is not None:
        people = _number(count, frame.collect_schema()[count]).cast(nw.Float64)
        keys = keys | {_BAD_COUNT: people.is_null() | (people < 0), "fairdash nobody": people == 0}
        totals[count], amounts[count] = nw.col(count).sum(), people
    cells = frame.select(**keys, **amounts).group_by(list(keys)).agg(**totals).head(MAX_CELLS + 1)
    table = cells.collect(backend="pyarrow").to_pandas()
    if len(table) > MAX_CELLS:
        raise InputError(
            f"{listed(keys)} have over {MAX_CELLS:,} combinations of values, which is the limit. Cut numbers "
            "into bands, or round the weights."
        )
    if count is not None and table[_BAD_COUNT].any():
        raise InputError(
            f'A count must be 0 or more, but "{count}" has a negative or missing one. Correct it.'
        )
    # Engines return groups in any order, and the same data must give the same table.
    table = table.sort_values(list(keys), ignore_index=True).rename_axis(CELL)
    return table.drop(columns=[_BAD_COUNT, "fairdash nobody"], errors="ignore")
