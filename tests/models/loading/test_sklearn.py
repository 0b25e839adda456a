import os
import pickle

import joblib
import numpy as np
import pytest
import skops.io
from scipy.special import expit
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import LinearSVC

from fairdash.errors import InputError
from fairdash.models.loading import ConfirmationNeeded, NeedsTrust, as_model
from fairdash.storage.models import load_model, load_upload


def encoded(estimator):
    text = make_column_selector(dtype_exclude="number")
    return make_pipeline(make_column_transformer((OneHotEncoder(), text), remainder="passthrough"), estimator)


def test_a_linear_pipeline_loads_without_a_question(applicants, scores_of):
    model = GridSearchCV(encoded(LogisticRegression()), {"logisticregression__C": [1]}, cv=2).fit(*applicants)
    loaded = load_upload(skops.io.dumps(model), "m.skops")
    assert scores_of(loaded) == pytest.approx(model.predict_proba(applicants[0])[:, 1])


@pytest.mark.parametrize(
    "model",
    [
        encoded(RandomForestClassifier(3, random_state=0)),
        encoded(GradientBoostingClassifier(n_estimators=3)),
        HistGradientBoostingClassifier(max_iter=3, categorical_features=["job"]),
    ],
    ids=["forest", "boosting", "histogram boosting"],
)
def test_trees_load_after_one_confirmation(model, applicants, scores_of):
    content = skops.io.dumps(model.fit(*applicants))
    with pytest.raises(ConfirmationNeeded, match="Tree"):
        load_upload(content, "m.skops")
    loaded = load_upload(content, "m.skops", confirmed=True)
    assert set(loaded.categories["job"]) == {"clerk", "nurse", "driver"}
    assert scores_of(loaded) == pytest.approx(model.predict_proba(applicants[0])[:, 1])


@pytest.mark.parametrize(
    "step", [FunctionTransformer(os.getcwd), FunctionTransformer(np.load), CountVectorizer(input="filename")]
)
def test_no_confirmation_lets_an_upload_call_functions_or_open_files(step):
    with pytest.raises(NeedsTrust):
        load_upload(skops.io.dumps(make_pipeline(step, LogisticRegression())), "m.skops", confirmed=True)


class LeavesATrace:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("name", ["m.pkl", "m.skops", "m.onnx"])
@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_a_pickle_is_not_opened_without_trust_whatever_its_name(name, protocol, tmp_path):
    content = pickle.dumps(LeavesATrace(tmp_path / "trace"), protocol)
    with pytest.raises(NeedsTrust) as refusal:
        load_upload(content, name, confirmed=True, table="my people.csv")
    assert refusal.value.command == f'fairdash "my people.csv" --model {name} --trust'
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="trust="):
        load_model(tmp_path / name)
    assert not (tmp_path / "trace").exists()


def test_a_file_name_cannot_add_to_the_suggested_command():
    with pytest.raises(NeedsTrust) as refusal:
        load_upload(pickle.dumps(1), "$(date).pkl")
    assert refusal.value.command == "fairdash DATA --model FILE --trust"


@pytest.mark.parametrize("compress", [0, 3])
def test_joblib_loads_with_trust(compress, applicants, scores_of, tmp_path):
    model = encoded(LogisticRegression()).fit(*applicants)
    joblib.dump(model, tmp_path / "m.joblib", compress=compress)
    loaded = load_model(tmp_path / "m.joblib", trust=True)
    assert scores_of(loaded) == pytest.approx(model.predict_proba(applicants[0])[:, 1])


def test_margins_become_scores_that_keep_the_models_decisions(applicants, scores_of):
    model = encoded(LinearSVC()).fit(*applicants)
    assert scores_of(as_model(model)) == pytest.approx(expit(model.decision_function(applicants[0])))


def test_a_regressor_keeps_its_scale(applicants, scores_of):
    model = encoded(LinearRegression()).fit(applicants[0], 100 * applicants[1])
    assert scores_of(as_model(model)) == pytest.approx(model.predict(applicants[0]))


def test_an_unfitted_model_gets_a_message(scores_of):
    with pytest.raises(InputError, match="not fitted"):
        scores_of(as_model(encoded(LogisticRegression())))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a model file"),
        (b"a,b\n1,2\n", "not a model file"),
        (b"PK\x03\x04broken", "may be damaged"),
        (skops.io.dumps({"a": 1}), "holds a dict, not a model"),
    ],
    ids=["empty", "table", "broken", "dict"],
)
def test_what_is_no_model_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        load_upload(content, "m")
