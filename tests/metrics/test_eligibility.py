"""The one rule for small and unknown groups."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.criteria import Criterion
from fairdash.metrics.criteria import judge, judge_ratio
from fairdash.metrics.impact import impact_table
from fairdash.metrics.rates import GroupRates
from fairdash.reports.certainty import how_sure
from tests.metrics.test_reference import ROLES, audit, table

SELECTION = (Criterion.DEMOGRAPHIC_PARITY, Criterion.FOUR_FIFTHS)
EQUAL = {"a": (1_500, 5_000), "b": (1_500, 5_000)}


def found(result):
    return [(gap.verdict, gap.gap, gap.highest, gap.lowest) for gap in map(result.criteria.get, SELECTION)]


def ratios(result):
    return [group.impact_ratio.value for group in result.groups]


@pytest.mark.parametrize("reference", [None, "F", "M"])
def test_a_small_favoured_group_beside_one_large_group_fails(reference):
    result = audit({"F": (40, 200), "M": (24, 25)}, reference=reference)
    assert found(result) == [
        ("fails", pytest.approx(0.76), "M", "F"),
        ("fails", pytest.approx(1 - 0.2 / 0.96), "M", "F"),
    ]
    assert ratios(result) == pytest.approx([0.2 / 0.96, 1])


def test_a_small_group_that_clearly_fares_worse_fails_and_is_shown():
    result = audit({"a": (100, 200), "b": (100, 200), "few": (0, 25), "fine": (9, 10)})
    assert found(result) == [("fails", 0.5, "b", "few"), ("fails", 1, "b", "few")]
    gap = result.criteria["demographic_parity"]
    assert (gap.exceptions, gap.too_small, gap.low <= gap.gap <= gap.high) == (("few",), ("fine",), True)


def test_a_small_group_that_clearly_fares_better_is_the_benchmark():
    result = audit({"a": (200, 1_000), "b": (200, 1_000), "few": (25, 25)})
    assert found(result) == [("fails", 0.8, "few", "a")] * 2
    assert (ratios(result), impact_table(result).highest.name) == ([0.2, 0.2, 1], "few")


@pytest.mark.parametrize(
    ("reference", "adverse", "ratio"), [("b", False, 0.5), ("a", False, 0.5), ("a", True, 4 / 7)]
)
def test_a_reference_that_itself_fares_badly_fails_four_fifths(reference, adverse, ratio):
    result = audit({"a": (600, 1_000), "b": (300, 1_000)}, reference=reference, adverse=adverse)
    gap = result.criteria["four_fifths"]
    assert (gap.verdict, gap.ratio, gap.lowest) == ("fails", pytest.approx(ratio), "a" if adverse else "b")


@pytest.mark.parametrize(("hired", "size"), [(0, 2), (1, 2), (2, 2), (1, 1)])
def test_a_tiny_group_neither_blocks_holds_nor_is_the_benchmark(hired, size):
    result = audit({**EQUAL, "few": (hired, size)})
    assert found(result) == [("holds", 0, "b", "a")] * 2
    assert ratios(result) == pytest.approx([1, 1, hired / size / 0.3])
    assert [category.below_four_fifths for category in impact_table(result).categories[:2]] == [False] * 2
    assert how_sure(result, Criterion.DEMOGRAPHIC_PARITY).endswith('Too few people to judge: "few".')
    assert result.criteria["demographic_parity"].high == audit(EQUAL).criteria["demographic_parity"].high


def test_a_group_of_nobody_does_not_block_holds():
    frame = pd.concat([table(EQUAL), pd.DataFrame({"g": ["none"], "p": [1], "n": [0]})])
    assert found(fairdash.audit(frame, **ROLES)) == [("holds", 0, "b", "a")] * 2


def test_a_minimum_of_one_judges_every_known_group():
    result = audit({**EQUAL, "few": (1, 1), None: (0, 50)}, min_group=1)
    assert found(result) == [("inconclusive", pytest.approx(0.7), "few", "a")] * 2


@pytest.mark.parametrize(("size", "verdict"), [(29, "inconclusive"), (30, "holds")])
def test_holds_needs_two_groups_of_the_minimum_size(size, verdict):
    result = audit({"a": (1, 1_000), "b": (0, size)}, tolerance=0.2)
    gap = result.criteria["demographic_parity"]
    assert (gap.verdict, gap.gap, gap.high < 0.2) == (verdict, 0.001, True)
    assert ("Fewer than two groups have 30" in how_sure(result, Criterion.DEMOGRAPHIC_PARITY)) == (size < 30)


def test_the_minimum_applies_to_the_people_behind_each_rate():
    found_of = {"a": (600, 1_000), "b": (100, 200), "c": (55, 100), "d": (2, 9), "e": (4, 4)}
    rows = [
        (g, y, p, n)
        for g, (hits, size) in found_of.items()
        for y, p, n in ((1, 1, hits), (1, 0, size - hits), (0, 1, 10), (0, 0, 190))
    ]
    result = fairdash.audit(pd.DataFrame(rows, columns=["g", "y", "p", "n"]), label="y", **ROLES)
    gap = result.criteria["equalized_odds"]
    assert (gap.gap, gap.highest, gap.lowest, gap.too_small) == (pytest.approx(0.1), "a", "b", ("d", "e"))
    assert any('"d" and "e", so their true positive rate' in note for note in result.warnings)


@pytest.mark.parametrize(("hired", "verdict", "gap"), [(6, "holds", 0), (0, "fails", 0.6)])
def test_segments_pooling_and_strata_follow_the_rule(hired, verdict, gap):
    site = table({"a": (6_000, 10_000), "b": (6_000, 10_000), "few": (hired, 14)})
    frame = pd.concat([site.assign(site="u"), site.assign(site="v")])
    content = fairdash.audit(frame, **ROLES, by="site", within="site").to_dict()
    gaps = [
        *(part["criteria"]["demographic_parity"] for part in (*content["segments"], content["pooled"])),
        content["strata"]["adjusted"],
    ]
    assert [(one["verdict"], one["gap"]) for one in gaps] == [(verdict, pytest.approx(gap))] * 4


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [[2_000, 2_000, 25], [500, 500, *[20] * 12]])
def test_the_exception_keeps_false_failures_under_five_percent(sizes):
    size, names = np.array(sizes, dtype=float), [str(at) for at in range(len(sizes))]
    trials = [
        GroupRates(hits / size, size, hits, size)
        for hits in np.random.default_rng(0).binomial(sizes, 0.4, (1_000, len(sizes)))
    ]
    assert np.mean([judge({"rate": one}, names, tolerance=0).verdict == "fails" for one in trials]) <= 0.05
    assert (
        np.mean([judge_ratio("rate", one, names, min_ratio=1).verdict == "fails" for one in trials]) <= 0.05
    )
