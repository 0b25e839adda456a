from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

from fairdash.data.dataset import prepare
from fairdash.mitigation.adversarial.probes import PROBE_ROWS, portrait, probe, probe_rows
from fairdash.mitigation.adversarial.recipe import Outcomes
from fairdash.settings import Settings

SIZE = 3_000
random = np.random.default_rng(0)
GROUP, NOISE = random.integers(2, size=SIZE), random.normal(size=(SIZE, 2))
LABEL = random.random(SIZE) < 0.2 + 0.6 * GROUP
DATA = prepare(pd.DataFrame({"g": GROUP, "y": LABEL}), Settings(protected=("g",), label="y"))


def leakage(representation, outcomes=Outcomes.ALL):
    train, test = DATA.split(0.5, 0)
    return probe(train, test, *(representation[part.frame.index] for part in (train, test)), outcomes, seed=0)


def test_a_faint_shift_of_one_deviation_has_the_auc_that_theory_gives():
    found = leakage((NOISE + np.outer(GROUP, [1, 0])) * [1e-4, 1]).linear
    assert found.low < NormalDist().cdf(0.5**0.5) < found.high


def test_the_forest_finds_what_a_line_cannot():
    found = leakage(NOISE * (1 + 4 * GROUP[:, None]))
    assert found.linear.value < 0.56
    assert found.strongest is found.nonlinear
    assert found.nonlinear.value > 0.9


def test_knowing_the_outcome_leaks_only_for_parity():
    representation = NOISE + np.outer(LABEL, [5, 0])
    assert leakage(representation).strongest.value > 0.75
    assert leakage(representation, Outcomes.EACH).strongest.low < 0.5


def test_counts_reach_the_probes():
    table = pd.DataFrame({"g": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [900, 100, 200, 800]})
    data = prepare(table, Settings(protected=("g",), label="y", count="n"))
    representation = np.array([[0.0], [1], [0], [1]])
    found = probe(data, data, representation, representation, Outcomes.ALL, seed=0)
    assert (found.linear.value, found.nonlinear.value) == pytest.approx([(0.9 + 0.8) / 2] * 2)


def test_thinning_for_probes_keeps_small_groups_and_proportions():
    groups = np.r_[np.zeros(100_000, int), np.ones(50, int)]
    data = prepare(
        pd.DataFrame({"g": groups, "y": np.arange(len(groups)) % 2}), Settings(protected=("g",), label="y")
    )
    kept = probe_rows(data, seed=0)
    assert len(kept) < PROBE_ROWS
    assert np.bincount(kept.groups.codes, kept.mass) == pytest.approx([100_000, 50], rel=0.04)


def test_the_portraits_first_axis_is_the_widest():
    drawn = portrait(DATA, np.column_stack([NOISE, 20 * GROUP]), seed=0)
    assert abs(np.corrcoef(drawn.points[:, 0], drawn.groups)[0, 1]) > 0.99
