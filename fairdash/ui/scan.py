"""The Overview's scan of every protected attribute and pair."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.regrouping import (
    MAX_SCANNED,
    ScannedGrouping,
    likely_attributes,
    possible_attributes,
    regrouped,
    scan,
)
from fairdash.reports import scan as words
from fairdash.ui import elements, inputs, state
from fairdash.ui.text import md


def scan_button() -> None:
    if st.button(
        "Scan all",
        icon=":material/manage_search:",
        help="Compare every protected attribute and pair at once.",
    ):
        _dialog(state.analysis())


@st.dialog("Which attribute has the widest gap?", width="large")
def _dialog(analysis: Analysis) -> None:
    columns = inputs.kept(
        st.multiselect,
        "Attributes to scan, alone and in pairs",
        possible_attributes(analysis),
        key=f"scan-{analysis.source.name}",
        start=likely_attributes(analysis),
        max_selections=MAX_SCANNED,
        select_all=False,
    )
    with st.spinner("Comparing the groups"):
        found = state.cached("scan", (analysis.view, columns), lambda: scan(analysis, columns))
    st.markdown(f"**{md(words.scan_finding(found))}**")
    with st.container(gap="xsmall"):
        for look in found.looks:
            _row(look)
    st.caption(md(" ".join(words.scan_notes(found))))


def _row(look: ScannedGrouping) -> None:
    name, verdict, finding = st.columns([2.2, 1.2, 7], vertical_alignment="center")
    if name.button(md(words.look_name(look)), key=f"scan-{look.columns}", width="stretch"):
        state.update(lambda now: regrouped(now, look.columns, bins=look.bins))
        st.rerun()
    verdict.markdown(elements.badge(look.gap.verdict))
    finding.markdown(md(words.look_finding(look)))
