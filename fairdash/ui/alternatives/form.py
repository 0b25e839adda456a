"""The criterion, the allowed gap, the folded options and the button."""

from dataclasses import replace
from functools import partial

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.api.remedied import leading_goal, search_goal
from fairdash.glossary import define
from fairdash.goal import AttributeUse, Goal
from fairdash.mitigation.remedies.start import droppable_features, search_obstacle
from fairdash.reports.alternatives import USES
from fairdash.ui import inputs, jobs, state
from fairdash.ui.alternatives import session
from fairdash.ui.goal_form import goal_for_criterion, with_allowed_gap, with_volume
from fairdash.ui.guard import guard

_KEY = "search"


def search_form(analysis: Analysis) -> Goal:
    """Start a search when the button is pressed. The form opens on the last search. Returns its goal."""
    searches = [log for log in analysis.searches if not log.retraining]
    first = search_goal(analysis, searches[-1].goal.criterion) if searches else leading_goal(analysis)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        goal = goal_for_criterion(analysis, first, partial(search_goal, analysis), key=_KEY)
        if state.presenting() or search_obstacle(analysis):
            return goal
        goal = with_allowed_gap(goal, key=_KEY)
        busy = jobs.running(session.JOB)
        pressed = st.button("Search", type="primary", icon=":material/search:", disabled=busy)
        goal = with_volume(analysis, goal, key=_KEY)
        with st.popover("Limit the search"):
            allow, keep = _limits(analysis, goal)
    if pressed:
        with guard(), st.spinner("Preparing the rows"):
            session.start(replace(goal, allow=allow, keep=keep))
            st.rerun()
    return goal


def _limits(analysis: Analysis, last: Goal) -> tuple[tuple[AttributeUse, ...], tuple[str, ...]]:
    st.markdown("Try alternatives that do this with the attribute:", help=define("attribute_use"))
    allow = tuple(
        use
        for use in AttributeUse
        if inputs.kept(st.checkbox, USES[use], key=f"search allows {use}", start=use in last.allow)
    )
    features = droppable_features(analysis)
    keep = inputs.kept(
        st.multiselect,
        "Never drop these features",
        features,
        key=f"search keeps {features}",
        start=[name for name in last.keep if name in features],
        placeholder="Those that your rules or the law require",
    )
    return allow, tuple(keep)
