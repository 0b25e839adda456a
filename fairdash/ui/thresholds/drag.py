"""A threshold to drag over each group's scores. Its figures follow the pointer without the server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from fairdash.metrics.costs import Measure
from fairdash.metrics.tally import Tally
from fairdash.mitigation.thresholds.optimizer import by_group
from fairdash.policy import Policy, Rule
from fairdash.settings import Costs
from fairdash.ui.thresholds.scene import scene

_SCRIPT = "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("sums.js", "drag.js"))
_STYLE = Path(__file__).with_name("drag.css").read_text("utf-8")


@dataclass(frozen=True)
class Move:
    """New thresholds by the group's position. If they are `linked`, all groups have the same one."""

    thresholds: Mapping[int, float]
    linked: bool

    def applied(self, tally: Tally, policy: Policy) -> Policy:
        policy = by_group(tally, policy)
        if self.linked:
            return Policy.single(next(iter(self.thresholds.values())))
        rules = tuple(
            (key, Rule((self.thresholds[index],)) if index in self.thresholds else rule)
            for index, (key, rule) in enumerate(policy.rules)
        )
        return Policy(rules, "Thresholds by group, set by hand")


def drag_control(
    tally: Tally,
    policy: Policy,
    *,
    key: str,
    on_move: Callable[[Policy], object],
    measure: Measure | None = None,
    adverse: bool = False,
    baseline: Policy | None = None,
    details: Mapping[str, str] | None = None,
) -> None:
    """Draw the control at `policy`. `on_move` gets the new threshold or policy on release, before the rerun.

    Gains and losses are counted from `baseline`. `details` has a line to show under a criterion's gap, by the
    criterion's name, for as long as nothing is being moved.
    """
    # The control numbers its moves, and keeps showing the latest until that number comes back.
    turn = f"{key}-turn"

    def moved() -> None:
        if event := st.session_state[key].get("moved"):
            st.session_state[turn] = event["turn"]
            thresholds = {int(index): float(value) for index, value in event["thresholds"].items()}
            on_move(Move(thresholds, event["linked"]).applied(tally, policy))

    before = policy if baseline is None else baseline
    data = scene(tally, policy, before, measure or Measure.of(Costs()), adverse=adverse)
    data |= {"turn": st.session_state.get(turn, 0), "details": dict(details or {})}
    component = st.components.v2.component("fairdash_drag", js=_SCRIPT, css=_STYLE)
    component(key=key, data=data, on_moved_change=moved)
