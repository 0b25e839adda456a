"""Features that a model should not learn from: ids, and columns that give away the outcome."""

import re

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.values import is_numeric

# A hint needs no more rows than this, and no reported figure comes from them.
_ROWS = 20_000


def looks_like_id(values: pd.Series) -> bool:
    """Whether nearly every row has its own text, or its own whole number in a run or a column named so."""
    values = values.iloc[:_ROWS].dropna()
    if len(values) < 20 or values.astype("str").nunique() < 0.98 * len(values):
        return False
    if not is_numeric(values):
        return True
    named = re.search(r"(\b|_)(?i:id|key|index|number|no|nr)$|[a-z]I[dD]$", str(values.name))
    return bool((values % 1 == 0).all() and (named or values.max() - values.min() < 2 * len(values)))


def _gives_away(values: pd.Series, labels: np.ndarray) -> bool:
    """Whether this column alone, learned on even rows, removes nine tenths of the errors on odd rows."""
    cells = values.rank(pct=True).mul(100).round() if is_numeric(values) else values.astype("str")
    codes = pd.factorize(cells, use_na_sentinel=False)[0]
    votes = np.bincount(codes[::2], weights=labels[::2] - 0.5, minlength=codes.max() + 1)
    guess = np.where(votes == 0, labels.mean() > 0.5, votes > 0)[codes[1::2]]
    rarer = min(labels[1::2].sum(), (~labels[1::2]).sum())
    return bool(rarer >= 10 and (guess != labels[1::2]).sum() <= 0.1 * rarer)


def feature_warnings(data: Dataset) -> tuple[str, ...]:
    sample = data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:_ROWS]))
    warnings = []
    for name in data.features:
        if looks_like_id(data.frame[name]):
            warnings.append(f'The feature "{name}" looks like an id. Take it off the features (--drop).')
        elif sample.labels is not None and _gives_away(sample.frame[name], sample.labels):
            warnings.append(
                f'The feature "{name}" gives away the outcome almost exactly. If it is not known when the '
                "decision is made, take it off the features (--drop)."
            )
    return tuple(warnings)
