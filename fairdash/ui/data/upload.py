"""Uploading a table, with perhaps further rows, a test file and scores. Only uploaded bytes are ever read."""

from dataclasses import replace
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.assembly import assemble, rereadable
from fairdash.analysis.source import Source
from fairdash.data.reading import LoadedTable, name_of, read_tables, shared_ids
from fairdash.data.values import as_text, is_numeric
from fairdash.errors import InputError
from fairdash.notes import bearing_on
from fairdash.prose import counted, listed
from fairdash.settings import Reading
from fairdash.ui import elements, inputs, state
from fairdash.ui.data.reading_options import chosen_reading, reading_controls, sheet_picker, start_from
from fairdash.ui.text import md

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 100
_REMEMBERED_FILES = 3
_SLOTS = ("test", "scores")
_FORMATS = "CSV, Excel, Parquet, JSON Lines, Stata, SPSS, SAS or ARFF, with a row for each person."


def table_uploader(
    label: str, saved: Reading | None = None, *, key: str = "table", details: DeltaGenerator | None = None
) -> tuple[Source, Reading] | None:
    """The uploaded data, as the same object until something changes. None while there is none.

    With `saved`, the file is read that way, and no other is offered. Everything is kept under `key`. The first rows
    and the folded controls go into `details`. The controls and the added files belong to the file's name.
    """
    file = inputs.kept_file(label, key=key, help=_FORMATS)
    if file is None:
        inputs.forget(f"{key} read")
        return None
    summary, details = st.container(), details or st.container()
    controls = _controls_of(key, file.name)
    # Another workbook of the same name may have other sheets.
    sheets_key = f"{controls} sheets {file.size}"
    reading = saved or replace(chosen_reading(controls), sheet=chosen_reading(sheets_key).sheet)
    main = details.container()
    # Every uploader is drawn before any file is read, so that a refused file can be removed.
    folded = details.expander("Add more files: further rows, a test set, or scores")
    rows, left, right = folded.columns(3, gap="medium")
    with rows:
        tip = "Files with the same columns, such as one for each month, are read as one table."
        files = [file, *inputs.kept_files("Further rows", key=f"{controls} more", help=tip)]
    with left:
        tip = "A model is trained on the first table and judged on this one."
        inputs.kept_file("Test file", key=f"{controls} test", help=tip)
    with right:
        tip = "An id column that the table also has, and one or more scores."
        inputs.kept_file("Scores file", key=f"{controls} scores", help=tip)
    if taken_over := _taken_over(controls):
        summary.caption(md(taken_over))
    with main:
        table = (
            _read(key, files, reading) if saved else _main_table(key, controls, sheets_key, files, reading)
        )
    with left:
        test = _further(key, controls, "test", _reading_of_test(table, reading))
    with right:
        scores = _further(key, controls, "scores", Reading(decimal=reading.decimal, missing=reading.missing))
        on = (
            None
            if scores is None
            else _id_picker(f"{key} read scores", f"{controls} id", test or table, scores)
        )
    name = name_of([one.name for one in files])
    others = [inputs.value(f"{controls} {slot}") for slot in _SLOTS]
    sheets = [one and chosen_reading(f"{key} {one.file_id}").sheet for one in others]

    def read_again(new: Reading) -> Source:
        first = _tables(files, new)
        readings = (_reading_of_test(first, new), Reading(decimal=new.decimal, missing=new.missing))
        held, added = (
            one and _tables([one], replace(its, sheet=sheet))
            for one, its, sheet in zip(others, readings, sheets, strict=True)
        )
        return assemble(name, first, test=held, scores=added, on=on)

    source = inputs.once(
        f"{key} read source",
        (table, test, scores, on),
        lambda: rereadable(assemble(name, table, test=test, scores=scores, on=on), reading, read_again),
    )
    summary.success(what_was_read(source), icon=":material/check:")
    return source, replace(reading, join_on=on)


def _controls_of(key: str, name: str) -> str:
    """The key of all that was entered for the file of this name. The last few names are remembered.

    A new name starts from how an analysis of that file read it. Failing that, if it replaces a file that was never
    audited, and so was most likely the wrong one, it takes over that one's missing-value marks and added files.
    """

    def key_of(name: str) -> str:
        return f"{key} of {hash(name)}:"

    controls, earlier = key_of(name), inputs.value(f"{key} names", [])
    if name not in earlier:
        if audited := _audit_of(name):
            start_from(controls, audited.settings.reading)
        elif earlier and not _audit_of(earlier[-1]):
            _take_over(key_of(earlier[-1]), controls, name)
            inputs.put(f"{controls} replaces", earlier[-1])
    names = [*(other for other in earlier if other != name), name]
    inputs.forget(*map(key_of, names[:-_REMEMBERED_FILES]))
    inputs.put(f"{key} names", names[-_REMEMBERED_FILES:])
    return controls


def _audit_of(name: str) -> Analysis | None:
    """Further files lengthen a table's name, so it is known by that of its first file."""
    analyses = (work.analysis for work in state.workspace().works)
    return next((one for one in analyses if one.source.name.startswith(name)), None)


def _take_over(former: str, controls: str, name: str) -> None:
    start_from(controls, Reading(missing=chosen_reading(former).missing))
    inputs.put(f"{controls} more", [one for one in inputs.value(f"{former} more", []) if one.name != name])
    for slot in _SLOTS:
        file = inputs.value(f"{former} {slot}")
        if file is not None and file.name != name:
            inputs.put(f"{controls} {slot}", file)


def _taken_over(controls: str) -> str:
    """What is in force beside a file that replaced another. It lies in folded controls, and would go unseen."""
    former, marks = inputs.value(f"{controls} replaces"), chosen_reading(controls).missing
    files = [*inputs.value(f"{controls} more", []), *(inputs.value(f"{controls} {slot}") for slot in _SLOTS)]
    added = [file.name for file in files if file is not None]
    parts = {"the missing-value marks": marks, "the added files": added}
    kept = " and ".join(f"{what} {listed(names)}" for what, names in parts.items() if names)
    return (
        f"This file replaces {former}, and is read with {kept}. Change them below." if former and kept else ""
    )


def what_was_read(source: Source) -> str:
    size = f"{counted(len(source.frame), 'row')} and {counted(source.frame.shape[1], 'column')}"
    tested = "" if source.test is None else f", and {counted(len(source.test), 'row')} to test on"
    return "  \n".join([f"**Read {size}{tested}.**", *map(md, bearing_on((), source.notes))])


def _reading_of_test(table: LoadedTable, reading: Reading) -> Reading:
    """A code such as 007 must stay text in the test file, even if all its own codes look like numbers."""
    text: dict[str, Literal["number", "text"]] = {
        name: "text" for name, kind in table.frame.dtypes.items() if kind == "str"
    }
    return replace(reading, types=text | reading.types)


def _tables(files: list[UploadedFile], reading: Reading) -> LoadedTable:
    return read_tables([(file.name, file.getvalue()) for file in files], reading)


def preview(frame: pd.DataFrame) -> None:
    """The first rows, under each column's type and how many values it lacks."""

    def described(values: pd.Series) -> list[str]:
        kind = "true or false" if values.dtype == bool else "text"
        if is_numeric(values):
            kind = "numbers"
        lacking = len(values) - values.count()
        cells = ["" if pd.isna(value) else as_text(value)[:60] for value in values.head(PREVIEW_ROWS)]
        cells.insert(0, f"({kind}, {lacking:,} missing)" if lacking else f"({kind})")
        # Wrapped cells would make a wide table taller than the screen.
        return [cell.replace(" ", "\N{NO-BREAK SPACE}") for cell in cells]

    elements.table(pd.DataFrame({name: described(frame[name]) for name in frame.columns[:PREVIEW_COLUMNS]}))
    if frame.shape[1] > PREVIEW_COLUMNS:
        st.caption(f"The first {PREVIEW_COLUMNS} of {frame.shape[1]:,} columns.")


def _read(key: str, files: list[UploadedFile], reading: Reading) -> LoadedTable:
    def read() -> LoadedTable:
        with st.spinner(f"Reading {md(name_of([file.name for file in files]))}"):
            return _tables(files, reading)

    with st.container():
        return inputs.once(f"{key} read table", ([file.file_id for file in files], reading), read)


def _main_table(
    key: str, controls: str, sheets_key: str, files: list[UploadedFile], reading: Reading
) -> LoadedTable:
    """The controls are drawn even if reading fails, since they may be the remedy."""
    table = None
    try:
        table = _read(key, files, reading)
        return table
    finally:
        # One place either way, so that the controls below keep theirs.
        with st.container():
            sheet_picker(sheets_key, table.sheets if table else ())
            if table is not None:
                preview(table.frame)
        label = "Change how the file is read: header, types, missing values"
        with st.expander(label, expanded=table is None):
            reading_controls(controls, list(table.frame.columns) if table else [])
            notes = table.notes if table else ()
            st.caption("  \n".join(md(note) for note in notes if note not in bearing_on((), notes)))


def _further(key: str, controls: str, name: str, reading: Reading) -> LoadedTable | None:
    read_key, table = f"{key} read {name}", None
    if (file := inputs.value(f"{controls} {name}")) is None:
        inputs.forget(f"{read_key} ")
        return None
    sheets_key = f"{key} {file.file_id}"
    try:
        table = _read(read_key, [file], replace(reading, sheet=chosen_reading(sheets_key).sheet))
        return table
    finally:
        sheet_picker(sheets_key, table.sheets if table else (), f"Sheet of the {name} file")


def _id_picker(key: str, picker_key: str, table: LoadedTable, scores: LoadedTable) -> str:
    shared = [name for name in table.frame.columns if name in scores.frame.columns]
    if not shared:
        raise InputError(
            "The scores file shares no column with the table. Scores are joined by id, never by row order: "
            "give both files an id column of the same name."
        )
    likely = inputs.once(f"{key} ids", (table, scores), lambda: shared_ids(table.frame, scores.frame))
    start = likely[0] if len(likely) == 1 else None
    on = inputs.kept(st.selectbox, "Join by the id in", shared, index=None, key=picker_key, start=start)
    if on is None:
        raise InputError("Choose the id column by which to join the scores file, above.")
    return on
