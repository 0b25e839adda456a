"""The box for the smallest cell, which every document and the explorer obey."""

import streamlit as st

from fairdash.ui import inputs, state


def min_cell_input() -> None:
    if state.presenting():
        return
    key = inputs.showing("document-min_cell", state.analysis().settings.min_cell)
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.markdown(
            "Smallest cell",
            width="content",
            help="Figures that rest on fewer people are withheld, and so are those from which they could be worked "
            "out. At 1, nothing is.",
        )
        st.number_input(
            "Smallest cell",
            min_value=1,
            key=key,
            label_visibility="collapsed",
            width=80,
            on_change=lambda: state.change(min_cell=st.session_state[key]),
        )
