"""The simplest remedy: moving the one threshold that everyone shares."""

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.goal import Goal
from fairdash.metrics.decisions import threshold_selecting
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.mitigation.thresholds.volume import share_selected
from fairdash.policy import Policy, ThresholdPolicy

NAME = "Single cut-off moved"
_STEPS = 100
_LEAST_LEFT = 0.25
"""Each decision keeps at least this share of the people who get it today. Any gap closes as one of them vanishes."""


def moved_cut_off(optimizer: Optimizer, goal: Goal) -> Policy | None:
    """The single threshold nearest today's volume that is within the goal's gap, or else the one with the least gap.

    None if fewer than two groups are large enough to have a gap.
    """
    problem, volume = optimizer.problem(Goal(goal.aim)), optimizer.volume
    if len(problem.constrained) < 2:
        return None
    fewer = np.linspace(volume.share, _LEAST_LEFT * volume.share, _STEPS // 2)
    more = np.linspace(volume.share, 1 - _LEAST_LEFT * (1 - volume.share), _STEPS // 2)
    cuts = {threshold_selecting(volume.people.pooled, share) for share in (*fewer, *more)}
    shares = {cut: share_selected(volume.people, ThresholdPolicy.single(cut)) for cut in cuts}
    usable = [cut for cut, share in shares.items() if fewer[-1] <= share <= more[-1] and 0 < share < 1]
    if not usable:
        return None

    def rank(cut: float) -> tuple[float, float]:
        return max(problem.gap(ThresholdPolicy.single(cut)) or 0, goal.max_gap), abs(
            shares[cut] - volume.share
        )

    return ThresholdPolicy.single(optimizer.rounded(min(sorted(usable), key=rank)))


def moved_cut_off_effect(analysis: Analysis, optimizer: Optimizer, goal: Goal) -> Effect | None:
    """Beside a preset. It is fitted on the same people, by an `Optimizer.of(analysis)`."""
    policy = moved_cut_off(optimizer, goal) if goal.aim.criterion else None
    if policy is None:
        return None
    return effect_of(
        analysis, analysis.rethresholded(policy, tuned_on=analysis.scoring.policy_key).named(NAME)
    )
