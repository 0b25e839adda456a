"""Real models of every library and format, person by person against the library's own `predict`."""

import io
import pickle
from functools import partial

import joblib
import lightgbm
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import skl2onnx
import sklearn
import skops.io
import torch
import xgboost
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from fairdash.data.reading import read_path
from fairdash.errors import InputError
from fairdash.models.loading import as_model
from fairdash.models.scoring import score, try_rows
from fairdash.settings import Reading
from fairdash.storage.models import load_model, load_upload

pytestmark = pytest.mark.filterwarnings("ignore")

RANDOM = np.random.default_rng(0)
ROWS = 240
PEOPLE = pd.DataFrame(
    {
        "degree": RANDOM.choice([" Bachelors", " Masters", " HS-grad", None], ROWS),
        "city": RANDOM.choice(["Köln", "Bogotá", "Łódź", "Ulm"], ROWS),
        "children": RANDOM.integers(0, 4, ROWS),
        "grade": RANDOM.choice([1, 2, 3, 4], ROWS),
        "test": np.where(RANDOM.random(ROWS) < 0.1, np.nan, RANDOM.normal(size=ROWS).round(2)),
    }
).astype({"children": "float32", "grade": "float32", "test": "float32"})
MERIT = (
    PEOPLE["test"].fillna(-1)
    + 2 * (PEOPLE["degree"] == " Bachelors")
    - 2 * PEOPLE["degree"].isna()
    + PEOPLE["city"].map({"Köln": 1, "Bogotá": 0, "Łódź": -1.5, "Ulm": 1.5})
    + PEOPLE["grade"] / 2
    + RANDOM.normal(size=ROWS)
).to_numpy()
NUMBERS = ["children", "grade", "test"]


def outcomes(classes):
    return np.digitize(MERIT, np.quantile(MERIT, np.linspace(0, 1, classes + 1)[1:-1]))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """The same people as fairdash reads them from a file, with the columns in another order."""
    path = tmp_path_factory.mktemp("people") / "people.csv"
    PEOPLE.iloc[:, ::-1].to_csv(path, index=False)
    return read_path(path, Reading()).frame


def encoded(estimator):
    text = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(
        make_column_transformer((text, ["degree", "city"]), (SimpleImputer(), NUMBERS)), estimator
    )


def joblib_bytes(model):
    joblib.dump(model, file := io.BytesIO())
    return file.getvalue()


def from_sklearn(make, save, classes):
    model = make().fit(PEOPLE, np.array(["high", "low", "mid"])[outcomes(classes)])
    return save(model), model.predict(PEOPLE)


def from_onnx(make, options, classes):
    model = encoded(make()).fit(PEOPLE, np.array(["high", "low", "mid"])[outcomes(classes)])
    content = skl2onnx.to_onnx(model, PEOPLE.dropna()[:1], options=options).SerializeToString()
    feed = {name: PEOPLE[[name]].to_numpy() for name in NUMBERS}
    feed |= {name: PEOPLE[[name]].fillna("nan").to_numpy(object) for name in ("degree", "city")}
    labels = onnxruntime.InferenceSession(content).run(None, feed)[0]
    assert (labels == model.predict(PEOPLE)).mean() > 0.97
    return content, labels


def from_booster(make, save, classes):
    kinds = {
        "degree": "category",
        "city": "category",
        "grade": pd.CategoricalDtype([1, 2, 3, 4], ordered=True),
    }
    frame = PEOPLE.astype(kinds)
    model = make(n_estimators=8, n_jobs=1).fit(frame, outcomes(classes))
    return save(model), model.predict(frame)


def from_torch(save, classes):
    torch.manual_seed(0)
    module, rows = torch.nn.Linear(2, classes).eval(), torch.tensor(PEOPLE[NUMBERS[:2]].to_numpy())
    module.bias.data -= module(rows).mean(0)
    save(module, file := io.BytesIO())
    return file.getvalue(), module(rows).argmax(1).numpy()


def export(module, file):
    torch.export.save(torch.export.export(module, (torch.zeros(7, 2),)), file)


def logistic():
    return encoded(LogisticRegression())


ESTIMATORS = {
    "logistic": logistic,
    "tree": lambda: encoded(DecisionTreeClassifier(min_samples_leaf=2, random_state=0)),
    "forest": lambda: encoded(RandomForestClassifier(4, random_state=0)),
    "neighbours": lambda: encoded(KNeighborsClassifier(4)),
    "svc": lambda: encoded(SVC()),
    "svc with probabilities": lambda: encoded(SVC(probability=True, random_state=0)),
    "boosting": lambda: HistGradientBoostingClassifier(max_iter=5, categorical_features=["degree", "city"]),
    "calibrated": lambda: CalibratedClassifierCV(encoded(LinearSVC()), cv=2),
    "vote": lambda: VotingClassifier(
        [("a", logistic()), ("b", encoded(KNeighborsClassifier()))], voting="soft"
    ),
}
THRESHOLDED = {
    "fixed threshold": lambda: FixedThresholdClassifier(logistic(), threshold=0.7),
    "threshold for the first class": lambda: FixedThresholdClassifier(
        logistic(), threshold=0.7, pos_label="high"
    ),
    "threshold on a margin": lambda: encoded(FixedThresholdClassifier(LinearSVC(), threshold=0.4)),
    "tuned threshold": lambda: TunedThresholdClassifierCV(logistic(), cv=2),
}
GRAPHS = {
    "logistic": (LogisticRegression, None),
    "columns": (LogisticRegression, {"zipmap": "columns"}),
    "forest": (partial(RandomForestClassifier, 4, random_state=0), {"zipmap": False}),
    "svc": (SVC, None),
    "linear svc": (LinearSVC, {"nocl": False}),
    "ridge": (RidgeClassifier, None),
    "sgd": (partial(SGDClassifier, random_state=0), None),
    "network": (partial(MLPClassifier, 4, solver="lbfgs", max_iter=30, random_state=0), {"zipmap": False}),
}
XGBOOST = partial(xgboost.XGBClassifier, enable_categorical=True)
LIGHTGBM = partial(lightgbm.LGBMClassifier, verbose=-1, min_child_samples=5)
MAKERS = {
    **{f"skops {name}": partial(from_sklearn, make, skops.io.dumps) for name, make in ESTIMATORS.items()},
    **{f"onnx {name}": partial(from_onnx, *recipe) for name, recipe in GRAPHS.items()},
    "pickle": partial(from_sklearn, ESTIMATORS["tree"], pickle.dumps),
    "joblib": partial(from_sklearn, logistic, joblib_bytes),
    "xgboost json": partial(from_booster, XGBOOST, lambda model: model.get_booster().save_raw("json")),
    "xgboost ubj": partial(from_booster, XGBOOST, lambda model: model.get_booster().save_raw("ubj")),
    "xgboost skops": partial(from_booster, XGBOOST, skops.io.dumps),
    "lightgbm text": partial(from_booster, LIGHTGBM, lambda model: model.booster_.model_to_string().encode()),
    "lightgbm pickle": partial(from_booster, LIGHTGBM, pickle.dumps),
    "torch": partial(from_torch, torch.save),
    "torch export": partial(from_torch, export),
}
TWO_ONLY = {
    **{f"skops {name}": partial(from_sklearn, make, skops.io.dumps) for name, make in THRESHOLDED.items()},
    "xgboost log-odds": partial(from_booster, partial(XGBOOST, objective="binary:logitraw"), pickle.dumps),
}
CASES = [*((name, classes) for name in MAKERS for classes in (2, 3)), *((name, 2) for name in TWO_ONLY)]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "classes"), CASES)
def test_the_decisions_are_the_librarys_own(name, classes, table, tmp_path):
    content, predicted = (MAKERS | TWO_ONLY)[name](classes)
    (tmp_path / "model").write_bytes(content)
    model = (
        load_model(tmp_path / "model", trust=True)
        if "skops" not in name
        else load_upload(content, "m", confirmed=True)
    )
    values = tuple(map(str, np.unique(predicted)))
    assert len(values) == classes
    features = NUMBERS[:2] if "torch" in name else ()
    for positive in values[:2]:
        scored_as = partial(score, positive=(positive,), label_values=values, features=features)
        scored, expected = scored_as(model, table), predicted.astype(str) == positive
        selected = scored.scores >= 0.5 if scored.decisions is None else scored.decisions == 1
        assert selected.tolist() == expected.tolist()
        assert scored.predicted.tolist() == predicted.astype(str).tolist()
        assert scored.scores[expected].mean() > scored.scores[~expected].mean()
        assert not any("not fitted on" in note for note in scored.notes)
        if classes == 2 and scored.policy is not None and "with probabilities" not in name:
            assert (scored.scores >= scored.policy.cut).tolist() == expected.tolist()
    if "torch" not in name:
        alone = [scored_as(model, table[row : row + 1]).scores[0] for row in range(3)]
        assert alone == pytest.approx(scored.scores[:3], abs=1e-5)


def own(model, frame, positive="1", values=("0", "1")):
    return score(as_model(model), frame, positive=(positive,), label_values=values)


def test_a_tie_goes_as_in_the_library():
    frame = pd.DataFrame({"x": [0, 0, 1, 1, 2, 2]})
    tree = DecisionTreeClassifier().fit(frame, [0, 0, 0, 1, 1, 1])
    assert own(tree, frame).decisions.tolist() == [False, False, False, False, True, True]
    assert own(tree, frame).policy.cut == np.nextafter(0.5, 1)
    assert own(tree, frame, "0").decisions.tolist() == [True, True, True, True, False, False]
    assert own(tree, frame, "0").policy.cut == 0.5


def test_a_stored_threshold_is_kept_even_around_a_fitted_model(table):
    model = FixedThresholdClassifier(FrozenEstimator(logistic().fit(PEOPLE, outcomes(2))), threshold=0.7)
    assert own(model, table).decisions.tolist() == (model.predict(PEOPLE) == 1).tolist()
    assert (own(model, table).policy.cut, own(model, table, "0").policy.cut) == (0.7, 0.3)


class Contrary:
    classes_ = np.array([0, 1])

    def __init__(self, answers):
        self.answers = answers

    def predict_proba(self, rows):
        return np.column_stack([1 - rows["p"], rows["p"]])

    def predict(self, rows):
        return np.array(self.answers, dtype=object)


def test_decisions_that_no_threshold_gives_are_marked():
    frame = pd.DataFrame({"p": [0.1, 0.2, 0.7, 0.9]})
    assert own(Contrary([1, 0, 1, 1]), frame).policy.approximate
    assert np.isnan(own(Contrary([0, 0, "refer", 1]), frame).decisions).tolist() == [
        False,
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "model",
    [MLPRegressor(hidden_layer_sizes=4, solver="lbfgs", max_iter=20, random_state=0), KNeighborsRegressor(1)],
    ids=["network", "neighbours"],
)
def test_an_onnx_regressor_keeps_its_scale(model):
    matrix = np.random.default_rng(1).normal(size=(30, 2)).astype("float32")
    graph = skl2onnx.to_onnx(model.fit(matrix, 600 + 50 * matrix[:, 0]), matrix[:1])
    frame = pd.DataFrame(matrix, columns=["a", "b"])
    scored = score(
        load_upload(graph.SerializeToString(), "m"), frame, positive=(), label_values=(), features="ab"
    )
    assert scored.scores == pytest.approx(model.predict(matrix), rel=1e-4)
    assert scored.policy is None


def test_onnx_finds_the_spellings_behind_an_imputer(table):
    text = make_pipeline(SimpleImputer(missing_values="", strategy="most_frequent"), OneHotEncoder())
    frame = PEOPLE[["city", "degree"]].fillna("")
    model = make_pipeline(make_column_transformer((text, ["degree", "city"])), LogisticRegression())
    graph = skl2onnx.to_onnx(model.fit(frame, outcomes(2)), frame[:1])
    assert (
        own(load_upload(graph.SerializeToString(), "m"), table).decisions.tolist()
        == model.predict(frame).tolist()
    )


def test_an_encoder_that_met_none_is_given_none(table):
    frame = PEOPLE.assign(degree=PEOPLE["degree"].astype(object).where(PEOPLE["degree"].notna(), None))
    model = logistic().fit(frame, outcomes(2))
    assert own(model, table).decisions.tolist() == model.predict(frame).tolist()


@pytest.mark.parametrize(
    "cities",
    [["Köln", "Bogotá"], ["Київ", "Рига", "Омск", "Баку"], ["男", "女"], [3, 10, 20]],
    ids=["latin", "cyrillic", "chinese", "numbers"],
)
def test_xgboost_categories_in_any_script(cities):
    frame = pd.DataFrame({"city": cities * 20})
    model = XGBOOST(n_estimators=3, n_jobs=1).fit(frame.astype("category"), frame["city"] == cities[1])
    loaded = load_upload(bytes(model.get_booster().save_raw("json")), "m")
    assert own(loaded, frame).decisions.tolist() == (frame["city"] == cities[1]).tolist()
    assert own(loaded, frame[1:2]).decisions.tolist() == [True]


def test_a_category_that_xgboost_lost_is_never_guessed():
    frame = pd.DataFrame({"city": ["Баку", "Київ", "Омск", "Рига", "Сочи"] * 20})
    model = XGBOOST(n_estimators=3, n_jobs=1).fit(frame.astype("category"), frame["city"] == "Рига")
    with pytest.raises(InputError, match='did not store all accented values of "city"'):
        own(model, frame[3:4])


def test_an_ordered_category_that_could_be_either_column_is_never_guessed():
    frame = PEOPLE[["children", "grade"]]
    model = LIGHTGBM(n_estimators=3).fit(
        frame.astype({"grade": pd.CategoricalDtype([1, 2, 3, 4], True)}), outcomes(2)
    )
    with pytest.raises(InputError, match="which columns held ordered categories"):
        own(model, frame[frame["children"] > 0])


def test_lightgbm_with_a_questionnaire_of_ordered_answers():
    random = np.random.default_rng(2)
    frame = pd.DataFrame({f"q{at}": random.integers(0, 4, 300) + 2 * (at % 2) for at in range(40)})
    typed = frame.astype({name: pd.CategoricalDtype([2, 3, 4, 5], True) for name in frame.columns[1::2]})
    model = LIGHTGBM(n_estimators=5).fit(typed, frame["q1"] + frame["q38"] > 5)
    assert own(model, frame, "True", ("False", "True")).decisions.tolist() == model.predict(typed).tolist()


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("kind", ["remainder", "imputer"])
def test_a_file_that_no_longer_runs_names_both_versions(kind, trust, fixtures):
    words = (
        f"saved with scikit-learn 1.6.1 and does not run with {sklearn.__version__}.* Fit and save it again"
    )
    with pytest.raises(InputError, match=words):
        try_rows(load_model(fixtures / f"sklearn-1.6-{kind}.skops", trust=trust), PEOPLE.assign(job="clerk"))


def test_an_older_file_that_still_runs_gets_a_note(fixtures):
    scored = score(
        load_model(fixtures / "sklearn-1.6-plain.skops"), PEOPLE.dropna(), positive=(), label_values=()
    )
    assert "saved with scikit-learn 1.6.1" in scored.notes[0]
