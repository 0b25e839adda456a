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
    return state.analysis().settings.goal(aim)


def optimizer(analysis: Analysis) -> Optimizer:
    key = analysis.settings.costs, analysis.standard, starting_point(analysis).policy, analysis.baseline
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
    state.update(lambda now: _reaching(now.with_settings(limits=now.settings.limits.showing(goal)), goal))


def _refitted(analysis: Analysis, *, randomize: bool | None = None) -> Analysis:
    """With the preset being shown fitted again under these settings. One that needs costs goes with them."""
    shown, settings = analysis.current.goal, analysis.settings
    if shown is None:
        return analysis
    if settings.keeps_volume and not shown.aim.criterion:
        return analysis.trying(None)
    lottery = shown.randomize if randomize is None else randomize
    return _reaching(analysis, replace(settings.goal(shown.aim), randomize=lottery))


def change_limits(**changes: Any) -> None:
    """If the preset being shown cannot be reached under them, the limits stay as they were too."""

    def changed(analysis: Analysis) -> Analysis:
        limits = replace(analysis.settings.limits, **changes)
        return _refitted(analysis.with_settings(limits=limits), randomize=changes.get("randomize"))

    state.update(changed)


def change_costs(**changes: Any) -> None:
    def changed(analysis: Analysis) -> Analysis:
        costs = replace(analysis.settings.costs, **changes)
        check_costs(costs)
        return _refitted(analysis.with_settings(costs=costs))

    state.update(changed)
