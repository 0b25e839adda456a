from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.errors import InputError
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.mitigation.remedies import new_models
from fairdash.mitigation.remedies.result import find_alternatives
from fairdash.settings import Settings


def applicants(size, seed=0):
    """Synthetic. Group b repays less often and mostly lives in the south; skill is the same in both groups."""
    random = np.random.default_rng(seed)
    second, skill = random.random(size) < 0.4, random.normal(size=size)
    savings = random.normal(-0.8 * second)
    chance = 1 / (1 + np.exp(-(2 * skill + savings + 0.8 - 1.2 * second)))
    return pd.DataFrame(
        {
            "group": np.where(second, "b", "a"),
            "skill": skill.round(2),
            "savings": savings.round(2),
            "district": np.where(second ^ (random.random(size) < 0.12), "south", "north"),
            "repaid": np.where(random.random(size) < chance, "yes", "no"),
        }
    )


@pytest.fixture(scope="session")
def make():
    return applicants


@pytest.fixture(scope="session")
def loans():
    return applicants(6_000)


@pytest.fixture(scope="session")
def fresh():
    return applicants(40_000, seed=1)


@pytest.fixture(scope="session")
def settings():
    return Settings(protected=("group",), label="repaid", builtin=Builtin.LOGISTIC)


@pytest.fixture(scope="session")
def searched(settings):
    """A search on a table. Unless `allow` says otherwise it only corrects, which is quick."""

    def run(frame, criterion="demographic_parity", *, test=None, model=None, goal=None, **changes):
        analysis = analyse(Source("loans.csv", frame, test, model), replace(settings, **changes))
        asked = {"max_gap": 0.03, "allow": (AttributeUse.INFERS,)} | (goal or {})
        return find_alternatives(analysis, Goal(Aim(criterion), **asked))

    return run


@pytest.fixture(scope="session")
def whole(searched, loans, fresh):
    """Every method, judged on so many fresh people that their noise hardly matters."""
    return searched(loans, test=fresh, goal={"allow": tuple(AttributeUse)})


@pytest.fixture
def no_network(monkeypatch):
    """The network takes seconds, and is the same whatever the user's model."""

    def refuse(*_, **__):
        raise InputError("left out of this test")

    monkeypatch.setattr(new_models, "sweep", refuse)
