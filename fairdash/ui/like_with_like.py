"""The Metrics tab that compares people who are alike in legitimate factors."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.glossary import define
from fairdash.reports.reference import controls_finding, controls_numbers, controls_table
from fairdash.ui import controls, elements
from fairdash.ui.breakdown.segments import factors_of, factors_picker, show_segments
from fairdash.ui.downloads import download_csv
from fairdash.ui.guard import guard
from fairdash.ui.text import md


def like_with_like(analysis: Analysis) -> None:
    settings, factors = analysis.settings, factors_of(analysis)
    left, right, last = st.columns([3, 3, 2])
    with left:
        factors_picker(analysis)
    with right:
        offered = dict.fromkeys(
            [*controls.other_columns(analysis, but=settings.protected), *settings.controls]
        )
        controls.setting(
            st.multiselect,
            "Or adjust by regression for",
            list(offered),
            name="controls",
            start=settings.controls,
            stored=tuple,
            wrap=True,
            help=md(define("control")),
        )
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
        result = analysis.audit.controlled
    assert result is not None
    tip = None if result.numeric else md(f"Odds ratio: {define('odds_ratio').lower()}")
    st.markdown(md(controls_finding(result)), help=tip)
    if result.groups:
        elements.table(controls_table(result))
    elements.cautions(result.notes, shown=3)
    download_csv(controls_numbers(result), "controls")
