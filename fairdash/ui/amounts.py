"""The views that only amounts have: their spread, and an outcome at the same prediction."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.amounts import LEAST_DRAWN, outcome_by_prediction, spreads
from fairdash.data.values import is_numeric
from fairdash.glossary import define
from fairdash.reports import audit_views as views
from fairdash.ui import controls, elements
from fairdash.ui.rendering import render
from fairdash.ui.text import md


def distributions(analysis: Analysis) -> None:
    st.caption(
        "Each box holds the middle half of a group, with a line at the median. Whiskers hold the middle 90%."
    )
    shown = controls.group_picker(analysis.audit, key="curves")
    elements.chart(
        spreads(analysis.audited_rows, shown, analysis.standard.words),
        alt="The spread of amounts in each group",
    )


def same_prediction(analysis: Analysis) -> None:
    audit, settings, frame = analysis.audit, analysis.settings, analysis.usable_rows.frame
    others = [
        name for name in controls.other_columns(analysis, but=settings.protected) if is_numeric(frame[name])
    ]
    picture, side = st.columns([3, 1], gap="medium")
    with side:
        controls.setting(
            st.selectbox,
            "Outcome to compare",
            list(dict.fromkeys(filter(None, [settings.label, *others, settings.other_outcome]))),
            name="other_outcome",
            start=settings.other_outcome or settings.label,
            stored=lambda name: None if name == settings.label else name,
            help=md(define("outcome_at_the_same_prediction")),
            **({} if settings.label else {"index": None}),
        )
        st.caption(
            "Try what the amount is meant to stand for, such as illness where the model predicts cost."
        )
    with picture:
        if (found := audit.same_prediction) is None:
            st.info("Choose a column of numbers that says what really happened to these people.")
            return
        view = list(views.same_prediction_view(audit))
        render(view[:1])
        shown = controls.group_picker(audit, key="curves")
        elements.chart(
            outcome_by_prediction(found, shown, audit.standard.words, own=found.outcome == settings.label),
            alt="The mean outcome at each prediction, for each group",
        )
        st.caption(
            "If an amount means the same in every group, the lines coincide. Each point is a tenth of everyone, "
            f"drawn where a group has {LEAST_DRAWN} people in it. Whiskers are 95% intervals."
        )
    render(view[1:], download="same-prediction")
