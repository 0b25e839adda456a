"""The Metrics tab that sets each group against a reference group."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.reference import versus_reference
from fairdash.glossary import define
from fairdash.reports import audit_views as views
from fairdash.reports.cases.verdict import rule_of
from fairdash.reports.reference import ratio_title, reference_finding
from fairdash.ui import controls, elements
from fairdash.ui.rendering import render
from fairdash.ui.text import md


def against_reference(analysis: Analysis) -> None:
    audit = analysis.audit
    picture, side = st.columns([3, 1], gap="medium")
    with side:
        controls.reference_picker()
        rate = controls.rate_picker(audit, key="reference-rate")
        controls.limits()
    with picture:
        if not (view := list(views.reference_view(audit, rate))):
            st.markdown(md(reference_finding(audit, rate)))
            return
        render(view[:1])
        elements.chart(
            versus_reference(audit, rate, ratio_title=ratio_title(audit, rate)),
            alt="Each group's difference from the reference group and ratio to it, over the allowed band",
        )
        band = "The shaded band is what you allow. An interval wholly inside it holds, and one wholly outside fails."
        if audit.paired:
            band = f"{rule_of(audit)} Ratios get no verdict."
        elif audit.is_estimated:
            band = "The shaded band is what you allow. Each line spans all the estimates, and fails if wholly outside."
        st.caption(
            band,
            help=md(f"{define('interval')} These hold for all groups together."),
        )
    render(view[1:], download="against-reference")
    if analysis.has_scores and not audit.is_estimated:
        st.caption(md(f"Standardized mean difference: {define('standardized_mean_difference').lower()}"))
