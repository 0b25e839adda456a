"""Seeded synthetic people for the speed and memory benchmarks."""

import numpy as np
import pandas as pd


def synthetic_people(rows: int, *, groups: int = 8, seed: int = 0) -> pd.DataFrame:
    """Five columns. Groups are uneven and differ in base rate, and nearly every score is distinct."""
    random = np.random.default_rng(seed)
    sizes = np.linspace(1, 4, groups)
    codes = random.choice(groups, rows, p=sizes / sizes.sum())
    score = 1 / (1 + np.exp(-random.normal(np.linspace(-0.8, 0.4, groups)[codes], 1.3)))
    names = pd.Index([f"group {code + 1}" for code in range(groups)])
    return pd.DataFrame(
        {
            "group": names.take(codes),
            "label": (random.random(rows) < score).astype(int),
            "score": score,
            "age": random.integers(18, 80, rows),
            "income": random.lognormal(10, 0.6, rows).round(),
        }
    )
