"""The tabs of the Proxies page."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.diagnosis import feature_bars, gap_parts, proxy_map
from fairdash.diagnosis.features import ProxyFindings, find_proxies
from fairdash.mitigation.remedies.drop_one import plan_drop, refit
from fairdash.reports import diagnosis_proxies as words
from fairdash.reports.findings import main_criterion
from fairdash.reports.refit import refit_words
from fairdash.task import AMOUNTS
from fairdash.ui import candidates, elements, state
from fairdash.ui.diagnosis.waiting import result_of
from fairdash.ui.downloads import download_csv
from fairdash.ui.guard import guard
from fairdash.ui.text import md


def findings(analysis: Analysis) -> ProxyFindings:
    """Against the gap that the Overview leads with."""
    with st.skeleton(height=480), st.spinner("Guessing the group from each feature", show_time=True):
        return state.cached(
            "proxies", analysis.view, lambda: find_proxies(analysis, main_criterion(analysis.audit))
        )


def _charts(analysis: Analysis, found: ProxyFindings) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if analysis.model is None:
            top = found.features[:10]
            bars = feature_bars(
                [role.feature for role in top],
                [role.reveals for role in top],
                title="Reveals the group (AUC; 0.5 is a coin)",
                base=0.5,
            )
            elements.chart(bars, alt="How much each feature reveals the group")
            st.caption("With only scores or decisions, there is no model to ask which features it relies on.")
        else:
            elements.chart(
                proxy_map(found.features), alt="What each feature reveals, against the model's reliance"
            )
    if found.explained:
        with right:
            elements.chart(
                gap_parts(found.features, analysis.task.units),
                alt="How much of the gap goes with each feature",
            )
            st.caption(md(f"Parts of the {words.which_gap(found.explained)}."))


def _table(analysis: Analysis, found: ProxyFindings) -> None:
    table = words.features_table(found)
    elements.table(table)
    st.caption(md(words.PROXY_METHOD))
    download_csv(table, "proxies")


TABS = {"Charts": _charts, "Table and method": _table}


def drop_control(analysis: Analysis, found: ProxyFindings) -> None:
    """One click refits without a feature. The open analysis changes only if the user keeps the result."""
    asked: set[str] = state.cached("asked to drop", None, set)
    with st.container(horizontal=True, vertical_alignment="center"):
        names = [role.feature for role in found.features]
        st.markdown("**What if the model went without**", width="content")
        feature = st.selectbox("Feature to drop", names, width=260, label_visibility="collapsed")
        if st.button("Drop it and refit", type="primary"):
            asked.add(feature)
    if feature in asked:
        with st.container(border=True), guard():
            _refitted(analysis, feature)
    if analysis.task == AMOUNTS:
        # The pages that list what is pinned need a yes or no.
        candidates.pinned_controls(analysis)


def _refitted(analysis: Analysis, feature: str) -> None:
    key, criterion = (analysis.settings, analysis.baseline, feature), main_criterion(analysis.audit)
    result = result_of(
        "refit", key, refit, lambda: plan_drop(analysis, feature), doing="Refitting the model", height=200
    )
    if result is None:
        return
    told = refit_words(result, analysis, criterion)
    effect = told.effect
    st.markdown(f"**{md(told.finding())}**")
    elements.table(told.table())
    st.caption(md(" ".join(told.notes())))
    with st.container(horizontal=True):
        candidates.try_button(effect.candidate, "Try this model on every page")
        st.button("Pin it", icon=":material/push_pin:", on_click=candidates.pin, args=(effect.candidate,))
