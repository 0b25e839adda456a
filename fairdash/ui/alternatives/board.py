"""The chart of every candidate, and the one that is being looked at."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, Effect, compare
from fairdash.analysis.search_log import Method
from fairdash.charts.alternatives import price_against_gap
from fairdash.goal import Goal
from fairdash.mitigation.remedies.result import RemedyResult
from fairdash.reports import alternatives as words
from fairdash.reports.comparison import basis_sentence, change_sentence
from fairdash.reports.price import use_sentence
from fairdash.ui import candidates, elements, inputs, state
from fairdash.ui.alternatives.session import SHOWN
from fairdash.ui.new_rows import download_model
from fairdash.ui.text import md


def everything(analysis: Analysis, result: RemedyResult | None) -> Comparison:
    """The search's alternatives, its pick first, and then whatever else is pinned or being tried."""
    found = [] if result is None else sorted(result.candidates, key=lambda one: one is not result.chosen)
    others = [one for one in analysis.options if not any(one.same_as(other) for other in found)]
    every = [one for one in (*found, *others) if not (one in found and one.decides_as(analysis.baseline))]
    key = every, analysis.people, analysis.settings, analysis.baseline
    return state.cached("alternatives compared", key, lambda: compare(analysis, every))


def board(
    analysis: Analysis, comparison: Comparison, goal: Goal, result: RemedyResult | None
) -> Effect | None:
    """Returns the effect of the candidate being looked at."""
    effects = {effect.candidate.name: effect for effect in comparison.effects}
    methods = {one.name: one.method for one in result.log.tried} if result else {}
    picture, side = st.columns([5, 3], gap="medium")
    shown = None
    if effects:
        with side:
            if inputs.value(SHOWN) not in effects:
                inputs.forget(SHOWN)
                st.session_state.pop(SHOWN, None)
            shown = inputs.kept(st.selectbox, "Look at", list(effects), key=SHOWN, start=next(iter(effects)))
            about = words.METHODS[methods.get(shown, Method.RIVAL)]
            st.markdown(
                md(f"{about} {use_sentence(effects[shown].use, analysis.usable_rows.groups.columns)}")
            )
            if result is None or effects[shown].candidate is not result.chosen:
                st.markdown(md(change_sentence(effects[shown], goal.criterion)))
            _actions(analysis, effects[shown])
    with picture:
        if comparison.baseline.audit.overall["true_positive_rate"].value is None:
            elements.needs(
                "A search and its chart weigh whom each option finds, which needs outcomes for both decisions."
            )
            return effects.get(shown or "")
        aimed = result.goal if result and result.goal.aim == goal.aim else None
        clicked = f"alternatives chart {shown}"

        def take_clicked() -> None:
            for point in st.session_state[clicked].selection.points:
                if point.get("customdata") in effects:
                    inputs.put(SHOWN, point["customdata"])

        # The single cut-off often lies so far off that it would flatten the rest.
        drawn = [
            one
            for name, one in effects.items()
            if name == shown or methods.get(name) != Method.SINGLE_CUT_OFF
        ]
        figure = price_against_gap(
            replace(comparison, effects=tuple(drawn)), aimed or goal, shown=shown, aimed=bool(aimed)
        )
        alt = "Each alternative's price against its gap"
        elements.chart(figure, alt=alt, key=clicked, on_select=take_clicked, selection_mode="points")
    st.caption(
        md(
            f"{basis_sentence(comparison)} Up and to the left is better; lines are 95% intervals. A hollow point "
            "selects more or fewer people than today. The best-looking of many "
            "points is partly lucky, so confirm a pick of your own on new people."
        )
    )
    return effects.get(shown or "")


def _actions(analysis: Analysis, effect: Effect) -> None:
    candidate = effect.candidate
    with st.container(horizontal=True):
        candidates.try_button(candidate)
        if not state.presenting():
            pinned = any(candidate.same_as(one) for one in analysis.pinned)
            tip = "A pinned option is saved in the project file, and appears in the reports."
            label = "Pinned" if pinned else "Pin it"
            st.button(
                label,
                icon=":material/push_pin:",
                disabled=pinned,
                help=tip,
                on_click=candidates.pin,
                args=(candidate,),
            )
            download_model(analysis, candidate)
