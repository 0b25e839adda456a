"""Proxies and single people, with a model of amounts whose formula is known."""

import numpy as np
import pandas as pd
import pytest

from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion
from fairdash.diagnosis.features import reliance
from fairdash.diagnosis.flipping import flip_groups
from fairdash.diagnosis.person import edited, nearest_opposite, person_at
from fairdash.lessons.common import demo
from fairdash.mitigation.remedies.drop_one import plan_drop, refit
from fairdash.reports.diagnosis_person import edit_finding
from fairdash.reports.refit import refit_words


@pytest.fixture(scope="module")
def analysis():
    random = np.random.default_rng(0)
    group = random.choice(["a", "b"], 2_000)
    north = random.random(2_000) < np.where(group == "a", 0.8, 0.2)
    frame = pd.DataFrame({"g": group, "north": north * 1, "years": random.integers(0, 5, 2_000)})

    def model(rows):
        return 500 + 100 * rows["north"] + 30 * (rows["g"] == "a")

    return analysis_of(frame, numeric=True, protected="g", model=model, feature=["g", "north", "years"])


def test_reliance_is_the_change_in_the_amount(analysis):
    found = reliance(analysis, ("north", "years"))
    # A random other person differs in "north" half of the time.
    assert found["north"].value == pytest.approx(50, abs=3)
    assert found["years"].value == 0


def test_a_flip_moves_everyone_by_the_groups_own_term(analysis):
    flips, sizes = flip_groups(analysis), analysis.usable_rows.frame["g"].value_counts()
    assert (flips.size, flips.changed.value) == pytest.approx((30, 1))
    assert [(flip.gained, flip.lost) for flip in flips.groups] == [(0, sizes["a"]), (sizes["b"], 0)]


def test_an_edit_and_the_most_similar_person(analysis):
    position = int(analysis.usable_rows.frame["north"].argmin())
    person = person_at(analysis, position)
    assert edit_finding(person, edited(analysis, position, {"north": 1}), analysis).startswith(
        "The amount rises by 100."
    )
    other = nearest_opposite(analysis, position)
    assert (other.differing, other.person.group != person.group) == (("g",), True)


def test_a_refit_that_closes_one_gap_names_the_one_it_opens():
    care = demo("care")
    result = refit(plan_drop(care, "cost_last_year"))
    effect = result.effect(care)
    assert effect.after.criteria["mean_prediction"].verdict == "holds"
    assert (
        refit_words(result, care, Criterion.MEAN_PREDICTION)
        .finding()
        .endswith("But mean residual then fails.")
    )
