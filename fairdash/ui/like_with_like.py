"""The Metrics tab that compares people who are alike in legitimate factors."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.views import within_strata
from fairdash.glossary import define
from fairdash.reports.reference import controls_finding, controls_numbers, controls_table
from fairdash.reports.views import strata_findings, strata_table
from fairdash.ui import blocks, controls, state
from fairdash.ui.text import md


def like_with_like(analysis: Analysis) -> None:
    settings = analysis.settings
    names = controls.other_columns(analysis, but=settings.protected)
    left, right = st.columns(2)
    with left:
        controls.setting(
            st.multiselect,
            "Compare people who are alike in",
            list(dict.fromkeys([*names, *settings.strata_columns])),
            name="strata",
            start=settings.strata_columns,
            stored=lambda chosen: chosen[0] if len(chosen) == 1 else tuple(chosen) or None,
            help=md(f"{define('conditional_parity')} Several factors are crossed."),
            placeholder="One or two factors",
        )
    with right:
        controls.setting(
            st.multiselect,
            "Or adjust by regression for",
            list(dict.fromkeys([*names, *settings.controls])),
            name="controls",
            start=settings.controls,
            stored=tuple,
            help=md(define("control")),
            placeholder="Several factors, or amounts",
        )
    if not (settings.strata or settings.controls):
        st.info(
            "Choose a factor that may rightly affect the decision, such as the job or course applied for."
        )
    if settings.controls:
        with state.guard():
            _controlled(analysis)
    if settings.strata:
        result = state.cached(
            "strata", analysis.view, lambda: within_strata(analysis, *settings.strata_columns)
        )
        st.markdown(md(" ".join(strata_findings(result))))
        blocks.table(strata_table(result))


def _controlled(analysis: Analysis) -> None:
    with st.spinner("Adjusting for the controls"):
        result = analysis.audit.controlled
    assert result is not None
    st.markdown(md(controls_finding(result)), help=md(f"Odds ratio: {define('odds_ratio').lower()}"))
    if result.groups:
        blocks.table(controls_table(result))
    blocks.cautions(result.notes, shown=3)
    blocks.download_csv(controls_numbers(result), "controls")
