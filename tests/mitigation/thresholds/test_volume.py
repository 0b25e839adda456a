"""Presets at today's volume, against trying every combination on the rows themselves."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.errors import InputError
from fairdash.goal import Aim, Goal, Limits
from fairdash.mitigation.thresholds.frontier import frontier
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.mitigation.thresholds.single_cut_off import moved_cut_off
from fairdash.reports.thresholds import fit_notes
from fairdash.settings import Costs
from tests.mitigation.thresholds.people import COUNTS, analysis, chances, gap, table
from tests.mitigation.thresholds.test_search import judged, summed

PARITY = Goal(Aim.DEMOGRAPHIC_PARITY, 0.025, same_rate=True)


@pytest.mark.slow
@pytest.mark.parametrize("aim", [aim for aim in Aim if aim.criterion])
@pytest.mark.parametrize("seed", range(12))
def test_it_finds_the_most_at_the_nearest_volume_that_any_thresholds_can(aim, seed):
    random = np.random.default_rng(seed)
    groups = 2 + seed % 3
    frame = table(seed, groups=groups, levels={2: None, 3: 16, 4: 7}[groups])
    adverse, threshold = bool(seed % 2), float(np.quantile(frame.s, random.uniform(0.3, 0.7)))
    goal, ones = Goal(aim, random.choice([0.05, 0.1, 0.2]), same_rate=True), np.ones(len(frame))

    masks = [(frame.g == name).to_numpy() for name in frame.g.unique()]
    totals, cuts = summed(frame, np.array(masks), ones, ones), np.r_[np.unique(frame.s), np.inf]
    options = [
        np.unique(summed(frame, (frame.s.to_numpy() >= cuts[:, None]) & m, ones, ones), axis=0) for m in masks
    ]
    grid = np.indices([len(option) for option in options]).reshape(groups, -1)
    sums = np.stack([option[index] for option, index in zip(options, grid, strict=True)], axis=1)
    met = judged(sums, totals, goal, Costs(), adverse)[1]
    today, found = (frame.s >= threshold).sum(), sums[..., 1].sum(axis=1)
    miss = np.abs(sums[..., 3].sum(axis=1) - today)

    problem = Optimizer.of(analysis(frame, threshold=threshold, adverse=adverse)).problem(goal)
    least = 0 if problem.plain(goal.max_gap) else problem.least_miss(goal.max_gap, len(frame))
    assert least == pytest.approx(miss[met].min())
    made = chances(frame, problem.policy(problem.plain(goal.max_gap, miss=least), ""))
    assert abs(made.sum() - today) == miss[met].min()
    assert made @ frame.y == found[met & (miss == miss[met].min())].max()


def test_ties_give_the_nearest_share_and_say_so_and_a_lottery_keeps_it():
    # Today 59 of 89 and 44 of 104. Rates within 8 points need 44 and 44, or 59 and 74.
    frame = pd.concat([COUNTS, pd.DataFrame([("a", 3, 1, 4), ("b", 3, 1, 4)], columns=COUNTS.columns)])
    start = analysis(frame.assign(n=frame.n * np.where(frame.s == 2, 0.5, 1) // 1), count="n", threshold=2)
    people = start.usable_rows.frame
    today = people.n[people.s >= 2].sum()
    optimizer, goal = Optimizer.of(start), replace(PARITY, max_gap=0.08)
    plain, drawn = optimizer.fit(goal), optimizer.fit(replace(goal, randomize=True))
    assert (today, chances(people, plain.policy) @ people.n) == (103, 88)
    assert "45.6% of people are selected, the nearest share to today's 53.4%. A lottery keeps" in next(
        fit_notes(plain)
    )
    assert chances(people, drawn.policy) @ people.n == pytest.approx(103)
    assert drawn.shares is None
    line = frontier(optimizer, goal, points=6)
    assert [chances(people, fit.policy) @ people.n for fit in line] == pytest.approx([103] * len(line))


def test_on_deciles_a_gap_out_of_reach_is_still_narrowed_near_todays_volume(shared):
    frame = pd.read_csv(shared / "compas" / "compas-scores-two-years.csv")
    frame = pd.DataFrame({"g": frame.race, "y": frame.two_year_recid, "s": frame.decile_score})
    frame = frame[frame.groupby("g").g.transform("size") > 100]
    fit = Optimizer.of(analysis(frame, threshold=5)).fit(replace(PARITY, max_gap=0.005))
    made, today = chances(frame, fit.policy), (frame.s >= 5).to_numpy()
    assert not fit.met
    assert gap(frame, made) < 0.1 < 0.35 < gap(frame, today)
    assert made.sum() == pytest.approx(today.sum(), rel=0.1)


def test_the_share_is_weighted_and_counts_people_held_out_or_in_small_groups():
    frame = table(3, size=900, levels=None)
    frame.loc[:9, "g"] = "tiny"
    start = analysis(frame, weight="w", threshold=0.6, policy_holdout=0.5)
    fit = Optimizer.of(start).fit(PARITY)
    assert chances(frame, fit.policy) @ frame.w == pytest.approx((frame.s >= 0.6) @ frame.w, rel=0.002)
    assert dict(fit.policy.rules)[("tiny",)].thresholds == (0.6,)


def test_without_outcomes_the_volume_is_kept_too():
    frame = table(5, size=400, levels=None)
    made = chances(frame, Optimizer.of(analysis(frame, label=None, threshold=0.5)).fit(PARITY).policy)
    assert made.sum() == (frame.s >= 0.5).sum()
    assert gap(frame, made) <= 0.025 + 1e-9


def test_a_floor_that_needs_more_people_than_today_is_refused():
    frame = table(1, levels=None)
    with pytest.raises(
        InputError, match=r"floor of 95% and as many selected as today.*lower the floor.*any_rate="
    ):
        Optimizer.of(analysis(frame, threshold=0.6)).fit(replace(PARITY, floor=0.95))


@pytest.mark.parametrize(
    ("settings", "kept"),
    [({}, True), ({"costs": Costs(false_positive_cost=2)}, False), ({"costs": Costs(capacity=9)}, False),
     ({"limits": Limits(any_rate=True)}, False)],
)  # fmt: skip
def test_costs_a_capacity_or_any_rate_free_the_volume(settings, kept):
    stated = analysis(table(1), **settings).settings
    assert stated.goal(Aim.EQUAL_OPPORTUNITY).same_rate is kept
    assert not stated.goal(Aim.MAXIMUM_PROFIT).same_rate


def test_the_single_cut_off_moves_no_further_than_the_gap_needs():
    # At 2 the rates are 70% and 40%. At 3 they are equal.
    optimizer = Optimizer.of(analysis(COUNTS, count="n", threshold=2))
    assert moved_cut_off(optimizer, PARITY).threshold == 3
    assert moved_cut_off(optimizer, replace(PARITY, max_gap=0.35)).threshold == 2
