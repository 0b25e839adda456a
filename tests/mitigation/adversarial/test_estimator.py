import numpy as np
import pytest
import sklearn
from fairlearn.metrics import demographic_parity_difference
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from fairdash.errors import InputError
from fairdash.mitigation.adversarial.estimator import AdversarialClassifier

FEATURES = ["skill", "district"]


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


def test_it_refuses_more_than_two_classes_and_a_network_that_learned_nothing(loans):
    model, groups = AdversarialClassifier(strengths=(1,), steps=20, threshold=0.5), loans["group"]
    with pytest.raises(InputError, match="exactly two"):
        model.fit(loans[FEATURES], np.arange(len(loans)) % 3, sensitive_features=groups)
    with pytest.raises(InputError, match="collapsed"):
        model.fit(loans[FEATURES], np.arange(len(loans)) % 5 == 0, sensitive_features=groups)
