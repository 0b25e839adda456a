import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.builtin import Builtin
from fairdash.goal import Aim, Goal
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.remedies.retraining import RetrainingInput, retrain
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.settings import Settings


@pytest.fixture(scope="session")
def loans():
    """Synthetic. Skill is the same in both groups, but b's outcomes are worse, and the district gives b away."""
    random, size = np.random.default_rng(0), 8_000
    second, skill = random.random(size) < 0.4, random.normal(size=size)
    return pd.DataFrame(
        {
            "group": np.where(second, "<b>b</b> $1", "=a"),
            "skill": skill.round(1),
            "district": np.where(second ^ (random.random(size) < 0.05), "south", "north"),
            "repaid": np.where(2 * skill + 1.5 - 3 * second + random.logistic(size=size) > 0, "yes", "no"),
        }
    )


@pytest.fixture(scope="session")
def settings():
    return Settings(protected=("group",), label="repaid", builtin=Builtin.LOGISTIC)


@pytest.fixture(scope="session")
def analysis(loans, settings):
    return analyse(Source("loans.csv", loans), settings)


@pytest.fixture(scope="session")
def result(analysis):
    return Retraining.of_run(
        retrain(
            RetrainingInput.of(analysis),
            Goal(Aim.DEMOGRAPHIC_PARITY, same_rate=True),
            Recipe(strengths=(0.1, 3), steps=300),
        ),
        analysis,
    )
