"""Taking a candidate to new rows: as a file to keep, or by an upload that is scored here."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.data.conditions import conditions_text
from fairdash.data.dates import with_dates
from fairdash.data.reading import LoadedTable, read_table
from fairdash.mitigation.decider import Decider
from fairdash.prose import counted, listed
from fairdash.reports.tables import with_columns
from fairdash.settings import Reading
from fairdash.storage.models import EXTENSION
from fairdash.ui import elements, inputs
from fairdash.ui.downloads import download, download_csv
from fairdash.ui.text import md

_PREVIEW = 8
_NO_ID = ""
_IN_USE = "The system in use"


def download_model(analysis: Analysis, candidate: Candidate, label: str = "Download it") -> None:
    tip = "The model with its threshold, in a file that runs no code. `fairdash score` decides new rows with it."
    download(
        label, lambda: Decider.of(analysis, candidate).to_bytes(), f"model{EXTENSION}", key=label, help=tip
    )


def score_new_rows(analysis: Analysis, others: Sequence[Candidate]) -> None:
    """Decide an uploaded table's rows with the system in use or one of the `others`."""
    named = {_IN_USE: analysis.baseline} | {one.name: one for one in others}
    name = inputs.kept(
        st.selectbox, "Decide with", list(named), key=f"new rows by {[*named]}", start=_IN_USE, width=420
    )
    candidate = named[name]
    made_from = (analysis.source, analysis.settings, candidate)
    decider = inputs.once("new rows decider", made_from, lambda: Decider.of(analysis, candidate))
    needs = f"The table needs {listed(decider.features, limit=30)}. Other columns are kept as they are."
    if decider.policy and decider.policy.where:
        needs += f" This option decides only rows where {conditions_text(decider.policy.where)}."
    st.markdown(md(needs))
    file = inputs.kept_file("New rows", key="new rows file")
    if file is None:
        download_model(analysis, candidate, "Or download it as a file")
        return

    reading = Reading(missing=decider.missing, day_first=analysis.settings.reading.day_first)

    def read() -> list[LoadedTable]:
        return [
            read_table(file.getvalue(), file.name, reading, verbatim=as_typed) for as_typed in (False, True)
        ]

    with st.spinner("Reading the rows"):
        table, typed = inputs.once("new rows read", (file.file_id, reading), read)
    id = _id_column(table.frame, file.file_id) if decider.randomized else None
    with st.spinner("Scoring the rows"):
        decided = inputs.once(
            "new rows decided",
            (file.file_id, decider, id),
            lambda: decider.decide(with_dates(table.frame, reading), id=id),
        )
    added = decider.columns(decided)
    rows, words = with_columns(typed.frame, **added), analysis.standard.words
    st.markdown(md(f"{rows['decision'].sum():,} of {counted(len(rows), 'row')} are {words.selected}."))
    elements.cautions((*decided.notes, *table.notes))
    download_csv(rows, "decisions", "Download the decisions")
    order = dict.fromkeys(("decision", *added, *rows.columns))
    st.dataframe(rows.head(_PREVIEW), hide_index=True, column_order=list(order))


def _id_column(rows: pd.DataFrame, file_id: str) -> str | None:
    name = inputs.kept(
        st.selectbox,
        "Tie each person's draw in the lottery to",
        [_NO_ID, *rows.columns],
        format_func=lambda name: name or "All the row's values",
        key=f"new rows id {file_id}",
        start=_NO_ID,
        width=420,
    )
    return name or None
