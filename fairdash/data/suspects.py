"""Signs in a column's values: that it is an id, or gives away the outcome or the group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.dates import holds_dates
from fairdash.data.values import codes_of, is_numeric
from fairdash.data.vocabulary import IDS, words_in

# A hint needs no more rows than this, and no reported figure comes from them.
_ROWS = 20_000
_RESTATED = 0.03
_TEXTS, _LONG_TEXT = 1_000, 100


def looks_like_id(values: pd.Series) -> bool:
    """Whether nearly every row has its own text, or its own whole number in a run or a column named so."""
    values = values.iloc[:_ROWS].dropna()
    if len(values) < 20 or holds_dates(values) or codes_of(values).max() + 1 < 0.98 * len(values):
        return False
    if not is_numeric(values):
        return True
    named = IDS.occur_in(" ".join(words_in(str(values.name))[-1:])) or values.name == "index"
    return bool((values % 1 == 0).all() and (named or values.max() - values.min() < 2 * len(values)))


def looks_like_free_text(values: pd.Series) -> bool:
    """Whether most rows have a long text of their own, as with CVs. A model here could only take each as a category."""
    if is_numeric(values):
        return False
    texts = values.dropna().head(_TEXTS).astype("str")
    return len(texts) >= 20 and texts.str.len().median() > _LONG_TEXT and texts.nunique() > len(texts) / 2


def levels_of(values: pd.Series) -> np.ndarray:
    many = is_numeric(values) and values.nunique() > 200
    return codes_of(values.rank(pct=True).mul(200).round() if many else values)


def gives_away(codes: np.ndarray, labels: np.ndarray, *, leaving: float = 0.1) -> bool:
    """Whether these levels, learned on even rows, remove all but this share of the errors on odd rows."""
    votes = np.bincount(codes[::2], weights=labels[::2] - 0.5, minlength=codes.max() + 1)
    guess = np.where(votes == 0, labels.mean() > 0.5, votes > 0)[codes[1::2]]
    rarer = min(labels[1::2].sum(), (~labels[1::2]).sum())
    return bool(rarer >= 10 and (guess != labels[1::2]).sum() <= leaving * rarer)


def _sample(data: Dataset) -> Dataset:
    if len(data) <= _ROWS:
        return data
    return data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:_ROWS]))


def attribute_columns(data: Dataset, names: Sequence[str]) -> tuple[str, ...]:
    """Those of these columns that are a protected attribute or restate one, as `black` does beside `race`.

    A column restates it if it tells almost exactly who has one of its values, or is told by it.
    """
    sample, groups = _sample(data.take(data.groups.known) if data.groups.known.any() else data), data.groups
    attributes = [
        pd.factorize(np.array(key, dtype=object), use_na_sentinel=False)[0]
        for key in zip(*groups.keys, strict=True)
    ]

    def restates(levels: np.ndarray, attribute: np.ndarray) -> bool:
        told = np.bincount(levels).argmax() == levels
        return gives_away(attribute, told, leaving=_RESTATED) or any(
            gives_away(levels, attribute == value, leaving=_RESTATED) for value in np.unique(attribute)
        )

    return tuple(
        name
        for name in names
        if name in groups.columns
        or any(restates(levels_of(sample.frame[name]), values[sample.groups.codes]) for values in attributes)
    )
