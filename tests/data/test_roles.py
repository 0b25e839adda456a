"""Selecting values, one-hot columns, column names, bands and warnings, through the library and the commands."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairdash
from fairdash.api.opening import analysis_of
from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.options.forms import parse_cuts
from fairdash.questions import UnansweredError
from fairdash.settings import Settings

RISKS = pd.DataFrame(
    {
        "SEX": list("FFFFMMMM"),
        "Risk": ["Low", "Low", "Low", "High", "Low", "Medium", "Medium", "High"],
        "Y": [0, 0, 1, 1, 0, 0, 1, 1],
    }
)
RACES = pd.DataFrame(
    {
        "black": [1, 1, 0, 0, 0, None, 1, 0],
        "white": [0, 0, 1, 1, 0, None, 1, 0],
        "asian": [0, 0, 0, 0, 1, None, 0, 0],
        "p": [1, 0, 1, 1, 0, 1, 0, 0],
    }
)
RACE = {"race": ("black", "white", "asian")}


def rates(audit, rate="selection_rate"):
    return {next(iter(group["group"].values())): group[rate]["value"] for group in audit["groups"]}


@pytest.fixture
def csv(tmp_path):
    def write(frame):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return tmp_path / "t.csv"

    return write


@pytest.mark.parametrize("label", [None, "Y"])
def test_the_selecting_values_are_named_apart_from_the_outcome(label):
    audit = fairdash.audit(
        RISKS, protected="SEX", label=label, prediction="Risk", selected=["medium", "High"], adverse=True
    )
    assert rates(audit.to_dict()) == {"F": 0.25, "M": 0.75}
    assert rates(audit.to_dict(), "true_positive_rate") == (
        {"F": 0.5, "M": 1} if label else dict.fromkeys("FM")
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prediction": "Risk"}, "Which of them count as selected"),
        ({"prediction": "Risk", "selected": "Top", "adverse": True}, 'not "Top"'),
        ({"score": "Y", "selected": 1}, "prediction="),
    ],
)
def test_selecting_values_are_asked_for_and_checked(options, words):
    with pytest.raises(InputError, match=words):
        fairdash.audit(RISKS, protected="SEX", label="Y", **options)


def test_the_new_options_are_saved_and_names_match_whatever_their_case(cli, csv, tmp_path):
    table, saved = csv(RISKS), tmp_path / "saved.json"
    options = [
        "--protected",
        "sex",
        "--label",
        "y",
        "--prediction",
        "risk",
        "--selected",
        "High",
        "--adverse",
    ]
    assert cli("report", table, *options, "--kind", "analysis", "--output", saved).status == 0
    assert json.loads(saved.read_text())["settings"]["protected"] == ["SEX"]
    assert rates(cli("audit", table, "--config", saved, "--json").json) == {"F": 0.25, "M": 0.25}


def test_two_columns_that_differ_by_case_are_not_guessed_between():
    with pytest.raises(InputError, match="not in the table"):
        fairdash.audit(RISKS.assign(Sex="x"), protected="sex", prediction="Y")


def test_one_hot_columns_become_one_attribute(cli, csv):
    expected = {"asian": 0, "black": 0.5, "black + white": 0, "none of these": 0, "white": 1, None: 1}
    for frame in (RACES, pl.from_pandas(RACES).lazy()):
        assert (
            rates(fairdash.audit(frame, protected="race", one_hot=RACE, prediction="p").to_dict()) == expected
        )
    options = ["--one-hot", "race=black, White,asian", "--protected", "race", "--prediction", "p", "--json"]
    assert rates(cli("audit", csv(RACES), *options).json) == expected


def test_the_parts_of_a_protected_attribute_are_not_features():
    dummies = pd.get_dummies(pd.DataFrame({"race": ["Black", "White"], "x": [1, 2]}))
    settings = Settings(protected=("race",), one_hot={"race": ("race_Black", "race_White")})
    data = prepare(dummies, settings)
    assert (data.groups.names, data.features) == (("Black", "White"), ("x",))


@pytest.mark.parametrize(
    ("one_hot", "words"),
    [
        ({"p": ["black", "white"]}, "already has"),
        ({"race": ["black"]}, "at least two"),
        (RACE, '"2" in data row 3'),
    ],
)
def test_what_cannot_be_joined_is_refused(one_hot, words):
    frame = RACES.assign(asian=[0, 0, 2, 0, 1, 0, 0, 0])
    with pytest.raises(InputError, match=words):
        fairdash.audit(frame, protected="race", one_hot=one_hot, prediction="p")


@pytest.mark.parametrize(
    ("text", "cuts"),
    [
        ("30,000, 50,000", (30_000, 50_000)),
        ("1,500; 2,500.5", (1_500, 2_500.5)),
        ("30,000", (30_000,)),
        ("500, 1,000,000", (500, 1_000_000)),
        ("100,200,300", (100, 200, 300)),
        ("60,25, 40", (25, 40, 60)),
        ("0.125 0.5,", (0.125, 0.5)),
        ("", ()),
    ],
)
def test_cuts_are_read_as_people_type_them(text, cuts):
    assert parse_cuts(text) == cuts


@pytest.mark.parametrize(
    "text", ["30,000,50,000", "12,500,25,500", "30 000, 50 000", "30.000; 50.000", "0,5; 1,5"]
)
def test_cuts_with_two_readings_are_questioned(text):
    with pytest.raises(InputError, match="two ways"):
        parse_cuts(text)


def test_bands_can_be_merged():
    recode = {"age": {"under 25": "young or old", "61 and over": "young or old"}}
    settings = Settings(protected=("age",), bins={"age": (25, 61)}, recode=recode)
    groups = prepare(pd.DataFrame({"age": [20, 25, 60, 61]}), settings).groups
    assert (groups.names, groups.codes.tolist()) == (("young or old", "25 to under 61"), [0, 1, 1, 0])


def test_a_fresh_series_beside_a_sorted_frame_is_refused_until_its_order_is_given():
    frame = pd.DataFrame({"g": list("abab")}).sort_values("g", kind="stable")
    scores = pd.Series([0.9, 0.9, 0.1, 0.1])
    with pytest.raises(InputError, match=r"fresh index.*runs 0, 2, 1"):
        fairdash.audit(frame, protected="g", score=scores)
    audit = fairdash.audit(frame, protected="g", score=scores.reindex(frame.index))
    assert rates(audit.to_dict()) == {"a": 0.5, "b": 0.5}


def test_columns_may_be_named_by_integers():
    frame = pd.DataFrame([["a", 0.9, 1], ["a", 0.1, 0], ["b", 0.8, 1]])
    assert rates(fairdash.audit(frame, protected=0, score=1, label=2).to_dict()) == {"a": 0.5, "b": 1}
    assert rates(fairdash.audit(frame, protected=0, prediction=2).to_dict()) == {"a": 0.5, "b": 1}


def test_leftovers_in_a_parquet_folder_are_not_counted(cli, tmp_path):
    for folder in ("_data", "_data/_temporary/0", "_data/.cache", "_data/more"):
        (tmp_path / folder).mkdir(parents=True)
        RISKS.to_parquet(tmp_path / folder / "part-0.parquet")
    audit = cli("audit", tmp_path / "_data", "--protected", "sex", "--prediction", "y", "--json").json
    assert audit["people"] == len(pd.read_parquet(tmp_path / "_data")) == 16


def analysed(frame, **options):
    return analysis_of(frame, protected="g", prediction="p", **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["person_id", "ApplicantID", "Employee No.", "email"])
@pytest.mark.parametrize("lay_out", [np.repeat, np.tile], ids=["by person", "by month"])
def test_repeated_people_are_settled(name, lay_out):
    ids = lay_out(np.arange(200), 12)
    frame = pd.DataFrame({name: ids, "g": ids % 2, "p": ids % 3 == 0})
    assert analysed(frame).full_audit.to_dict() == analysed(frame, person=name).full_audit.to_dict()
    assert (analysed(frame).settings.person, analysed(frame, confirm=name).settings.person) == (name, None)


def test_ids_of_rows_or_of_jobs_are_not_taken_for_repeated_people():
    rows = np.arange(2400)
    frame = pd.DataFrame(
        {"id": rows, "job_id": rows // 12, "paid": rows // 2 * 2 + rows % 2 * 9000, "g": rows % 2}
    )
    assert analysed(frame.assign(p=rows % 3 == 0)).settings.person is None


@pytest.mark.parametrize(
    ("name", "amounts", "asks"),
    [
        ("PERWT", np.arange(1, 301), True),
        ("fnlwgt", np.arange(1, 301), True),
        ("factor", np.linspace(0.5, 3, 300), True),
        ("PWX", np.arange(100, 400), True),
        ("people", np.linspace(0.5, 3, 300), False),
        ("applicants", np.arange(1, 301), False),
    ],
)
def test_weights_passed_as_counts_are_asked_about(name, amounts, asks):
    frame = pd.DataFrame({name: amounts, "g": np.arange(300) % 2, "p": np.arange(300) % 3 == 0})
    if asks:
        with pytest.raises(UnansweredError, match=f'"{name}" looks like survey weights'):
            analysed(frame, count=name)
    counted = analysed(frame, count=name, confirm=name if asks else None)
    assert (counted.audit.people, analysed(frame, weight=name).audit.people) == (
        pytest.approx(amounts.sum()),
        300,
    )
