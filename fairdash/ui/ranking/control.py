"""Trying another K, by dragging or by typing. The system in use stays as it is."""

from pathlib import Path

import numpy as np
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.judging import scoring_for
from fairdash.analysis.without_outcome import judged_tally
from fairdash.charts.theme import colour
from fairdash.metrics.ranking import Along
from fairdash.metrics.rates import defined
from fairdash.policy import TopPolicy, top_of
from fairdash.reports.drawing.assets import PARTS_SCRIPT, read
from fairdash.ui import state

_HERE = Path(__file__).parent
_SCRIPT, _STYLE = PARTS_SCRIPT + read(_HERE, "top.js"), read(_HERE, "top.css")


def try_top(top: float | None) -> None:
    """None goes back to the system in use."""
    state.update(lambda now: now.trying(None) if top is None else now.with_policy(TopPolicy(top)))


def top_control(analysis: Analysis, *, key: str) -> None:
    tally, baseline = analysis.audit.of_everyone.tally, analysis.baseline
    along = Along.of(tally, top_of(analysis.policy), top_of(baseline.policy))
    before = judged_tally(scoring_for(analysis.people, baseline))
    in_use = Along.at(before.with_unknown or before, np.array([top_of(baseline.policy)])).people[:, 0]
    each = f" of each list in “{analysis.settings.list_by}”" if analysis.settings.list_by else ""
    some = analysis.scoring.trained_here or analysis.settings.focus
    whom = f" Only some are counted here: {analysis.audit.basis}." if some else ""
    data = {
        "tops": along.tops.tolist(),
        "top": top_of(analysis.policy),
        "adverse": analysis.settings.adverse,
        "legend": f"The line marks the share of the pool. Gains and losses count from the top "
        f"{top_of(baseline.policy):,.0f}{each}, which is in use.{whom}",
        "groups": [
            {
                "name": name,
                "colour": colour(group),
                "people": along.people[group].tolist(),
                "share": [defined(share) for share in along.share[group]],
                "pool": float(along.pool[group]),
                "inUse": float(in_use[group]),
            }
            for group, name in enumerate(tally.names)
        ],
    }
    key = f"{key}-{state.workspace().revision}"

    def moved() -> None:
        if top := st.session_state[key].get("moved"):
            try_top(top)

    component = st.components.v2.component("fairdash_top", js=_SCRIPT, css=_STYLE)
    component(key=key, data=data, on_moved_change=moved)
