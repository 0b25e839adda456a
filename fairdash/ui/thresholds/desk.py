"""The Thresholds page's actions. What they choose is kept in the analysis."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import starting_point
from fairdash.goal import Aim, Goal
from fairdash.metrics.costs import check_costs
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer
from fairdash.policy import Policy
from fairdash.ui import state


def goal_for(aim: Aim) -> Goal:
    settings = state.analysis().settings
    return settings.limits.goal(aim, settings.tolerance, settings.min_ratio)


def optimizer(analysis: Analysis) -> Optimizer:
    key = analysis.settings.costs, analysis.standard, starting_point(analysis).policy
    return state.cached("optimizer", key, lambda: Optimizer.of(analysis))


def fitted(analysis: Analysis, goal: Goal) -> Fit:
    solver = optimizer(analysis)
    return state.cached("fit", (solver, goal), lambda: solver.fit(goal))


def current_fit(analysis: Analysis) -> Fit | None:
    """The fit behind the preset being shown, if fitting it again gives the same thresholds."""
    goal = analysis.current.goal
    fit = goal and fitted(analysis, goal)
    return fit if fit and fit.policy.rules == analysis.policy.rules else None


def put(policy: Policy) -> None:
    state.update(lambda analysis: analysis.with_policy(policy))


def _reaching(analysis: Analysis, goal: Goal) -> Analysis:
    with st.spinner("Finding the best thresholds"):
        return analysis.trying(fitted(analysis, goal).candidate(analysis))


def reach(goal: Goal) -> None:
    """Fit the goal and try it. If it cannot be reached, say why and leave things as they are."""
    state.update(lambda analysis: _reaching(analysis, goal))


def switch_to(goal: Goal) -> None:
    """As `reach`, also making the inputs show the goal's limits."""
    state.change(limits=state.analysis().settings.limits.showing(goal))
    reach(goal)


def _refit(**goal: Any) -> None:
    if shown := state.analysis().current.goal:
        reach(replace(goal_for(shown.aim), **{"randomize": shown.randomize, **goal}))


def change_limits(**changes: Any) -> None:
    state.change(limits=replace(state.analysis().settings.limits, **changes))
    _refit(**{name: changes[name] for name in changes.keys() & {"randomize"}})


def change_costs(**changes: Any) -> None:
    def changed(analysis: Analysis) -> Analysis:
        costs = replace(analysis.settings.costs, **changes)
        check_costs(costs)
        return analysis.with_settings(costs=costs)

    state.update(changed)
    if not state.refused():
        _refit()
