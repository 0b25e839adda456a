"""From a grid of cells, whatever file it came from, to a typed table."""

import functools
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.reading import columns, numbers
from fairdash.data.reading.layout import column_names
from fairdash.data.totals import TOTAL
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prose import counted, listed
from fairdash.settings import Reading

_MOST_ROWS_BELOW = 10


@dataclass(frozen=True, eq=False)
class LoadedTable:
    """A table that was read from a file.

    `notes` say what was skipped or assumed. `sheets` lists a workbook's, starting with the one read.

    `typed` says that the file declares which columns are text. `two_way_numbers` has, for each column that a point or
    a comma could be the decimal mark of, a cell that shows it.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    typed: bool = False
    two_way_numbers: dict[str, str] = field(default_factory=dict)


@dataclass(kw_only=True)
class Grid:
    """Cells under their header. Building a table empties it, so that a large file is not held twice.

    `typed` says that the format declares its types and has no titles or totals. `decimal` is the mark
    usual in such a file. Where commas separate the columns, they are no decimal mark unless a cell shows it.
    """

    cells: list[pa.ChunkedArray]
    header: list[str] | None
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    decimal: str = "."
    comma_separated: bool = False
    typed: bool = False


def build_table(grid: Grid, reading: Reading, *, verbatim: bool = False) -> LoadedTable:
    """With `verbatim`, text is not read as numbers or as marks for missing values."""
    for position, cells in enumerate(grid.cells):
        grid.cells[position] = columns.trimmed(cells) if _is_text(cells) else cells
    if grid.cells and not grid.typed:
        _drop_idle_rows(grid)
        _drop_footer(grid)
    if not grid.cells or not len(grid.cells[0]):
        raise InputError("It has no rows of data. Export the table again, with one row per person.")
    named = _name_columns(grid, reading)
    if not grid.typed and _names_each_value_once(next(iter(named.values()))):
        first = next(iter(named))
        once = (
            f'"{first}" gives each value once, as a pivot table does. The blanks below are read as missing.'
        )
        grid.notes.append(Note(Kind.ASSUMED, once, columns=[first]))
    if verbatim:
        return LoadedTable(
            pd.DataFrame({name: _as_stored(cells) for name, cells in named.items()}, copy=False)
        )
    style = _style(list(named.values()), grid, reading)
    series, two_way = {}, {}
    for name in list(named):
        written, remarks = named.pop(name), list[str]()
        wanted = reading.types.get(name, "text" if grid.typed and _is_text(written) else None)
        cells = columns.convert(written, name, style=style, wanted=wanted, notes=remarks)
        if _is_text(cells):
            if columns.may_hold(cells, "?") and pc.any(pc.equal(cells, "?")).as_py():
                remarks.append(
                    f'"?" in "{name}" is kept as a value. It can be declared a missing-value mark.'
                )
        elif _is_text(written) and (example := columns.two_way_number(written, style)):
            two_way[name] = example
        grid.notes += (Note(Kind.ASSUMED, remark, columns=[name]) for remark in remarks)
        series[name] = _to_series(cells)
        del written
        pa.default_memory_pool().release_unused()
    return LoadedTable(pd.DataFrame(series, copy=False), tuple(grid.notes), grid.sheets, grid.typed, two_way)


def _names_each_value_once(cells: pa.ChunkedArray) -> bool:
    filled = len(cells) - cells.null_count
    if not (_is_text(cells) and 2 <= filled <= cells.null_count and cells[0].is_valid):
        return False
    return pc.count_distinct(cells).as_py() == filled


def _drop_idle_rows(grid: Grid) -> None:
    """Blank rows, and the header again where two exports were pasted together."""
    idle = functools.reduce(pc.and_, (cells.is_null() for cells in grid.cells))
    if grid.header and all(map(_is_text, grid.cells)):
        same = [pc.equal(cells, name) for cells, name in zip(grid.cells, grid.header, strict=False) if name]
        again = functools.reduce(pc.and_, same, pc.invert(idle)).fill_null(False)
        if len(same) > 1 and (count := pc.sum(again).as_py()):
            grid.notes.append(f"Skipped {counted(count, 'row')} that repeated the column names.")
            idle = pc.or_(idle, again)
    if pc.any(idle).as_py():
        for position, cells in enumerate(grid.cells):
            grid.cells[position] = cells.filter(pc.invert(idle))


def _drop_footer(grid: Grid) -> None:
    skipped: list[str] = []
    while len(grid.cells[0]) > 2 and len(skipped) < _MOST_ROWS_BELOW and (label := _footer_label(grid.cells)):
        skipped.insert(0, label)
        grid.cells = [cells[:-1] for cells in grid.cells]
    if skipped:
        grid.notes.append(
            f"Skipped {counted(len(skipped), 'row')} of totals or remarks under the table: {listed(skipped)}."
        )


def _footer_label(grid: list[pa.ChunkedArray]) -> str | None:
    """What the last row says, if it is a total or a remark and not a person."""
    filled = [(cells, cells[-1].as_py()) for cells in grid if cells[-1].is_valid]
    words = [(cells, cell) for cells, cell in filled if isinstance(cell, str) and _is_word(cell)]
    if not words or words[0][0] is not filled[0][0]:
        return None
    cells, label = words[0]
    if pc.sum(pc.equal(cells, label)).as_py() > 1:
        return None
    among_numbers = all(map(numbers.is_number, columns.sample(cells)[:2]))
    remark = len(filled) == 1 and len(grid) > 1 and cells is grid[0] and (" " in label or among_numbers)
    summary = TOTAL.fullmatch(label.rstrip(":")) or (among_numbers and TOTAL.match(label))
    return label if remark or (summary and len(words) == 1) else None


def _is_word(cell: str) -> bool:
    return not numbers.is_number(cell) and cell.lower() not in numbers.NO_NUMBER


def _name_columns(grid: Grid, reading: Reading) -> dict[str, pa.ChunkedArray]:
    header = grid.header or []
    given = header + [""] * (len(grid.cells) - len(header))
    used = [
        (name, cells)
        for name, cells in zip(given, grid.cells, strict=False)
        if name or cells.null_count < len(cells)
    ]
    grid.cells = []
    if reading.names and len(reading.names) != len(used):
        raise InputError(
            f"It has {counted(len(used), 'column')}, but {counted(len(reading.names), 'name')} "
            "were given. Give one name for each column."
        )
    names, notes = column_names(list(reading.names) or [name for name, _ in used], len(used))
    if grid.header is None and not reading.names:
        notes.append(
            f'The first row is read as data, not as column names, so the columns are called "{names[0]}" to '
            f'"{names[-1]}".'
        )
    grid.notes.extend(notes)
    return {name: cells for name, (_, cells) in zip(names, used, strict=True)}


def _style(cells: list[pa.ChunkedArray], grid: Grid, reading: Reading) -> columns.Style:
    decimal = reading.decimal or numbers.evident_decimal(map(columns.sample, filter(_is_text, cells)))
    missing = tuple(mark.strip() for mark in reading.missing)
    return columns.Style(
        decimal=decimal or grid.decimal, sure=decimal is not None or grid.comma_separated, missing=missing
    )


def _to_series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_boolean(cells.type) and cells.null_count:
        cells = pc.if_else(cells, "True", "False")
    return pd.Series(cells, dtype="str") if _is_text(cells) else pd.Series(cells.to_numpy(), copy=False)


def _as_stored(cells: pa.ChunkedArray) -> pd.Series:
    return _to_series(cells) if _is_text(cells) else pd.Series(pd.arrays.ArrowExtensionArray(cells))


def _is_text(cells: pa.ChunkedArray) -> bool:
    return pa.types.is_string(cells.type)
