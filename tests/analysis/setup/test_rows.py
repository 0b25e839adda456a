"""What a row stands for, and which rows count."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairdash
from tests.analysis.setup.tables import noise, with_rates

FICO = "--protected race --label repaid --score score --threshold 50"


@pytest.fixture
def fico(demo_data):
    return pd.read_csv(demo_data / "fico.csv")


def lowest_ratio(fico):
    selected = fico["people"].where(fico["score"] >= 50, 0).groupby(fico["race"]).sum()
    rates = selected / fico.groupby("race")["people"].sum()
    return rates.min() / rates.max()


def test_a_column_of_people_is_settled_as_the_count(on, fico):
    result = on(fico).json(FICO)
    assert result["criteria"]["four_fifths"]["ratio"] == pytest.approx(lowest_ratio(fico))
    assert 'Each row stands for the number of people in "people".' in result["warnings"]
    assert on(fico).run(f"{FICO} --fail-on four_fifths").status == 1


def test_an_engine_settles_the_count_too(fico):
    result = fairdash.audit(
        pl.from_pandas(fico).lazy(), protected="race", score="score", threshold=50, label="repaid"
    )
    assert result.to_dict()["criteria"]["four_fifths"]["ratio"] == pytest.approx(lowest_ratio(fico))


def test_counts_under_any_name_are_found_by_their_shape(on, fico):
    assert "--count liczba" in on(fico.rename(columns={"people": "liczba"})).asks(FICO)


def test_a_table_of_four_cells_is_counts(on):
    frame = pd.DataFrame({"sex": list("FFMM"), "hired": [1, 0, 1, 0], "n": [10, 90, 50, 50]})
    assert on(frame).rates("--protected sex --prediction hired") == {"F": 0.1, "M": 0.5}


def test_a_survey_weight_is_asked_about_unnamed_or_named_as_a_count(on):
    table = on(with_rates(0.5, 0.5).assign(survey_weight=100 + 10 * noise(400)))
    roles = "--protected sex --prediction hired"
    assert "--weight survey_weight" in table.asks(roles)
    assert "--weight survey_weight (in place of --count)" in table.asks(f"{roles} --count survey_weight")
    assert table.json(f"{roles} --confirm survey_weight")["people"] == 400


def test_a_weight_that_may_be_a_bodys_is_asked_about_only_if_it_would_change_the_figures(on):
    frame, roles = with_rates(0.5, 0.5), "--protected sex --prediction hired"
    assert on(frame.assign(weight=75 + 10 * noise(400))).rates(roles) == {"F": 0.5, "M": 0.5}
    assert "--weight weight" in on(frame.assign(weight=np.where(frame["hired"], 1.5, 9.5))).asks(roles)


def visits(name):
    """60 people on 12 rows each, with one decision for each person."""
    people = with_rates(0.5, 0.5, size=30).assign(**{name: np.random.default_rng(0).permutation(60) + 7_000})
    return people.loc[people.index.repeat(12)].sample(frac=1, random_state=0)


@pytest.mark.parametrize("name", ["patient_nbr", "MRN", "account", "Kundennummer"])
def test_a_repeating_id_is_the_person(on, name):
    assert on(visits(name)).json("--protected sex --prediction hired")["people"] == 60


def test_an_unnamed_column_is_the_person_if_the_other_personal_columns_are_constant_too(on):
    frame = visits("q").assign(age=lambda rows: 20 + rows["q"] % 40)
    assert on(frame).json("--protected sex --prediction hired")["people"] == 60


def test_otherwise_it_is_asked_about(on):
    table = on(visits("q"))
    assert "--person q" in table.asks("--protected sex --prediction hired")
    assert table.json("--protected sex --prediction hired --confirm q")["people"] == 720


@pytest.mark.parametrize("name", ["age", "q"])
def test_the_number_behind_a_band_is_never_the_person(on, name):
    years = np.random.default_rng(0).integers(20, 60, 600)
    frame = pd.DataFrame({"band": np.where(years < 40, "young", "old"), name: years, "hired": years % 2})
    assert on(frame).json("--protected band --prediction hired")["people"] == 600


def test_a_name_that_many_share_is_not_a_person(on, shared):
    callbacks = pd.read_csv(shared / "callbacks" / "resume.csv.gz").rename(columns={"firstname": "name"})
    assert on(callbacks).json("--protected race --prediction received_callback")["people"] == 4_870


def test_a_postcode_is_not_a_person(on):
    assert on(visits("postcode")).json("--protected sex --prediction hired")["people"] == 720


def pay():
    """Women earn 40,000 to 49,900, and men 10,000 more."""
    return pd.DataFrame({"sex": np.repeat(["F", "M"], 100), "salary": 40_000 + 100 * np.arange(200)})


PAY = "--protected sex --numeric --score salary"


@pytest.mark.parametrize("word", [None, "Total", "Итого"])
def test_a_last_row_of_sums_is_skipped_in_a_file_and_in_a_frame(on, word):
    frame = pd.concat(
        [pay(), pd.DataFrame({"sex": [word], "salary": [pay()["salary"].sum()]})], ignore_index=True
    )
    clean = on(pay()).json(PAY)
    for result in (
        on(frame).json(PAY),
        fairdash.audit(frame, protected="sex", numeric=True, score="salary").to_dict(),
    ):
        assert (result["people"], result["tolerance"]) == (200, clean["tolerance"])


@pytest.mark.parametrize("code", [999_999_999, -9_999])
def test_a_run_of_nines_far_from_all_else_is_asked_about(on, code):
    table = on(pd.concat([pd.DataFrame({"sex": ["F"], "salary": [code]}), pay()]))
    assert f'--recode "salary:{code}="' in table.asks(PAY)
    assert table.rates(f"{PAY} --recode salary:{code}=", "mean_prediction") == {"F": 44_950, "M": 54_950}


def test_a_comma_that_nothing_settles_is_asked_about(on):
    table = on(pay().assign(salary=lambda rows: (rows["salary"] + 72).map("{:,}".format)), sep=";")
    assert '"40,072" in "salary"' in table.asks(PAY)
    assert table.rates(f"{PAY} --decimal .", "mean_prediction") == {"F": 45_022, "M": 55_022}


def test_a_column_that_is_not_used_raises_no_question_and_no_note(on):
    frame = with_rates(0.2, 0.4).assign(bonus="1,250", share="45%", remark="?")
    assert on(frame, sep=";").json("--protected sex --prediction hired")["warnings"] == []


SUMMARY = pd.DataFrame({"race": ["A", "B"], "applicants": [500, 300], "selected": [250, 90]})


def test_a_summary_table_gives_what_its_people_would(on):
    options = "--count applicants --selected-count selected"
    assert options in on(SUMMARY).asks("--protected race")
    assert options in on(SUMMARY).asks("--protected race --prediction selected")
    result = on(SUMMARY).json(f"--protected race {options}")
    people = pd.DataFrame({"race": ["A"] * 500 + ["B"] * 300, "hired": [1, 0] * 250 + [1] * 90 + [0] * 210})
    assert [group["selection_rate"]["value"] for group in result["groups"]] == [0.5, 0.3]
    assert result["groups"] == on(people).json("--protected race --prediction hired")["groups"]
    assert (result["rows"], result["people"]) == (2, 800)


def test_more_selected_than_people_is_refused(on):
    assert "data row 1" in on(SUMMARY).refuses(
        "--protected race --count selected --selected-count applicants"
    )


def test_negative_weights_can_be_left_out(on):
    frame = pd.concat(
        [with_rates(0.2, 0.4).assign(w=2), pd.DataFrame({"sex": ["F", "M"], "hired": 1, "w": -1})]
    )
    table, roles = on(frame), "--protected sex --prediction hired --weight w"
    assert '--where "w>=0"' in table.refuses(roles)
    assert table.rates(f"{roles} --where 'w>=0'") == {"F": 0.2, "M": 0.4}


@pytest.mark.parametrize("twice", ["--list site --list week", "--adverse --beneficial", "--seed 1 --seed=2"])
def test_an_option_that_takes_one_value_is_refused_twice(on, twice):
    assert "takes one value" in on(SUMMARY).refuses(f"--protected race {twice}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "people"),
    [
        (["site=North,south"], 6),
        (["site!=North"], 9),
        (["site=Sales, East"], 3),
        (["site="], 3),
        (["years>=9"], 3),
        (["years>9"], 2),
        (["years<=0"], 1),
        (["years>=2", "years<5"], 3),
        (["applied>=2024-03-15", "applied<2024-06-15"], 3),
        (["applied<=2024-03-15"], 3),
        (["applied=2024-03"], 1),
        (["applied=2024-Q2"], 3),
    ],
)
@pytest.mark.parametrize("engine", [lambda frame: frame, pl.from_pandas])
def test_where_keeps_these_rows(engine, condition, people):
    frame = pd.DataFrame(
        {
            "sex": ["F", "M"] * 6,
            "hired": [1, 0, 0] * 4,
            "site": ["North", "South", "Sales, East", None] * 3,
            "years": range(12),
            "applied": [f"15/{month:02}/2024" for month in range(1, 13)],
        }
    )
    assert (
        fairdash.audit(engine(frame), protected="sex", prediction="hired", where=condition).people == people
    )


def test_a_stated_encoding_overrules_the_reader(on):
    table = on(with_rates(0.2, 0.4).replace({"F": "Жен", "M": "Муж"}), encoding="cp1251")
    assert table.rates("--protected sex --prediction hired --encoding cp1251") == {"Жен": 0.2, "Муж": 0.4}
    assert "no-such" in table.refuses("--protected sex --prediction hired --encoding no-such")


@pytest.mark.filterwarnings("error")
def test_many_columns_of_distinct_numbers_overflow_nothing():
    numbers = pd.DataFrame(np.random.default_rng(0).uniform(2, 9, (5_000, 8))).add_prefix("x")
    frame = numbers.assign(sex=["F", "M"] * 2_500, hired=[1, 1, 0, 0] * 1_250)
    assert fairdash.audit(frame, protected="sex", prediction="hired").people == 5_000


def test_a_log_of_stages_is_asked_about_and_then_fails_where_its_rows_would_hold(on, demo_data):
    people = pd.read_csv(demo_data / "applications.csv")
    log = people.melt(
        ["applicant", "sex"], ["screen", "test", "interview", "offer"], "step", "result"
    ).dropna()
    command = on(log.sample(frac=1, random_state=0))
    answer = "--stage-log step --stage-result result --person applicant --stage screen --stage test --stage interview"
    assert answer in command.asks("--protected sex --prediction result")
    assert command.run(f"--protected sex {answer} --stage offer --fail-on four_fifths").status == 1
    assert command.run("--protected sex --prediction result --confirm step").status == 0
    assert command.run("--protected sex --prediction result --by step").status == 0
