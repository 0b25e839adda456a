"""Parquet files, which declare their own types."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from fairdash.data.reading import limits
from fairdash.data.reading.table import Grid
from fairdash.notes import Kind, Note
from fairdash.prose import listed


def read_parquet(content: bytes, *, verbatim: bool = False) -> Grid:
    metadata = pyarrow.parquet.read_metadata(pa.BufferReader(content))
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    limits.check_bytes(size, unpacked=True)
    schema = metadata.schema.to_arrow_schema()
    nested = [
        column.name
        for column in schema
        if pa.types.is_nested(getattr(column.type, "storage_type", column.type))
    ]
    names = [name for name in schema.names if name not in nested and not name.startswith("__index_level_")]
    table = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=names).read(names)
    limits.check_bytes(
        sum(_spelled_out_size(chunk) for cells in table.columns for chunk in cells.chunks), unpacked=True
    )
    left_out = Note(
        Kind.ASSUMED, f"Left out {listed(nested)}: a cell there holds a list or a record.", columns=nested
    )
    notes: list[str] = [left_out] if nested else []
    for name, frequency in period_columns(schema).items():
        if name in names:
            table = table.set_column(names.index(name), name, _period_starts(table[name], frequency))
    cells = [c if verbatim and pa.types.is_temporal(c.type) else plain(c) for c in table.columns]
    return Grid(cells=cells, header=table.column_names, notes=notes, typed=True)


def period_columns(schema: pa.Schema) -> dict[str, str]:
    """The columns that pandas stored as numbers of periods, each with its frequency."""
    columns = (schema.pandas_metadata or {}).get("columns", ())
    return {
        column["field_name"]: found[1]
        for column in columns
        if (found := re.fullmatch(r"period\[(.+)\]", str(column.get("numpy_type"))))
    }


def _period_starts(cells: pa.ChunkedArray, frequency: str) -> pa.Array:
    numbers = pc.cast(cells, pa.int64()).fill_null(pd.NaT.value).to_numpy()
    starts = pd.PeriodIndex.from_ordinals(numbers, freq=frequency).start_time
    return pa.array(starts).cast(
        pa.date32() if starts.equals(starts.normalize()) else pa.timestamp("us"), safe=False
    )


def _spelled_out_size(chunk: pa.Array) -> int:
    """A long text stored once can stand in millions of rows."""
    if not pa.types.is_dictionary(chunk.type):
        return 0
    lengths = pc.binary_length(pc.cast(chunk.dictionary, pa.large_binary()))
    return pc.sum(lengths.take(chunk.indices)).as_py() or 0


def plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column as numbers, true and false, or text."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return plain(pc.cast(cells, kind.value_type))
    if pa.types.is_decimal(kind) or pa.types.is_float32(kind):
        # By way of text, so that a stored 0.7 is not a hair under a threshold of 0.7.
        return pc.cast(pc.cast(cells, pa.string()), pa.float64())
    if pa.types.is_floating(kind):
        return pc.cast(cells, pa.float64())
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return cells
    if (
        pa.types.is_binary(kind)
        or pa.types.is_fixed_size_binary(kind)
        or isinstance(kind, pa.BaseExtensionType)
    ):
        return pa.chunked_array([pa.array(map(_as_text, cells.to_pylist()), pa.string())])
    return pc.cast(cells, pa.string())


def _as_text(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)
