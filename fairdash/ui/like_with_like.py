"""The Metrics tab that compares people who are alike in legitimate factors."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.reports import audit_views as views
from fairdash.ui import controls
from fairdash.ui.breakdown.segments import factors_of, factors_picker, show_segments
from fairdash.ui.guard import guard
from fairdash.ui.rendering import render


def like_with_like(analysis: Analysis) -> None:
    settings, factors = analysis.settings, factors_of(analysis)
    left, right, last = st.columns([3, 3, 2])
    with left:
        factors_picker(analysis)
    if settings.has_people_in_groups:
        with right:
            controls.controls_picker(analysis, "Or adjust by regression for")
    if not (factors or settings.controls):
        st.info(
            "Choose a factor that may rightly affect the decision, such as the department or the job applied for. "
            "The audit is then repeated within each."
        )
    if settings.controls:
        with guard():
            _controlled(analysis)
    if factors:
        show_segments(analysis, last)


def _controlled(analysis: Analysis) -> None:
    with st.spinner("Adjusting for the controls"):
        view = list(views.controls_view(analysis.audit))
    render(view, download="controls")
