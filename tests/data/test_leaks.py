import pandas as pd
import pytest

from fairdash.data.dataset import prepare
from fairdash.data.guessing import guess_settings
from fairdash.data.leaks import leaks
from fairdash.data.suspects import feature_warnings
from fairdash.settings import Settings

PEOPLE = pd.DataFrame({"sex": list("FFMM") * 10, "years": [1, 2, 3, 4, 5] * 8, "Hired": ["yes", "no"] * 20})


def test_earlier_scores_and_the_outcome_over_again_are_told_from_ordinary_features():
    outputs = ["decile_score", "oldScore", "score_v2", "predicted_risk"]
    frame = PEOPLE.assign(
        **dict.fromkeys([*outputs, "credit_score", "test_score"], PEOPLE["years"]), out=[0, 1] * 20
    )
    assert list(leaks(frame, "Hired")) == [*outputs, "out"]


@pytest.mark.parametrize(
    ("more", "has_model", "decision", "outcome"),
    [
        ({}, False, "Hired", None),
        ({}, True, None, "Hired"),
        ({"score": PEOPLE["years"] / 10}, False, None, "Hired"),
        ({"outcome": [0, 0, 0, 1] * 10}, False, "Hired", "outcome"),
    ],
)
def test_past_decisions_are_audited_unless_something_else_decides(more, has_model, decision, outcome):
    guessed = guess_settings(PEOPLE.assign(**more), has_model=has_model)
    assert (guessed.prediction, guessed.label) == (decision, outcome)


def test_where_nothing_is_guessed_a_model_that_copies_old_decisions_gets_warnings():
    data = prepare(PEOPLE.assign(old_score=PEOPLE["years"]), Settings(protected=("sex",), label="Hired"))
    score, decisions = feature_warnings(data)
    assert '"old_score" looks like an earlier score' in score
    assert '"Hired" looks like decisions already made' in decisions


def test_neither_a_mark_of_missing_values_nor_a_group_is_taken_for_the_outcome():
    flags = {"income_missing": [0, 1] * 20, "high_priced": [0, 0, 0, 1] * 10, "female": [1, 1, 0, 0] * 10}
    guessed = guess_settings(pd.DataFrame({"white_cells": [1, 2, 3, 4, 5] * 8, **flags}))
    assert (guessed.label, guessed.protected) == ("high_priced", ("female",))
