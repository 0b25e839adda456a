import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.verdicts import false_alarms, power
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.impact_ratios import impact_ratios
from fairdash.metrics.intervals import exact, spread, wilson
from fairdash.metrics.rates import GroupRates
from fairdash.metrics.standard import Standard


@pytest.mark.parametrize(("hits", "size"), [(8, 32), (0, 10), (10, 10), (1, 1), (3, 5000)])
@pytest.mark.parametrize(("interval", "method"), [(wilson, "wilson"), (exact, "exact")])
def test_limits_equal_scipys(hits, size, interval, method):
    expected = binomtest(hits, size).proportion_ci(method=method)
    assert interval(np.array(hits / size), np.array(float(size))) == pytest.approx(expected, abs=1e-9)


def test_a_difference_equals_newcombes_worked_example():
    rate, size = np.array([56 / 70, 48 / 80]), np.array([70.0, 80.0])
    found = spread(rate, *wilson(rate, size))
    assert (found.gap, found.low, found.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_the_clearest_pair_is_not_a_small_groups_luck():
    rate, size = np.array([0.5, 0.3, 1.0]), np.array([5000.0, 5000.0, 2.0])
    found = spread(rate, *exact(rate, size))
    assert (found.highest, found.lowest, found.clearest) == (2, 1, (0, 1))


@pytest.mark.slow
@pytest.mark.parametrize("groups", [2, 8, 50])
@pytest.mark.parametrize("base_rate", [0.02, 0.5])
def test_a_process_with_no_disparity_seldom_fails(groups, base_rate):
    assert max(false_alarms(groups, base_rate, trials=300).values()) <= 0.05


def test_a_real_disparity_is_found():
    assert power(trials=500) >= 0.9


def test_impact_ratio_intervals_cover_the_truth():
    truth, size = np.array([0.4, 0.38, 0.2, 0.05]), np.array([900.0, 60.0, 200.0, 40.0])
    draws = np.random.default_rng(0).binomial(size.astype(int), truth, (600, 4)) / size
    found = (
        impact_ratios(GroupRates(rate, size, rate * size, size), "abcd", Eligibility(), Standard())
        for rate in draws
    )
    low, high = np.array([[(ratio.low, ratio.high) for ratio in one.ratios] for one in found]).transpose(
        2, 0, 1
    )
    assert ((low <= truth / 0.4) & (truth / 0.4 <= high)).mean(axis=0).min() >= 0.95
    assert np.median(high[:, 2]) < 0.8
