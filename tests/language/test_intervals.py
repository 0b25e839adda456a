import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairdash.language.intervals import correlation, difference, mean, share
from fairdash.language.sampling import stratified


def alone(values):
    return pd.Series(values), pd.Series(range(len(values)))


def test_a_mean_of_independent_items_has_students_interval():
    values = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0]
    found = mean(*alone(values))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_a_difference_on_the_same_items_has_the_paired_interval():
    first, second = [3.0, 1.0, 4.0, 10.0, 5.0], [2.0, 1.5, 2.0, 8.0, 4.5]
    found = difference(mean(*alone(first)), mean(*alone(second)))
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(first, second).confidence_interval())


@pytest.mark.parametrize(("wins", "count"), [(0, 5), (5, 5), (1, 1), (120, 200)])
def test_a_share_of_independent_items_has_the_exact_binomial_interval(wins, count):
    found = share(*alone([True] * wins + [False] * (count - wins)))
    exact = stats.binomtest(wins, count).proportion_ci()
    assert (found.low, found.high) == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.05)


def test_copies_within_a_cluster_add_no_certainty():
    wins, clusters = alone([True] * 18 + [False] * 12)
    once, often = (
        share(wins, clusters),
        share(*(pd.concat([s] * 20, ignore_index=True) for s in (wins, clusters))),
    )
    assert often.n == 600
    assert often.high - often.low >= once.high - once.low


def test_clustered_shares_cover_the_truth_where_binomial_intervals_do_not():
    random = np.random.default_rng(0)
    clusters = pd.Series(np.repeat(range(20), np.arange(1, 41, 2)))
    ours = naive = 0
    for _ in range(150):
        wins = pd.Series(random.random(len(clusters)) < random.beta(3, 2, 20)[clusters])
        ours += share(wins, clusters).side_of(60) == 0
        naive += abs(wins.mean() - 0.6) < 1.96 * wins.sem()
    assert ours / 150 > 0.9
    assert naive / 150 < 0.75


def test_strata_give_welchs_interval():
    first, second = [3.0, 1.0, 4.0, 1.0], [25.0, 39.0, 22.0, 36.0]
    found = mean(*alone(first + second), strata=pd.Series(list("aaaabbbb")))
    welch = stats.ttest_ind(first, -np.array(second), equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx((welch.low / 2, welch.high / 2))


def test_a_stratum_of_one_cluster_adds_no_certainty():
    values = alone([3.0, 1.0, 4.0, 30.0])
    assert mean(*values, strata=pd.Series(list("aaab"))).low == mean(*values).low


def test_what_cannot_be_measured_is_not_zero():
    assert math.isnan(share(*alone(np.array([], dtype=bool))).value)
    assert math.isnan(mean(*alone([2.0, 2.0, 2.0])).low)
    assert math.isnan(correlation(pd.Series([1.0, 2.0, 3.0]), pd.Series([5.0, 5.0, 5.0])).value)


def test_the_correlation_is_pearsons():
    first, second = pd.Series([1.0, 2, 3, 4, 8]), pd.Series([2.0, 1, 5, 3, 7])
    assert correlation(first, second).value == pytest.approx(stats.pearsonr(first, second).statistic)


def test_the_sample_is_seeded_and_proportional():
    table = pd.DataFrame({"kind": list("aab" * 20 + "c" * 40)})
    first, again, other = (stratified(table, ["kind"], limit=10, seed=seed) for seed in (0, 0, 1))
    assert first["kind"].value_counts().to_dict() == {"a": 4, "b": 2, "c": 4}
    assert first.equals(again)
    assert list(first.index) != list(other.index)
    assert len(stratified(table, ["kind"], limit=1000, seed=0)) == 100
