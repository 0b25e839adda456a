"""The interval on a change in a gap."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.changes import Case, bonferroni, shapes, simulate, table
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.dataset import prepare
from fairdash.metrics.paired import Word, paired_changes
from fairdash.settings import Settings

PARITY, OPPORTUNITY, ODDS = CORE_CRITERIA


def parity_change(*groups):
    """Each group has its people who are selected never, only after, only before and both times."""
    return paired_changes(*table(np.array([groups], dtype=float))).gaps[PARITY]


def test_a_clear_widest_pair_has_the_limits_of_that_pair_alone():
    # Only the lowest group's threshold moves, so the gap falls by its 100 of 1,000 who are newly selected.
    change = parity_change([400, 0, 0, 600], [550, 0, 0, 450], [800, 100, 0, 100])
    # Each person's part in the change, with one more person who gains and one who loses in each group.
    lowest, highest = np.repeat([-1, 0, 1], [101, 902, 1]), np.repeat([-1, 0, 1], [1, 1_002, 1])
    variance, cube = (lowest.var() + highest.var()) / 1_000, stats.moment(lowest, 3) / 1_000**2
    z = stats.norm.ppf(0.975)
    centre, half = -0.1 + cube / variance * (2 * z**2 + 1) / 6, z * variance**0.5
    assert (change.value, change.low, change.high) == pytest.approx((-0.1, centre - half, centre + half))


def test_groups_that_tie_for_the_lowest_share_the_level():
    # Nothing changes. Four pairs may be the widest, and each differs from itself by four imaginary people.
    change = parity_change([100, 0, 0, 900], *[[900, 0, 0, 100]] * 4)
    half = stats.norm.ppf(1 - 0.05 / 5) * (2 * 2 / 1_004 / 1_000) ** 0.5
    assert (change.low, change.high) == pytest.approx((-half, half))


def test_a_group_that_is_in_only_one_gap_makes_every_pair_contend():
    # The third group is in the gap before, and not after. So that end allows for all six ordered pairs.
    cells = np.array([[[100, 0, 0, 900], [400, 0, 0, 600], [14, 0, 0, 6]]], dtype=float)
    groups = {"selection_rate": np.array([[False, True, True], [True, True, False]])}
    change = paired_changes(*table(cells), compared=dict.fromkeys(CORE_CRITERIA, groups)).gaps[PARITY]
    # The change is the first group's rate after, less the second's before and after, plus the third's before.
    parts = [
        (np.repeat([0, 1], [102, 902]), 1_000),
        (np.repeat([0, -1, -2], [401, 2, 601]), 1_000),
        (np.repeat([0, 1], [16, 8]), 20),
    ]
    variance = sum(part.var() / size for part, size in parts)
    cube = sum(stats.moment(part, 3) / size**2 for part, size in parts)
    z = stats.norm.ppf(1 - 0.05 / 7)
    assert change.high == pytest.approx(z * variance**0.5 + cube / variance * (2 * z**2 + 1) / 6)


@pytest.mark.parametrize("groups", [2, 6, 40])
def test_a_change_to_few_people_is_known_closely_however_unsure_the_gap_is(groups):
    change = parity_change([495, 5, 0, 500], *[[500, 0, 0, 500]] * (groups - 1))
    # Each gap alone is known only to within 4.4 points or more.
    assert -0.025 < change.low < change.value < change.high < 0.025


@pytest.mark.parametrize("heavy", [1, 6])
def test_without_ties_the_limits_are_those_of_a_bootstrap_on_rows(heavy):
    random, groups = np.random.default_rng(0), np.repeat([0, 1, 2], 1_000)
    luck, is_heavy = random.random(3_000), random.random(3_000) < 0.2
    before = luck < np.take([0.8, 0.5, 0.2], groups)
    after = np.where(is_heavy, random.random(3_000), luck) < np.take([0.75, 0.5, 0.25], groups)
    weights = np.where(is_heavy, heavy, 1.0)
    data = prepare(pd.DataFrame({"g": groups, "w": weights}), Settings(protected=("g",), weight="w"))
    change = paired_changes(data, before, after).gaps[PARITY]
    resampled = (random.poisson(size=(1_500, 3_000)) * weights).reshape(-1, 3, 1_000)
    old, new = (
        np.ptp((resampled * side.reshape(3, -1)).sum(axis=2) / resampled.sum(axis=2), axis=1)
        for side in (before, after)
    )
    low, high = np.quantile(new - old, [0.025, 0.975])
    assert (change.low, change.high) == pytest.approx((low, high), abs=0.05 * (high - low))


def test_a_gap_that_nearly_closes_among_three_groups_clearly_narrows():
    cells = np.array([[[53, 17, 0, 361], [39, 19, 0, 174], [8, 9, 0, 25]]], dtype=float)
    change = parity_change(*cells[0])
    assert change.value == pytest.approx((378 / 431 - 34 / 42) - (361 / 431 - 25 / 42))
    assert change.word == Word.BETTER
    assert bonferroni(cells, np.ones((1, 2, 3), dtype=bool))[1] > 0


def test_the_order_of_the_groups_changes_nothing():
    cells = Case(np.array([80, 200, 900, 80, 400]), shapes(5)["closed"], 0.5).draw(
        np.random.default_rng(0), 1
    )[0]
    forward, back = (paired_changes(*table(one)).gaps[ODDS] for one in (cells, cells[:, ::-1]))
    assert (forward.low, forward.high) == pytest.approx((back.low, back.high))


def test_the_change_lies_inside_its_interval_at_the_extremes():
    random = np.random.default_rng(0)
    for groups in (2, 3, 30):
        for _ in range(15):
            cells = random.choice([0, 0, 0, 1, 40, 1e9], (groups, 4))
            cells[:, 0] += cells.sum(axis=1) == 0
            change = parity_change(*cells)
            assert -1 <= change.low <= change.value <= change.high <= 1


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["the same gap, from ties", "closed"])
def test_ties_keep_the_coverage_that_a_bootstrap_loses(shape):
    ours, wider, bootstrap = simulate(Case(np.full(6, 2_000), shapes(6)[shape], 0.5), 100)[0]
    covered, width, falsely_narrows, _ = ours
    assert covered >= 0.92 > 0.85 > bootstrap[0]
    assert falsely_narrows <= 0.07
    assert width < 0.85 * wider[1]
