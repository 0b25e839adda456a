"""The buttons that open a demo or the analysis being set up."""

from dataclasses import replace

import streamlit as st

from fairdash.data.demos import DEMOS
from fairdash.models.base import Model
from fairdash.settings import Settings
from fairdash.ui import state
from fairdash.ui.data.form import Form
from fairdash.ui.shell import page_path
from fairdash.ui.text import md


def demo_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Open a demo:", width="content")
        clicked = [key for key, demo in DEMOS.items() if st.button(demo.title, help=md(demo.summary))]
    if clicked:
        with st.spinner("Opening the demo"):
            state.open_demo(clicked[0])
        st.switch_page(page_path("overview"))


def demo_credit(form: Form) -> None:
    if demo := DEMOS.get(form.source.demo or ""):
        st.caption(md(f"{demo.summary} {demo.credit}"))


def run_button(form: Form, settings: Settings, model: Model | None) -> None:
    if not st.button("Run the audit", type="primary", icon=":material/play_arrow:"):
        return
    bar = st.progress(0.0, "Reading the columns")

    def progress(fraction: float, message: str = "", **details: object) -> None:
        bar.progress(fraction, md(message))

    try:
        source = replace(form.source, model=model)
        state.open_analysis(state.analysis().set_up(source, settings, progress=progress))
    finally:
        bar.empty()
    st.switch_page(page_path("overview"))
