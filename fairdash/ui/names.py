"""The dialog in which groups and columns get the names that readers see."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.renaming import COLUMN, SHOWN_AS, VALUE, column_list, group_list, renamed
from fairdash.ui import state

_ROW_HEIGHT, _HEIGHT = 30, 340


def rename_button() -> None:
    if st.button(
        "Rename", icon=":material/edit:", help="Give groups and columns the names that readers should see."
    ):
        _dialog(state.analysis())


@st.dialog("Names to show", width="large")
def _dialog(analysis: Analysis) -> None:
    st.caption(
        "Type under “Shown as”. Only the words change: the table, the models and every figure stay as they are."
    )
    edited = []
    lists = {"Groups": group_list(analysis), "Columns": column_list(analysis)}
    for (title, listed), place in zip(lists.items(), st.columns([3, 2]), strict=True):
        with place:
            st.markdown(f"**{title}**")
            edited.append(
                st.data_editor(
                    listed,
                    disabled=[COLUMN, VALUE],
                    hide_index=True,
                    row_height=_ROW_HEIGHT,
                    height=min(38 + _ROW_HEIGHT * len(listed), _HEIGHT),
                    column_config={SHOWN_AS: st.column_config.TextColumn(max_chars=60, width="medium")},
                    key=f"names-{title}-{state.workspace().revision}",
                )
            )
    if st.button("Use these names", type="primary"):
        state.update(lambda now: renamed(now, *edited))
        st.rerun()
