"""Who is in which group."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from tests.analysis.setup.tables import noise, with_rates

ROLES = "--protected sex --prediction hired"
NO_ANSWERS = [
    *("NULL", "(null)", "(blank)", "Did not disclose", "Patient Declined", "Opt Out", "Unknown/Invalid"),
    *("Race Not Available", "NA", "keine Angabe", "Non renseigné", "Prefer not to say"),
]


@pytest.mark.slow
@pytest.mark.parametrize("word", NO_ANSWERS)
def test_no_answer_is_never_a_group_to_compare_with(on, word):
    frame = pd.concat([with_rates(0.4, 0.4), pd.DataFrame({"sex": [word] * 500, "hired": 1})])
    result = on(frame).json(ROLES)
    assert result["reference"] == "F"
    assert result["criteria"]["demographic_parity"]["gap"] == 0
    assert result["people"] == 900


@pytest.mark.parametrize(
    "word", ["Non-binary", "Other", "Not Hispanic or Latino", "None", "No religion", "NA"]
)
def test_real_groups_stay_groups(on, word):
    frame = pd.DataFrame({"g": ["a", word] * 100, "hired": [1, 0] * 100})
    assert on(frame).json("--protected g --prediction hired")["criteria"]["demographic_parity"]["gap"] == 1


def test_na_among_races_may_be_a_group_and_is_asked_about(on):
    frame = pd.DataFrame({"race": ["White", "NA"] * 100, "hired": [1, 0] * 100})
    assert '--recode "race:NA="' in on(frame).asks("--protected race --prediction hired")


@pytest.mark.parametrize("name", ["age", "AgeAtHire", "Alter"])
def test_ages_are_banded_and_impossible_ones_are_unknown(on, name):
    frame = pd.DataFrame({name: [*range(20, 70), 999, 8888] * 4, "hired": [1, 0] * 104})
    groups = on(frame).json(f"--protected {name} --prediction hired")["groups"]
    assert {group["name"]: group["n"] for group in groups} == {
        "under 25": 20,
        "25 to under 40": 60,
        "40 to under 60": 80,
        "60 and over": 40,
        f"{name} (missing)": 8,
    }


@pytest.mark.parametrize(
    "spellings",
    [("F", "Female", "M", "Male"), ("w", "weiblich", "m", "männlich"), ("M", "Mujer", "H", "Hombre")],
)
def test_spellings_of_a_sex_are_one_group(on, spellings):
    frame = pd.DataFrame({"g": spellings * 50, "hired": [1, 0, 1, 1] * 50})
    assert on(frame).rates("--protected g --prediction hired") == {spellings[1]: 0.5, spellings[3]: 1}


def test_other_initials_are_asked_about(on):
    frame = pd.DataFrame({"race": ["B", "Black", "W", "White"] * 50, "hired": [1, 0, 1, 1] * 50})
    assert '--recode "race:B=Black" --recode "race:W=White"' in on(frame).asks(
        "--protected race --prediction hired"
    )


def test_merging_groups_changes_nothing_that_a_model_reads():
    frame = pd.DataFrame({"sex": ["F", "Female", "M", "Male"] * 50})
    result = fairdash.audit(frame, protected="sex", model=lambda rows: (rows["sex"] == "F") * 1.0)
    assert [group.rates["selection_rate"].value for group in result.groups] == [0.5, 0]


def test_recoding_merges_fills_blanks_and_marks_missing(on):
    frame = pd.DataFrame({"g": ["a", "b", None, "c"] * 40, "hired": [1, 0, 1, 0] * 40})
    rates = on(frame).rates("--protected g --prediction hired --recode g:b=a --recode g:=d --recode g:c=")
    assert rates == {"a": 0.5, "d": 1, "g (missing)": 0}


def codes(name):
    return pd.DataFrame(
        {name: np.tile(np.arange(60) * 7 + 4, 10), "hired": np.random.default_rng(0).integers(0, 2, 600)}
    )


def test_codes_are_not_cut_into_quartiles(on):
    assert len(on(codes("nationality_code")).rates("--protected nationality_code --prediction hired")) == 60
    table = on(codes("q"))
    assert '--type "q=category"' in table.asks("--protected q --prediction hired")
    assert len(table.rates("--protected q --prediction hired --type q=amount")) == 4


def pay_by_job(name):
    """Pay depends on the job alone: 40, 30 and 60 thousand. Women hold more of the second."""
    jobs = np.r_[np.repeat([1, 2, 3], [20, 160, 20]), np.repeat([1, 2, 3], [90, 20, 90])]
    pay = np.array([40_000, 30_000, 60_000])[jobs - 1] + np.tile([-500, 500], 200)
    return pd.DataFrame({"sex": np.repeat(["F", "M"], 200), name: jobs, "pay": pay})


@pytest.mark.slow
def test_a_control_of_codes_is_no_straight_line(on):
    def adjusted(table, more):
        return table.json(f"--protected sex --numeric --score pay {more}")["controlled"][0]["difference"][
            "value"
        ]

    assert adjusted(on(pay_by_job("job_code")), "--control job_code") == pytest.approx(0, abs=1e-6)
    table = on(pay_by_job("q"))
    assert "codes or amounts" in table.asks("--protected sex --numeric --score pay --control q")
    assert adjusted(table, "--control q --type q=category") == pytest.approx(0, abs=1e-6)


def test_a_control_on_which_both_readings_agree_is_not_asked_about(on):
    frame = pay_by_job("q").assign(pay=lambda rows: 10_000 * rows["q"] + 500 * noise(400))
    assert on(frame).json("--protected sex --numeric --score pay --control q")["controlled"]


def test_birth_dates_become_ages(on):
    days = pd.date_range("1984-06-01", periods=30).strftime("%Y-%m-%d")
    table = on(pd.DataFrame({"dob": days, "applied": "2024-06-10", "hired": [1, 0] * 15}))
    roles = "--protected dob --prediction hired"
    assert "--age-at applied" in table.asks(roles)
    for day in ("applied", "2024-06-10"):
        groups = table.json(f"{roles} --age-at {day} --bins dob=40")["groups"]
        assert {group["name"]: group["n"] for group in groups} == {"under 40": 20, "40 and over": 10}


def test_a_birth_year_of_two_digits_lies_in_the_past(on):
    frame = pd.DataFrame({"dob": [f"25/03/{year}" for year in range(50, 99)], "hired": 1})
    groups = on(frame).json("--protected dob --prediction hired --age-at 2024-01-01")["groups"]
    assert {group["name"]: group["n"] for group in groups} == {
        "25 to under 40": 15,
        "40 to under 60": 20,
        "60 and over": 14,
    }


def test_dates_that_read_two_ways_are_asked_about_once_they_are_used(on):
    table = on(with_rates(0.2, 0.4).assign(applied=["03/04/2024", "05/06/2024"] * 200))
    assert table.rates(ROLES) == {"F": 0.2, "M": 0.4}
    assert "--month-first" in table.asks(f"{ROLES} --where 'applied>=2024-04-01'")
    assert table.json(f"{ROLES} --where 'applied>=2024-04-01' --month-first")["people"] == 200


def test_answers_are_saved_and_not_asked_again(on, tmp_path):
    frame = with_rates(0.6, 0.3, column="rejected", yes="yes", no=None).assign(
        survey_weight=2 + noise(400) ** 2
    )
    table = on(
        frame.replace({"sex": {"F": "Female"}}).assign(sex=lambda rows: rows["sex"].mask(rows.index < 9, "F"))
    )
    answers = (
        "--adverse --recode rejected:=no --confirm survey_weight --type survey_weight=ignore --where sex!=X"
    )
    options = f"--protected sex --prediction rejected {answers}"
    assert table.run(f"{options} --kind analysis --output {tmp_path}/saved.json", "report").status == 0
    assert table.json(f"--config {tmp_path}/saved.json") == table.json(options)
