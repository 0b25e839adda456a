"""A folder of Parquet files as one DuckDB relation, with the values that each file has alone."""

import glob
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timezone
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from fairdash.data.column_names import column_finder
from fairdash.data.reading.parquet import period_columns
from fairdash.errors import InputError, missing_extra
from fairdash.prose import listed

# What marks a table whose log says which of its files are current.
_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}


class _Layout(NamedTuple):
    """What files must share to be read in one scan, since DuckDB gives them all the first one's types."""

    types: tuple[tuple[str, pa.DataType], ...]
    periods: tuple[tuple[str, str], ...]
    partitions: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*dict(self.types), *self.partitions]))


@contextmanager
def parquet_folder(folder: Path, needed: Collection[str]) -> Iterator[Any]:
    """Every Parquet file in and below the folder. A column that some lack is left out, or refused if `needed`."""
    try:
        import duckdb
    except ImportError as error:
        raise missing_extra("duckdb", "Reading a folder of Parquet files") from error

    layouts: dict[_Layout, list[Path]] = defaultdict(list)
    for path in _files_in(folder):
        layouts[_layout_of(path, folder)].append(path)
    names = _shared_names(layouts, needed)
    mixed = {name for name in names if len({dict(layout.types).get(name) for layout in layouts}) > 1}
    query = " UNION ALL ".join(_scan(layout, paths, names, mixed) for layout, paths in layouts.items())
    with duckdb.connect(config={"memory_limit": "1GB", "autoinstall_known_extensions": False}) as engine:
        engine.execute("SET enable_progress_bar = false")
        try:
            yield engine.sql(query)
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{cause} Check that the files are whole and have the same columns.") from error


def _files_in(folder: Path) -> list[Path]:
    files = sorted(
        path
        for path in folder.rglob("*.parquet")
        if path.is_file() and not any(map(_is_hidden, path.relative_to(folder).parts))
    )
    if not files:
        raise InputError(
            f'The folder "{folder}" has no .parquet files. Name a table\'s file, or such a folder.'
        )
    parents = {parent.resolve() for parent in {path.parent for path in files}}
    for place in parents.union(*(parent.parents for parent in parents)):
        for mark, kind in _LOGS.items():
            if any(place.glob(mark)):
                raise InputError(
                    f'"{place}" is a table of {kind}, whose folder also keeps the files of deleted and replaced rows. '
                    "Export its current rows as plain Parquet, or open it with Polars, DuckDB or Spark and pass that "
                    "frame to fairdash.audit."
                )
    return files


def _is_hidden(name: str) -> bool:
    """Spark and Arrow skip these too. `_temporary` holds copies of rows from a write that was cut short."""
    return name.startswith((".", "_")) and "=" not in name


def _layout_of(path: Path, folder: Path) -> _Layout:
    try:
        schema = pyarrow.parquet.read_schema(path)
    except (OSError, pa.ArrowException) as error:
        raise InputError(
            f'Cannot read "{path}" ({error}). Export it again, or move it out of the folder.'
        ) from error
    partitions = _keys_in(path.relative_to(folder).parent)
    # DuckDB takes partitions from the whole path, and lets them replace a file's own columns.
    if partitions and (hidden := set(_keys_in(folder)) & set(schema.names)):
        raise InputError(
            f'The path "{folder}" gives a value to {listed(hidden)}, which the files have too. Run the command '
            'inside the folder, with "." as the table.'
        )
    types = ((field.name, getattr(field.type, "storage_type", field.type)) for field in schema)
    return _Layout(
        tuple((name, kind) for name, kind in types if not name.startswith("__index_level_")),
        tuple(period_columns(schema).items()),
        partitions,
    )


def _keys_in(folder: Path) -> tuple[str, ...]:
    """The column names in a path such as year=2024/state=NY."""
    return tuple(part.partition("=")[0] for part in folder.parts if part.count("=") == 1)


def _shared_names(layouts: dict[_Layout, list[Path]], needed: Collection[str]) -> list[str]:
    """The columns that every file has, as the first one spells them."""
    names: list[str] = []
    for layout in layouts:
        find = column_finder(names)
        names += [name for name in layout.names if find(name) not in names]
    wanted = set(map(column_finder(names), needed))
    for layout, (path, *_) in layouts.items():
        find = column_finder(layout.names)
        lacking = [name for name in names if find(name) not in layout.names]
        if missed := [name for name in lacking if name in wanted]:
            raise InputError(
                f'"{path}" lacks {listed(missed)}, which other files have. Give all the files the same columns, or '
                "move it out of the folder."
            )
        names = [name for name in names if name not in lacking]
    return names


def _scan(layout: _Layout, paths: list[Path], names: list[str], mixed: set[str]) -> str:
    find = column_finder(layout.names)
    values = (f"{_value(layout, find(name), mixed=name in mixed)} AS {_quoted(name)}" for name in names)
    files = ", ".join(_text(glob.escape(str(path))) for path in paths)
    return f"SELECT {', '.join(values)} FROM read_parquet([{files}], hive_partitioning = {bool(layout.partitions)})"


def _value(layout: _Layout, name: str, *, mixed: bool) -> str:
    """The column in SQL. `mixed` says that other files store it in another type."""
    kind, column = dict(layout.types).get(name), _quoted(name)
    if kind is None or name in layout.partitions:
        return column
    if frequency := dict(layout.periods).get(name):
        return _period_start(column, frequency)
    if pa.types.is_timestamp(kind) and kind.tz:
        # DuckDB keeps only the instant, and would show it in this computer's zone.
        zone = pd.Timestamp(0, tz=kind.tz).tzinfo
        if isinstance(zone, timezone):
            return f"(timezone('UTC', {column}) + to_seconds({zone.utcoffset(None).total_seconds()}))"
        return f"timezone({_text(kind.tz)}, {column})"
    # By way of text, so that a stored 0.7 is not a hair under a threshold of 0.7.
    return f"{column}::VARCHAR::DOUBLE" if mixed and pa.types.is_float32(kind) else column


def _period_start(column: str, frequency: str) -> str:
    """pandas counts periods from one near 1970, in even steps of months or of time."""
    zero, one = pd.PeriodIndex.from_ordinals([0, 1], freq=frequency).start_time
    if zero.day == one.day == 1 and (months := 12 * (one.year - zero.year) + one.month - zero.month):
        return f"(TIMESTAMP '{zero}' + to_months(({months} * {column})::INTEGER))"
    return f"(TIMESTAMP '{zero}' + to_seconds({(one - zero).total_seconds()}::DOUBLE * {column}))"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
