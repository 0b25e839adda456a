import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from fairdash.diagnosis.flipping import flip_groups
from fairdash.diagnosis.person import (
    edited,
    id_columns,
    near_miss,
    nearest_opposite,
    outside_data,
    person_at,
    position_of,
)
from fairdash.errors import InputError
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.reports.diagnosis_person import flips_meaning
from fairdash.reports.person_words import person_words

TABLE = pd.DataFrame(
    {
        "g": list("aaabbb"),
        "merit": [20, 45, 90, 30, 55, 62],
        "town": ["x", "x", "y", "y", "y", "x"],
        "n": [1, 2, 3, 4, 5, 6],
    }
)
BY_GROUP = ThresholdPolicy(((("a",), Rule((0.4,))), (("b",), Rule((0.6,)))))


def blind(rows):
    return rows["merit"] / 100


def partial(rows):
    return rows["merit"] / 100 + 0.1 * (rows["g"] == "b")


def test_an_edit_changes_the_score_and_decision_but_not_the_table(analysed):
    analysis = analysed(TABLE, blind, count="n")
    assert near_miss(analysis) == 1
    result = edited(analysis, 1, {"merit": 50.5})
    assert (result.score, result.chance) == (pytest.approx(0.505), 1)
    person = person_at(analysis, 1)
    assert (person.row, person.people, person.values["merit"], person.result.chance) == (2, 2, 45, 0)


def test_an_edit_of_the_attribute_brings_the_other_groups_threshold(analysed):
    analysis = analysed(TABLE, blind, features=("g", "merit"), policy=BY_GROUP)
    assert [edited(analysis, 1, change).chance for change in ({}, {"g": "b"})] == [1, 0]


def test_an_edit_keeps_the_direction_that_the_outcomes_gave_a_models_classes(analysed):
    frame = pd.DataFrame({"g": ["a", "b"] * 50, "merit": np.arange(100.0)})
    frame["y"] = np.where(frame.merit > 50, "good", "bad")
    model = LogisticRegression(C=1e-3).fit(frame[["merit"]], (frame.y == "bad").astype(int))
    analysis = analysed(frame, model, label="y", positive=("good",), seen_in_training=False)
    assert edited(analysis, 0, {"merit": 90.0}).score == pytest.approx(
        analysis.scoring.rows_with_outcome.scores[90]
    )
    assert analysis.scoring.rows_with_outcome.scores[90] > 0.5


def test_a_model_that_scores_by_rank_among_the_rows_is_refused(analysed):
    with pytest.raises(InputError, match="another score when asked again"):
        edited(analysed(TABLE, lambda rows: rows["merit"].rank(pct=True)), 0, {"merit": 50})


def test_the_built_in_model_takes_a_missing_value(hiring):
    before = person_at(hiring, 0).result
    assert edited(hiring, 0, {}).score == pytest.approx(before.score)
    assert edited(hiring, 0, {"skills_test": None, "education": None}).score != pytest.approx(before.score)


def test_anybody_is_found_by_row_and_those_who_trained_the_model_are_marked(hiring):
    for part, trained in ((hiring.training_rows, True), (hiring.held_out_rows, False)):
        row = int(part.frame.index[5]) + 1
        person = person_at(hiring, position_of(hiring, row))
        assert (person.row, person.trained_on) == (row, trained)
        assert person.values["skills_test"] == hiring.source.frame["skills_test"][row - 1]
    with pytest.raises(InputError, match="is in row 12001"):
        position_of(hiring, 12_001)


def test_a_person_is_found_by_id_even_without_an_outcome(analysed):
    frame = pd.DataFrame({"g": ["a", "b"] * 15, "merit": 50, "y": [0, 1, None] * 10})
    frame = frame.assign(ref=[f"AB-{n}" for n in range(30)], case_id=range(700, 730))
    analysis = analysed(frame, blind, label="y")
    assert id_columns(analysis) == ("ref", "case_id")
    for wanted, column in ((" ab-2", "ref"), ("702", "case_id")):
        person = person_at(analysis, position_of(analysis, wanted, column))
        assert (person.row, person.outcome) == (3, None)


def test_an_edited_value_beyond_the_table_is_noted(analysed):
    edits = {"merit": 90.5, "n": 6.0, "town": None}
    assert outside_data(analysed(TABLE, blind), edits) == {"merit": (20, 90), "town": None}


def test_the_most_similar_person_has_the_other_decision_even_with_only_scores(analysed):
    analysis = analysed(TABLE.assign(s=blind), score="s", drop=("n",))
    # From merit 45 in town x: 62 in x is 0.75 deviations away; 55 in y is 0.44 and a different town.
    neighbour = nearest_opposite(analysis, 1)
    assert (neighbour.person.row, neighbour.differing, neighbour.compared) == (6, ("merit",), 2)
    assert nearest_opposite(analysis.with_settings(threshold=0.0), 1) is None
    with pytest.raises(InputError, match="needs features"):
        nearest_opposite(analysis.with_settings(features=()), 1)
    with pytest.raises(InputError, match="needs a model"):
        flip_groups(analysis)


@pytest.mark.parametrize(("adverse", "moves"), [(False, [(2, 0), (0, 0)]), (True, [(0, 2), (0, 0)])])
def test_flips_count_people_and_who_would_gain(analysed, adverse, moves):
    flips = flip_groups(analysed(TABLE, partial, features=("g", "merit"), count="n", adverse=adverse))
    assert (flips.changed.hits, flips.changed.of, flips.read) == (2, 21, ("g",))
    assert [(flip.gained, flip.lost) for flip in flips.groups] == moves


def test_zero_flips_of_a_blind_model_are_said_to_prove_nothing(hiring):
    flips = flip_groups(hiring)
    assert flips.changed.hits == 0
    assert flips_meaning(flips).startswith("Zero proves nothing")


def test_thresholds_by_group_flip_decisions_of_a_blind_model(analysed):
    flips = flip_groups(analysed(TABLE, blind, count="n", policy=BY_GROUP))
    assert [(flip.gained, flip.lost) for flip in flips.groups] == [(0, 2), (5, 0)]
    assert flips_meaning(flips).startswith("Every change comes from the thresholds")


def test_a_banded_attribute_is_flipped_to_the_other_bands_median(analysed):
    frame = pd.DataFrame({"age": [20, 25, 39, 40, 50, 70], "need": [45, 55, 30, 22, 30, 10]})
    model = lambda rows: (rows["age"] >= rows["need"]) * 1.0  # noqa: E731
    flips = flip_groups(
        analysed(frame, model, protected=("age",), bins={"age": (40.0,)}, features=("age", "need"))
    )
    # At 50 only the need of 45 is newly met; at 25 only the need of 30 is no longer.
    assert [(flip.gained, flip.lost) for flip in flips.groups] == [(1, 0), (0, 1)]


def test_a_score_is_never_rounded_onto_the_threshold(hiring):
    shown = [person_words(hiring).score(score) for score in (0.63972, 0.499874, 0.5, 0.00004)]
    assert shown == ["0.64", "0.4999", "0.5", "4e-05"]
