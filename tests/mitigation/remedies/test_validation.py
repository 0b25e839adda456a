import numpy as np
import pytest

from fairdash.data.dataset import prepare
from fairdash.data.splits import Split
from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.mitigation.remedies.bounds import Bounds
from fairdash.mitigation.remedies.folds import Folds
from fairdash.mitigation.remedies.validation import Validated, pick


def bounds(size, max_gap, ratio=False):
    cells = GroupCells(np.array([[0, 0], [1, 1]]), np.array([0, 0]), ())
    return Bounds(cells, np.array([0, 1]), np.array([1, 0]), np.full(2, size), max_gap, ratio)


# At rates of one half the standard error of the difference is the root of 1 / (2 * size).
@pytest.mark.parametrize(
    ("size", "max_gap", "ratio", "allowed"),
    [
        (20_000, 0.02, False, 0.015),
        (2_000, 0.02, False, 0.01),
        (50, 0.02, False, 0.05),
        (5_000, 0.2, True, 0.09),
    ],
)
def test_the_bound_allows_for_noise(size, max_gap, ratio, allowed):
    assert bounds(size, max_gap, ratio).allowed(np.array([0.5, 0.5])) == pytest.approx([allowed] * 2)


def test_a_gap_seen_on_fewer_people_must_be_smaller():
    rates, limits = np.array([0.506, 0.494]), bounds(20_000, 0.02)
    assert limits.shortfall(rates, np.full(2, 20_000)) == pytest.approx(-0.6, abs=0.01)
    assert limits.shortfall(rates, np.full(2, 5_000)) == pytest.approx(0.4, abs=0.01)


def test_a_correction_shrinks_with_the_noise_of_the_gap():
    # 50 people each at 70% and 30%, with two imaginary ones: 36 and 16 of 52.
    variance = 2 * (36 / 52) * (16 / 52) / 50
    rates, plain = np.array([0.7, 0.3]), bounds(50, 0.02)
    excess = 0.4 - variance**0.5 / 2
    assert plain.shrunk(rates).allowed(rates) - plain.allowed(rates) == pytest.approx(
        [excess * variance / 0.4**2, 0]
    )


def test_a_gap_is_clear_at_196_standard_errors_above_the_aim():
    limits = bounds(5_000, 0.02)
    assert limits.clear == pytest.approx(1.96, abs=0.001)
    assert limits.above_aim(np.array([0.52, 0.48])) == pytest.approx([2, -6], abs=0.01)


def one(gain, shortfall, error=0.0, sound=True, spared=0):
    return Validated(
        1,
        0,
        0,
        gain,
        error,
        shortfall,
        promising=True,
        sound=sound,
        meets=sound and shortfall <= spared,
        improves=sound,
    )


@pytest.mark.parametrize(
    ("measured", "picked"),
    [
        ([one(0, 9), one(-0.03, -2), one(-0.02, -0.1), one(-0.01, 0.1)], 2),
        ([one(0, -1), one(0.002, -1, error=0.003)], 0),
        ([one(0, 9), one(-0.05, 2), one(-0.02, 2.4), one(-0.01, 3)], 2),
        ([one(0, 9), one(-0.01, -5, sound=False)], 0),
        ([one(-0.02, 0), one(-0.015, 1, spared=2)], 0),
        ([one(-0.06, 0), one(-0.015, 1, spared=2)], 1),
    ],
    ids=[
        "most accurate that meets",
        "luck does not unseat",
        "as close and more accurate",
        "collapsed",
        "cheap",
        "dear",
    ],
)
def test_pick(measured, picked):
    assert pick(measured) == picked


def test_the_first_fold_is_whom_a_network_keeps_for_validation(loans, settings):
    train = prepare(loans, settings)
    folds = Folds.of(train, seed=3)
    kept = train.split(0.2, Split.VALIDATION.seed(3))[1]
    assert folds.people.frame.index[folds.fold == 0].equals(kept.frame.index)
    assert sorted(folds.people.frame.index) == list(range(len(loans)))
    assert np.bincount(folds.fold).tolist() == [1_200] * 5
