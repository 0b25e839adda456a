"""The views for groups that are known only as probabilities: the estimates, and one threshold for everyone."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.policy import ThresholdPolicy
from fairdash.reports.estimated import estimation_view, range_picture
from fairdash.reports.findings import explanation, headline, leading_rate
from fairdash.reports.single_thresholds import selected_sentence, thresholds_table
from fairdash.ui import inputs, state
from fairdash.ui.rendering import render, render_slide
from fairdash.ui.text import lead, md

_STEPS = 200


def estimates(analysis: Analysis) -> None:
    render(estimation_view(analysis.audit))
    if analysis.settings.reported is None:
        st.caption(
            "If some people reported their group, name that column in set-up to check the probabilities."
        )


def single_threshold(analysis: Analysis) -> None:
    audit = analysis.audit
    lead(headline(audit))
    st.markdown(md(f"{selected_sentence(audit)} {explanation(audit)}"))
    left, right = st.columns(2, gap="large")
    with left:
        _slider(analysis)
        render_slide([range_picture(audit, leading_rate(audit))], key="ranges")
    with right:
        in_use = analysis.trying(None)
        render([state.cached("other thresholds", in_use.view, lambda: thresholds_table(in_use.audit))])
    st.caption("A threshold for each group, and who gains and loses, would need each person's group.")


def _slider(analysis: Analysis) -> None:
    low, high = analysis.tally.score_range
    if low == high or (threshold := analysis.policy.threshold) is None:
        return
    key = inputs.showing("single-threshold", min(max(threshold, low), high))

    def move() -> None:
        chosen = ThresholdPolicy.single(float(f"{st.session_state[key]:.4g}"))
        state.update(lambda now: now.with_policy(chosen))

    st.slider(
        "One threshold for everyone",
        low,
        high,
        step=(high - low) / _STEPS,
        format="%.4g",
        key=key,
        on_change=move,
    )
