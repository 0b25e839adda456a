"""The top of every page about the analysis."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.reports.findings import which_analysis
from fairdash.ui import candidates, state
from fairdash.ui.bar import bar
from fairdash.ui.navigation import page_path
from fairdash.ui.text import md


def header(title: str, *, with_bar: bool = True) -> Analysis:
    """The page's title and which analysis is open, over the bar that changes it. Returns that analysis."""
    analysis = state.analysis()
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="fd-header"):
            st.title(title, anchor=False, width="content")
            opened = f"{'Demo: ' if analysis.source.demo else ''}{which_analysis(analysis)}"
            if not with_bar:
                opened = f"Open now: {opened}"
            if arriving := state.workspace().arriving:
                opened = f"{arriving[0].name} is not set up yet. {opened}"
            st.caption(md(opened))
            candidates.trial_controls(analysis)
            if state.workspace().unsaved and not (state.presenting() or state.workspace().visit):
                query = {"tab": "Save or open"}
                st.page_link(
                    page_path("report"), label="Unsaved work", icon=":material/save:", query_params=query
                )
        if with_bar and not state.presenting():
            bar(analysis)
    return analysis
