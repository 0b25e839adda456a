from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import fairdash
from fairdash.metrics.impact import impact_table, significance


def table_of(counts, *, exclude_small=False, **options):
    """`counts` gives each group's people selected and people in all."""
    rows = [(g, p, n) for g, (hits, of) in counts.items() for p, n in ((1, hits), (0, of - hits)) if n]
    frame = pd.DataFrame(rows, columns=["g", "p", "n"])
    audit = fairdash.audit(frame, protected="g", prediction="p", count="n", **options)
    table = impact_table(audit, exclude_small=exclude_small)
    return table, {category.name: category for category in table.categories}


def test_the_published_example_of_a_ratio():
    table, found = table_of({"female": (555, 1181), "male": (667, 1390)})
    assert table.highest.name == "male"
    assert found["female"].ratio.value == pytest.approx(0.979, abs=5e-4)
    assert found["male"].test is None


def test_the_rule_and_the_test_disagree_both_ways():
    _, found = table_of({"top": (215, 412), "large": (95, 226), "small": (7, 17)})
    large, small = found["large"], found["small"]
    assert (round(large.ratio.value, 3), round(large.test.z, 2)) == (0.806, -2.45)
    assert (round(small.ratio.value, 3), round(small.test.z, 2)) == (0.789, -0.89)
    assert (large.below_four_fifths, large.test.significant, large.test.method) == (False, True, "z")
    assert (small.below_four_fifths, small.test.significant, small.test.method) == (True, False, "exact")
    assert large.test.p == pytest.approx(chi2_contingency([[95, 131], [215, 197]], correction=False).pvalue)
    assert large.test.adjusted_p == pytest.approx(3 * large.test.p)


def test_small_counts_get_fishers_exact_p():
    _, found = table_of({"a": (1, 5), "b": (5, 5)})
    assert found["a"].test.p == pytest.approx(2 * comb(5, 1) / comb(10, 6))


def test_rare_selections_get_the_exact_test_in_large_groups_too():
    assert significance(np.array([0.001, 0.006]), np.array([1000.0, 1000.0])).method == "exact"


def test_exactly_four_fifths_is_not_below():
    assert table_of({"a": (32, 100), "b": (40, 100)})[1]["a"].below_four_fifths is False


def test_an_adverse_decision_compares_those_who_escape_it():
    _, found = table_of({"a": (1, 10), "b": (2, 10)}, adverse=True)
    assert (found["b"].rate.value, found["b"].ratio.value) == pytest.approx((0.2, 8 / 9))


def test_unknown_people_are_counted_and_set_no_ratio():
    table, found = table_of({"a": (20, 100), "b": (40, 100), None: (7, 7)})
    assert (table.unknown, list(found), found["a"].ratio.value) == (7, ["a", "b"], 0.5)


def test_a_category_under_two_per_cent_keeps_its_rate_and_sets_no_ratio():
    counts = {"a": (120, 480), "b": (240, 481), "just": (5, 20), "under": (19, 19)}
    assert table_of(counts)[0].highest.name == "under"
    table, found = table_of(counts, exclude_small=True)
    assert table.highest.name == "b"
    assert [name for name, category in found.items() if category.excluded] == ["under"]
    assert (found["under"].rate.value, found["under"].ratio.value, found["under"].test) == (1, None, None)


@pytest.mark.parametrize("counts", [{"a": (0, 10), "b": (0, 10)}, {"a": (3, 10)}, {None: (3, 10)}])
def test_there_are_no_ratios_without_two_categories_and_a_selection(counts):
    table, found = table_of(counts)
    assert table.highest is None
    assert all(category.ratio.value is None and category.test is None for category in found.values())


def test_the_test_uses_effective_sizes_and_not_the_sum_of_weights():
    frame = pd.DataFrame(
        {"g": ["a"] * 200 + ["b"] * 200, "p": [1] * 80 + [0] * 120 + [1, 0] * 100, "w": 500.0}
    )
    plain, weighted = (
        impact_table(fairdash.audit(frame, protected="g", prediction="p", weight=weight)).categories[0].test
        for weight in (None, "w")
    )
    assert weighted.p == pytest.approx(plain.p)


def test_the_adjusted_test_rarely_raises_a_false_alarm_among_many_categories():
    random = np.random.default_rng(0)
    alone = adjusted = 0
    for _ in range(300):
        rates = np.sort(random.binomial(200, 0.4, 8) / 200)
        test = significance(rates[[0, -1]], np.array([200.0, 200.0]), comparisons=28)
        alone, adjusted = alone + test.significant, adjusted + test.significant_adjusted
    assert adjusted / 300 < 0.06 < 0.3 < alone / 300


def test_a_tiny_best_off_category_does_not_hide_a_difference_between_large_ones():
    table, found = table_of({"tiny": (9, 10), "a": (700, 1_000), "b": (550, 1_000)})
    assert (table.highest.name, found["b"].test.significant_adjusted) == ("a", True)
    assert (found["b"].ratio.value, found["tiny"].ratio.value) == pytest.approx((55 / 70, 90 / 70))
    assert [category.name for category in table.above_benchmark] == ["tiny"]
