"""The dialog in which groups and columns get the names that readers see."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.renaming import group_values, renamed
from fairdash.data.naming import as_words
from fairdash.ui import state
from fairdash.ui.text import md

_HEIGHT, _LONGEST = 380, 60


def rename_button() -> None:
    if st.button(
        "Rename", icon=":material/edit:", help="Give groups and columns the names that readers should see."
    ):
        _dialog(state.analysis())


@st.dialog("Names to show", width="large")
def _dialog(analysis: Analysis) -> None:
    st.caption("Only the words change: the table, the models and every figure stay as they are.")
    naming, settings = analysis.standard.words.naming, analysis.settings
    left, right = (
        place.container(height=_HEIGHT, border=False, gap="xsmall") for place in st.columns(2, gap="medium")
    )
    with left:
        groups = {
            (column, value): _name(
                f"{column}: {value or '(blank)'}", naming.given_to_value(column, value), value or ""
            )
            for column, value in group_values(analysis)
        }
    with right:
        named = list(dict.fromkeys([*settings.protected, *settings.rename]))
        offered = list(dict.fromkeys([*named, *analysis.source.frame]))
        chosen = st.multiselect("Columns to rename", offered, named, select_all=False)
        columns = {
            column: _name(f"The column {column}", naming.given_to_column(column), as_words(column))
            for column in chosen
        }
    if st.button("Use these names", type="primary"):
        state.update(lambda now: renamed(now, groups, columns))
        st.rerun()


def _name(label: str, given: str | None, default: str) -> str:
    return st.text_input(md(label), given or "", placeholder=default, max_chars=_LONGEST)
