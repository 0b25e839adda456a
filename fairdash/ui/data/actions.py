"""The buttons that open a demo or the analysis being set up."""

import streamlit as st

from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.ui import inputs, state
from fairdash.ui.data.draft import Draft
from fairdash.ui.data.form import ANSWERS, PAGE, Form, note_open_table
from fairdash.ui.shell import page_path
from fairdash.ui.text import md


def demo_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Open a demo:", width="content")
        clicked = [key for key, demo in DEMOS.items() if st.button(demo.title, help=md(demo.summary))]
    if clicked:
        with st.spinner("Opening the demo"):
            state.open_demo(clicked[0])
        inputs.forget(PAGE)
        st.switch_page(page_path("overview"))


def demo_credit(form: Form) -> None:
    if demo := DEMOS.get(form.source.demo or ""):
        st.caption(md(f"{demo.summary} {demo.credit}"))


def run_button(draft: Draft) -> None:
    """Inactive, with the reason beside it, while anything is refused or unanswered."""
    form = draft.form
    with st.container(), form.part():
        if not form.unsettled:
            draft.preview()
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button(
            "Run the audit", type="primary", icon=":material/play_arrow:", disabled=bool(form.unsettled)
        )
        st.caption(md(" ".join(dict.fromkeys(form.unsettled))))
    if not clicked or form.unsettled:
        return
    try:
        state.open_analysis(draft.analysis())
    except InputError:
        # The draft remembers the refusal, which the next run shows.
        st.rerun()
    inputs.forget(ANSWERS)
    note_open_table()
    st.switch_page(page_path("overview"))
