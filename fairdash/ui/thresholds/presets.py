"""The preset buttons, and the costs and limits that they work under."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.glossary import define
from fairdash.mitigation.thresholds.goal import Aim, aims_for
from fairdash.reports.thresholds import MEANINGS, fit_notes, policy_notes
from fairdash.ui import blocks, state
from fairdash.ui.text import md
from fairdash.ui.thresholds.desk import change_costs, choose, desk, optimizer, put, reach

_COSTS = {
    "true_positive_value": "Value of rightly selecting someone (true positive)",
    "true_negative_value": "Value of rightly not selecting someone (true negative)",
    "false_positive_cost": "Cost of wrongly selecting someone (false positive)",
    "false_negative_cost": "Cost of wrongly not selecting someone (false negative)",
}


def preset_bar(analysis: Analysis) -> None:
    fit, usable = desk().fit, aims_for(labelled=analysis.tally.labelled)
    with st.container(horizontal=True, gap="xsmall"):
        for aim in Aim:
            st.button(
                aim.label,
                type="primary" if fit and fit.goal.aim == aim else "secondary",
                disabled=aim not in usable,
                help=None if aim in usable else "This needs an outcome column.",
                on_click=lambda aim=aim: reach(desk().goal(aim)),
            )
        at_start = analysis.policy == desk().start
        st.button("Reset", disabled=at_start, on_click=put, args=(desk().start,))
        if not state.presenting():
            with st.popover("Costs"):
                _costs(analysis)
            with st.popover("Allowed gap"):
                _limits(analysis)
    meaning = (
        MEANINGS[fit.goal.aim]
        if fit
        else "Click a preset to have the best thresholds found, or see them all under Compare presets."
    )
    meaning = "" if state.presenting() and not fit else meaning
    st.caption(md(f"{meaning} Measured on {analysis.audit.basis}."))


def _number(
    label: str, name: str, value: float | None, changed: Callable[[Any], None], **options: Any
) -> None:
    key = desk().key(name)
    shown = None if value is None else round(float(value), 6)
    st.number_input(
        label, value=shown, format="%g", key=key, on_change=lambda: changed(st.session_state[key]), **options
    )


def _change_cost(name: str, value: float) -> None:
    change_costs(**{name: value})


def _costs(analysis: Analysis) -> None:
    costs = analysis.settings.costs
    for name, label in _COSTS.items() if analysis.tally.labelled else ():
        _number(label, name, getattr(costs, name), partial(_change_cost, name), min_value=0.0, step=1.0)
    _number(
        f"Capacity: the most who can be selected, of {analysis.scoring.tally.totals[0].sum():,.0f} people",
        "capacity",
        costs.capacity or 0,
        lambda places: change_costs(capacity=places or None),
        min_value=0.0,
        step=10.0,
        help="0 means no limit. The presets stay within it on the people they are fitted to.",
    )


def _limits(analysis: Analysis) -> None:
    now, percent = desk(), {"min_value": 0.0, "max_value": 100.0, "step": 1.0}
    _number(
        "Allowed gap, in points",
        "gap",
        100 * now.goal(Aim.DEMOGRAPHIC_PARITY).max_gap,
        lambda points: choose(max_gap=points / 100),
        help=define("allowed_gap"),
        **percent,
    )
    _number(
        "For four fifths: the lowest impact ratio allowed",
        "ratio",
        1 - now.ratio_gap,
        lambda ratio: choose(ratio_gap=1 - ratio),
        help="Aim above 0.8 to stay above it on new people too.",
        min_value=0.0,
        max_value=1.0,
        step=0.05,
    )
    if analysis.tally.labelled:
        _number(
            "Floor, in per cent",
            "floor",
            100 * now.floor,
            lambda share: choose(floor=share / 100),
            help="In every group, at least this share of those who merit the beneficial decision get it.",
            **percent,
        )
    st.toggle(
        "Allow a lottery",
        now.randomize,
        key=now.key("lottery"),
        help=define("lottery"),
        on_change=lambda: choose(randomize=not desk().randomize),
    )


def notes(analysis: Analysis) -> None:
    """What the policy in force leaves undone, with the lottery on offer where it would help."""
    fit = desk().fit
    fitted = (
        [note.replace(" (--randomize)", "") for note in fit_notes(fit, optimizer().measure)] if fit else []
    )
    blocks.cautions([*fitted, *policy_notes(analysis), *analysis.audit.warnings])
    if (
        fit
        and not fit.goal.randomize
        and (fit.lottery_value is not None or fit.goal.aim == Aim.EQUALIZED_ODDS)
    ):
        st.button(
            "Use a lottery, which may cost less" if fit.met else "Use a lottery to reach it",
            icon=":material/casino:",
            help=define("lottery"),
            on_click=reach,
            args=(replace(fit.goal, randomize=True),),
        )
