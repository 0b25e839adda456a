import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdash
from benchmarks import verdicts
from fairdash.metrics.criteria import judge
from fairdash.metrics.measures import GroupMeans, Sums


def sums_of(*groups, powers=3):
    return Sums(np.array([[[np.sum(x**j) for x in groups] for j in range(powers)]] * 3))


def test_a_mean_has_students_interval_but_never_less_than_the_pooled_variance():
    wide, narrow = np.array([1.0, 5, 9, 30]), np.array([2.0, 2, 2, 2])
    low, high = GroupMeans(sums_of(wide, narrow)).limits(0.05)
    assert (low[0], high[0]) == pytest.approx(stats.ttest_1samp(wide, 0).confidence_interval())
    assert high[1] - 2 == pytest.approx((high[0] - wide.mean()) / 2**0.5)


def test_a_skewed_mean_reaches_further_toward_its_tail():
    amounts = np.random.default_rng(0).exponential(size=60) - 1
    (low,), (high,) = GroupMeans(sums_of(amounts, powers=4)).limits(0.05)
    student = stats.ttest_1samp(amounts, 0).confidence_interval()
    lean = stats.t.ppf(0.975, 59) / 59**0.5 * stats.skew(amounts)
    assert low == pytest.approx(student.low)
    assert high - amounts.mean() == pytest.approx((student.high - amounts.mean()) * (1 + lean + lean**2))


def test_centring_keeps_the_skewness_and_rounding_makes_none():
    amounts = np.random.default_rng(0).exponential(size=2_000)
    strata = Sums(sums_of(amounts, amounts + 50, powers=4).moments[..., None]).centred()
    assert Sums(strata.moments.sum(axis=2)).skewness == pytest.approx([stats.skew(amounts)], rel=0.001)
    assert sums_of(amounts + 1e6, powers=4).skewness == [0]


def test_means_are_judged_like_rates_in_their_own_units():
    amounts = np.arange(1_000.0)
    gap = judge({"pay": GroupMeans(sums_of(amounts, amounts + 200))}, "ab", tolerance=100)
    assert (gap.gap, gap.verdict, gap.highest, gap.high > 200) == (200, "fails", "b", True)


def test_uneven_weights_shrink_the_effective_size():
    frame = pd.DataFrame({"g": "a", "p": [1, 0, 0], "w": [99, 99, 1], "n": [5, 5, 990]})
    result = fairdash.audit(frame, protected="g", prediction="p", weight="w", count="n")
    variance = (5 * 99**2 * 0.75**2 + (5 * 99**2 + 990) * 0.25**2) / 1_980**2
    assert result.by_group["selection_rate"].effective_size == pytest.approx(0.25 * 0.75 / variance)


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(200, 200), (200, 20_000), (3_000, 20_000)])
def test_uneven_weights_seldom_give_a_false_alarm(sizes):
    assert verdicts.failing_with_weights(sizes, (0.5, 0.02), trials=1_000) <= 0.05


def test_milder_weights_seldom_give_a_false_alarm_and_show_a_real_gap():
    mild = {"heavy_share": 0.05, "heavy_weight": 10}
    assert verdicts.failing_with_weights((300, 300), (0.6, 0.05), trials=1_000, **mild) <= 0.05
    assert verdicts.failing_with_weights((600, 600), (0.3, 0.3), trials=100, gap=0.2, **mild) >= 0.9


# Group b's design effect is 100 * (96 + 4 * 26**2) / 200**2 = 7, and a's is 1. So a may lack 3 * 6 + 20 * 6 people.
LACKING = pd.DataFrame(
    {"g": list("aabbbb"), "p": [0, 1] * 3, "w": [5, 5, 1, 1, 26, 26], "n": [50, 50, 48, 48, 2, 2]}
)
LACKING_SIZE = 1 / (1 / 100 + (138 / 238) ** 2)


def test_a_group_without_heavy_rows_may_have_missed_them():
    result = fairdash.audit(LACKING, protected="g", prediction="p", weight="w", count="n")
    assert result.by_group["selection_rate"].effective_size == pytest.approx([LACKING_SIZE, 100 / 7])


def test_means_allow_for_missed_heavy_rows_too():
    result = fairdash.audit(LACKING, numeric=True, protected="g", score="p", weight="w", count="n")
    assert result.measure("mean_prediction").sums.effective_size == pytest.approx([LACKING_SIZE, 100 / 7])


def test_persons_allow_for_missed_heavy_rows_too():
    rows = LACKING.loc[LACKING.index.repeat(LACKING["n"])].assign(id=range(200))
    result = fairdash.audit(pd.concat([rows] * 2), protected="g", prediction="p", weight="w", person="id")
    assert result.by_group["selection_rate"].effective_size[0] == pytest.approx(LACKING_SIZE, rel=0.01)


def test_weights_that_differ_only_between_groups_cost_nothing():
    frame = LACKING.assign(w=[5, 5, 300, 300, 300, 300])
    result = fairdash.audit(frame, protected="g", prediction="p", weight="w", count="n")
    assert result.by_group["selection_rate"].effective_size == pytest.approx([100, 100])


@pytest.mark.slow
@pytest.mark.parametrize("simulation", verdicts.SIMULATIONS)
def test_verdicts_are_seldom_wrong_on_the_limit_and_have_power(simulation):
    assert verdicts.errors(simulation, groups=3, rate=0.1, largest=20_000, trials=100).max() <= 0.05
    assert verdicts.powers(simulation, size=10_000, trials=20).min() >= 0.9
