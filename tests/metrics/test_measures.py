import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdash
from benchmarks import verdicts
from fairdash.metrics.criteria import judge
from fairdash.metrics.measures import GroupMeans, Sums


def sums_of(*groups):
    return Sums(np.array([[[np.sum(x**j) for x in groups] for j in range(3)]] * 3))


def test_a_mean_has_students_interval_but_never_less_than_the_pooled_variance():
    wide, narrow = np.array([1.0, 5, 9, 30]), np.array([2.0, 2, 2, 2])
    low, high = GroupMeans(sums_of(wide, narrow)).limits(0.05)
    assert (low[0], high[0]) == pytest.approx(stats.ttest_1samp(wide, 0).confidence_interval())
    assert high[1] - 2 == pytest.approx((high[0] - wide.mean()) / 2**0.5)


def test_means_are_judged_like_rates_in_their_own_units():
    amounts = np.arange(1_000.0)
    gap = judge({"pay": GroupMeans(sums_of(amounts, amounts + 200))}, "ab", tolerance=100)
    assert (gap.gap, gap.verdict, gap.highest, gap.high > 200) == (200, "fails", "b", True)


def test_uneven_weights_shrink_the_effective_size():
    frame = pd.DataFrame({"g": "a", "p": [1, 0, 0], "w": [99, 99, 1], "n": [5, 5, 990]})
    result = fairdash.audit(frame, protected="g", prediction="p", weight="w", count="n")
    variance = (5 * 99**2 * 0.75**2 + (5 * 99**2 + 990) * 0.25**2) / 1_980**2
    assert result.by_group["selection_rate"].effective_size == pytest.approx(0.25 * 0.75 / variance)


def test_uneven_weights_seldom_give_a_false_alarm():
    assert verdicts.false_alarms_with_weights((3_000, 20_000), 0.5, 0.02, trials=1_500) <= 0.05


@pytest.mark.parametrize("simulation", verdicts.SIMULATIONS)
def test_verdicts_are_seldom_wrong_on_the_limit_and_have_power(simulation):
    assert verdicts.errors(simulation, groups=3, rate=0.1, largest=20_000, trials=100).max() <= 0.05
    assert verdicts.powers(simulation, size=10_000, trials=20).min() >= 0.9
