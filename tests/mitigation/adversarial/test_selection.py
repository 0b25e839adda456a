import numpy as np
import pandas as pd
import pytest

from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Checkpoint, Health, Measures, choose, health_of, measure
from fairdash.settings import Settings


def checkpoint(strength, loss, gap, *, margin=0.01, training_gap=0.0, health=Health.SOUND):
    validation, training = (Measures(loss, 0.8, 0.7, value, margin, health) for value in (gap, training_gap))
    return Checkpoint(strength, 100, None, validation, training)


@pytest.mark.parametrize(
    ("checkpoints", "strength"),
    [
        pytest.param(
            [checkpoint(1, 0.3, 0.045), checkpoint(2, 0.4, 0.035), checkpoint(3, 0.5, 0)], 2, id="margin"
        ),
        pytest.param(
            [checkpoint(1, 0.3, 0, training_gap=0.09), checkpoint(2, 0.4, 0.03)], 2, id="lucky validation"
        ),
        pytest.param(
            [checkpoint(1, 0.4, 0.2), checkpoint(2, 0.3, 0, health=Health.COLLAPSED)], 1, id="collapsed"
        ),
        pytest.param(
            [checkpoint(1, 0.3, 0.2), checkpoint(2, 0.4, 0.104), checkpoint(3, 0.5, 0.1)], 2, id="none clears"
        ),
        pytest.param(
            [checkpoint(1, 0.4, 0.01), checkpoint(2, 0.4001, 0.01), checkpoint(3, 0.5, 0)], 2, id="same loss"
        ),
        pytest.param(
            [checkpoint(1, 0.3, 0.15, training_gap=0.1), checkpoint(2, 0.4, 0.3)],
            1,
            id="overfitted training gap",
        ),
    ],
)
def test_the_choice(checkpoints, strength):
    assert choose(checkpoints, 0.05).strength == strength


@pytest.fixture
def data():
    frame = pd.DataFrame(
        {"g": list("aaabbb"), "y": [1, 1, 0, 1, 0, 0], "n": [4_000, 1_000, 5_000, 4_990, 10, 5_000]}
    )
    return prepare(frame, Settings(protected=("g",), label="y", count="n"))


def test_measures_count_people(data):
    found = measure(data, np.array([0.9, 0.4, 0.1, 0.9, 0.6, 0.1]), GroupCells.of(data, Outcomes.ALL), 0.5)
    assert (found.accuracy, found.gap) == pytest.approx((1 - 1_010 / 20_000, 0.1))
    assert found.margin == pytest.approx((0.24 / 10_000 + 0.25 / 10_000) ** 0.5, rel=0.01)


@pytest.mark.parametrize(
    ("scores", "health"),
    [
        ([0.9, 0.4, 0.1, 0.9, 0.6, 0.1], Health.SOUND),
        ([0.4, 0.6, 0.4, 0.4, 0.4, 0.4], Health.COLLAPSED),
        ([0.6] * 6, Health.COLLAPSED),
        ([0.51, 0.51, 0.51, 0.49, 0.49, 0.49], Health.DIVERGED),
        ([1.0, 0.0, 0.0, 1.0, 0.0, 0.0], Health.DIVERGED),
        ([np.nan] * 6, Health.DIVERGED),
    ],
)
def test_collapse_and_divergence_are_detected(data, scores, health):
    assert health_of(data, np.array(scores), 0.5) == health


def test_a_volume_that_was_asked_for_is_no_collapse(data):
    # It selects 1,000 of 20,000, where half have the outcome.
    scores = np.array([0.55, 0.6, 0.4, 0.55, 0.4, 0.4])
    assert health_of(data, scores, 0.6) == Health.COLLAPSED
    assert health_of(data, scores, 0.6, share=0.05) == Health.SOUND


@pytest.mark.parametrize(
    "fault",
    [
        {"strengths": ()},
        {"strengths": (-1,)},
        {"steps": 0},
        {"threshold": 5},
    ],
)
def test_a_recipe_refuses_what_cannot_work(fault):
    with pytest.raises(InputError, match=r"[Gg]ive"):
        Recipe(**fault)
