"""The preset buttons, and the costs and limits that they work under."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import utility_of
from fairdash.criteria import ratio_name
from fairdash.glossary import define
from fairdash.goal import Aim, aims_for
from fairdash.metrics.cautions import cautions_of, why_outcomes_cannot_judge
from fairdash.mitigation.thresholds.optimizer import Fit
from fairdash.reports.drawing.words import cost_labels
from fairdash.reports.thresholds import MEANINGS, fit_notes, policy_notes
from fairdash.settings import Costs
from fairdash.ui import elements, state
from fairdash.ui.text import md
from fairdash.ui.thresholds.desk import change_costs, change_limits, current_fit, goal_for, reach


def preset_bar(analysis: Analysis) -> None:
    goal = analysis.current.goal
    with st.container(horizontal=True, gap="xsmall"):
        for aim in Aim:
            st.button(
                aim.label,
                type="primary" if goal and goal.aim == aim else "secondary",
                disabled=bool(lack := _lacking(analysis, aim)),
                help=lack,
                on_click=lambda aim=aim: reach(goal_for(aim)),
            )
        if not state.presenting():
            with st.popover("Costs"):
                _costs(analysis)
            with st.popover("Allowed gap"):
                _limits(analysis)
    meaning = MEANINGS[goal.aim] if goal else "Click a preset, or drag a line. Click a card to see its dots."
    st.caption(md(f"{meaning} Gaps are measured on {analysis.audit.basis}."))


def _lacking(analysis: Analysis, aim: Aim) -> str | None:
    if aim not in aims_for(labelled=analysis.audit.has_usable_outcomes):
        return why_outcomes_cannot_judge(analysis.audit.standard) or "This needs an outcome column."
    if aim not in aims_for(labelled=True, costed=not analysis.settings.keeps_volume):
        selected = analysis.standard.words.selected
        return md(f"This changes how many are {selected}. First say under Costs what each error costs.")
    return None


def _number(
    label: str, name: str, value: float | None, changed: Callable[[Any], None], **options: Any
) -> None:
    # The key follows the value, so the input does too. After a refusal it goes back.
    key = f"thresholds-{name}-{value}-{state.workspace().problem}"
    shown = None if value is None else round(float(value), 6)
    st.number_input(
        md(label),
        value=shown,
        format="%g",
        key=key,
        on_change=lambda: changed(st.session_state[key]),
        **options,
    )


def _change_cost(name: str, value: float) -> None:
    change_costs(**{name: value})


def _costs(analysis: Analysis) -> None:
    costs, words = analysis.settings.costs, analysis.standard.words
    free = not analysis.settings.keeps_volume
    st.toggle(
        md(f"Let the number {words.selected} change"),
        free,
        key=f"thresholds-any-rate-{free}",
        disabled=costs != Costs(),
        help="Presets keep today's number until you turn this on, or change a cost or the capacity below.",
        on_change=lambda: change_limits(any_rate=not free),
    )
    for name, label in cost_labels(words).items() if utility_of(analysis).reference is None else ():
        _number(label, name, getattr(costs, name), partial(_change_cost, name), min_value=0.0, step=1.0)
    _number(
        f"Capacity: the most who can be {words.selected}, of {analysis.people.all_rows.people:,.0f} {words.people}",
        "capacity",
        costs.capacity or 0,
        lambda places: change_costs(capacity=places or None),
        min_value=0.0,
        step=10.0,
        help="0 means no limit. It counts everyone, with or without a known outcome.",
    )


def _limits(analysis: Analysis) -> None:
    now, percent = analysis.settings.limits, {"min_value": 0.0, "max_value": 100.0, "step": 1.0}
    _number(
        "Allowed gap, in points",
        "gap",
        100 * goal_for(Aim.DEMOGRAPHIC_PARITY).max_gap,
        lambda points: change_limits(max_gap=points / 100),
        help=define("allowed_gap"),
        **percent,
    )
    _number(
        f"The lowest {ratio_name(analysis.audit.chosen_reference)} allowed",
        "ratio",
        1 - goal_for(Aim.FOUR_FIFTHS).max_gap,
        lambda ratio: change_limits(ratio_gap=1 - ratio),
        help="Aim above 0.8 to stay above it on new people too.",
        min_value=0.0,
        max_value=1.0,
        step=0.05,
    )
    if analysis.audit.has_usable_outcomes:
        _number(
            "Floor, in per cent",
            "floor",
            100 * now.floor,
            lambda share: change_limits(floor=share / 100),
            help="In every group, at least this share of those who merit the beneficial decision get it.",
            **percent,
        )
    st.toggle(
        "Allow a lottery",
        now.randomize,
        key=f"thresholds-lottery-{now.randomize}",
        help=define("lottery"),
        on_change=lambda: change_limits(randomize=not now.randomize),
    )


def notes(analysis: Analysis) -> None:
    """What the policy in force leaves undone, with the lottery on offer where it would help."""
    fit = current_fit(analysis)
    fitted = fit_notes(fit) if fit else ()
    # What a preset could not do answers the user's click, so it is not folded away.
    own = [*fitted, *policy_notes(analysis)]
    elements.cautions([*own, *cautions_of(analysis.audit)], shown=min(len(own), 2))
    if (
        fit
        and not fit.goal.randomize
        and (fit.lottery_value is not None or fit.goal.aim == Aim.EQUALIZED_ODDS)
    ):
        st.button(
            _lottery_offer(fit),
            icon=":material/casino:",
            help=define("lottery"),
            on_click=reach,
            args=(replace(fit.goal, randomize=True),),
        )


def _lottery_offer(fit: Fit) -> str:
    if not fit.met:
        return "Use a lottery to reach it"
    return "Use a lottery to keep today's volume" if fit.shares else "Use a lottery, which may cost less"
