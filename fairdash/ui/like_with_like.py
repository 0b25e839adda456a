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
    left, right = st.columns(2)
    with left:
        tip = f"{define('conditional_parity')} Several factors are crossed."
        _factors(analysis, "Compare people who are alike in", "strata", settings.strata_columns, tip)
    with right:
        _factors(analysis, "Or adjust by regression for", "controls", settings.controls, define("control"))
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


def _factors(analysis: Analysis, label: str, name: str, chosen: tuple[str, ...], tip: str) -> None:
    offered = dict.fromkeys([*controls.other_columns(analysis, but=analysis.settings.protected), *chosen])
    controls.setting(
        st.multiselect, label, list(offered), name=name, start=chosen, stored=tuple, help=md(tip)
    )


def _controlled(analysis: Analysis) -> None:
    with st.spinner("Adjusting for the controls"):
        result = analysis.audit.controlled
    assert result is not None
    st.markdown(md(controls_finding(result)), help=md(f"Odds ratio: {define('odds_ratio').lower()}"))
    if result.groups:
        blocks.table(controls_table(result))
    blocks.cautions(result.notes, shown=3)
    blocks.download_csv(controls_numbers(result), "controls")
