"""The chart of every candidate, and the one that is being looked at."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import attribute_use
from fairdash.analysis.comparison import Comparison, Effect, compare
from fairdash.analysis.search_log import Method
from fairdash.charts.alternatives import accuracy_against_gap
from fairdash.criteria import Criterion
from fairdash.mitigation.remedies.result import Alternatives
from fairdash.reports import alternatives as words
from fairdash.reports.comparison import basis_sentence
from fairdash.ui import blocks, candidates, inputs, state
from fairdash.ui.alternatives.session import SHOWN
from fairdash.ui.new_rows import download_model
from fairdash.ui.text import md


def everything(analysis: Analysis, result: Alternatives | None) -> Comparison:
    """The search's alternatives, its pick first, and then whatever else is pinned or being tried."""
    found = [] if result is None else sorted(result.candidates, key=lambda one: one is not result.chosen)
    others = [one for one in analysis.options if not any(one.same_as(other) for other in found)]
    every = [one for one in (*found, *others) if not (one in found and one.decides_as(analysis.baseline))]
    key = every, analysis.people, analysis.settings, analysis.baseline
    return state.cached("alternatives compared", key, lambda: compare(analysis, every))


def board(
    analysis: Analysis, comparison: Comparison, criterion: Criterion, result: Alternatives | None
) -> Effect | None:
    """Returns the effect of the candidate being looked at."""
    effects = {effect.candidate.name: effect for effect in comparison.effects}
    uses = {name: attribute_use(analysis, effect.candidate) for name, effect in effects.items()}
    picture, side = st.columns([5, 3], gap="medium")
    shown = None
    if effects:
        with side:
            if inputs.value(SHOWN) not in effects:
                inputs.forget(SHOWN)
                st.session_state.pop(SHOWN, None)
            shown = inputs.kept(st.selectbox, "Look at", list(effects), key=SHOWN, start=next(iter(effects)))
            methods = {one.name: one.method for one in result.log.tried} if result else {}
            about = words.METHODS[methods.get(shown, Method.RIVAL)]
            st.markdown(md(f"{about} {words.use_sentence(uses[shown], analysis.data.groups.columns)}"))
            if result is None or effects[shown].candidate is not result.chosen:
                st.markdown(md(words.change_sentence(effects[shown], criterion)))
            _actions(analysis, effects[shown])
    with picture:
        if comparison.baseline.audit.overall["accuracy"].value is None:
            blocks.needs("A search and its chart weigh accuracy, which needs outcomes for both decisions.")
            return effects.get(shown or "")
        aimed = result.goal.max_gap if result and result.goal.criterion == criterion else None
        clicked = f"alternatives chart {shown}"

        def take_clicked() -> None:
            for point in st.session_state[clicked].selection.points:
                if point.get("customdata") in effects:
                    inputs.put(SHOWN, point["customdata"])

        figure = accuracy_against_gap(comparison, criterion, uses, shown=shown, max_gap=aimed)
        alt = "Each alternative's accuracy against its gap"
        blocks.chart(figure, alt=alt, key=clicked, on_select=take_clicked, selection_mode="points")
    st.caption(
        md(
            f"{basis_sentence(comparison)} Up and to the left is better; lines are 95% intervals. The best-looking "
            "of many points is partly lucky, so confirm a pick of your own on new people."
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
