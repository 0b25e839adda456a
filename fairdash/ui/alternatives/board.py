"""The candidate that is being looked at, before and after, and the chart of them all."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, Effect, compare
from fairdash.analysis.search_log import Method
from fairdash.charts.alternatives import price_against_gap
from fairdash.goal import Goal
from fairdash.mitigation.remedies.result import RemedyResult
from fairdash.prose import sentences
from fairdash.reports import alternatives as words
from fairdash.reports.comparison import basis_sentence, change_sentence, worsened_sentence
from fairdash.reports.drawing.markup import before_after_html
from fairdash.reports.price import use_sentence
from fairdash.ui import candidates, elements, inputs, pictures, state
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


def _methods(result: RemedyResult | None) -> dict[str, Method]:
    return {one.name: one.method for one in result.log.tried} if result else {}


def before_and_after(
    analysis: Analysis, comparison: Comparison, goal: Goal, result: RemedyResult | None
) -> Effect | None:
    """Returns the effect of the candidate being looked at.

    One of the search's is on the people of the search's headline. A pinned preset leaves the chart fewer of them.
    """
    own = {effect.candidate: effect for effect in result.comparison.effects} if result else {}
    effects = {effect.candidate.name: own.get(effect.candidate, effect) for effect in comparison.effects}
    with st.container(gap="xsmall"):
        if not effects:
            return None
        if inputs.value(SHOWN) not in effects:
            inputs.forget(SHOWN)
            st.session_state.pop(SHOWN, None)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("Look at", width="content")
            name = inputs.kept(
                st.selectbox,
                "Look at",
                list(effects),
                key=SHOWN,
                start=next(iter(effects)),
                label_visibility="collapsed",
            )
            effect = effects[name]
            _actions(analysis, effect)
        pictures.show(before_after_html([effect], goal.criterion)[0], key="alternative-before-and-after")
        about = [
            words.METHODS[_methods(result).get(name, Method.RIVAL)],
            use_sentence(
                effect.use, tuple(map(analysis.standard.words.column, analysis.usable_rows.groups.columns))
            ),
            worsened_sentence(effect),
        ]
        if len(effects) > 1 and (result is None or effect.candidate is not result.chosen):
            about.append(change_sentence(effect, goal.criterion))
        st.markdown(md(sentences(*about)))
        st.caption(md(basis_sentence(effect)))
    return effect


def chart(comparison: Comparison, goal: Goal, result: RemedyResult | None, effect: Effect | None) -> None:
    """A click on a point looks at that candidate."""
    if comparison.baseline.audit.overall["true_positive_rate"].value is None:
        elements.needs(
            "A search and its chart weigh whom each option finds, which needs outcomes for both decisions."
        )
        return
    effects, methods = {one.candidate.name: one for one in comparison.effects}, _methods(result)
    shown = effect.candidate.name if effect else None
    aimed = result.goal if result and result.goal.aim == goal.aim else None
    clicked = f"alternatives chart {shown}"

    def take_clicked() -> None:
        for point in st.session_state[clicked].selection.points:
            if point.get("customdata") in effects:
                inputs.put(SHOWN, point["customdata"])

    # The single cut-off often lies so far off that it would flatten the rest.
    drawn = [
        one for name, one in effects.items() if name == shown or methods.get(name) != Method.SINGLE_CUT_OFF
    ]
    figure = price_against_gap(
        replace(comparison, effects=tuple(drawn)), aimed or goal, shown=shown, aimed=bool(aimed)
    )
    alt = "Each alternative's price against its gap"
    elements.chart(figure, alt=alt, key=clicked, on_select=take_clicked, selection_mode="points")
    st.caption(
        md(
            f"Measured on {comparison.basis}. Up and to the left is better; lines are 95% intervals. A hollow point "
            "selects more or fewer people than today. The best-looking of many "
            "points is partly lucky, so confirm a pick of your own on new people."
        )
    )


def _actions(analysis: Analysis, effect: Effect) -> None:
    candidate = effect.candidate
    with st.container(horizontal=True, gap="xsmall", width="content"):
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
