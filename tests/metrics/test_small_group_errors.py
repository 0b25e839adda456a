"""How often a verdict is wrong where small groups stand beside large ones."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.amounts import SHAPES
from benchmarks.small_groups import amounts, difference, ratio
from fairdash.metrics.measures import GroupMeans, Sums

SIZES = 2, 12, 32, 45, 500, 5_000


@pytest.mark.parametrize(("simulation", "limit"), [(difference, 0.3), (ratio, 0.6)])
def test_on_the_limit_neither_verdict_comes_often(simulation, limit):
    assert simulation(SIZES, 0.5, limit * (np.arange(6) % 2), limit, 300).max() <= 0.05


def test_a_gap_in_a_group_of_two_is_missed_and_one_in_a_group_of_29_is_found():
    short = np.array([0.5, 0, 0])
    assert difference((2, 50_000, 50_000), 0.5, short, 0.05, 50).tolist() == [0, 1]
    assert difference((29, 50_000, 50_000), 0.5, short, 0.05, 50).tolist() == [1, 0]


@pytest.mark.slow
@pytest.mark.parametrize("size", [7, 15])
def test_a_few_skewed_residuals_seldom_fail_by_chance(size):
    ((fails, _),) = amounts((size, 1_000), SHAPES["the same, as residuals"], [(0, 0, 0)], 500)
    assert fails <= 0.05


def test_skewed_amounts_on_the_limit_seldom_hold():
    found = amounts((100, 1_000), SHAPES["lognormal 1"], [(0, 0.5, 0.5), (0, -0.5, 0.5)], 200)
    assert found.max() <= 0.05


def test_under_thirty_people_the_pooled_deviation_is_widened():
    # Ten people who all have 0, beside 990 who have -1 or 1: the pooled variance is 0.99.
    moments = np.array([[[10, 990], [0, 0], [0, 990], [0, 0]]] * 3, dtype=float)
    _, high = GroupMeans(Sums(moments)).limits(0.05)
    assert high[0] == pytest.approx(stats.t.ppf(0.975, 9) / 3 * 0.99**0.5 * 3 ** (1 / 3))
