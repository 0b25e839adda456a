"""What a model is given, and which way round it is read."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import fairdash
from fairdash.api.opening import analysis_of
from fairdash.metrics.cautions import warnings_of
from tests.analysis.setup.tables import noise


def people(size=600, seed=0, strength=2.0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"sex": random.integers(0, 2, size), "a": random.normal(size=size), "b": random.normal(size=size)}
    )
    return frame.assign(y=(strength * frame["b"] + random.logistic(size=size) > 0) * 1)


def test_a_model_without_column_names_is_asked_about():
    frame = people()
    model = LogisticRegression().fit(frame[["b", "a"]].to_numpy(), frame["y"])
    with pytest.raises(fairdash.InputError, match="does not store their names"):
        fairdash.audit(frame, protected="sex", label="y", model=model)
    result = fairdash.audit(frame, protected="sex", label="y", model=model, feature=["b", "a"])
    assert result.overall["accuracy"].value == pytest.approx(
        model.score(frame[["b", "a"]].to_numpy(), frame["y"])
    )


def test_every_column_but_the_outcome_is_one_short_answer():
    frame = people()
    inputs = frame.drop(columns="y").to_numpy()
    model = LogisticRegression().fit(inputs, frame["y"])
    with pytest.raises(fairdash.InputError, match="feature='all'"):
        fairdash.audit(frame, protected="sex", label="y", model=model)
    result = fairdash.audit(frame, protected="sex", label="y", model=model, feature="all")
    assert result.overall["accuracy"].value == pytest.approx(model.score(inputs, frame["y"]))


def in_words(frame):
    """A model fitted on LabelEncoder's numbers, in which "hired" is 0."""
    model = LogisticRegression().fit(frame[["b"]], 1 - frame["y"])
    roles = {"protected": "sex", "label": "status", "positive": "hired", "model": model}
    return frame.assign(status=frame["y"].map({1: "hired", 0: "rejected"})).drop(columns="y"), roles


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_a_weak_models_numbered_classes_are_never_read_upside_down(seed):
    frame, roles = in_words(people(200, seed, strength=0.1))
    with pytest.raises(fairdash.InputError, match="selected='0'"):
        fairdash.audit(frame, **roles)
    selected = fairdash.audit(frame, selected=0, **roles).overall["selection_rate"].value
    assert selected == pytest.approx((roles["model"].predict(frame[["b"]]) == 0).mean())


def test_a_strong_models_classes_are_settled_by_the_data():
    frame, roles = in_words(people())
    assert analysis_of(frame, **roles).settings.selected == ("0",)


def with_unfit_columns():
    frame = people()
    return frame.assign(
        row_id=np.arange(600),
        outcome_again=1 - frame["y"],
        days_late=np.where(frame["y"], 0, 1 + np.arange(600) % 90),
        old_score=noise(600) ** 2,
        race=np.where(noise(600, 1) > 0, "a", "b"),
    )


def test_a_model_trained_here_does_without_ids_leaks_scores_and_other_attributes(on):
    roles = {"protected": "sex", "label": "y", "builtin": "logistic"}
    assert analysis_of(with_unfit_columns(), **roles).model.features == ("a", "b")
    assert analysis_of(with_unfit_columns(), feature=["a", "race"], **roles).model.features == ("a", "race")
    warnings = on(with_unfit_columns()).json("--protected sex --label y --builtin logistic")["warnings"]
    assert 'The model does not learn from "race", which is a protected attribute.' in warnings


def test_so_does_a_remedy_for_a_column_of_scores():
    frame = with_unfit_columns().assign(s=lambda rows: 1 / (1 + np.exp(-rows["b"])))
    analysis = analysis_of(frame, protected="sex", label="y", score="s")
    assert analysis.training_rows.features == ("a", "b")
    assert not any("race" in text for text in warnings_of(analysis.audit))


def test_a_column_to_ignore_is_no_feature_and_codes_are_categories():
    frame = pd.DataFrame({"sex": [0, 1] * 300, "job": [1, 2, 3] * 200, "a": noise(600)})
    frame["y"] = (frame["job"] == 2) ^ (np.arange(600) % 7 == 0)
    types = {"job": "category", "a": "ignore"}
    model = analysis_of(frame, protected="sex", label="y", builtin="logistic", type=types).model
    assert model.features == ("job",)
    assert model.predict_proba(pd.DataFrame({"job": [1, 2, 3]})).argmax(axis=1).tolist() == [0, 1, 0]


def test_a_function_never_gets_the_outcome():
    given = set()

    def needs_the_attribute(rows):
        given.update(rows)
        return rows["sex"] * 0.6

    fairdash.audit(people(), protected="sex", label="y", model=needs_the_attribute)
    assert given == {"sex", "a", "b"}
    with pytest.raises(fairdash.InputError, match="KeyError: 'y'"):
        fairdash.audit(people(), protected="sex", label="y", model=lambda rows: rows["y"])


def test_test_rows_copied_from_the_training_file_are_refused():
    frame, roles = people(), {"protected": "sex", "label": "y", "builtin": "logistic"}
    with pytest.raises(fairdash.InputError, match="50% of the test file's rows"):
        fairdash.audit(frame, test=pd.concat([frame.head(100), people(100, seed=1)]), **roles)


def test_rows_that_match_by_chance_are_not():
    train, test = (people(size, seed).round(0) for size, seed in ((600, 0), (300, 1)))
    assert fairdash.audit(train, test=test, protected="sex", label="y", builtin="logistic").people == 300


def test_a_nearly_perfect_fit_is_asked_about():
    frame = people(strength=0)
    forest = RandomForestClassifier(50, random_state=0).fit(frame[["a", "b"]], frame["y"])
    with pytest.raises(fairdash.InputError, match="seen=True"):
        fairdash.audit(frame, protected="sex", label="y", model=forest)
