import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.mitigation.thresholds import cuts
from fairdash.mitigation.thresholds.frontier import frontier, preset_fits
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.settings import Costs
from tests.mitigation.thresholds.people import analysis, chances, gap, table

PARITY = Goal(Aim.DEMOGRAPHIC_PARITY)


def fit(frame, goal=PARITY, **settings):
    return Optimizer.of(analysis(frame, **settings)).fit(goal)


@pytest.mark.slow
@pytest.mark.parametrize("randomize", [False, True])
@pytest.mark.parametrize("aim", list(Aim)[1:])
def test_a_group_of_one_is_exempt_and_moves_nobody_else(aim, randomize):
    frame, goal = table(0, size=400, levels=50), Goal(aim, 0.05, randomize=randomize)
    joined = pd.concat([frame, pd.DataFrame({"g": ["z"], "y": [0], "s": [0.01]})])
    alone, together = fit(frame, goal), fit(joined, goal)

    assert together.policy.rules[:-1] == alone.policy.rules
    assert together.exempt == ("z",)
    assert together.policy.rules[-1][1] == fit(joined, Goal(Aim.SINGLE_THRESHOLD)).policy.rules[0][1]


@pytest.mark.parametrize("outcome", [0, 1])
@pytest.mark.parametrize("aim", [Aim.DEMOGRAPHIC_PARITY, Aim.EQUAL_OPPORTUNITY, Aim.EQUALIZED_ODDS])
def test_a_group_with_one_outcome_does_not_drag_the_others_to_nobody(aim, outcome):
    frame = table(2, groups=4, size=400, levels=None)
    frame.loc[frame.g == "g003", "y"] = outcome
    found = fit(frame, Goal(aim, 0.05))
    assert 0.15 < chances(frame, found.policy)[frame.g != "g003"].mean() < 0.85
    assert bool(found.exempt) == (aim == Aim.EQUALIZED_ODDS or (aim == Aim.EQUAL_OPPORTUNITY and not outcome))


def test_with_only_small_groups_everyone_keeps_the_single_threshold():
    found = fit(table(0, size=10))
    assert len(found.exempt) == 3
    assert not found.policy.uses_groups


def test_where_only_a_lottery_works_the_closest_plain_thresholds_say_what_remains():
    frame = table(3, size=1000, levels=8)
    goal = Goal(Aim.EQUALIZED_ODDS, 0.005)
    plain, drawn = fit(frame, goal), fit(frame, replace(goal, randomize=True))
    selected = chances(frame, plain.policy)

    assert not plain.met
    assert not plain.policy.randomized
    assert plain.gap == pytest.approx(max(gap(frame, selected, 0), gap(frame, selected, 1)))
    assert 0.2 < selected.mean() < 0.8
    assert drawn.met
    assert plain.lottery_value == pytest.approx(drawn.value)


def test_tied_scores_are_never_split_by_plain_thresholds_but_a_lottery_fills_the_places():
    frame = pd.DataFrame({"g": ["a", "b"] * 100, "y": [1, 1, 1, 1, 1, 1, 0, 0] * 25, "s": 0.5})
    half = Costs(capacity=100)
    plain = fit(frame, Goal(Aim.DEMOGRAPHIC_PARITY, 0), costs=half)
    drawn = fit(frame, Goal(Aim.DEMOGRAPHIC_PARITY, 0, randomize=True), costs=half)
    assert plain.lottery_value == pytest.approx(50)
    assert chances(frame, drawn.policy) == pytest.approx(np.full(200, 0.5))


@pytest.mark.parametrize("goal", [PARITY, Goal(Aim.EQUALIZED_ODDS, randomize=True)])
def test_row_order_counts_and_the_scale_of_scores_change_no_decision(goal):
    frame = table(4, levels=30)
    repeated = frame.loc[frame.index.repeat(frame.n)]
    expected = chances(frame, fit(frame, goal, count="n").policy)
    assert chances(frame, fit(repeated.sample(frac=1, random_state=0), goal).policy) == pytest.approx(
        expected
    )
    for scaled in (frame.assign(s=frame.s * 1e9 - 4e8), frame.assign(s=-1e-9 / (frame.s + 1))):
        assert chances(scaled, fit(scaled, goal, count="n", explore=True).policy) == pytest.approx(expected)


def test_without_outcomes_as_few_decisions_as_possible_change():
    # 60 of 100 are selected in a and 100 of 500 in b. Lowering a to 20 changes 40; raising b would change 200.
    scores = np.r_[np.arange(100) + 10.0, np.arange(500) / 5 - 30]
    frame = pd.DataFrame({"g": ["a"] * 100 + ["b"] * 500, "s": scores})
    found = fit(frame, Goal(Aim.DEMOGRAPHIC_PARITY, 0), label=None, threshold=50)
    assert (chances(frame, found.policy) != (scores >= 50)).sum() == 40
    assert found.value == pytest.approx(100 * 560 / 600)
    with pytest.raises(InputError, match="needs the true outcomes"):
        fit(frame, Goal(Aim.EQUAL_OPPORTUNITY), label=None, threshold=50)


def test_beyond_the_limit_a_disclosed_grid_costs_little(monkeypatch):
    frame = table(5, groups=2, size=6000, levels=None)
    coarse = fit(frame)
    monkeypatch.setattr(cuts, "MOST_CUTS", 6000)
    exact = fit(frame)
    assert (coarse.grid, exact.grid) == (2000, None)
    assert exact.value - 0.1 < coarse.value <= exact.value


def test_a_small_capacity_is_filled_among_many_scores():
    frame = table(5, groups=2, size=20_000, levels=None)
    assert chances(frame, fit(frame, costs=Costs(capacity=7)).policy).sum() == 7


def test_two_hundred_groups_meet_the_allowed_gap():
    frame = table(6, groups=200, size=60, levels=None)
    selected = chances(frame, fit(frame).policy)
    assert gap(frame, selected) <= 0.025
    assert (selected == frame.y).mean() > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("goal", [PARITY, Goal(Aim.SINGLE_THRESHOLD), replace(PARITY, randomize=True)])
def test_an_impossible_floor_names_one_that_can_be_reached(goal):
    optimizer = Optimizer.of(analysis(table(7, levels=None), costs=Costs(capacity=120)))
    with pytest.raises(InputError, match="floor of 90% and only 120 places") as refusal:
        optimizer.fit(replace(goal, floor=0.9))
    reachable = float(re.search(r"lower the floor to ([\d.]+)%", str(refusal.value))[1]) / 100
    assert optimizer.fit(replace(goal, floor=reachable)).met
    fits, refusals = preset_fits(optimizer, [replace(goal, floor=reachable + 0.1), goal])
    assert [one.goal for one in fits] == [goal]
    assert len(refusals) == 1


def test_the_capacity_is_filled_among_everyone_and_not_only_the_fitting_part():
    opened = analysis(table(8, size=1000, levels=None), costs=Costs(capacity=400), policy_holdout=0.75)
    policy = Optimizer.of(opened).fit(Goal(Aim.SINGLE_THRESHOLD)).policy
    assert 370 < chances(opened.source.frame, policy).sum() <= 400


@pytest.mark.parametrize("randomize", [False, True])
def test_the_frontier_rises_to_maximum_profit_and_each_point_is_what_its_policy_does(randomize):
    frame = table(9, size=300, levels=None)
    optimizer = Optimizer.of(analysis(frame))
    fits = frontier(optimizer, replace(PARITY, randomize=randomize))
    assert len(fits) > 5
    assert (np.diff([[one.gap, one.value] for one in fits], axis=0) > 0).all()
    assert fits[-1].value == pytest.approx(optimizer.fit(Goal(Aim.MAXIMUM_PROFIT)).value)
    for one in fits[::4]:
        selected = chances(frame, one.policy)
        assert one.gap == pytest.approx(gap(frame, selected), abs=1e-9)
        assert one.value == pytest.approx(100 * (1 - np.abs(selected - frame.y).mean()))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"costs": Costs(false_positive_cost=-1)}, "0 or more"),
        ({"costs": Costs(false_positive_cost=0, false_negative_cost=0)}, "at least one above 0"),
        ({"costs": Costs(capacity=0)}, "The capacity is 0"),
        ({"score": None, "label": None, "prediction": "y"}, "yes-or-no decisions"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        fit(table(0), **settings)
