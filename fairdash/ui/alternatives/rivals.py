"""Adding rivals: each becomes a pinned candidate."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.rivals import possible_rivals, rival_candidate
from fairdash.ui import inputs, state
from fairdash.ui.alternatives.session import SHOWN
from fairdash.ui.data.model_upload import FORMATS, uploaded_model
from fairdash.ui.guard import guard
from fairdash.ui.uploader import file_uploader


def _added(analysis: Analysis, rival: Candidate) -> Analysis:
    """With the rival pinned. The page then looks at it."""
    analysis = analysis.pinning(rival)
    inputs.put(SHOWN, analysis.pinned[-1].name)
    return analysis


def rival_adder(analysis: Analysis) -> None:
    rivals = state.cached("rivals", (analysis.baseline, analysis.pinned), lambda: possible_rivals(analysis))

    def add() -> None:
        name, st.session_state["rival"] = st.session_state["rival"], None
        with st.spinner("Scoring the people"):
            state.update(lambda now: _added(now, rival_candidate(now, rivals[name])))

    placeholder = "A model to train, or a column"
    st.selectbox("Add a rival", list(rivals), None, key="rival", placeholder=placeholder, on_change=add)


def model_adder(analysis: Analysis) -> None:
    # A new key empties the uploader for the next model.
    turn = inputs.value("rival uploads", 0)
    file = file_uploader(f"Or a model file: {FORMATS}", key=f"rival-file-{turn}")
    if file is None:
        return
    with guard():
        if model := uploaded_model(file, analysis.source, slot="rival"):
            state.open_analysis(_added(analysis, analysis.candidate(model)))
            inputs.put("rival uploads", turn + 1)
            st.rerun()
