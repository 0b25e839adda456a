import numpy as np
import pandas as pd
import pytest

from fairdash.mitigation.comparison import compare
from fairdash.mitigation.thresholds.effects import compare_scenarios
from fairdash.policy import Policy, Rule
from fairdash.settings import Costs, Criterion
from tests.mitigation.thresholds.people import COUNTS, analysis, chances, table


def policy(**rules):
    return Policy(
        tuple(((name,), rule if isinstance(rule, Rule) else Rule((rule,))) for name, rule in rules.items())
    )


def effect(change, **settings):
    return compare_scenarios(analysis(COUNTS, count="n", threshold=2, **settings), {"it": change})["it"]


def moves(found):
    return [(g.gained, g.gained_qualified, g.lost, g.lost_qualified) for g in found.groups]


def test_gains_losses_and_profit_by_hand():
    costs = Costs(
        true_positive_value=3, true_negative_value=1, false_positive_cost=2, false_negative_cost=0.5
    )
    found = effect(policy(a=3, b=1), costs=costs)
    assert moves(found) == [(0, 0, 30, 20), (30, 12, 0, 0)]
    before, after = 3 * 85 + 73 - 2 * 25 - 0.5 * 17, 3 * 77 + 65 - 2 * 33 - 0.5 * 25
    assert found.values == pytest.approx((before / 2, after / 2))
    assert found.change.value == pytest.approx((after - before) / 2)


def test_when_selection_harms_those_spared_gain_and_the_qualified_are_the_negatives():
    assert moves(effect(policy(a=3, b=1), adverse=True)) == [(30, 10, 0, 0), (0, 0, 30, 18)]


def test_a_lottery_counts_expected_people():
    found = effect(policy(a=Rule((1, 3), (0.25, 0.75)), b=2))
    assert moves(found)[0] == pytest.approx((7.5, 1.25, 22.5, 15))
    assert found.in_lottery == 60


def test_levelling_down_is_told_from_levelling_up():
    down = effect(policy(a=3, b=2)).levelling_down
    assert (down.lowered, down.unhelped, down.floor) == ("a", "b", pytest.approx(55 / 60))
    assert effect(policy(a=2, b=1)).levelling_down is None
    assert effect(policy(a=3, b=2), adverse=True).levelling_down is None
    assert effect(policy(a=2, b=1), adverse=True).levelling_down.lowered == "b"


def test_changes_from_the_tally_agree_with_those_from_weighted_rows():
    frame, change = table(0, size=1500, levels=None), policy(g000=0.3, g001=0.5, g002=0.65)
    opened = analysis(frame, weight="w")
    found = compare_scenarios(opened, {"it": change})["it"]
    rows = compare(opened.judged, frame.s >= 0.5, chances(frame, change))
    for ours, theirs, scale in [
        (found.change, rows.accuracy, 100),
        *((found.gaps[c], rows.gaps[c], 1) for c in Criterion),
    ]:
        assert ours.value / scale == pytest.approx(theirs.value)
        assert np.array([ours.low, ours.high]) / scale == pytest.approx([theirs.low, theirs.high], abs=0.002)


def test_scenarios_share_the_held_out_people_if_any_was_fitted():
    opened = analysis(table(0), policy_holdout=0.5)
    typed = policy(g000=0.3, g001=0.5, g002=0.6)
    assert compare_scenarios(opened, {"typed": typed})["typed"].after.people == 450
    both = compare_scenarios(opened, {"typed": typed, "fitted": Policy(typed.rules, fitted=True)})
    assert both["typed"].before.tally is both["fitted"].after.tally is opened.scoring.policy_split[1]


def test_the_gap_without_small_groups_is_given_only_where_they_widen_it():
    joined = pd.concat([COUNTS, pd.DataFrame([("c", 3, 1, 2)], columns=COUNTS.columns)])
    audits = [analysis(frame, count="n", threshold=2).audit for frame in (COUNTS, joined)]
    assert [audit.gap_among_large(Criterion.DEMOGRAPHIC_PARITY) for audit in audits] == [
        None,
        pytest.approx(0.3),
    ]
