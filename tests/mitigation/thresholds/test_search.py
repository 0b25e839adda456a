"""Plain thresholds against trying every combination on the rows themselves."""

import numpy as np
import pytest

from fairdash.goal import Aim, Goal
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.settings import Costs
from tests.mitigation.thresholds.people import analysis, chances, table


def summed(frame, selected, mass, people):
    """Selected weight, true positive weight, false positive weight and selected people, last axis."""
    y = frame.y.to_numpy()
    return selected @ np.array([mass, mass * y, mass * (1 - y), people]).T


def judged(sums, totals, goal, costs, adverse):
    """Profit over selecting nobody, and whether the goal is met. `sums` is (..., group, amount)."""
    selection, true, false = np.moveaxis(sums[..., :3] / totals[:, :3], -1, 0)
    benefit, merited = (1 - selection, 1 - false) if adverse else (selection, true)
    excess = {
        Aim.DEMOGRAPHIC_PARITY: np.ptp(selection, axis=-1) - goal.max_gap,
        Aim.EQUAL_OPPORTUNITY: np.ptp(merited, axis=-1) - goal.max_gap,
        Aim.EQUALIZED_ODDS: np.maximum(np.ptp(true, axis=-1), np.ptp(false, axis=-1)) - goal.max_gap,
        Aim.FOUR_FIFTHS: (1 - goal.max_gap) * benefit.max(axis=-1) - benefit.min(axis=-1),
    }.get(goal.aim, 0)
    met = (excess <= 1e-10) & (merited.min(axis=-1) >= goal.floor - 1e-10)
    met &= sums[..., 3].sum(axis=-1) <= (costs.capacity or np.inf)
    gain = costs.true_positive_value + costs.false_negative_cost
    loss = costs.true_negative_value + costs.false_positive_cost
    return (gain * sums[..., 1] - loss * sums[..., 2]).sum(axis=-1), met


@pytest.mark.slow
@pytest.mark.parametrize("aim", list(Aim))
@pytest.mark.parametrize("seed", range(15))
def test_the_plain_optimum_equals_brute_force(aim, seed):
    random = np.random.default_rng(seed)
    groups = 2 + seed % 3
    frame = table(seed, groups=groups, levels={2: None, 3: 16, 4: 7}[groups])
    adverse, weighted, counted, limited, floored = random.random(5) < [0.4, 0.4, 0.4, 0.5, 0.3]
    people = frame.n.to_numpy() if counted else np.ones(len(frame))
    mass = people * (frame.w.to_numpy() if weighted else 1)
    capacity = round(people.sum() * random.uniform(0.15, 0.45)) if limited else None
    values = dict(zip(Costs.__annotations__, [*random.uniform(0.2, 1, 4), capacity], strict=True))
    costs, goal = Costs(**values), Goal(aim, random.choice([0, 0.03, 0.1, 0.2]), 0.45 * floored)
    roles = {"weight": "w" if weighted else None, "count": "n" if counted else None}

    masks = [(frame.g == name).to_numpy() for name in frame.g.unique()]
    totals = summed(frame, np.array(masks), mass, people)
    cuts = np.r_[np.unique(frame.s), np.inf]
    options = [summed(frame, (frame.s.to_numpy() >= cuts[:, None]) & mask, mass, people) for mask in masks]
    if aim != Aim.SINGLE_THRESHOLD:
        options = [np.unique(option, axis=0) for option in options]
        grid = np.indices([len(option) for option in options]).reshape(groups, -1)
        options = [option[index] for option, index in zip(options, grid, strict=True)]
    profit, met = judged(np.stack(options, axis=1), totals, goal, costs, adverse)

    optimizer = Optimizer.of(analysis(frame, costs=costs, adverse=bool(adverse), **roles))
    problem = optimizer.problem(goal)
    if aim == Aim.SINGLE_THRESHOLD:
        if not met.any():
            with pytest.raises(ValueError, match="cannot be reached"):
                optimizer.fit(goal)
            return
        policy = optimizer.fit(goal).policy
    else:
        found = problem.plain(goal.max_gap)
        assert (found is not None) == met.any()
        if found is None:
            return
        assert found.doubt == 0
        policy = problem.policy(found, "")
    made = summed(frame, chances(frame, policy) * np.array(masks), mass, people)
    ours, ours_met = judged(made, totals, goal, costs, adverse)
    assert ours_met
    assert ours == pytest.approx(profit[met].max(), abs=1e-8)
