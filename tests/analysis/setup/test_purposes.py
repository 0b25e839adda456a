"""The columns that set-up offers for each purpose."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.rankings import vacancies
from fairdash.analysis.setup.describe import describe
from fairdash.analysis.setup.purposes import Purpose, for_purpose, with_likely_groups
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.settings import Settings
from fairdash.task import AMOUNTS

PEOPLE = pd.DataFrame({"sex": list("FFMM") * 10, "years": [1, 2, 3, 4, 5] * 8, "Hired": ["yes", "no"] * 20})


def offered(frame, purpose, kind=None, **stated):
    return for_purpose(with_likely_groups(Settings(**stated), frame), frame, purpose, kind)


def table(names):
    """A name that ends in "?" holds yes or no, one in "%" a chance, and any other a whole amount."""
    random = np.random.default_rng(0)
    columns = {"?": lambda: random.choice(["yes", "no"], 200), "%": lambda: random.random(200)}
    amount = lambda: random.integers(20_000, 90_000, 200)  # noqa: E731
    drawn = {name.rstrip("?%"): columns.get(name[-1], amount)() for name in names.split()}
    return pd.DataFrame({"sex": random.choice(["F", "M"], 200), **drawn})


@pytest.mark.parametrize(
    ("more", "purpose", "decision", "score", "outcome"),
    [
        ({}, Purpose.DECISIONS, "Hired", None, None),
        ({}, Purpose.MODEL, None, None, "Hired"),
        ({}, Purpose.TRAINING, None, None, "Hired"),
        ({"score": PEOPLE["years"] / 10}, Purpose.DECISIONS, "Hired", None, None),
        ({"score": PEOPLE["years"] / 10}, Purpose.MODEL, None, "score", "Hired"),
        ({"outcome": [0, 0, 0, 1] * 10}, Purpose.DECISIONS, "Hired", None, "outcome"),
    ],
)
def test_past_decisions_are_audited_unless_a_model_is(more, purpose, decision, score, outcome):
    settings = offered(PEOPLE.assign(**more), purpose)
    assert (settings.prediction, settings.score, settings.label) == (decision, score, outcome)
    assert (settings.builtin is not None) == (purpose == Purpose.TRAINING)


def test_neither_a_mark_of_missing_values_nor_a_group_is_taken_for_the_outcome():
    flags = {"high_priced": [0, 0, 0, 1] * 10, "income_missing": [0, 1] * 20, "female": [1, 1, 0, 0] * 10}
    settings = offered(pd.DataFrame({"white_cells": [1, 2, 3, 4, 5] * 8, **flags}), Purpose.TRAINING)
    assert (settings.label, settings.protected) == ("high_priced", ("female",))


def test_stated_groups_stand():
    assert with_likely_groups(Settings(protected=("years",)), PEOPLE).protected == ("years",)


@pytest.mark.parametrize(
    ("names", "roles"),
    [
        ("wage education parttime?", ("wage", None)),
        ("cost_last_year cost predicted_cost", ("cost", "predicted_cost")),
        ("y_true y_pred", ("y_true", "y_pred")),
        ("rent estimate", ("rent", "estimate")),
        ("salary hired?", None),
        ("salary attrition?", None),
        ("income loan_amount result?", None),
        ("salary prediction%", None),
        ("price score", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_model_is_taken_to_predict_amounts_from_the_names(names, roles):
    settings = offered(table(names), Purpose.MODEL)
    assert settings.numeric == (roles is not None)
    if roles:
        assert (settings.label, settings.score) == roles


@pytest.mark.parametrize("label", [None, "cost"])
def test_a_stated_kind_of_result_stands(label):
    frame = table("cost predicted_cost approved?")
    settings = offered(frame, Purpose.MODEL, AMOUNTS, numeric=True, label=label)
    assert (settings.numeric, settings.label, settings.score) == (True, "cost", "predicted_cost")


def test_pay_is_offered_before_other_amounts():
    settings = offered(table("education wage parttime?"), Purpose.AMOUNTS)
    assert (settings.numeric, settings.score, settings.label) == (True, "wage", None)


@pytest.mark.parametrize("demo", DEMOS)
def test_a_demos_table_is_offered_as_its_own_kind(demo):
    own = DEMOS[demo].settings
    settings = offered(DEMOS[demo].load(), Purpose.of(own, has_model=False))
    assert settings.task == own.task


@pytest.mark.parametrize(
    ("demo", "purpose", "expected"),
    [
        ("adult", Purpose.TRAINING, {"protected": ("sex",), "label": "income", "score": None}),
        ("compas", Purpose.MODEL, {"label": "two_year_recid", "score": "decile_score", "count": "people"}),
        ("german", Purpose.TRAINING, {"protected": ("age",), "label": "credit"}),
    ],
)
def test_a_demos_roles_are_offered_or_settled(demo, purpose, expected):
    source = Source.of_demo(demo)
    settings = describe(source, offered(source.frame, purpose)).settings
    assert {name: getattr(settings, name) for name in expected} == expected


def test_a_credit_score_stays_a_feature_and_an_id_does_not():
    numbers = np.arange(40)
    frame = pd.DataFrame(
        {
            "ApplicantID": numbers * 7,
            "Gender": numbers % 2,
            "credit_score": 600 + numbers % 9,
            "Approved": numbers % 2,
        }
    )
    decisions = offered(frame, Purpose.DECISIONS)
    assert (decisions.protected, decisions.prediction, decisions.label) == (("Gender",), "Approved", None)
    assert offered(frame, Purpose.MODEL).score is None
    training = describe(Source("t", frame), offered(frame, Purpose.TRAINING)).settings
    assert (training.label, training.withheld) == ("Approved", ("ApplicantID",))


def test_a_ranking_is_offered_with_its_lists():
    settings = offered(vacancies(30, 12, penalty=2), Purpose.DECISIONS)
    assert (settings.score, settings.lower_is_better, settings.list_by) == ("rank", True, "vacancy")
    assert (settings.label, settings.top) == ("qualified", None)


def test_a_bonus_beside_the_pay_is_offered_for_the_pay_report(demo_data):
    frame = pd.read_csv(demo_data / "pay.csv")
    settings = for_purpose(Settings(protected=("sex",)), frame, Purpose.AMOUNTS)
    assert (settings.score, settings.bonus) == ("pay", "bonus")
    assert for_purpose(settings, frame, Purpose.TRAINING).bonus is None


@pytest.mark.parametrize(
    ("names", "bonus"),
    [
        (["Bonus", "Base pay"], "Bonus"),
        (["Annual bonus", "Salary"], "Annual bonus"),
        (["bonus %", "Salary"], None),
    ],
)
def test_the_pay_is_offered_before_a_bonus(names, bonus):
    frame = PEOPLE.assign(**dict.fromkeys(names, 100 * PEOPLE["years"]))
    settings = offered(frame, Purpose.AMOUNTS)
    assert (settings.score, settings.bonus) == (names[1], bonus)
