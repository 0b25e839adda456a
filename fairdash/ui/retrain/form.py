"""The criterion, the allowed gap, the folded expert settings and the button."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.api.remedied import leading_goal, usual_goal
from fairdash.goal import Goal
from fairdash.mitigation.adversarial import recipe as limits
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.remedies.retraining import model_features, network_threshold
from fairdash.prose import listed
from fairdash.ui import inputs, jobs, state
from fairdash.ui.goal_form import goal_for_criterion, with_allowed_gap, with_volume
from fairdash.ui.guard import guard
from fairdash.ui.retrain import session
from fairdash.ui.text import md

_KEY, _LAST = "retrain", "retrain-recipe"
_OUTCOMES = {
    None: "As the criterion requires",
    Outcomes.ALL: "Everyone (toward equal selection rates)",
    Outcomes.POSITIVE: "Those with the outcome (equal true positive rates)",
    Outcomes.NEGATIVE: "Those without the outcome (equal false positive rates)",
    Outcomes.EACH: "Each outcome apart (both error rates)",
}


def retrain_form(analysis: Analysis) -> None:
    """Start a retrain when the button is pressed. The form opens on the Overview's criterion."""
    results = state.workspace().results
    with st.container(horizontal=True, vertical_alignment="bottom"):
        goal = goal_for_criterion(analysis, _first_goal(analysis), partial(usual_goal, analysis), key=_KEY)
        goal = with_allowed_gap(goal, key=_KEY)
        busy = jobs.running(session.JOB)
        pressed = st.button("Retrain", type="primary", icon=":material/play_arrow:", disabled=busy)
        goal = with_volume(analysis, goal, key=_KEY)
        with st.popover("Expert settings"):
            expert = _expert_settings(results.get(_LAST) or Recipe(), same_rate=goal.same_rate)
    features = _features(analysis)
    if pressed:
        with guard(), st.spinner("Preparing the rows"):
            recipe = results[_LAST] = Recipe(**expert)
            session.start(
                goal, replace(recipe, threshold=recipe.threshold or network_threshold(analysis)), features
            )
            st.rerun()


def _first_goal(analysis: Analysis) -> Goal:
    """Adopting a network changes what the Overview leads with, but not the goal of the result that is shown."""
    shown = session.current()
    return shown.goal if shown and shown.adopted else leading_goal(analysis)


def _features(analysis: Analysis) -> tuple[str, ...]:
    """Those of the model in use, unless the user asks for the table's others too."""
    own, every = model_features(analysis), analysis.usable_rows.features
    if others := [name for name in every if name not in own]:
        label = md(f"Also learn from {listed(others, limit=4)}, which your model does not read")
        return every if inputs.kept(st.checkbox, label, key="retrain on every feature", start=False) else own
    return own


def _expert_settings(last: Recipe, *, same_rate: bool) -> dict[str, Any]:
    adversary, training = st.columns(2)
    return {
        "adversary_rows": adversary.number_input(
            "People the adversary sees",
            limits.MIN_ADVERSARY_ROWS,
            value=last.adversary_rows,
            step=500,
            placeholder="All with a protected value",
            help="Everyone else, with or without a protected value, still trains the task head.",
        ),
        "outcomes": adversary.selectbox(
            "Whose rows it sees",
            list(_OUTCOMES),
            list(_OUTCOMES).index(last.outcomes),
            format_func=_OUTCOMES.__getitem__,
        ),
        "balanced": adversary.checkbox("Show it the groups in equal numbers", last.balanced),
        "strengths": tuple(
            training.multiselect(
                "Adversary strengths",
                sorted({*limits.STRENGTHS, 0.1, 16.0, 50.0}),
                last.strengths,
                format_func="{:g}".format,
                help="The reversed gradient is multiplied by the strength.",
            )
        ),
        "steps": training.number_input("Training steps", limits.MIN_STEPS, limits.MAX_STEPS, last.steps, 200),
        "threshold": training.number_input(
            "The network's threshold",
            0.001,
            0.999,
            last.threshold,
            step=0.05,
            format="%g",
            placeholder="Set by today's number" if same_rate else "As in use, or else 0.5",
            disabled=same_rate,
            help="The gap is closed at this threshold, and may open again at another.",
        ),
    }
