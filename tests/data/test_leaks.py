import numpy as np
import pandas as pd

from fairdash.data.leaks import unfit_features
from fairdash.settings import Settings

PEOPLE = pd.DataFrame({"sex": list("FFMM") * 10, "years": [1, 2, 3, 4, 5] * 8, "Hired": ["yes", "no"] * 20})


def unfit(frame, protected="sex"):
    names = frame.columns.drop([protected, "Hired"])
    outcomes = (frame["Hired"] == "yes").to_numpy(float)
    return unfit_features(frame, names, Settings(protected=(protected,), label="Hired"), outcomes)


def test_earlier_scores_and_the_outcome_over_again_are_told_from_ordinary_features():
    outputs = ["decile_score", "oldScore", "score_v2", "predicted_risk"]
    frame = PEOPLE.assign(
        **dict.fromkeys([*outputs, "credit_score", "test_score"], PEOPLE["years"]), out=[0, 1] * 20
    )
    earlier = dict.fromkeys(outputs, "looks like an earlier score or decision")
    assert unfit(frame) == earlier | {"out": "repeats the outcome"}


def test_an_id_is_unfit_and_an_amount_that_differs_for_everyone_is_not():
    frame = PEOPLE.assign(ApplicantID=np.arange(40) * 7, savings=np.arange(40) * 7)
    assert unfit(frame) == {"ApplicantID": "looks like an id"}


def test_other_attributes_and_a_copy_of_the_groups_are_unfit():
    frame = PEOPLE.assign(race=list("aaaab") * 8, title=PEOPLE["sex"].map({"F": "Ms", "M": "Mr"}))
    assert unfit(frame) == dict.fromkeys(["race", "title"], "is a protected attribute")


def test_an_age_is_unfit_only_where_age_is_audited():
    frame = PEOPLE.assign(age=PEOPLE["years"] * 12, age_band=PEOPLE["years"] > 3)
    assert unfit(frame) == {}
    assert list(unfit(frame, "age_band")) == ["sex", "age"]


def test_a_value_that_only_those_with_the_outcome_have_gives_it_away():
    frame = pd.concat([PEOPLE] * 3, ignore_index=True).sample(frac=1, random_state=0)
    frame["first_salary"] = (frame["years"] * 1_000).where(frame["Hired"] == "yes")
    assert unfit(frame) == {"first_salary": "gives away the outcome"}


def test_cvs_are_unfit_even_if_some_came_twice_but_a_few_long_job_titles_are_not():
    cvs = [f"Worked for {n % 30} years. " * 10 for n in range(40)]
    frame = PEOPLE.assign(cv=cvs, advert=[cvs[n % 3] for n in range(40)])
    assert unfit(frame) == {"cv": "holds free text"}
