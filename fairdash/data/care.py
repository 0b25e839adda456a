"""Synthetic patients, of whom one group has less spent on it at the same illness."""

import numpy as np
import pandas as pd

GROUPS = ("A", "B")
ILLNESS = "conditions_next_year"


def make_care(size: int = 12_000, *, spending_gap: float = 0.3, seed: int = 0) -> pd.DataFrame:
    """Draw patients whose illness has nothing to do with their group.

    Cost follows illness, but in group B, which is 30% of the patients, it is lower by the share `spending_gap`, in
    both years alike. So last year's cost predicts next year's well in both groups.
    """
    random = np.random.default_rng(seed)
    in_b = random.random(size) < 0.3
    age = random.integers(30, 86, size)
    illness = random.gamma(2.5, 0.4 + (age - 30) / 55)

    def noise(spread: float) -> np.ndarray:
        return random.lognormal(-(spread**2) / 2, spread, size)

    usual_cost = (1_000 + 2_500 * illness) * (1 - spending_gap * in_b) * noise(0.2)
    return pd.DataFrame(
        {
            "group": np.array(GROUPS)[in_b.astype(int)],
            "age": age,
            "conditions_last_year": (illness * noise(0.2)).round().astype(int),
            "cost_last_year": (usual_cost * noise(0.1)).round(-1).astype(int),
            "cost_next_year": (usual_cost * noise(0.35)).round(-1).astype(int),
            ILLNESS: (illness * noise(0.25)).round().astype(int),
        }
    )
