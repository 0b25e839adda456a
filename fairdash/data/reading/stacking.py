"""Several files of one layout, such as an export for each month, as one table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import pandas as pd

from fairdash.data.column_names import column_finder, column_named
from fairdash.data.reading.formats import read_path, read_table
from fairdash.data.reading.table import LoadedTable
from fairdash.data.values import FILE, is_numeric
from fairdash.errors import InputError
from fairdash.notes import Kind, Note, prefixed
from fairdash.prose import counted, listed
from fairdash.settings import Reading


def read_tables(files: Sequence[tuple[str, bytes]], reading: Reading) -> LoadedTable:
    """The rows of each file in turn, from its name and content. Of several, the column `FILE` names it."""
    _refuse_repeats([name for name, _ in files])
    return _stacked({name: partial(read_table, content, name) for name, content in files}, reading)


def read_paths(paths: Sequence[Path], reading: Reading, *, verbatim: bool = False) -> LoadedTable:
    """As `read_tables`, for files on this machine."""
    distinct = len({path.name for path in paths}) == len(paths)
    _refuse_repeats(names := [path.name if distinct else str(path) for path in paths])
    readers = (partial(read_path, path, verbatim=verbatim) for path in paths)
    return _stacked(dict(zip(names, readers, strict=True)), reading)


def name_of(names: Sequence[str]) -> str:
    """What to call the table that these files make."""
    return names[0] if len(names) == 1 else f"{names[0]} and {counted(len(names) - 1, 'more file')}"


def _refuse_repeats(names: list[str]) -> None:
    if repeated := {name: None for name in names if names.count(name) > 1}:
        raise InputError(f"{listed(repeated)} was given twice. Leave one out, or rename it if they differ.")


def _stacked(readers: Mapping[str, Callable[[Reading], LoadedTable]], reading: Reading) -> LoadedTable:
    tables = {name: read(reading) for name, read in readers.items()}
    first, *others = tables
    if not others:
        return tables[first]
    columns = tables[first].frame.columns
    frames = {name: _in_layout(table.frame, name, columns, first) for name, table in tables.items()}
    # A code such as 007 is text in one file, and would be the number 120 in the next.
    if mixed := [
        column for column in columns if len({_kind(f[column]) for f in frames.values()} - {None}) > 1
    ]:
        for name, table in tables.items():
            as_text: dict[str, Literal["number", "text"]] = {
                column_named(column, table.frame.columns): "text" for column in mixed
            }
            tables[name] = readers[name](replace(reading, types=reading.types | as_text))
            frames[name] = _in_layout(tables[name].frame, name, columns, first)
    for position, (name, frame) in enumerate(frames.items()):
        if twin := next((other for other in list(frames)[:position] if frames[other].equals(frame)), None):
            raise InputError(
                f'"{twin}" and "{name}" hold the same rows, which would count twice. Leave one out.'
            )
    label = FILE if FILE not in columns else f"{FILE} (2)"
    filled = (
        frame.dropna(axis="columns", how="all").assign(**{label: name}) for name, frame in frames.items()
    )
    stacked = pd.concat(filled, ignore_index=True).reindex(columns=[*columns, label])
    for column in stacked.select_dtypes(object, exclude="str"):
        stacked[column] = stacked[column].astype("str")
    notes = [
        f'Joined the rows of {listed(tables, limit=3)}. The column "{label}" says which file each is from.'
    ]
    if mixed:
        mixing = f"Read as text, because only some of the files have numbers there: {listed(mixed)}."
        notes.append(Note(Kind.ASSUMED, mixing, columns=mixed))
    for note in dict.fromkeys(note for table in tables.values() for note in table.notes):
        notes.append(prefixed(listed((name for name in tables if note in tables[name].notes), limit=2), note))
    two_way = {
        column_named(name, columns): cell
        for one in tables.values()
        for name, cell in one.two_way_numbers.items()
    }
    return LoadedTable(stacked, tuple(notes), tables[first].sheets, tables[first].typed, two_way)


def _kind(values: pd.Series) -> bool | None:
    return is_numeric(values) if values.notna().any() else None


def _in_layout(frame: pd.DataFrame, name: str, columns: pd.Index, first: str) -> pd.DataFrame:
    """The columns in the first file's order and spelling."""
    frame = frame.rename(columns=column_finder(columns))
    lacking, extra = (
        columns.difference(frame.columns, sort=False),
        frame.columns.difference(columns, sort=False),
    )
    extra = extra.append(frame.columns[frame.columns.duplicated()])
    if len(lacking) or len(extra):
        found = [
            f"{verb} {listed(names)}" for verb, names in (("lacks", lacking), ("adds", extra)) if len(names)
        ]
        raise InputError(
            f'"{name}" does not have the columns of "{first}": it {" and ".join(found)}. Give all the files the '
            "same columns, or open them one at a time."
        )
    return frame[columns]
