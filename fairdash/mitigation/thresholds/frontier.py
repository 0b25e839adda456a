"""Many fits side by side: the presets, and the most that can be earned at each size of gap."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer

_FEWEST_POINTS = 3


def frontier(optimizer: Optimizer, goal: Goal, *, points: int = 30) -> tuple[Fit, ...]:
    """Fits for the goal's aim, from no gap to the gap that maximum profit leaves, in order of gap.

    Allowed gaps that lead to the same policy, or to none, give no point. With fewer than two groups large
    enough to constrain there is no frontier. Picking a point is choosing, so these are fitting-part figures.
    Where ties keep plain thresholds from today's volume, the fits are lotteries.
    """
    fits = _traced(optimizer, goal, points)
    if goal.same_rate and not goal.randomize and len(fits) < _FEWEST_POINTS:
        drawn = _traced(optimizer, replace(goal, randomize=True), points)
        return drawn if len(drawn) > len(fits) else fits
    return fits


def _traced(optimizer: Optimizer, goal: Goal, points: int) -> tuple[Fit, ...]:
    problem = optimizer.problem(goal)
    if len(problem.constrained) < 2:
        return ()
    solve = problem.lottery if goal.randomize else problem.plain
    free = solve(1)
    if free is None:
        return ()
    widest = problem.gap(problem.policy(free, "")) or 0.0
    fits: list[Fit] = []
    # Profit changes fastest near a gap of 0, so the points lie closer there.
    gaps = widest * np.linspace(0, 1, points) ** 1.5
    if goal.same_rate and not goal.randomize:
        # Exactly equal rates at one volume hardly ever exist, and proving that takes longer than all the rest.
        gaps[0] = gaps[1] / 3
    for gap in gaps:
        solution = solve(gap)
        if solution is None:
            continue
        fit = optimizer.described(replace(goal, max_gap=float(gap)), solution)
        if not fits or fit.value > fits[-1].value + 1e-9:
            fits.append(fit)
    return tuple(fits)


def preset_fits(optimizer: Optimizer, goals: Iterable[Goal]) -> tuple[list[Fit], list[str]]:
    """A fit for each goal, with the lottery beside it where that matters, and why the others are out of reach."""
    fits, refusals = [], []
    for goal in goals:
        try:
            fits.append(fit := optimizer.fit(goal))
        except InputError as error:
            refusals.append(error.message)
            continue
        if not goal.randomize and (goal.aim == Aim.EQUALIZED_ODDS or fit.lottery_value is not None):
            drawn = optimizer.fit(replace(goal, randomize=True))
            fits += [drawn] if drawn.policy.randomized else []
    return fits, refusals
