import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.comparison import compare, effect_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.goal import Aim, Goal
from fairdash.metrics.paired import paired_changes
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.reports.comparison import comparison_cautions, effect_cautions
from fairdash.reports.documents.story import Story
from fairdash.reports.tables import decisions_table
from fairdash.settings import Costs
from tests.mitigation.thresholds.people import COUNTS, analysis, chances, table


def policy(**rules):
    return ThresholdPolicy(
        tuple(((name,), rule if isinstance(rule, Rule) else Rule((rule,))) for name, rule in rules.items())
    )


def effect(change, **settings):
    opened = analysis(COUNTS, count="n", threshold=2, **settings)
    return effect_of(opened, opened.rethresholded(change))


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


@pytest.mark.parametrize(("threshold", "share"), [(99, "1.0%"), (1, "99.0%"), (90, None), (100, None)])
def test_an_option_that_treats_nearly_everyone_alike_is_pointed_out(threshold, share):
    frame = pd.DataFrame({"g": ["a"] * 100 + ["b"] * 100, "s": [*range(100)] * 2, "y": [0, 1] * 100})
    opened = analysis(frame, threshold=50)
    option = opened.rethresholded(ThresholdPolicy.single(threshold))
    said = " ".join(effect_cautions(effect_of(opened, option)))
    assert f"{share} of people are selected, against 50.0% before" in said if share else "alike" not in said
    assert ("nearly everyone" in " ".join(comparison_cautions(compare(opened, [option])))) == bool(share)


@pytest.mark.parametrize(("threshold", "warned"), [(99, True), (70, False)])
def test_the_headline_does_not_praise_a_gap_closed_by_selecting_nearly_nobody(threshold, warned):
    scores = [*range(100), *range(30), *range(50), *range(80, 100)]
    frame = pd.DataFrame({"g": ["a"] * 100 + ["b"] * 100, "s": scores, "y": [0, 1] * 100})
    opened = analysis(pd.concat([frame] * 10, ignore_index=True), threshold=50)
    headline, cards, _ = Story.of(opened.with_policy(ThresholdPolicy.single(threshold))).options()
    assert headline.text.startswith("The gap clearly narrows only if the number selected changes")
    said = " ".join(cards.cards[0].lines.values()).lower()
    assert "from 30.0 to" in said
    assert ("nearly everyone gets the same decision" in said) == warned


def test_changes_from_the_tally_agree_with_those_from_weighted_rows():
    frame, change = table(0, size=1500, levels=None), policy(g000=0.3, g001=0.5, g002=0.65)
    opened = analysis(frame, weight="w")
    found = effect_of(opened, opened.rethresholded(change))
    rows = paired_changes(opened.scoring.rows_with_outcome, frame.s >= 0.5, chances(frame, change))
    for ours, theirs, scale in [
        (found.change, rows.accuracy, 100),
        *((found.changes.gaps[c], rows.gaps[c], 1) for c in CORE_CRITERIA),
    ]:
        assert ours.value / scale == pytest.approx(theirs.value)
        assert np.array([ours.low, ours.high]) / scale == pytest.approx([theirs.low, theirs.high], abs=0.002)


def preset(opened, aim=Aim.DEMOGRAPHIC_PARITY):
    return Optimizer.of(opened).fit(Goal(aim)).candidate(opened)


def test_a_fit_moves_the_gaps_to_the_held_out_people_and_leaves_head_counts_for_everyone():
    frame, typed = table(0), policy(g000=0.3, g001=0.5, g002=0.6)
    opened = analysis(frame, policy_holdout=0.5)
    by_hand, fitted = opened.rethresholded(typed), preset(opened)
    (alone,), both = compare(opened, [by_hand]).effects, compare(opened, [by_hand, fitted]).effects
    assert [effect.after.people for effect in (alone, *both)] == [450, 225, 225]
    assert [effect.new.held_out for effect in both] == [False, True]
    for effect in (alone, *both):
        moved = chances(frame, effect.candidate.policy) - (frame.s >= 0.5)
        assert (effect.gained, effect.lost) == ((moved > 0).sum(), (moved < 0).sum())
    rows = decisions_table(opened.trying(fitted))
    assert (len(rows), rows.held_out.sum()) == (450, 225)
    assert (rows.decision < rows.decision_before).sum() == both[1].lost
    assert rows[rows.held_out == 1].groupby("g").decision.mean().tolist() == pytest.approx(
        [group.rates["selection_rate"].value for group in both[1].after.groups]
    )


@pytest.mark.parametrize("aim", [Aim.SINGLE_THRESHOLD, Aim.MAXIMUM_PROFIT, Aim.DEMOGRAPHIC_PARITY])
def test_a_capacity_counts_the_people_without_an_outcome_and_they_are_in_the_download(aim):
    frame = table(0, size=1000, levels=None)
    frame["y"] = frame.y.mask(frame.index % 3 == 0)
    opened = analysis(frame, policy_holdout=0.5, costs=Costs(capacity=500))
    rows = decisions_table(opened.trying(preset(opened, aim)))
    assert len(rows) == 3000
    assert 450 < rows.decision.sum() <= 500
