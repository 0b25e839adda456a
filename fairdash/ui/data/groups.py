"""The list of groups, in which any can be merged or marked unknown."""

from typing import Any

import pandas as pd
import streamlit as st

from fairdash.analysis.setup.group_list import (
    COUNT_AS,
    PEOPLE,
    VALUE,
    edits_of,
    expected_sizes,
    group_list,
    with_edits,
)
from fairdash.data.dataset import Dataset
from fairdash.settings import Settings
from fairdash.ui import elements, inputs
from fairdash.ui.data.form import SetupForm
from fairdash.ui.text import md

_ROW_HEIGHT, _MOST_ROWS = 30, 6


def groups_editor(form: SetupForm, stated: Settings, people: Dataset, settled: Settings) -> Settings:
    if people.membership is not None:
        st.caption("Nobody is put into a group. These are the numbers that the probabilities add up to.")
        elements.table(expected_sizes(people))
        return stated
    for name in settled.protected:
        if name in people.frame:
            stated = with_edits(stated, name, _edits(form, name, people, settled))
    return stated


def _edits(form: SetupForm, name: str, people: Dataset, settled: Settings) -> dict[str, str]:
    listed = inputs.once(form.key("group list", name), people, lambda: group_list(people, name, settled))
    key = form.key("groups", name, *listed[VALUE], *listed[COUNT_AS])
    # Changed rows are kept by their value, so that they outlast a filter that shortens the list.
    rows_key = form.key("changed groups", name)
    changed = inputs.value(rows_key, {})
    if key not in st.session_state:
        # The editor holds changes to the table that it was given, which must stay the same while it is drawn.
        inputs.put(f"{key}-given", _with_rows(listed, changed))
    st.caption(
        f"The groups of **{md(name)}**. Give two the same name to merge them. Unknown ones get no verdict."
    )
    edited = st.data_editor(
        inputs.value(f"{key}-given", listed).assign(**{PEOPLE: listed[PEOPLE]}),
        disabled=[VALUE, PEOPLE],
        hide_index=True,
        row_height=_ROW_HEIGHT,
        height=38 + _ROW_HEIGHT * min(len(listed), _MOST_ROWS),
        column_config={PEOPLE: st.column_config.NumberColumn(format="localized")},
        key=key,
    )
    edits = edits_of(listed, edited)
    unlisted = {value: row for value, row in changed.items() if value not in set(listed[VALUE])}
    inputs.put(
        rows_key, unlisted | {row[VALUE]: row for row in edited.to_dict("records") if row[VALUE] in edits}
    )
    return edits


def _with_rows(listed: pd.DataFrame, rows: dict[str, Any]) -> pd.DataFrame:
    records = [rows.get(row[VALUE], row) for row in listed.to_dict("records")]
    return pd.DataFrame(records, columns=listed.columns)
