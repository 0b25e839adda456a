import json
import pickle

import lightgbm
import numpy as np
import pandas as pd
import pytest
import skl2onnx
import skops.io
import xgboost
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from fairdash.builtin import Builtin
from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.models.builtin import train_builtin
from fairdash.models.loading import ConfirmationNeeded, as_model
from fairdash.models.scoring import score
from fairdash.settings import Settings
from fairdash.storage.models import load_model, load_upload, model_from_bytes, model_to_bytes

RANDOM = np.random.default_rng(0)
NUMBERS = pd.DataFrame(RANDOM.normal(size=(200, 2)).astype("float32"), columns=["test", "years"])
HIRED = (NUMBERS["test"] + RANDOM.normal(size=200) > 0).astype(int)
TABLE = NUMBERS.assign(city=RANDOM.choice(["Köln", "Bogotá", None], 200), g=["a", "b"] * 100, hired=HIRED)


def built_in(kind):
    return train_builtin(prepare(TABLE, Settings(protected=("g",), label="hired")), kind)


def scores(model, table=TABLE):
    return score(model, table, positive=("1",), label_values=("0", "1")).scores.tolist()


def onnx_by_position():
    graph = skl2onnx.to_onnx(LogisticRegression().fit(NUMBERS.to_numpy(), HIRED), NUMBERS.to_numpy())
    return as_model(load_upload(graph.SerializeToString(), "m.onnx"), features=("test", "years"))


MODELS = {
    "logistic": lambda: built_in(Builtin.LOGISTIC),
    "boosting": lambda: built_in(Builtin.BOOSTING),
    "skops file": lambda: load_upload(skops.io.dumps(LogisticRegression().fit(NUMBERS, HIRED)), "m.skops"),
    "onnx file": onnx_by_position,
    "estimator": lambda: as_model(DecisionTreeClassifier(max_depth=3).fit(NUMBERS, HIRED)),
    "xgboost": lambda: as_model(xgboost.XGBClassifier(n_estimators=3, n_jobs=1).fit(NUMBERS, HIRED)),
    "booster": lambda: as_model(xgboost.train({"nthread": 1}, xgboost.DMatrix(NUMBERS, HIRED), 3)),
    "lightgbm": lambda: as_model(lightgbm.LGBMClassifier(n_estimators=3, verbose=-1).fit(NUMBERS, HIRED)),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", MODELS)
def test_a_model_comes_back_with_its_name_and_scores(kind, tmp_path):
    model = MODELS[kind]()
    (tmp_path / "m.fairdash").write_bytes(model_to_bytes(model))
    back = load_model(tmp_path / "m.fairdash", trust=True)
    again = model_from_bytes(model_to_bytes(pickle.loads(pickle.dumps(back))), "m", confirmed=True)
    assert (back.name, scores(back)) == (again.name, scores(again)) == (model.name, scores(model))


@pytest.mark.parametrize("kind", ["built-in", "imported", "network", "corrected", "refitted", "thresholded"])
def test_a_model_is_written_as_the_release_wrote_it(kind, fixtures):
    content = (fixtures / f"{kind}-v1-loans.fairdash").read_bytes()
    then, now = json.loads(content), json.loads(model_to_bytes(model_from_bytes(content, "m")))
    # A policy is written in today's version, which only adds keys.
    assert (then.pop("policy", {}) | {"version": 0}).items() <= (
        now.pop("policy", {}) | {"version": 0}
    ).items()
    assert now == then


def test_only_imported_trees_ask_for_a_confirmation():
    assert load_upload(model_to_bytes(built_in(Builtin.BOOSTING)), "m").name == "Gradient boosting"
    with pytest.raises(ConfirmationNeeded):
        model_from_bytes(model_to_bytes(MODELS["estimator"]()), "m")


def doubled(rows):
    return 2 * rows


@pytest.mark.parametrize(
    "thing",
    [doubled, make_pipeline(FunctionTransformer(doubled), LogisticRegression()).fit(NUMBERS, HIRED)],
    ids=["function", "pipeline with a function"],
)
def test_code_is_never_stored(thing):
    with pytest.raises(InputError, match=r"only be saved as program code.*ONNX"):
        model_to_bytes(as_model(thing))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"left": 1', '"left": 0', "damaged"),
        ('"feature": 0', '"feature": 9', "damaged"),
        ('"version": 1', '"version": 2', "Upgrade"),
        ("built-in model", "policy", "is not a model"),
        ("{", "", "damaged"),
    ],
)
def test_a_damaged_file_is_refused(old, new, words):
    text = model_to_bytes(built_in(Builtin.BOOSTING)).decode()
    with pytest.raises(InputError, match=words):
        model_from_bytes(text.replace(old, new, 1).encode(), "m")
