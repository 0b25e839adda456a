"""The Metrics tab that sets each group against a reference group."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.reference import versus_reference
from fairdash.glossary import define
from fairdash.reports.reference import ratio_title, reference_finding, reference_numbers, reference_table
from fairdash.ui import controls, elements
from fairdash.ui.downloads import download_csv
from fairdash.ui.text import md


def against_reference(analysis: Analysis) -> None:
    audit = analysis.audit
    picture, side = st.columns([3, 1], gap="medium")
    with side:
        controls.reference_picker()
        rate = controls.rate_picker(audit, key="reference-rate")
        controls.limits()
    with picture:
        st.markdown(md(reference_finding(audit, rate)))
        if audit.reference is None or len(audit.groups) < 2:
            return
        elements.chart(
            versus_reference(audit, rate, ratio_title=ratio_title(audit, rate)),
            alt="Each group's difference from the reference group and ratio to it, over the allowed band",
        )
        st.caption(
            "The shaded band is what you allow. An interval wholly inside it holds, and one wholly outside fails.",
            help=md(f"{define('interval')} These hold for all groups together."),
        )
    elements.table(reference_table(audit, rate))
    if analysis.has_scores:
        st.caption(md(f"Standardized mean difference: {define('standardized_mean_difference').lower()}"))
    download_csv(reference_numbers(audit, rate), "against-reference")
