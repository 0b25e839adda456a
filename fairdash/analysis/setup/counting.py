"""Set-up for a table that stays in Polars, DuckDB or Spark."""

from collections.abc import Iterable
from typing import Any

import narwhals as nw

from fairdash.analysis.setup.describe import ROW_RULES, describe
from fairdash.analysis.source import Source
from fairdash.data.engines import count_people
from fairdash.errors import InputError
from fairdash.settings import Settings

_FIRST_ROWS = 20_000


def counted_source(
    name: str, native: Any, stated: Settings, thresholds: Iterable[float]
) -> tuple[Source, Settings]:
    """The engine's counts. They no longer show what a row stands for, so the first rows settle or ask that."""
    frame = nw.from_native(native)
    first = (
        frame.lazy().head(_FIRST_ROWS).collect(backend="pyarrow").to_arrow().to_pandas(date_as_object=False)
    )
    if stated.selected_count is not None:
        if len(first) == _FIRST_ROWS:
            raise InputError(
                f"A summary in an engine may have under {_FIRST_ROWS:,} rows. Pass a file or pandas frame."
            )
        return Source(name, first), stated
    settings = stated
    if stated.protected and (stated.score or stated.prediction) and not stated.stage_log and len(first):
        settings = describe(Source(name, first), stated, rules=ROW_RULES).complete()[1]
    needs_rows = not settings.has_people_in_groups or (settings.person is not None and stated.person is None)
    if needs_rows and isinstance(frame, nw.DataFrame):
        return Source(name, frame.to_pandas()), stated
    table, notes = count_people(native, settings, thresholds)
    return Source(name, table, notes=notes), settings
