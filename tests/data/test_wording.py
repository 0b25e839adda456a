from dataclasses import replace

import pytest

from fairdash.data.wording import Phrases, carried_over, opposite_of, phrases
from fairdash.settings import Settings, Wording


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ({"label": "loan_repaid"}, ("applicants", "approved", "repaid", "did not repay")),
        (
            {"label": "default", "positive": ("0",)},
            ("applicants", "approved", "did not default", "defaulted"),
        ),
        (
            {"label": "two_year_recid", "adverse": True},
            ("defendants", "flagged", "reoffended", "did not reoffend"),
        ),
        ({"label": "status", "positive": ("Repaid",)}, ("people", "selected", "repaid", "did not repay")),
        (
            {"label": "not_repaid", "adverse": True},
            ("applicants", "flagged", "are marked “not repaid”", "are not marked “not repaid”"),
        ),
        (
            {"label": "Low-Priced", "positive": ("1",)},
            ("people", "selected", "are marked “Low-Priced”", "are not marked “Low-Priced”"),
        ),
        (
            {"label": "income", "positive": (">50K",)},
            ("people", "selected", "have income “>50K”", "do not have income “>50K”"),
        ),
        (
            {"label": "grade", "label_cut": 12.0},
            ("people", "selected", "have grade of 12 or more", "have grade under 12"),
        ),
    ],
)
def test_words_are_guessed_from_the_roles(roles, expected):
    assert phrases(Settings(**roles)) == Phrases(*expected)


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ({"prediction": "Hired"}, "hired"),
        ({"prediction": "Hired", "positive": ("no",)}, "selected"),
        ({"prediction": "result", "positive": ("Admitted",)}, "admitted"),
        ({"prediction": "rejected", "adverse": True}, "rejected"),
        ({"prediction": "hired", "adverse": True}, "flagged"),
    ],
)
def test_a_decision_is_named_after_its_column_only_where_a_yes_means_that(roles, expected):
    assert phrases(Settings(**roles)).selected == expected


def test_the_users_words_win_and_may_repeat_the_words_around_them():
    wording = Wording(people=" tenants ", decision="were offered a flat", outcome="who paid on time")
    words = phrases(Settings(label="y", wording=wording))
    assert (words.people, words.were_not_selected) == ("tenants", "were not offered a flat")
    assert (words.who_did, words.who_did_not) == ("who paid on time", "who did not pay on time")


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        ("were hired", "were not hired"),
        ("had a relapse", "did not have a relapse"),
        ("got a loan", "did not get a loan"),
        ("have repaid", "have not repaid"),
        ("did not default", "defaulted"),
        ("were not fired", "were fired"),
        ("were not housed", "are not among those who were not housed"),
        ("swam a mile", "are not among those who swam a mile"),
    ],
)
def test_an_outcome_is_negated(outcome, expected):
    assert opposite_of(outcome) == expected


@pytest.mark.parametrize(
    ("change", "decision", "outcome"),
    [
        ({"positive": ("1",), "protected": ("age",)}, "housed", "paid"),
        ({"label": "stayed"}, "housed", None),
        ({"positive": ("0",)}, None, None),
        ({"adverse": True}, None, "paid"),
    ],
)
def test_words_are_not_carried_over_to_another_outcome_or_decision(change, decision, outcome):
    old = Settings(label="y", wording=Wording(people="tenants", decision="housed", outcome="paid"))
    expected = Wording(people="tenants", decision=decision, outcome=outcome)
    assert carried_over(old, replace(old, **change)) == expected
