import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

import fairdash
from fairdash.metrics.curves import auc, mean_scores, roc, score_bands
from fairdash.metrics.tally import CumulativeCounts


def tally(frame, **options):
    return fairdash.audit(frame.assign(g="a"), protected="g", label="y", score="s", **options).tally


def test_auc_and_roc_equal_scikit_learns_with_ties_and_weights():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"s": random.random(500).round(1), "w": random.lognormal(size=500)})
    frame["y"] = random.random(500) < frame["s"]
    steps = tally(frame, weight="w").steps[0]
    assert auc(*steps).value == pytest.approx(roc_auc_score(frame["y"], frame["s"], sample_weight=frame["w"]))
    false, true, _ = roc_curve(frame["y"], frame["s"], sample_weight=frame["w"], drop_intermediate=False)
    np.testing.assert_allclose(
        [roc(*steps).false_positive_rate, roc(*steps).true_positive_rate], [false, true], atol=1e-12
    )


@pytest.mark.parametrize("size", [8, 200])
def test_auc_intervals_cover_the_truth(size):
    random = np.random.default_rng(0)
    # Unit normals √2 apart have an AUC of Φ(1).
    found = [
        auc(
            CumulativeCounts.of(random.normal(size=300)),
            CumulativeCounts.of(random.normal(2**0.5, size=size)),
        )
        for _ in range(400)
    ]
    assert np.mean([one.low <= 0.841345 <= one.high for one in found]) >= 0.93


def test_perfect_separation_of_few_people_is_not_certain():
    found = auc(CumulativeCounts.of(np.array([1.0, 2.0])), CumulativeCounts.of(np.array([3.0, 4.0])))
    assert found.value == 1
    assert found.low < 0.5


def test_calibration_bands_by_hand():
    found = tally(pd.DataFrame({"s": [0, 0.1, 0.2, 0.7, 1.0], "y": [0, 0, 1, 1, 1]}))
    assert score_bands(found, bands=2).outcome_rates(0).rate == pytest.approx([1 / 3, 1])
    assert mean_scores(found, 0, bands=2) == pytest.approx([0.1, 0.85])
