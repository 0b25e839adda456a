"""One click refits without a feature. The open analysis changes only if the user keeps the result."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.mitigation.remedies.drop_one import plan_drop, refit
from fairdash.reports.findings import main_criterion
from fairdash.reports.refit import refit_words
from fairdash.ui import candidates, elements, state
from fairdash.ui.diagnosis.waiting import result_of
from fairdash.ui.guard import guard
from fairdash.ui.text import md


def _asked() -> set[str]:
    return state.cached("asked to drop", None, set)


def drop_button(feature: str) -> None:
    if st.button("Drop it and refit", type="primary"):
        _asked().add(feature)


def refitted(analysis: Analysis, feature: str) -> Candidate | None:
    """Tell what dropping the feature does, if that was asked for. Returns the new model once it is there."""
    if feature in _asked():
        with st.container(border=True), guard():
            return _result(analysis, feature)
    return None


def _result(analysis: Analysis, feature: str) -> Candidate | None:
    key, criterion = (analysis.settings, analysis.baseline, feature), main_criterion(analysis.audit)
    result = result_of(
        "refit", key, refit, lambda: plan_drop(analysis, feature), doing="Refitting the model", height=200
    )
    if result is None:
        return None
    told = refit_words(result, analysis, criterion)
    candidate = told.effect.candidate
    st.markdown(f"**{md(told.finding())}**")
    elements.table(told.table())
    st.caption(md(" ".join(told.notes())))
    with st.container(horizontal=True):
        candidates.try_button(candidate, "Try this model on every page")
        st.button("Pin it", icon=":material/push_pin:", on_click=candidates.pin, args=(candidate,))
    return candidate
