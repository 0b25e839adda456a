"""The first screen of set-up: the table, and what the user came to do."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.setup.purposes import Purpose
from fairdash.data.demos import DEMOS
from fairdash.ui import inputs, state
from fairdash.ui.data.form import PAGE, TABLE, SetupForm
from fairdash.ui.data.steps import COLUMNS_STEP, go_to
from fairdash.ui.data.upload import preview, table_uploader, what_was_read
from fairdash.ui.guard import guard
from fairdash.ui.navigation import page_path
from fairdash.ui.text import md

_EXAMPLES = {
    Purpose.DECISIONS: "Who was hired, approved, admitted or flagged.",
    Purpose.AMOUNTS: "What each person earns or is charged.",
    Purpose.MODEL: "A model's file, or its scores, against what really happened.",
    Purpose.TRAINING: "See what a model would do with this table.",
}


def table_step() -> SetupForm | None:
    """The form, once there is a table and a purpose."""
    top, purposes, details = st.container(), st.container(), st.container()
    form = None
    with top, guard():
        label = "Upload your own table, such as a CSV or Excel file, or a saved project"
        upload = table_uploader(label, key=TABLE, details=details)
        form = SetupForm.of(upload)
        if upload is None:
            # A table that the dashboard was launched on would be lost to a demo.
            if form.guessed:
                st.success(what_was_read(form.source), icon=":material/check:")
            else:
                _demos()
            with details, st.expander(f"The first rows of {md(form.source.name)}", expanded=form.guessed):
                preview(form.frame)
            if demo := DEMOS.get(form.source.demo or ""):
                details.caption(md(f"{demo.summary} {demo.credit}"))
    if inputs.value(TABLE) is not None:
        # Once there is a file of the user's own, they come last.
        _demos()
    if form is None:
        return None
    with purposes:
        purpose = _purpose(form)
    return None if purpose is None else replace(form, purpose=purpose)


def _demos() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Or open a demo:", width="content")
        clicked = [key for key, demo in DEMOS.items() if st.button(demo.title, help=md(demo.summary))]
    if clicked:
        with st.spinner("Opening the demo"):
            state.open_demo(clicked[0])
        inputs.forget(PAGE)
        st.switch_page(page_path("overview"))


def _purpose(form: SetupForm) -> Purpose | None:
    key = form.key("purpose")
    chosen = inputs.value(key, form.purpose)

    def choose(purpose: Purpose) -> None:
        inputs.put(key, purpose)
        go_to(COLUMNS_STEP)

    st.subheader(f"What do you want to do with {md(form.source.name)}?", anchor=False)
    for purpose, card in zip(Purpose, st.columns(len(Purpose)), strict=True):
        with card.container(gap="xsmall"):
            kind = "primary" if purpose == chosen else "secondary"
            st.button(purpose, type=kind, on_click=choose, args=(purpose,), width="stretch")  # type: ignore[arg-type]
            st.caption(_EXAMPLES[purpose])
    return chosen
