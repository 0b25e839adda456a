"""Uploading a table, with perhaps a test file and a file of scores. Only uploaded bytes are ever read."""

from dataclasses import replace
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.analysis.assembly import assemble
from fairdash.analysis.source import Source
from fairdash.data.reading import Table, read_table, shared_ids
from fairdash.data.values import as_text, is_numeric
from fairdash.errors import InputError, counted
from fairdash.settings import Reading
from fairdash.ui import blocks, inputs
from fairdash.ui.data.reading_options import chosen_reading, reading_controls, sheet_picker
from fairdash.ui.text import md

PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 100


def table_uploader(
    label: str, saved: Reading | None = None, *, key: str = "table"
) -> tuple[Source, Reading] | None:
    """The uploaded data, as the same object until something changes. None while there is none.

    With `saved`, the file is read that way, and no other is offered. Everything is kept under `key`.
    """
    file = inputs.kept_file(label, key=key)
    if file is None:
        inputs.forget(f"{key} ")
        return None
    reading = saved or chosen_reading(f"{key} {file.file_id}")
    summary = st.container()
    table = _read(key, file, reading) if saved else _main_table(key, file, reading)
    test, scores, on = _further_files(key, table, reading)
    identity = (table, test, scores, on)
    source = inputs.once(
        f"{key} source", identity, lambda: assemble(file.name, table, test=test, scores=scores, on=on)
    )
    size = f"{counted(len(source.frame), 'row')} and {counted(source.frame.shape[1], 'column')}"
    tested = "" if source.test is None else f", and {counted(len(source.test), 'row')} to test on"
    summary.success(
        "  \n".join([f"**Read {size}{tested}.**", *map(md, source.notes)]), icon=":material/check:"
    )
    return source, replace(reading, join_on=on)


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


def _read(key: str, file: UploadedFile, reading: Reading) -> Table:
    def read() -> Table:
        with st.spinner(f"Reading {md(file.name)}"):
            return read_table(file.getvalue(), file.name, reading)

    return inputs.once(f"{key} read", (file.file_id, reading), read)


def _main_table(key: str, file: UploadedFile, reading: Reading) -> Table:
    """The controls are drawn even if reading fails, since they may be the remedy."""
    table, controls = None, f"{key} {file.file_id}"
    try:
        table = _read(key, file, reading)
        return table
    finally:
        sheet_picker(controls, table.sheets if table else ())
        # One place either way, so that the controls below keep theirs.
        with st.container():
            if table is not None:
                preview(table.frame)
        with st.expander(
            "Change how the file is read: header, types, missing values", expanded=table is None
        ):
            reading_controls(controls, list(table.frame.columns) if table else [])


def _further_files(key: str, table: Table, reading: Reading) -> tuple[Table | None, Table | None, str | None]:
    """Both uploaders are drawn before either file is read, so that a refused file can be removed."""
    test_key, scores_key = f"{key} test", f"{key} scores"
    folded = st.expander("Add a separate test file, or scores from a second file")
    left, right = folded.columns(2, gap="medium")
    with left:
        tip = "A model is trained on the first table and judged on this one."
        test_file = inputs.kept_file("Test file", key=test_key, help=tip)
    with right:
        tip = "An id column that the table also has, and one or more scores."
        scores_file = inputs.kept_file("Scores file", key=scores_key, help=tip)
    with left:
        # A code such as 007 must stay text in the test file, even if all its own codes look like numbers.
        text: dict[str, Literal["number", "text"]] = {
            name: "text" for name, kind in table.frame.dtypes.items() if kind == "str"
        }
        test = _further(test_key, "test", test_file, replace(reading, types=text | reading.types))
    with right:
        scores = _further(scores_key, "scores", scores_file, Reading(missing=reading.missing))
        on = None if scores is None else _id_picker(scores_key, test or table, scores)
    return test, scores, on


def _further(key: str, name: str, file: UploadedFile | None, reading: Reading) -> Table | None:
    if file is None:
        inputs.forget(f"{key} ")
        return None
    table, controls = None, f"{key} {file.file_id}"
    try:
        table = _read(key, file, replace(reading, sheet=chosen_reading(controls).sheet))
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
