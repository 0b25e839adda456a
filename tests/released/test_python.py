import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairdash
from tests.released.runs import DEMO_DATA, keys_of

ROLES = {"protected": "group", "label": "hired", "score": "score"}
OPTIONS = """protected label positive label_cut adverse score prediction model builtin seen threshold bins count
    weight feature drop seed tolerance"""
RATES = """base_rate selection_rate true_positive_rate false_positive_rate true_negative_rate false_negative_rate
    precision accuracy impact_ratio"""


def test_every_name_is_exported():
    names = {
        "AdversarialClassifier",
        "InputError",
        "audit",
        "launch",
        "load_model",
        "load_policy",
        "optimize",
    }
    assert names <= set(fairdash.__all__)
    assert all(callable(getattr(fairdash, name)) for name in names)
    assert issubclass(fairdash.InputError, ValueError)


@pytest.mark.parametrize(
    ("name", "first", "keywords"),
    [
        ("audit", "frame", OPTIONS),
        ("optimize", "frame", f"criterion max_gap cost_ratio capacity floor randomize holdout {OPTIONS}"),
        ("launch", "frame", f"host port browser block {OPTIONS}"),
        ("load_model", "path", "trust"),
        ("load_policy", "path", ""),
    ],
    ids=lambda text: text[:11],
)
def test_arguments_keep_their_names_and_places(name, first, keywords):
    signature, given = inspect.signature(getattr(fairdash, name)), dict.fromkeys(keywords.split())
    assert signature.bind("first", **given).arguments[first] == "first"
    assert signature.bind(**{first: "first"}, **given).arguments[first] == "first"


def test_none_means_that_an_option_is_not_given(people):
    blank = dict.fromkeys(OPTIONS.split()) | ROLES
    assert fairdash.audit(people, **blank).to_dict() == fairdash.audit(people, **ROLES).to_dict()
    assert (
        fairdash.optimize(
            people, criterion="none", max_gap=None, cost_ratio=None, capacity=None, **blank
        ).to_dict()
        == fairdash.optimize(
            people, criterion="none", floor=0, randomize=False, holdout=0.5, **ROLES
        ).to_dict()
    )


def test_every_way_to_give_decisions(people):
    features = people[["test", "years"]]
    model = LogisticRegression().fit(features, people["hired"])
    scores = pd.Series(model.predict_proba(features)[:, 1])
    expected = (scores >= 0.5).groupby(people["group"]).mean().tolist()
    for source in (
        {"score": scores, "threshold": 0.5},
        {"prediction": (scores >= 0.5).astype(int)},
        {"model": model, "seen": False, "positive": 1},
    ):
        result = fairdash.audit(people, protected="group", label="hired", **source)
        assert result.to_frame()["selection_rate"].tolist() == pytest.approx(expected)


def test_an_audit_has_its_documented_methods(people, recorded):
    result = fairdash.audit(people, **ROLES, threshold=0.5)
    columns = {"n", *(rate + end for rate in RATES.split() for end in ("", "_low", "_high"))}
    assert columns <= set(result.to_frame().columns)
    assert result.to_frame().index.tolist() == ["a", "b"]
    rates = (people["score"] >= 0.7).groupby(people["group"]).mean()
    for moved in (result.at(0.7), result.at(threshold=0.7)):
        assert moved.to_dict()["threshold"] == 0.7
        gap = moved.criteria["demographic_parity"]
        assert (gap.gap, gap.verdict) == (pytest.approx(rates["a"] - rates["b"]), "fails")
        assert gap.low < gap.gap < gap.high
        assert [group.rates["selection_rate"].value for group in moved.groups] == pytest.approx(list(rates))
        assert [(group.name, group.n) for group in moved.groups] == list(
            people.groupby("group").size().items()
        )
        assert moved.overall["selection_rate"].value == pytest.approx((people["score"] >= 0.7).mean())
        assert list(moved.warnings) == moved.to_dict()["warnings"]
    assert set(recorded["keys"]["audit built-in"].split()) - keys_of(result.to_dict()) == set()


def test_an_optimized_policy_has_its_documented_methods(recorded, tmp_path):
    loans = pd.read_csv(DEMO_DATA / "fico.csv")
    roles = {"protected": "race", "label": "repaid", "score": "score", "count": "people", "threshold": 50}
    result = fairdash.optimize(loans, criterion="equal_opportunity", **roles)
    assert set(recorded["keys"]["optimize"].split()) - keys_of(result.to_dict()) == set()
    assert result.after.criteria["equal_opportunity"].gap < result.before.criteria["equal_opportunity"].gap
    result.policy.save(path=tmp_path / "policy.json")
    applicants = pd.DataFrame({"id": [1, 2], "race": ["Black", "Asian"], "points": [0.5, 99]}, index=[7, 9])
    for policy in (result.policy, fairdash.load_policy(tmp_path / "policy.json")):
        decided = policy.apply(frame=applicants, score="points", model=None, id="id")
        assert decided[["decision", "chance"]].to_dict("split") == {
            "index": [7, 9],
            "columns": ["decision", "chance"],
            "data": [[0, 0], [1, 1]],
        }


def test_the_classifier_keeps_its_parameters_and_methods(people):
    defaults = {"criterion": "demographic_parity", "max_gap": 0.025, "adverse": False, "threshold": None}
    defaults |= {"adversary_rows": None, "balanced": True, "outcomes": None, "random_state": 0}
    assert defaults.items() <= fairdash.AdversarialClassifier().get_params().items()
    model = fairdash.AdversarialClassifier("equal_opportunity", strengths=(1,), steps=60)
    features = people[["test", "years"]]
    model.fit(X=features, y=people["hired"], sensitive_features=people["group"], sample_weight=np.ones(600))
    assert model.classes_.tolist() == [0, 1]
    selected = model.predict_proba(X=features)[:, 1] >= model.network_.threshold
    assert model.predict(X=features).tolist() == selected.tolist()
    assert model.sweep_ is not None


def test_bad_input_raises_input_error(people):
    with pytest.raises(fairdash.InputError, match="no such column"):
        fairdash.audit(people, **ROLES | {"protected": "no such column"})
