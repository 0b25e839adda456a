"""A model's errors on the people it was trained on say nothing about its errors on others."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

import fairdash
from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion
from fairdash.reports.certainty import how_sure
from fairdash.reports.comparison import basis_sentence

ROLES = {"protected": "g", "label": "y"}
NEEDING_OUTCOMES = ("equal_opportunity", "equalized_odds", "predictive_parity", "calibration")


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    people = pd.DataFrame({"g": ["a", "b"] * 1_000, "x": random.random(2_000), "site": list("uuvv") * 500})
    return people.assign(y=(random.random(2_000) < people["x"]).astype(int))


@pytest.fixture(scope="module")
def forest(frame):
    return RandomForestClassifier(20, random_state=0).fit(frame[["x"]], frame["y"])


def withheld(content):
    return [name for name, found in content["criteria"].items() if found["verdict"] == "undefined"]


def test_criteria_that_need_outcomes_get_no_verdict_in_any_part(frame, forest):
    audit = fairdash.audit(frame, **ROLES, model=forest, seen=True, by="site")
    content = audit.to_dict()
    for part in (content, *content["segments"], audit.at(0.3).to_dict()):
        assert withheld(part) == list(NEEDING_OUTCOMES)
        assert part["criteria"]["equalized_odds"]["gap"] is None
    assert withheld(content["pooled"]) == list(NEEDING_OUTCOMES[:3])
    assert {found.difference.verdict for found in audit.versus_reference("true_positive_rate")} == {
        "undefined"
    }
    assert how_sure(audit, Criterion.EQUALIZED_ODDS) in audit.warnings
    assert how_sure(audit, Criterion.EQUALIZED_ODDS).startswith("The model was trained on these people")


def test_a_model_that_did_not_see_them_is_judged(frame, forest):
    assert withheld(fairdash.audit(frame, **ROLES, model=forest, seen=False).to_dict()) == []


def test_a_model_trained_here_with_nobody_held_out_is_not_judged(frame):
    analysis = analysis_of(frame, **ROLES, feature=["x"], builtin="logistic")
    assert withheld(analysis.full_audit.to_dict()) == []
    assert withheld(analysis.with_settings(holdout=0).full_audit.to_dict()) == list(NEEDING_OUTCOMES)


def test_nobody_is_called_held_out(frame, forest):
    result = fairdash.optimize(frame, **ROLES, model=forest, seen=True, criterion="demographic_parity")
    assert result.after.basis == result.before.basis == "1,000 people drawn at random, of 2,000 in all"
    assert "held-out" not in basis_sentence(result.effect)
    assert result.effect.changes.gaps[Criterion.EQUALIZED_ODDS].word == "undefined"


@pytest.mark.slow
@pytest.mark.parametrize("remedy", [fairdash.optimize, fairdash.alternatives])
def test_no_remedy_aims_at_error_rates(frame, forest, remedy):
    with pytest.raises(fairdash.InputError, match="trained on these people"):
        remedy(frame, **ROLES, model=forest, seen=True, criterion="equal_opportunity")
