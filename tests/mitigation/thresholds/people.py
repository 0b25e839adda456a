"""Small synthetic tables, and rates worked out from the decisions on their rows."""

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.settings import Settings

# At threshold 2, a has 70 of 100 selected and b 40 of 100.
COUNTS = pd.DataFrame(
    [
        *[("a", 1, 0, 25), ("a", 1, 1, 5), ("a", 2, 0, 10), ("a", 2, 1, 20), ("a", 3, 0, 5), ("a", 3, 1, 35)],
        *[("b", 0, 0, 30), ("b", 1, 0, 18), ("b", 1, 1, 12), ("b", 3, 0, 10), ("b", 3, 1, 30)],
    ],
    columns=["g", "s", "y", "n"],
)


def table(seed, *, groups=3, size=150, levels=6):
    """Groups with their own base rates and noise. `levels` distinct scores, or with None all distinct."""
    random = np.random.default_rng(seed)
    g = np.repeat(np.arange(groups), size)
    y = random.random(len(g)) < random.uniform(0.35, 0.65, groups)[g]
    s = y * random.uniform(0.8, 2, groups)[g] + random.normal(random.uniform(-0.5, 0.5, groups)[g])
    s = 1 / (1 + np.exp(0.7 - s))
    return pd.DataFrame(
        {
            "g": [f"g{code:03}" for code in g],
            "y": y.astype(int),
            "s": s if levels is None else np.floor(s * levels) / levels,
            "w": random.uniform(0.2, 3, len(g)),
            "n": random.integers(1, 5, len(g)),
        }
    )


def analysis(frame, **settings):
    """The counts and weights play no part unless they are named."""
    roles = {"protected": ("g",), "label": "y", "score": "s", "policy_holdout": 0.0}
    roles["confirm"] = tuple(frame.columns.intersection(["n", "w"]))
    return analyse(Source("people", frame), Settings(**roles | settings))


def chances(frame, policy):
    """Each row's chance of selection."""
    rules = {key[0]: rule for key, rule in policy.rules}
    return np.array(
        [
            sum(chance for cut, chance in zip(rules[g].thresholds, rules[g].chances, strict=True) if s >= cut)
            for g, s in zip(frame.g, frame.s, strict=True)
        ],
        dtype=float,
    )


def gap(frame, selected, among=None):
    rows = slice(None) if among is None else (frame.y == among).to_numpy()
    return np.ptp(pd.Series(selected[rows]).groupby(frame.g.to_numpy()[rows]).mean())
