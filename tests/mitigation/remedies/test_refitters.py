import lightgbm
import numpy as np
import pytest
import xgboost
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

from fairdash.analysis.analysis import analyse
from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.source import Source
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.reweighing import reweigh
from fairdash.models.loading import as_model
from fairdash.storage.models import load_upload, model_from_bytes, model_to_bytes

FEATURES = ["skill", "savings", "district"]


def pipeline(last):
    columns = make_column_transformer(
        (StandardScaler(), ["skill", "savings"]), (OneHotEncoder(), ["district"])
    )
    return lambda table: make_pipeline(columns, clone(last)).fit(table[FEATURES], table.repaid)


def boosted(estimator, to_bytes=None):
    def fit(table):
        fitted = clone(estimator).fit(table[FEATURES].astype({"district": "category"}), table.repaid == "yes")
        return load_upload(bytes(to_bytes(fitted)), "model") if to_bytes else fitted

    return fit


XGBOOST = xgboost.XGBClassifier(
    n_estimators=12, max_depth=3, learning_rate=0.15, enable_categorical=True, n_jobs=1
)
LIGHTGBM = lightgbm.LGBMClassifier(n_estimators=12, num_leaves=7, learning_rate=0.15, verbose=-1, n_jobs=1)
MAKERS = {
    "logistic": pipeline(LogisticRegression(class_weight={"yes": 2, "no": 1})),
    "margins": pipeline(LinearSVC()),
    "no weights": pipeline(KNeighborsClassifier(15)),
    "xgboost": boosted(XGBOOST),
    "xgboost file": boosted(XGBOOST, lambda fitted: fitted.get_booster().save_raw("json")),
    "lightgbm": boosted(LIGHTGBM),
    "lightgbm file": boosted(LIGHTGBM, lambda fitted: fitted.booster_.model_to_string().encode()),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", MAKERS)
def test_a_refit_is_the_users_own_kind_of_model(kind, loans, settings):
    table = loans.head(1_500)
    start = Start.of(analyse(Source("t", table, loans.tail(200), as_model(MAKERS[kind](table))), settings))
    train, refitter = start.training_rows, start.refitter

    def scores(model):
        return with_model_scores(train, model).scores

    assert start.stands_in is None
    assert scores(refitter.fit(train)) == pytest.approx(train.scores, abs=2e-3)
    assert scores(refitter.fit(train, regularization=2)).std() < 0.95 * train.scores.std()
    in_b = (table.group == "b").to_numpy()
    assert scores(refitter.fit(reweigh(train)))[in_b].mean() > train.scores[in_b].mean() + 0.02

    without = refitter.fit(train, without=("savings", "district"))
    stored = model_from_bytes(model_to_bytes(without), "stored", confirmed=True)
    assert stored.features == ("skill",)
    assert stored.predict_proba(table[["skill"]])[:, 1] == pytest.approx(scores(without))
    assert np.corrcoef(scores(without), table.skill)[0, 1] > 0.85


@pytest.mark.slow
def test_a_function_cannot_be_refitted_but_is_corrected(searched, loans):
    model = as_model(lambda rows: 1 / (1 + np.exp(-2 * rows.skill - rows.savings)))
    result = searched(loans, model=model)
    assert Start.of(result.analysis).stands_in == "it does not say how it was trained"
    assert result.chosen.name.startswith("Scores adjusted")


@pytest.mark.slow
def test_a_model_that_memorized_the_training_people_is_corrected_by_its_refits_scores(searched, loans, fresh):
    forest = pipeline(RandomForestClassifier(15, random_state=0))(loans)
    result = searched(loans, "equal_opportunity", test=fresh, model=as_model(forest))
    in_use = result.log.tried[0]
    assert forest.score(loans[FEATURES], loans.repaid) > 0.98
    assert in_use.validation_accuracy == pytest.approx(in_use.accuracy.value, abs=0.02)
    assert result.effect.after.criteria["equal_opportunity"].gap < 0.06 < 0.1 < in_use.gap.value
