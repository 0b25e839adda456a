import sys

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost

from fairdash.errors import InputError
from fairdash.models.loading import as_model
from fairdash.storage.models import load_model, load_upload, model_to_bytes

SMALL = {"n_estimators": 5, "n_jobs": 1}


@pytest.fixture
def categorical(applicants):
    # Not in alphabetical order, so that codes worked out afresh would be wrong.
    return applicants[0].astype({"job": pd.CategoricalDtype(["nurse", "driver", "clerk"])})


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_xgboost_files(suffix, applicants, categorical, scores_of, tmp_path):
    model = xgboost.XGBClassifier(**SMALL, enable_categorical=True).fit(categorical, applicants[1])
    model.save_model(tmp_path / f"m.{suffix}")
    loaded, expected = load_model(tmp_path / f"m.{suffix}"), model.predict_proba(categorical)[:, 1]
    assert scores_of(loaded) == pytest.approx(expected)
    assert scores_of(loaded, rows=[5]) == pytest.approx(expected[[5]])
    assert scores_of(as_model(model)) == pytest.approx(expected)


def test_xgboost_stops_at_its_best_tree(applicants, scores_of, tmp_path):
    frame, labels = applicants[0].drop(columns="job"), applicants[1]
    model = xgboost.XGBClassifier(n_jobs=1, early_stopping_rounds=5)
    model.fit(frame[:200], labels[:200], eval_set=[(frame[200:], labels[200:])], verbose=False)
    model.save_model(tmp_path / "m.json")
    assert scores_of(load_model(tmp_path / "m.json")) == pytest.approx(model.predict_proba(frame)[:, 1])


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_lightgbm_files(ordered, line_end, applicants, categorical, scores_of):
    frame = categorical.assign(job=categorical["job"].cat.as_ordered()) if ordered else categorical
    model = lightgbm.LGBMClassifier(**SMALL, verbose=-1).fit(frame, applicants[1])
    loaded = load_upload(model.booster_.model_to_string().replace("\n", line_end).encode(), "m.txt")
    expected = model.predict_proba(frame)[:, 1]
    assert scores_of(loaded) == pytest.approx(expected)
    assert scores_of(loaded, rows=[5]) == pytest.approx(expected[[5]])
    assert scores_of(as_model(model)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "model",
    [
        xgboost.XGBClassifier(**SMALL),
        xgboost.XGBClassifier(**SMALL, objective="multi:softmax"),
        lightgbm.LGBMClassifier(**SMALL, verbose=-1),
    ],
    ids=["softprob", "softmax", "lightgbm"],
)
def test_three_classes_from_a_bare_array(model, applicants, scores_of):
    matrix = applicants[0][["test", "years worked"]].to_numpy()
    model.fit(matrix, np.digitize(matrix[:, 0], [-0.5, 0.5]))
    scores = scores_of(
        as_model(model), positive=("2",), values=("0", "1", "2"), features=("test", "years worked")
    )
    assert scores == pytest.approx(model.predict_proba(matrix)[:, 2], abs=1e-6)


def test_a_damaged_booster_is_refused(applicants, categorical):
    text = (
        lightgbm.LGBMClassifier(**SMALL, verbose=-1)
        .fit(categorical, applicants[1])
        .booster_.model_to_string()
    )
    for content in (text[:1500], text.replace("leaf_value=", "leaf="), '{"learner": {"attributes"'):
        with pytest.raises(InputError, match="may be damaged"):
            load_upload(content.encode(), "m")


@pytest.mark.parametrize(
    ("library", "extra", "content"),
    [
        ("xgboost", "xgboost", b'{"learner"'),
        ("lightgbm", "lightgbm", b"tree\n"),
        ("onnxruntime", "onnx", b"\x08"),
    ],
)
def test_a_missing_library_gives_its_install_command(library, extra, content, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=f"pip install .*{extra}"):
        load_upload(content, "m")


def test_a_live_booster_uses_the_trees_that_its_own_predict_does(applicants, scores_of):
    frame, labels = applicants[0].drop(columns="job"), applicants[1]
    train, check = (xgboost.DMatrix(frame[rows], labels[rows]) for rows in (slice(200), slice(200, None)))
    booster = xgboost.train(
        {"objective": "binary:logistic", "nthread": 1},
        train,
        100,
        evals=[(check, "check")],
        early_stopping_rounds=5,
        verbose_eval=False,
    )
    expected, model = booster.predict(xgboost.DMatrix(frame)), as_model(booster)
    assert scores_of(model) == pytest.approx(expected)
    assert scores_of(load_upload(model_to_bytes(model), "m.fairdash")) == pytest.approx(expected)
    assert booster.best_iteration + 1 < booster.num_boosted_rounds()
