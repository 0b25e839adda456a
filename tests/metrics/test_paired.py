import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference, equalized_odds_difference

from fairdash.criteria import CORE_CRITERIA
from fairdash.data.dataset import prepare
from fairdash.metrics.paired import Word, paired_changes
from fairdash.settings import Settings

PARITY, OPPORTUNITY, ODDS = CORE_CRITERIA


def people(groups, labels=None, **columns):
    frame = pd.DataFrame({"g": groups, "y": labels, **columns})
    return prepare(
        frame, Settings(protected=("g",), label=None if labels is None else "y", **{n: n for n in columns})
    )


def test_accuracy_has_the_paired_interval_of_mcnemars_table():
    # Of 10,000 people 300 become right and 100 wrong; how many stay right or wrong makes no difference.
    data = people(["a"] * 4, [1, 1, 0, 0], count=[300, 100, 8_000, 1_600])
    change = paired_changes(data, np.array([0, 1, 0, 1]), np.array([1, 0, 0, 1])).accuracy
    half = 1.96 * (400 - 200**2 / 10_000) ** 0.5 / 10_000
    assert (change.value, change.low, change.high) == pytest.approx(
        (0.02, 0.02 - half, 0.02 + half), abs=2e-5
    )
    assert change.word == Word.BETTER


def test_changes_in_gaps_match_fairlearn_and_reverse_with_the_sides():
    random = np.random.default_rng(0)
    groups, labels = random.integers(3, size=3_000), random.integers(2, size=3_000)
    before, after = random.random(3_000) < 0.2 + 0.2 * groups, random.random(3_000) < 0.4
    forward, back = (
        paired_changes(people(groups, labels), *pair) for pair in ((before, after), (after, before))
    )
    for criterion, oracle in ((PARITY, demographic_parity_difference), (ODDS, equalized_odds_difference)):
        old, new = (oracle(labels, side.astype(int), sensitive_features=groups) for side in (before, after))
        assert forward.gaps[criterion].value == pytest.approx(new - old)
        assert (forward.gaps[criterion].word, back.gaps[criterion].word) == (Word.BETTER, Word.WORSE)
        assert back.gaps[criterion].low == pytest.approx(-forward.gaps[criterion].high)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sizes", "before", "after"),
    [
        ([500, 500], [0.3, 0.2], [0.25, 0.25]),
        ([500, 500], [0.3, 0.3], [0.4, 0.4]),
        ([900, 300, 100, 40, 12, 5], [0.1] * 6, [0.2] * 6),
        ([900, 300, 100, 40], [0.5, 0.3, 0.3, 0.3], [0.35, 0.35, 0.3, 0.4]),
    ],
)
def test_the_interval_covers_the_true_change_in_the_gap(sizes, before, after):
    random, groups = np.random.default_rng(1), np.repeat(np.arange(len(sizes)), sizes)
    data, truth, covered = people(groups), np.ptp(after) - np.ptp(before), 0
    for _ in range(300):
        luck = random.random(len(groups))
        other = np.where(random.random(len(groups)) < 0.7, luck, random.random(len(groups)))
        change = paired_changes(data, luck < np.take(before, groups), other < np.take(after, groups)).gaps[
            PARITY
        ]
        covered += change.low <= truth <= change.high
    assert covered / 300 >= 0.93


def test_a_gap_that_flips_or_moves_by_a_few_people_is_no_clear_change():
    data = people(list("aaabbb"), count=[20, 10, 70, 20, 10, 70])
    before = np.array([1, 1, 0, 1, 0, 0])
    assert paired_changes(data, before, np.array([1, 0, 0, 1, 1, 0])).gaps[PARITY].word == "no clear change"
    few = people(list("aaabbb"), count=[20, 2, 78, 20, 2, 78])
    assert paired_changes(few, before, np.array([1, 0, 0, 1, 0, 0])).gaps[PARITY].word == "no clear change"


def test_counts_give_what_repeated_rows_do_and_uneven_weights_widen_the_interval():
    groups, labels, counts = (
        np.array(list("aaabbb")),
        np.array([1, 0, 1, 1, 0, 0]),
        np.array([50, 30, 20, 10, 60, 30]),
    )
    before, after = np.array([1, 1, 0, 0, 0, 1]), np.array([1, 0, 0, 1, 0, 1])
    table = paired_changes(people(groups, labels, count=counts), before, after)
    rows = paired_changes(
        people(groups.repeat(counts), labels.repeat(counts)), before.repeat(counts), after.repeat(counts)
    )
    assert pd.DataFrame(table.to_dict()).drop("word").to_numpy(float) == pytest.approx(
        pd.DataFrame(rows.to_dict()).drop("word").to_numpy(float)
    )
    weighted = paired_changes(people(groups, labels, weight=counts), before, after).accuracy
    assert weighted.value == pytest.approx(table.accuracy.value)
    assert weighted.low < 0 < table.accuracy.low


def test_when_selection_harms_opportunity_looks_at_negatives():
    data = people(list("aabb"), [0, 1, 0, 1], count=[300, 200, 400, 100])
    change = paired_changes(data, np.array([1, 1, 0, 0]), np.array([0, 1, 0, 0]), adverse=True)
    assert change.gaps[OPPORTUNITY].value == -1


def test_without_outcomes_only_parity_is_compared():
    change = paired_changes(people(list("ab")), np.array([1, 0]), np.array([1, 1]))
    assert change.gaps[PARITY].value == -1
    assert {change.accuracy.word, change.gaps[ODDS].word} == {Word.UNDEFINED}


def test_a_tiny_group_does_not_hide_the_change_among_large_ones():
    data = people(list("aabbbc"), count=[500, 500, 200, 300, 500, 2])
    decisions = np.array([1, 0, 1, 0, 0, 1]), np.array([1, 0, 1, 1, 0, 1])
    assert paired_changes(data, *decisions).gaps[PARITY].word == Word.UNCLEAR
    large = {"selection_rate": np.array([[True, True, False]] * 2)}
    change = paired_changes(data, *decisions, compared=dict.fromkeys(CORE_CRITERIA, large)).gaps[PARITY]
    assert (change.value, change.word) == (pytest.approx(-0.3), Word.BETTER)
