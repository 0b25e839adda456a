"""The Overview: the main finding, the attributes side by side, and where to go next."""

from functools import partial

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.metrics.audit import Audit
from fairdash.metrics.full_audit import FullAudit
from fairdash.prose import sentences
from fairdash.reports.findings import why_this_pair
from fairdash.reports.main_finding import first_shown, groupings, main_finding, worst_verdict
from fairdash.task import AMOUNTS, DECISIONS, RANKING
from fairdash.ui import elements, inputs
from fairdash.ui.text import lead, md

_WHY = partial(elements.link, "causes", "See why there is a gap")
_LEARN = partial(elements.link, "learn", "Learn the three criteria")
_THRESHOLDS = partial(elements.link, "thresholds", "Try other thresholds")
_ALIKE = partial(elements.link, "metrics", "Compare like with like", tab="Like with like")
_OTHER_OUTCOME = partial(elements.link, "metrics", "Try another outcome", tab="At the same prediction")
_PER_CENT = partial(elements.link, "metrics", "See the gaps in per cent")
_NEXT = {
    (DECISIONS, True): (_THRESHOLDS, _WHY, _LEARN),
    (DECISIONS, False): (_ALIKE, _WHY, _LEARN),
    (RANKING, True): (_THRESHOLDS, _WHY, _LEARN),
    (AMOUNTS, False): (_OTHER_OUTCOME, _WHY),
}
"""The links, by the kind of result and whether there is a cut-off to move."""


def finding(analysis: Analysis) -> Audit:
    """Returns the audit that the rest of the page shows."""
    full = analysis.full_audit
    shown = _chosen_grouping(full) if full.attributes else full.whole
    found = main_finding(full, shown)
    lead(found.lead)
    st.markdown(md(sentences(why_this_pair(shown), found.context, f"Measured on {shown.basis}.")))
    return shown


def _chosen_grouping(full: FullAudit) -> Audit:
    audits, first = groupings(full), first_shown(full)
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


def next_steps(analysis: Analysis) -> None:
    st.markdown("**What next?**")
    if analysis.source.demo:
        elements.link("data", "Audit your own data")
    else:
        elements.link("report", "Write a report")
    links = _NEXT[analysis.task, analysis.current.has_rule]
    for link in (_PER_CENT, _WHY) if analysis.settings.has_recorded_amounts else links:
        link()
