"""The Causes tab on which features give away the group."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.diagnosis import feature_bars, proxy_map
from fairdash.diagnosis.features import ProxyFindings, find_proxies, proxy_candidates
from fairdash.glossary import define
from fairdash.reports import diagnosis_proxies as words
from fairdash.ui import elements, state
from fairdash.ui.diagnosis import dropping
from fairdash.ui.downloads import download_csv
from fairdash.ui.text import lead, md


def proxies(analysis: Analysis) -> None:
    if not proxy_candidates(analysis):
        elements.needs("Looking for proxies needs features, but this analysis has only scores and groups.")
        return
    with st.skeleton(height=480), st.spinner("Guessing the group from each feature", show_time=True):
        found = state.cached("proxies", analysis.view, lambda: find_proxies(analysis))
    lead(words.proxies_headline(found, analysis.standard.words))
    st.markdown(md(words.proxies_detail(found)), help=md(f"Proxy: {define('proxy')}"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{md(words.gap_to_narrow(analysis.audit))} **What if the model went without**", width="content"
        )
        names = [role.feature for role in found.features]
        feature = st.selectbox(
            "Feature to drop",
            names,
            format_func=analysis.standard.words.column,
            width=260,
            label_visibility="collapsed",
        )
        dropping.drop_button(feature)
    dropping.refitted(analysis, feature)
    picture, figures = st.columns(2, gap="medium")
    with picture:
        _chart(analysis, found)
        st.caption(md(words.PROXY_METHOD))
    with figures:
        table = words.features_table(found, analysis.standard.words)
        elements.table(table)
        download_csv(table, "proxies")
    elements.cautions(words.proxies_cautions(found))


def _chart(analysis: Analysis, found: ProxyFindings) -> None:
    if analysis.model is not None:
        elements.chart(
            proxy_map(found.features, analysis.standard.words),
            alt="What each feature reveals, against the model's reliance",
        )
        return
    top = found.features[:10]
    bars = feature_bars(
        [analysis.standard.words.column(role.feature) for role in top],
        [role.reveals for role in top],
        title="Reveals the group (AUC; 0.5 is a coin)",
        base=0.5,
    )
    elements.chart(bars, alt="How much each feature reveals the group")
    st.caption("With only scores or decisions, there is no model to ask which features it relies on.")
