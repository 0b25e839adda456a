import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from fairdash.builtin import Builtin
from fairdash.data.dataset import prepare
from fairdash.models.builtin import train_builtin
from fairdash.settings import Settings
from fairdash.storage.models import load_model

RANDOM = np.random.default_rng(0)
ROWS = 600
FEATURES = pd.DataFrame(
    {
        "test": RANDOM.normal(size=ROWS),
        "job": RANDOM.choice(["clerk", "nurse", "driver", None], ROWS),
        "years": np.where(RANDOM.random(ROWS) < 0.2, np.nan, RANDOM.integers(0, 30, ROWS)),
    }
)
MERIT = (
    FEATURES["test"]
    + (FEATURES["job"] == "nurse")
    + FEATURES["years"].fillna(40) / 20
    + RANDOM.normal(size=ROWS)
)


def scikit_learns(kind):
    if kind == Builtin.BOOSTING:
        model = HistGradientBoostingClassifier(
            categorical_features=["job"], max_leaf_nodes=4, early_stopping=False
        )
        return make_pipeline(model)
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    return make_pipeline(
        make_column_transformer((numbers, ["test", "years"]), (OneHotEncoder(), ["job"])),
        LogisticRegression(),
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Builtin.LOGISTIC, Builtin.BOOSTING])
@pytest.mark.parametrize("cuts", [[1], [0.5, 2]], ids=["two classes", "three classes"])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_scores_are_scikit_learns(kind, cuts, weighted):
    weights = np.random.default_rng(1).lognormal(size=ROWS) if weighted else np.ones(ROWS)
    table = FEATURES.assign(y=np.digitize(MERIT, cuts), g="a", w=weights, empty=np.nan)
    model = train_builtin(
        prepare(table, Settings(protected=("g",), label="y", positive=("1",), weight="w")), kind
    )
    theirs = scikit_learns(kind)
    theirs.fit(FEATURES, table["y"], **{f"{theirs.steps[-1][0]}__sample_weight": weights / weights.mean()})
    assert model.predict_proba(table) == pytest.approx(theirs.predict_proba(FEATURES), abs=1e-6)


@pytest.mark.parametrize("name", ["built_in_v1", "imported_v1"])
def test_a_version_1_file_scores_as_it_did(name, fixtures):
    rows = pd.DataFrame({"test": [1.0, np.nan if name == "built_in_v1" else 0.0], "job": ["Nurse", "pilot"]})
    model = load_model(fixtures / f"{name}.fairdash")
    # Built in: -1 + 2 * (1 - 0.5) + 1 + 0.25, and -1 + 0.5 + 0 - 0.25. Imported: 2 * test - 1.
    log_odds = [1.25, -0.75] if name == "built_in_v1" else [1, -1]
    assert model.predict_proba(rows[list(model.features)])[:, -1] == pytest.approx(
        1 / (1 + np.exp(-np.array(log_odds)))
    )
