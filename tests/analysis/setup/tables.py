"""Small synthetic tables whose rates are exact."""

import numpy as np
import pandas as pd


def with_rates(women, men, *, size=200, column="hired", yes=1, no=0, seed=0):
    """`size` women and as many men, of whom exactly these shares have a yes. The rows are shuffled."""
    said = [yes if at < round(share * size) else no for share in (women, men) for at in range(size)]
    frame = pd.DataFrame({"sex": ["F"] * size + ["M"] * size, column: said})
    return frame.sample(frac=1, random_state=seed).reset_index(drop=True)


def scored(size=100):
    """Each sex has half of its scores at 50 or more, but 6 of 100 women and 25 of 100 men reach 85."""
    women = np.r_[np.linspace(1, 49, 50), np.linspace(50, 84, 44), np.linspace(85, 99, 6)]
    men = np.r_[np.linspace(1, 49, 50), np.linspace(50, 84, 25), np.linspace(85, 99, 25)]
    repeats = size // 100
    return pd.DataFrame(
        {"sex": np.repeat(["F", "M"], size), "score": np.r_[[*women] * repeats, [*men] * repeats]}
    )


def noise(size, seed=0):
    return np.random.default_rng(seed).normal(size=size)
