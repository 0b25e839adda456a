import numpy as np
import pytest
import sklearn
from fairlearn.metrics import demographic_parity_difference
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

from fairdash.errors import InputError
from fairdash.mitigation.adversarial.estimator import AdversarialClassifier

FEATURES = ["skill", "district"]


@pytest.mark.slow
def test_it_fits_a_mixed_frame_by_position_and_predicts_the_labels(loans):
    train, test = loans[:6_000].sample(frac=1, random_state=0), loans[6_000:]
    model = clone(AdversarialClassifier(strengths=(3,), steps=250, threshold=0.5))
    with pytest.raises(NotFittedError):
        model.predict(test[FEATURES])
    model.fit(train[FEATURES], train["repaid"], sensitive_features=train["group"].to_numpy())
    selected = model.predict(test[FEATURES]) == "yes"
    assert model.score(test[FEATURES], test["repaid"]) > 0.7
    assert demographic_parity_difference(selected, selected, sensitive_features=test["group"]) < 0.07
    assert model.network_.features == ("skill", "district")


@pytest.mark.slow
def test_it_works_on_arrays_in_a_cross_validated_pipeline(loans):
    with sklearn.config_context(enable_metadata_routing=True):
        model = AdversarialClassifier(strengths=(1,), steps=60, threshold=0.5)
        model.set_fit_request(sensitive_features=True).set_score_request(sample_weight=True)
        pipeline = make_pipeline(
            OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan), model
        )
        routed = {"sensitive_features": loans["group"]}
        scores = cross_val_score(
            pipeline, loans[FEATURES], loans["repaid"], cv=2, params=routed, error_score="raise"
        )
    assert scores.min() > 0.7


def test_it_refuses_more_than_two_classes_and_warns_of_a_network_that_learned_nothing(loans):
    model, groups = AdversarialClassifier(strengths=(1,), steps=20, threshold=0.5), loans["group"]
    with pytest.raises(InputError, match="exactly two"):
        model.fit(loans[FEATURES], np.arange(len(loans)) % 3, sensitive_features=groups)
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        model.fit(loans[FEATURES], np.arange(len(loans)) % 5 == 0, sensitive_features=groups)


class GivenGroups(AdversarialClassifier):
    """scikit-learn's checks pass no groups, so here the rows take turns."""

    def fit(self, X, y, sample_weight=None):
        groups = np.arange(0 if y is None else len(np.asarray(y))) % 2
        return super().fit(X, y, sensitive_features=groups, sample_weight=sample_weight)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([GivenGroups(strengths=(1,), steps=40, threshold=0.5)])
def test_it_passes_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


def test_groups_too_small_to_compare_are_never_passed_off_as_treated(loans):
    few = loans[:40]
    with pytest.warns(ConvergenceWarning, match="Nothing was done about the gap"):
        model = AdversarialClassifier(steps=20).fit(
            few[FEATURES], few["repaid"], sensitive_features=few["group"]
        )
    assert model.sweep_ is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "state", [int, np.random.RandomState, np.random.default_rng], ids=["int", "legacy", "generator"]
)
def test_sparse_input_and_any_random_state_give_the_same_network_again(state, loans):
    rows = OneHotEncoder().fit_transform(loans[FEATURES].round(0).astype(str))

    def scores(matrix):
        model = AdversarialClassifier(strengths=(1,), steps=60, threshold=0.5, random_state=state(3))
        return model.fit(matrix, loans["repaid"], sensitive_features=loans["group"]).predict_proba(matrix)

    assert np.array_equal(scores(rows), scores(rows.toarray()))
