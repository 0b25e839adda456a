"""The Thresholds page's own choices, and the actions that put thresholds in force."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.mitigation.thresholds.costs import check_costs
from fairdash.mitigation.thresholds.goal import FOUR_FIFTHS_GAP, Aim, Goal
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer, measure_of, single_threshold
from fairdash.policy import Policy
from fairdash.ui import state

START, PREVIOUS = "The starting threshold", "The previous setting"


@dataclass
class Desk:
    """`start` is the threshold found on arrival. `edition` goes up when an action changes what inputs show."""

    revision: int
    start: Policy
    previous: Policy
    max_gap: float | None = None
    ratio_gap: float = FOUR_FIFTHS_GAP
    floor: float = 0.0
    randomize: bool = False
    against: str = START
    last_fit: Fit | None = None
    edition: int = 0

    def goal(self, aim: Aim) -> Goal:
        gap = self.ratio_gap if aim == Aim.FOUR_FIFTHS else self.max_gap
        tolerance = state.analysis().settings.tolerance
        return Goal(aim, aim.default_gap(tolerance) if gap is None else gap, self.floor, self.randomize)

    def adopt(self, goal: Goal) -> None:
        """Make the inputs show this goal's limits. A lottery taken once is not allowed from then on."""
        if goal.aim == Aim.FOUR_FIFTHS:
            self.ratio_gap = goal.max_gap
        elif goal.aim.criterion:
            self.max_gap = goal.max_gap
        self.floor = goal.floor
        self.edition += 1

    @property
    def fit(self) -> Fit | None:
        """The fit behind the policy in force, if there is one."""
        fit = self.last_fit
        return fit if fit and fit.policy == state.analysis().settings.policy else None

    @property
    def baselines(self) -> dict[str, Policy]:
        pinned = {f"Scenario: {name}": policy for name, policy in state.workspace().scenarios.items()}
        return {START: self.start, PREVIOUS: self.previous, **pinned}

    @property
    def baseline(self) -> Policy:
        return self.baselines.get(self.against, self.start)

    def key(self, name: str) -> str:
        return f"thresholds-{name}-{self.revision}-{self.edition}"


def desk() -> Desk:
    """The choices last for as long as the scores and groups do."""
    space = state.workspace()
    kept = space.results.get("thresholds")
    if kept is None or kept.revision != space.revision:
        start = Policy.single(single_threshold(space.analysis))
        kept = space.results["thresholds"] = Desk(space.revision, start, start)
    return kept


def optimizer() -> Optimizer:
    analysis = state.analysis()
    key = analysis.settings.costs, analysis.settings.adverse, measure_of(analysis).reference
    return state.cached("optimizer", key, lambda: Optimizer.of(analysis))


def put(decide: Policy) -> None:
    before = state.analysis().policy
    changes = (
        {"policy": decide} if decide.threshold is None else {"policy": None, "threshold": decide.threshold}
    )
    if decide != before:
        state.change(**changes)
    if state.analysis().policy != before:
        desk().previous = before


def take(fit: Fit) -> None:
    desk().last_fit = fit
    put(fit.policy)


def reach(goal: Goal) -> None:
    """Fit the goal and put it in force. If it cannot be reached, say why and leave things as they are."""
    try:
        with st.spinner("Finding the best thresholds"):
            take(optimizer().fit(goal))
    except InputError as error:
        state.workspace().problem = str(error)


def switch_to(goal: Goal) -> None:
    desk().adopt(goal)
    reach(goal)


def choose(**choices: Any) -> None:
    """Change the desk's choices, and fit the preset in force again."""
    for name, value in choices.items():
        setattr(desk(), name, value)
    if fit := desk().fit:
        reach(replace(desk().goal(fit.goal.aim), randomize=choices.get("randomize", fit.goal.randomize)))


def change_costs(**changes: float | None) -> None:
    costs = replace(state.analysis().settings.costs, **changes)  # type: ignore[arg-type]
    try:
        check_costs(costs)
    except InputError as error:
        state.workspace().problem = str(error)
        desk().edition += 1
        return
    state.change(costs=costs)
    choose()
