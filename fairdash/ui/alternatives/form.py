"""The criterion, the allowed gap, the folded options and the button."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.search_log import AttributeUse, SearchGoal
from fairdash.api.alternatives import goal_of
from fairdash.criteria import Criterion
from fairdash.glossary import GLOSSARY, define
from fairdash.mitigation.remedies.start import lacking
from fairdash.reports.alternatives import USES
from fairdash.reports.findings import main_criterion
from fairdash.ui import inputs, jobs, state
from fairdash.ui.alternatives import session
from fairdash.ui.text import md


def search_form(analysis: Analysis) -> Criterion:
    """Start a search when the button is pressed. The form opens on the last search. Returns its criterion."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        criterion = _criterion(analysis)
        if state.presenting() or lacking(analysis):
            return criterion
        last = goal_of(analysis, criterion)
        max_gap = _max_gap(last)
        busy = jobs.running(session.JOB)
        pressed = st.button("Search", type="primary", icon=":material/search:", disabled=busy)
        label = md(f"Keep today's share {analysis.standard.words.selected}")
        same_rate = inputs.kept(st.checkbox, label, key="search same rate", start=last.same_rate)
        with st.popover("Limit the search"):
            st.markdown("Try alternatives that do this with the attribute:", help=define("attribute_use"))
            allow = tuple(
                use
                for use in AttributeUse
                if inputs.kept(st.checkbox, USES[use], key=f"search allows {use}", start=use in last.allow)
            )
    if pressed:
        with state.guard(), st.spinner("Preparing the rows"):
            session.start(SearchGoal(criterion=criterion, max_gap=max_gap, same_rate=same_rate, allow=allow))
            st.rerun()
    return criterion


def _criterion(analysis: Analysis) -> Criterion:
    criteria = [
        criterion
        for criterion in Criterion
        if "alternatives" in criterion.definition.optimized_by
        and (analysis.audit.has_usable_outcomes or not criterion.definition.needs_outcomes)
    ]
    usual = (
        analysis.searches[-1].goal.criterion
        if analysis.searches
        else main_criterion(analysis.trying(None).audit)
    )
    return inputs.kept(
        st.selectbox,
        "Criterion",
        criteria,
        format_func=lambda criterion: GLOSSARY[criterion].title,
        help="\n\n".join(f"**{GLOSSARY[c].title}.** {define(c)}" for c in criteria),
        key=f"search criterion {len(criteria)}",
        start=usual if usual in criteria else criteria[0],
        width=210,
    )


def _max_gap(last: SearchGoal) -> float:
    style = {"format": "%g", "width": 180}
    if last.by_ratio:
        start, tip = round(1 - last.max_gap, 6), define("four_fifths")
        ratio = inputs.kept(
            st.number_input,
            "Lowest allowed ratio",
            0.01,
            1.0,
            step=0.05,
            help=tip,
            key="search ratio",
            start=start,
            **style,
        )
        return round(1 - ratio, 8)
    start, tip = round(100 * last.max_gap, 6), define("allowed_gap")
    points = inputs.kept(
        st.number_input,
        "Allowed gap, in points",
        0.0,
        99.0,
        step=0.5,
        help=tip,
        key="search gap",
        start=start,
        **style,
    )
    return round(points / 100, 8)
