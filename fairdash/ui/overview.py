"""The top of the Overview: the main finding, and the attributes side by side."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.views import strata_of
from fairdash.metrics.audit import Audit
from fairdash.prose import sentences
from fairdash.reports.findings import why_this_pair
from fairdash.reports.main_finding import first_shown, groupings, main_finding, worst_verdict
from fairdash.ui import elements, inputs, state
from fairdash.ui.text import lead, md


def finding(analysis: Analysis) -> Audit:
    """Returns the audit that the rest of the page shows."""
    whole = analysis.audit
    shown = _chosen_grouping(whole) if whole.attributes else whole
    strata = state.cached("strata in set-up", analysis.view, lambda: strata_of(analysis))
    found = main_finding(whole, strata, shown)
    lead(found.lead)
    st.markdown(md(sentences(why_this_pair(shown), found.context, f"Measured on {shown.basis}.")))
    return shown


def _chosen_grouping(whole: Audit) -> Audit:
    audits, first = groupings(whole), first_shown(whole)
    labels = {name: f"{md(name)} {elements.badge(worst_verdict(audit))}" for name, audit in audits.items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Worst verdict by", width="content")
        name = inputs.kept(
            st.segmented_control,
            "Show the groups by",
            list(audits),
            format_func=labels.__getitem__,
            required=True,
            label_visibility="collapsed",
            key=f"overview-{[*labels.values()]}",
            start=next(name for name, audit in audits.items() if audit is first),
        )
    return audits[name]
