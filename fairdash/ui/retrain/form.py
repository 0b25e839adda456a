"""The criterion, the allowed gap, the folded expert settings and the button."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import CORE_CRITERIA
from fairdash.errors import listed
from fairdash.glossary import GLOSSARY, define
from fairdash.mitigation.adversarial import recipe as limits
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.task import model_features, network_threshold
from fairdash.ui import inputs, jobs, state
from fairdash.ui.retrain import session
from fairdash.ui.text import md

_LAST = "retrain-recipe"
_OUTCOMES = {
    None: "As the criterion requires",
    Outcomes.ALL: "Everyone (toward equal selection rates)",
    Outcomes.POSITIVE: "Those with the outcome (equal true positive rates)",
    Outcomes.NEGATIVE: "Those without the outcome (equal false positive rates)",
    Outcomes.EACH: "Each outcome apart (both error rates)",
}


def retrain_form(analysis: Analysis) -> None:
    """Start a retrain when the button is pressed. The form opens on the settings last used."""
    results = state.workspace().results
    last: Recipe = results.get(_LAST) or Recipe(max_gap=analysis.settings.tolerance / 2)
    criteria = list(CORE_CRITERIA)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        criterion = st.selectbox(
            "Criterion",
            criteria,
            criteria.index(last.criterion),
            format_func=lambda criterion: GLOSSARY[criterion].title,
            help="\n\n".join(f"**{GLOSSARY[c].title}.** {define(c)}" for c in criteria),
            width=230,
        )
        allowed = st.number_input(
            "Allowed gap, in points",
            0.0,
            99.0,
            round(100 * last.max_gap, 6),
            step=0.5,
            format="%g",
            help=define("allowed_gap"),
            width=190,
        )
        busy = jobs.running(session.JOB)
        pressed = st.button("Retrain", type="primary", icon=":material/play_arrow:", disabled=busy)
        with st.popover("Expert settings"):
            expert = _expert_settings(last)
    features = _features(analysis)
    if pressed:
        with state.guard(), st.spinner("Preparing the rows"):
            results[_LAST] = Recipe(criterion=criterion, max_gap=round(allowed / 100, 8), **expert)
            session.start(
                replace(results[_LAST], threshold=expert["threshold"] or network_threshold(analysis)),
                features,
            )
            st.rerun()


def _features(analysis: Analysis) -> tuple[str, ...]:
    """Those of the model in use, unless the user asks for the table's others too."""
    own, every = model_features(analysis), analysis.data.features
    if others := [name for name in every if name not in own]:
        label = md(f"Also learn from {listed(others, limit=4)}, which your model does not read")
        return every if inputs.kept(st.checkbox, label, key="retrain on every feature", start=False) else own
    return own


def _expert_settings(last: Recipe) -> dict[str, Any]:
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
            placeholder="As in use, or else 0.5",
            help="The gap is closed at this threshold, and may open again at another.",
        ),
    }
