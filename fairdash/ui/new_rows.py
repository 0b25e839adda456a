"""Taking a candidate to new rows: as a file to keep, or by an upload that is scored here."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.data.dates import with_dates
from fairdash.data.reading import read_table
from fairdash.errors import counted, listed
from fairdash.mitigation.decider import Decider
from fairdash.reports.tables import with_columns
from fairdash.settings import Reading
from fairdash.storage.models import EXTENSION
from fairdash.ui import blocks, inputs
from fairdash.ui.downloads import download
from fairdash.ui.text import md

_PREVIEW = 8


def download_model(analysis: Analysis, candidate: Candidate, label: str = "Download it") -> None:
    tip = "The model with its threshold, in a file that runs no code. `fairdash score` decides new rows with it."
    download(
        label, lambda: Decider.of(analysis, candidate).to_bytes(), f"model{EXTENSION}", key=label, help=tip
    )


def score_new_rows(analysis: Analysis, others: Sequence[Candidate], first: Candidate | None) -> None:
    """Decide an uploaded table's rows with the system in use or one of the `others`."""
    named = {"The system in use": analysis.baseline} | {one.name: one for one in others}
    start = first.name if first else next(iter(named))
    name = inputs.kept(
        st.selectbox, "Decide with", list(named), key=f"new rows by {[*named]}", start=start, width=420
    )
    candidate = named[name]
    decider = Decider.of(analysis, candidate)
    needed = (
        *decider.model.features,
        *(analysis.data.groups.columns if candidate.policy.uses_groups else ()),
    )
    st.markdown(
        md(f"The table needs {listed(dict.fromkeys(needed), limit=30)}. Other columns are kept as they are.")
    )
    file = inputs.kept_file("New rows", key="new rows file")
    if file is None:
        download_model(analysis, candidate, "Or download it as a file")
        return

    def decided() -> tuple[pd.DataFrame, tuple[str, ...]]:
        usual, content = analysis.settings.reading, file.getvalue()
        reading = Reading(missing=usual.missing, day_first=usual.day_first)
        table, typed = (
            read_table(content, file.name, reading, verbatim=as_typed) for as_typed in (False, True)
        )
        scored, selected = decider.decide(with_dates(table.frame, reading))
        return with_columns(typed.frame, score=scored.scores, decision=selected), (
            *scored.notes,
            *table.notes,
        )

    with st.spinner("Scoring the rows"):
        rows, notes = inputs.once("new rows decided", (file.file_id, candidate), decided)
    words = analysis.standard.words
    st.markdown(md(f"{rows['decision'].sum():,} of {counted(len(rows), 'row')} are {words.selected}."))
    blocks.cautions(notes)
    blocks.download_csv(rows, "decisions", "Download the decisions")
    st.dataframe(rows.head(_PREVIEW), hide_index=True, column_order=["decision", "score", *rows.columns[:-2]])
