"""A threshold to drag over each group's scores. Its figures follow the pointer without the server."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import price_utility, starting_point, utility_of
from fairdash.criteria import Criterion, core_criteria
from fairdash.goal import Aim
from fairdash.metrics.tally import Tally
from fairdash.mitigation.thresholds.optimizer import by_group
from fairdash.policy import Policy, Rule, ThresholdPolicy
from fairdash.reports.drawing import trade_off
from fairdash.reports.drawing.assets import CONTROL_SCRIPT, CONTROL_STYLE
from fairdash.reports.drawing.scene import Plain, first_criterion, scene, view
from fairdash.reports.drawing.shown import ThresholdControlData
from fairdash.ui import inputs, state
from fairdash.ui.thresholds.desk import goal_for, put, switch_to

_SCRIPT = f"""{CONTROL_SCRIPT}
export default function ({{ data, parentElement, setTriggerValue }}) {{
  parentElement.control ??= new Control(parentElement);
  parentElement.control.receive(data, setTriggerValue);
}}
"""
_STYLE = f"""{CONTROL_STYLE}
.drag {{ --text: var(--st-text-color); --paper: var(--st-background-color); --accent: var(--st-primary-color); }}
.drag {{ font-family: var(--st-font); }}
"""
_CRITERION = "thresholds-criterion"
_MOST_MARKS = 9


@dataclass(frozen=True)
class Move:
    """New thresholds by the group's position. If they are `linked`, all groups have the same one."""

    thresholds: Mapping[int, float]
    linked: bool

    def applied(self, tally: Tally, policy: Policy) -> Policy:
        policy = by_group(tally, policy)
        if self.linked:
            return ThresholdPolicy.single(next(iter(self.thresholds.values())))
        rules = tuple(
            (key, Rule((self.thresholds[index],)) if index in self.thresholds else rule)
            for index, (key, rule) in enumerate(policy.rules)
        )
        return ThresholdPolicy(rules, "Thresholds by group, set by hand")


def drag_control(analysis: Analysis, *, key: str, curve: bool = True, simple: bool = False) -> None:
    """Draw the current candidate's thresholds, with the trade-off `curve` beside them. A move is tried.

    A `simple` control opens on the line and the dots alone, with the rest a click away.
    """
    shown, measure = ThresholdControlData.of(analysis, analysis.current), utility_of(analysis)
    tally, key = shown.whole.tally, f"{key}-{state.workspace().revision}-{analysis.model_name}"
    # The control numbers its moves, and keeps showing the latest until that number comes back.
    turn = f"{key}-turn"

    def moved() -> None:
        if event := st.session_state[key].get("moved"):
            st.session_state[turn] = event["turn"]
            thresholds = {int(index): float(value) for index, value in event["thresholds"].items()}
            put(Move(thresholds, event["linked"]).applied(tally, analysis.policy))

    def chosen() -> None:
        if event := st.session_state[key].get("chosen"):
            inputs.put(_CRITERION, Criterion(event["criterion"]))

    def taken() -> None:
        if event := st.session_state[key].get("taken"):
            switch_to(
                replace(goal_for(Aim(event["criterion"])), max_gap=event["goal"], randomize=event["lottery"])
            )

    criterion = inputs.value(_CRITERION)
    if criterion not in core_criteria(labelled=shown.whole.has_usable_outcomes):
        criterion = first_criterion(
            ThresholdControlData.of(analysis, analysis.baseline).whole
            if shown.whole.has_usable_outcomes
            else shown.whole
        )
    data = scene(shown, measure, price=price_utility(analysis), capacity=analysis.settings.costs.capacity) | {
        "view": view(shown, tally, measure),
        "criterion": criterion.value,
        "curve": _curve(analysis, shown, criterion) if curve else None,
        "simple": simple,
        "turn": st.session_state.get(turn, 0),
    }
    component = st.components.v2.component("fairdash_drag", js=_SCRIPT, css=_STYLE)
    component(key=key, data=data, on_moved_change=moved, on_chosen_change=chosen, on_taken_change=taken)


def _curve(analysis: Analysis, shown: ThresholdControlData, criterion: Criterion) -> Plain:
    settings, measure = analysis.settings, utility_of(analysis)
    limits = settings.limits.floor, settings.limits.randomize, settings.keeps_volume, analysis.baseline
    line = state.cached(
        f"trade-off-{criterion}",
        (shown.whole.tally, settings.costs, limits, analysis.standard, starting_point(analysis).policy),
        lambda: trade_off.line(analysis, shown, criterion),
    )
    usable = [one for one in analysis.pinned if not analysis.out_of_date(one)][-_MOST_MARKS:]
    marks = state.cached(
        "trade-off-marks",
        (settings, analysis.baseline, usable),
        lambda: [ThresholdControlData.of(analysis, one) for one in (analysis.baseline, *usable)],
    )
    return trade_off.curve(
        {criterion: line}, shown.whole, marks, measure, takes=True, same_rate=settings.keeps_volume
    )
