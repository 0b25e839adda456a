"""Uploading a table, with perhaps further rows, a test file and scores. Only uploaded bytes are ever read."""

from dataclasses import replace
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.analysis.assembly import assemble, rereadable
from fairdash.analysis.source import Source
from fairdash.data.reading import Table, name_of, read_tables, shared_ids
from fairdash.data.values import as_text, is_numeric
from fairdash.errors import InputError, counted
from fairdash.notes import bearing_on
from fairdash.settings import Reading
from fairdash.ui import blocks, inputs
from fairdash.ui.data.reading_options import chosen_reading, reading_controls, sheet_picker
from fairdash.ui.text import md

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 100
_FORMATS = "CSV, Excel, Parquet, JSON Lines, Stata, SPSS, SAS or ARFF, with a row for each person."


def table_uploader(
    label: str, saved: Reading | None = None, *, key: str = "table", details: DeltaGenerator | None = None
) -> tuple[Source, Reading] | None:
    """The uploaded data, as the same object until something changes. None while there is none.

    With `saved`, the file is read that way, and no other is offered. Everything is kept under `key`. The first rows
    and the folded controls go into `details`.
    """
    file = inputs.kept_file(label, key=key, help=_FORMATS)
    if file is None:
        inputs.forget(f"{key} ")
        return None
    controls = f"{key} of {file.file_id}"
    if inputs.value(controls) is None:
        inputs.forget(f"{key} of ")
        inputs.put(controls, file.name)
    reading = saved or chosen_reading(controls)
    summary, details = st.container(), details or st.container()
    main = details.container()
    # Every uploader is drawn before any file is read, so that a refused file can be removed.
    folded = details.expander("Add more files: further rows, a test set, or scores")
    rows, left, right = folded.columns(3, gap="medium")
    with rows:
        tip = "Files with the same columns, such as one for each month, are read as one table."
        files = [file, *inputs.kept_files("Further rows", key=f"{controls} more", help=tip)]
    with left:
        tip = "A model is trained on the first table and judged on this one."
        inputs.kept_file("Test file", key=f"{key} test", help=tip)
    with right:
        tip = "An id column that the table also has, and one or more scores."
        inputs.kept_file("Scores file", key=f"{key} scores", help=tip)
    with main:
        table = _read(key, files, reading) if saved else _main_table(key, controls, files, reading)
    with left:
        test = _further(key, "test", _reading_of_test(table, reading))
    with right:
        scores = _further(key, "scores", Reading(decimal=reading.decimal, missing=reading.missing))
        on = None if scores is None else _id_picker(f"{key} scores", test or table, scores)
    name = name_of([one.name for one in files])
    others = {slot: inputs.value(slot) for slot in (f"{key} test", f"{key} scores")}
    sheets = [one and chosen_reading(f"{slot} {one.file_id}").sheet for slot, one in others.items()]

    def read_again(new: Reading) -> Source:
        first = _tables(files, new)
        readings = (_reading_of_test(first, new), Reading(decimal=new.decimal, missing=new.missing))
        held, added = (
            one and _tables([one], replace(its, sheet=sheet))
            for one, its, sheet in zip(others.values(), readings, sheets, strict=True)
        )
        return assemble(name, first, test=held, scores=added, on=on)

    source = inputs.once(
        f"{key} source",
        (table, test, scores, on),
        lambda: rereadable(assemble(name, table, test=test, scores=scores, on=on), reading, read_again),
    )
    summary.success(what_was_read(source), icon=":material/check:")
    return source, replace(reading, join_on=on)


def what_was_read(source: Source) -> str:
    size = f"{counted(len(source.frame), 'row')} and {counted(source.frame.shape[1], 'column')}"
    tested = "" if source.test is None else f", and {counted(len(source.test), 'row')} to test on"
    return "  \n".join([f"**Read {size}{tested}.**", *map(md, bearing_on((), source.notes))])


def _reading_of_test(table: Table, reading: Reading) -> Reading:
    """A code such as 007 must stay text in the test file, even if all its own codes look like numbers."""
    text: dict[str, Literal["number", "text"]] = {
        name: "text" for name, kind in table.frame.dtypes.items() if kind == "str"
    }
    return replace(reading, types=text | reading.types)


def _tables(files: list[UploadedFile], reading: Reading) -> Table:
    return read_tables([(file.name, file.getvalue()) for file in files], reading)


def preview(frame: pd.DataFrame) -> None:
    """The first rows, under each column's type and how many values it lacks."""

    def described(values: pd.Series) -> list[str]:
        kind = "numbers" if is_numeric(values) else "true or false" if values.dtype == bool else "text"
        lacking = len(values) - values.count()
        cells = ["" if pd.isna(value) else as_text(value)[:60] for value in values.head(PREVIEW_ROWS)]
        cells.insert(0, f"({kind}, {lacking:,} missing)" if lacking else f"({kind})")
        # Wrapped cells would make a wide table taller than the screen.
        return [cell.replace(" ", "\N{NO-BREAK SPACE}") for cell in cells]

    blocks.table(pd.DataFrame({name: described(frame[name]) for name in frame.columns[:PREVIEW_COLUMNS]}))
    if frame.shape[1] > PREVIEW_COLUMNS:
        st.caption(f"The first {PREVIEW_COLUMNS} of {frame.shape[1]:,} columns.")


def _read(key: str, files: list[UploadedFile], reading: Reading) -> Table:
    def read() -> Table:
        with st.spinner(f"Reading {md(name_of([file.name for file in files]))}"):
            return _tables(files, reading)

    with st.container():
        return inputs.once(f"{key} read", ([file.file_id for file in files], reading), read)


def _main_table(key: str, controls: str, files: list[UploadedFile], reading: Reading) -> Table:
    """The controls are drawn even if reading fails, since they may be the remedy."""
    table = None
    try:
        table = _read(key, files, reading)
        return table
    finally:
        # One place either way, so that the controls below keep theirs.
        with st.container():
            sheet_picker(controls, table.sheets if table else ())
            if table is not None:
                preview(table.frame)
        label = "Change how the file is read: header, types, missing values"
        with st.expander(label, expanded=table is None):
            reading_controls(controls, list(table.frame.columns) if table else [])
            notes = table.notes if table else ()
            st.caption("  \n".join(md(note) for note in notes if note not in bearing_on((), notes)))


def _further(key: str, name: str, reading: Reading) -> Table | None:
    key, table = f"{key} {name}", None
    if (file := inputs.value(key)) is None:
        inputs.forget(f"{key} ")
        return None
    controls = f"{key} {file.file_id}"
    try:
        table = _read(key, [file], replace(reading, sheet=chosen_reading(controls).sheet))
        return table
    finally:
        sheet_picker(controls, table.sheets if table else (), f"Sheet of the {name} file")


def _id_picker(key: str, table: Table, scores: Table) -> str:
    shared = [name for name in table.frame.columns if name in scores.frame.columns]
    if not shared:
        raise InputError(
            "The scores file shares no column with the table. Scores are joined by id, never by row order: "
            "give both files an id column of the same name."
        )
    likely = inputs.once(f"{key} ids", (table, scores), lambda: shared_ids(table.frame, scores.frame))
    start = likely[0] if len(likely) == 1 else None
    on = inputs.kept(st.selectbox, "Join by the id in", shared, index=None, key=f"{key} id", start=start)
    if on is None:
        raise InputError("Choose the id column by which to join the scores file, above.")
    return on
