import numpy as np
import pandas as pd
import pytest

from fairdash import InputError
from fairdash.data.dataset import prepare, with_column_scores
from fairdash.data.demos import DEMOS
from fairdash.data.hiring import make_hiring
from fairdash.settings import Condition, Settings


def prepared(columns, **settings):
    settings = Settings(**{"protected": ("g",), **settings})
    data = prepare(pd.DataFrame(columns), settings)
    return with_column_scores(data, settings) if settings.score or settings.prediction else data


def sizes(data):
    return dict(zip(data.groups.names, np.bincount(data.groups.codes).tolist(), strict=True))


def test_spellings_that_differ_by_case_or_spaces_are_one_group_with_a_note():
    data = prepared({"g": ["Female", " female", "Female", "FEMALE ", "Male"]})
    assert sizes(data) == {"Female": 4, "Male": 1}
    assert 'together as "Female"' in data.notes[0]


def test_spellings_that_look_the_same_are_one_group():
    assert (
        len(prepared({"g": ["M\u00e4nner", "Ma\u0308nner", "\uff2d\u00e4nner", "M\u00e4nner."]}).groups) == 1
    )


def test_groups_can_be_merged_and_renamed():
    data = prepared({"g": ["F", "woman", "M"]}, recode={"g": {"f": "Women", "Woman": "Women"}})
    assert sizes(data) == {"M": 1, "Women": 2}


def test_bands_are_left_closed_and_in_order():
    data = prepared({"g": [60, 24.9, 25, 39, 40, None]}, bins={"g": (40, 25, 60)})
    assert list(sizes(data).items()) == [
        ("under 25", 1),
        ("25 to under 40", 2),
        ("40 to under 60", 1),
        ("60 and over", 1),
        ("g (missing)", 1),
    ]


@pytest.mark.parametrize(
    ("name", "values", "groups"),
    [("age", np.arange(20, 65), 4), ("region", np.arange(30), 30), ("income", np.arange(100) * 1.5, 4)],
)
def test_amounts_are_banded_and_codes_are_not_and_a_note_says_which(name, values, groups):
    data = prepared({name: np.tile(values, 3)}, protected=(name,))
    assert len(data.groups) == groups
    assert data.notes[0].options == ("bins",)


def test_rows_left_out_are_counted_and_named():
    columns = {"g": list("aabbbc"), "y": [1, 0, None, 1, 0, 1], "s": [1, None, 1, 1, 0, 1]}
    data = prepared(
        columns, label="y", score="s", filters=(Condition(column="g", values=("C",), negated=True),)
    )
    assert data.frame.index.tolist() == [0, 3, 4]
    assert data.notes == (
        "Left out: 1 row, to keep those where g is not C.",
        'Left out of figures that need outcomes: 1 row with no outcome in "y" (b: 1).',
        'Left out: 1 row with no value in "s" (a: 1).',
    )


@pytest.mark.parametrize(
    ("outcomes", "decisions", "settings", "labels", "scores"),
    [
        ([0, 1], [0, 1], {"positive": ("0",)}, [1, 0], [1, 0]),
        (["no", "yes"], [0, 1], {"positive": ("no",), "selected": ("0",)}, [1, 0], [1, 0]),
        (["no", "yes"], [0, 1], {"positive": ("no",)}, [1, 0], [0, 1]),
        ([True, False], ["Yes", "no"], {}, [1, 0], [1, 0]),
        (["bad", "good"], [0, 1], {"positive": ("good",)}, [0, 1], [0, 1]),
        ([1, 2], [1, 1], {"positive": ("2",)}, [0, 1], [0, 0]),
        ([">50K", ">50K.", "<=50K"], [">50K."] * 3, {"positive": (">50K",)}, [1, 1, 0], [1, 1, 1]),
        ([49.9, 50, 70], [55.0, 20.0, 50.0], {"label_cut": 50}, [0, 1, 1], [1, 0, 1]),
        (list("ABC"), list("BCC"), {"positive": ("A", "B")}, [1, 1, 0], [1, 0, 0]),
    ],
)
def test_outcomes_and_decisions_agree_on_what_is_positive(outcomes, decisions, settings, labels, scores):
    data = prepared({"g": "a", "y": outcomes, "p": decisions}, label="y", prediction="p", **settings)
    assert (data.labels.tolist(), data.scores.tolist()) == (labels, scores)


def test_decisions_spelled_unlike_the_outcomes_are_refused():
    with pytest.raises(InputError, match="selected="):
        prepared(
            {"g": "a", "y": ["good", "bad"], "p": ["A", "B"]}, label="y", prediction="p", positive=("good",)
        )


def test_a_split_divides_people_and_not_rows():
    data = prepared({"g": list("abc"), "n": [10_000, 4_000.5, 0.25]}, count="n")
    rest, held = data.split(0.3, seed=0)
    assert rest.people + held.people == 14_000.75
    assert held.counts[:2] == pytest.approx([3000, 1200], rel=0.08)


def test_the_hiring_demo_is_the_generators_output_with_its_stated_bias():
    frame = make_hiring()
    pd.testing.assert_frame_equal(DEMOS["hiring"].load(), frame, check_dtype=False)
    qualified = frame["qualified"] == "yes"
    passed_over = (frame["hired"] == "no")[qualified].groupby(frame["age_bracket"]).mean()
    assert passed_over.to_dict() == pytest.approx(
        {"under 40": 0, "40 to 54": 0.2, "55 and over": 0.4}, abs=0.04
    )
    assert np.ptp(qualified.groupby(frame["age_bracket"]).mean()) < 0.04
    assert (frame["age_bracket"] == "55 and over").mean() == pytest.approx(0.1, abs=0.01)


def test_the_fico_demo_has_the_published_totals():
    totals = DEMOS["fico"].load().groupby("race")["people"].sum()
    assert totals.round().tolist() == [7906, 18274, 14702, 133165]
