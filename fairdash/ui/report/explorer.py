"""The explorer on the Report page: what it discloses, its download and a preview."""

import streamlit as st

from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.file import author_warnings, to_html
from fairdash.ui import elements, state
from fairdash.ui.downloads import download
from fairdash.ui.report.min_cell import min_cell_input


def explorer_contents(*, options: bool = True) -> Contents:
    analysis = state.analysis()
    key = analysis.settings, analysis.baseline, analysis.options
    return state.cached(f"explorer-contents-{options}", key, lambda: Contents(analysis, options=options))


def show_explorer() -> None:
    min_cell_input()
    with st.spinner("Building the explorer"):
        contents = explorer_contents()
        file = state.cached("explorer", contents, lambda: to_html(contents))
    elements.cautions(
        state.cached("explorer-warnings", contents, lambda: author_warnings(contents.analysis)), shown=2
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the explorer", lambda: file, "explorer.html", type="primary")
        st.caption("One file, in which anyone can try the thresholds and your pinned options, offline.")
    st.iframe(file, height=640, alt="Preview of the explorer")
