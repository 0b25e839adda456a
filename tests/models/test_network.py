import json
import math

import numpy as np
import pandas as pd
import pytest

from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.models.network import train_network
from fairdash.models.network.learner import Inputs, Learner, train_plain
from fairdash.settings import Settings
from fairdash.storage.models import model_from_bytes, model_to_bytes


@pytest.fixture
def stored(fixtures):
    return (fixtures / "network_v1.fairdash").read_bytes()


def test_a_version_1_file_scores_as_worked_out_by_hand(stored):
    network = model_from_bytes(stored, "network")
    rows = pd.DataFrame({"job": ["Cook", "pilot", None], "other": 1, "years": [10, 0, None]})
    expected = [1 / (1 + math.exp(0.5 - 2 * math.tanh(hidden))) for hidden in (1.25, 0, 0.25)]
    assert network.predict_proba(rows)[:, 1] == pytest.approx(expected)
    assert (network.classes, network.threshold, network.features) == (("no", "yes"), 0.6, ("years", "job"))
    assert json.loads(model_to_bytes(network)) == json.loads(stored)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 2', "Upgrade fairdash"),
        (b"fairdash network", b"something else", "is not a model"),
        (b"[[2.0]]", b"[[2.0, 1.0]]", "do not fit together"),
        (b"[[2.0]]", b"[[NaN]]", "layers.2.weights.*finite"),
        (b"[0.0, 10.0]", b"[10.0, 0.0]", "do not rise"),
        (b"0.6", b"6", '"threshold"'),
        (b'[[2.0]], "biases": [-0.5]', b'[[2.0], [1.0]], "biases": [0, 0]', "one score"),
    ],
)
def test_a_damaged_file_is_refused(stored, old, new, message):
    with pytest.raises(InputError, match=message):
        model_from_bytes(stored.replace(old, new), "network")


def mixed(size=1_500):
    """The outcome is an exclusive or, which no linear model can learn."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=size), "job": random.choice(["a", "b"], size), "g": "all"})
    frame["y"] = (frame["x"] > 0) ^ (frame["job"] == "a")
    frame.loc[::50, "x"] = np.nan
    return prepare(frame, Settings(protected=("g",), label="y"))


@pytest.mark.slow
def test_the_built_in_network_learns_an_interaction_and_survives_its_file():
    train, test = mixed().split(0.3, 0)
    network = train_network(train, seed=0)
    scores = network.predict_proba(test.frame)
    assert np.mean((scores[:, 1] >= 0.5) == test.labels) > 0.93
    assert (model_from_bytes(model_to_bytes(network), "network").predict_proba(test.frame) == scores).all()


def test_numpy_scores_as_torch_does():
    inputs = Inputs.of(mixed(300))
    learner = Learner(inputs, copies=2, steps=30, random=np.random.default_rng(0))
    for step in range(30):
        learner.step(step)
    expected = learner.scores(inputs)[1]
    assert expected.std() > 0.001
    assert learner.network(1).predict_proba(inputs.data.frame)[:, 1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("role", ["count", "weight"])
def test_counts_and_weights_reach_training(role):
    table = pd.DataFrame({"x": list("aabb"), "y": [1, 0, 1, 0], "n": [9, 1, 2, 8], "g": "all"})
    data = prepare(
        pd.concat([table] * 500, ignore_index=True), Settings(protected=("g",), label="y", **{role: "n"})
    )
    scores = train_plain(Inputs.of(data), seed=0, steps=300).predict_proba(table)[::2, 1]
    assert scores == pytest.approx([0.9, 0.2], abs=0.07)
