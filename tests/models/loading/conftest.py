import pickle

import numpy as np
import pandas as pd
import pytest

from fairdash.models.scoring import score


@pytest.fixture(scope="session")
def applicants():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "years worked": random.integers(0, 30, 300),
            "job": random.choice(["clerk", "nurse", "driver"], 300),
            "test": random.normal(size=300),
        }
    )
    merit = frame["test"] + 2 * (frame["job"] == "nurse") + frame["years worked"] / 15
    return frame, (merit + random.normal(size=300) > 1.5).to_numpy().astype(int)


@pytest.fixture
def scores_of(applicants):
    """Scores from a table in another column order, after the trip that a model makes to a job's process."""

    def scores(model, *, rows=slice(None), positive=("1",), values=("0", "1"), **options):
        table = applicants[0].iloc[rows, ::-1].assign(id=1)
        sent = pickle.loads(pickle.dumps(model))
        return score(sent, table, positive=positive, label_values=values, **options).scores

    return scores
