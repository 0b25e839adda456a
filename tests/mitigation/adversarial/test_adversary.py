import numpy as np
import pandas as pd
import pytest
import torch

from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.mitigation.adversarial.adversary import Adversary, reverse_gradient
from fairdash.mitigation.adversarial.cells import GroupCells, adversary_mass
from fairdash.mitigation.adversarial.recipe import Outcomes
from fairdash.models.network.learner import BATCH
from fairdash.settings import Settings


@pytest.fixture
def data():
    """By group, the people with a negative and a positive outcome."""
    sizes = {"a": (6_000, 3_000), "b": (800, 200), "c": (100, 29), None: (500, 500)}
    rows = [(group, outcome, pair[outcome]) for group, pair in sizes.items() for outcome in (0, 1)]
    return prepare(pd.DataFrame(rows, columns=list("gyn")), Settings(protected=("g",), label="y", count="n"))


def seen(data, outcomes=Outcomes.ALL, *, people=None, balanced=False):
    cells = GroupCells.of(data, outcomes)
    return adversary_mass(data, cells, people=people, balanced=balanced, random=np.random.default_rng(0))


def test_the_gradient_comes_back_times_minus_the_strength():
    values = torch.tensor([1.0, 2.0]).repeat(3, 1, 1).requires_grad_()
    passed = reverse_gradient(values, torch.tensor([0.0, 0.5, 3.0]))
    passed.square().sum().backward()
    assert torch.equal(passed, values)
    assert values.grad.tolist() == [[[0, 0]], [[-1, -2]], [[-6, -12]]]


def test_the_encoder_gets_minus_the_strength_times_the_slope_of_the_adversarys_loss(data):
    def penalty(representation):
        cells, random = GroupCells.of(data, Outcomes.ALL), np.random.default_rng(0)
        adversary = Adversary(
            cells,
            cells.of_rows(data),
            seen(data),
            strengths=(0, 2.5),
            slack=0,
            steps=10,
            random=random,
        )
        adversary.learn = lambda step: None  # The slope is that of a fixed adversary.
        return adversary.penalty(9, representation, torch.zeros(2, 1, BATCH))

    start = torch.randn(2, 4, BATCH, generator=torch.Generator().manual_seed(0)).requires_grad_()
    penalty(start).backward()
    direction = start.grad.sign()
    slope = (penalty(start + 0.01 * direction) - penalty(start - 0.01 * direction)).item() / 0.02
    assert not start.grad[0].any()
    assert slope < 0
    assert (start.grad * direction).sum().item() == pytest.approx(-2.5 * slope, rel=0.02)


@pytest.mark.parametrize(
    ("outcomes", "expected", "exempt"),
    [
        (Outcomes.ALL, [6_000, 3_000, 800, 200, 100, 29, 0, 0], ("g (missing)",)),
        (Outcomes.POSITIVE, [0, 3_000, 0, 200, 0, 0, 0, 0], ("c", "g (missing)")),
        (Outcomes.NEGATIVE, [6_000, 0, 800, 0, 100, 0, 0, 0], ("g (missing)",)),
        (Outcomes.EACH, [6_000, 3_000, 800, 200, 100, 0, 0, 0], ("c", "g (missing)")),
    ],
)
def test_the_adversary_sees_its_outcomes_but_no_tiny_or_unknown_group(data, outcomes, expected, exempt):
    assert seen(data, outcomes).tolist() == expected
    assert GroupCells.of(data, outcomes).exempt == exempt


def test_balancing_evens_the_groups_and_keeps_their_base_rates(data):
    assert seen(data, balanced=True) == pytest.approx([2 / 3, 1 / 3, 0.8, 0.2, 100 / 129, 29 / 129, 0, 0])


def test_a_limit_draws_that_many_people_in_proportion_or_evenly(data):
    assert seen(data, people=1_000).reshape(-1, 2).sum(axis=1) == pytest.approx(
        [889, 99, 13, 0], rel=0.1, abs=20
    )
    rows = data.take(np.arange(8).repeat(data.counts.astype(int)))
    rows = prepare(rows.frame, Settings(protected=("g",), label="y"))
    drawn = np.bincount(rows.groups.codes, seen(rows, people=300, balanced=True) > 0)
    assert drawn == pytest.approx([100, 100, 100, 0], abs=25)


def test_two_groups_of_some_size_are_needed(data):
    with pytest.raises(InputError, match="two groups that each have 30 people who have the outcome"):
        GroupCells.of(data.take(data.groups.codes > 0), Outcomes.POSITIVE)
