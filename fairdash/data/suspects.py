"""Features that a model should not learn from: ids, and columns that give away the outcome or the group."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.dates import ambiguous_dates, holds_dates
from fairdash.data.leaks import PAST_DECISIONS, looks_like_output, repeats
from fairdash.data.values import is_numeric
from fairdash.data.wording import words_in
from fairdash.notes import Kind, Note

# A hint needs no more rows than this, and no reported figure comes from them.
_ROWS = 20_000
_RESTATED = 0.03


def looks_like_id(values: pd.Series) -> bool:
    """Whether nearly every row has its own text, or its own whole number in a run or a column named so."""
    values = values.iloc[:_ROWS].dropna()
    if len(values) < 20 or holds_dates(values) or values.astype("str").nunique() < 0.98 * len(values):
        return False
    if not is_numeric(values):
        return True
    named = re.search(r"(\b|_)(?i:id|key|index|number|no|nr)$|[a-z]I[dD]$", str(values.name))
    return bool((values % 1 == 0).all() and (named or values.max() - values.min() < 2 * len(values)))


def _levels(values: pd.Series) -> np.ndarray:
    many = is_numeric(values) and values.nunique() > 200
    cells = values.rank(pct=True).mul(200).round() if many else values.astype("str")
    return pd.factorize(cells, use_na_sentinel=False)[0]


def _gives_away(codes: np.ndarray, labels: np.ndarray, *, leaving: float = 0.1) -> bool:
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
        return _gives_away(attribute, told, leaving=_RESTATED) or any(
            _gives_away(levels, attribute == value, leaving=_RESTATED) for value in np.unique(attribute)
        )

    return tuple(
        name
        for name in names
        if name in groups.columns
        or any(restates(_levels(sample.frame[name]), values[sample.groups.codes]) for values in attributes)
    )


def _imitated(data: Dataset) -> str | None:
    """The outcome column, if it is named like a decision and no other column could be the outcome."""
    frame = data.frame.drop(columns=list(data.groups.columns), errors="ignore")
    named = [name for name in frame if set(words_in(name)) & set(PAST_DECISIONS.split())]
    if (
        len(named) != 1
        or data.labels is None
        or not repeats(frame[named[0]], pd.Series(data.labels, frame.index))
    ):
        return None
    return None if sum(frame[name].astype("str").nunique() == 2 for name in frame) > 1 else named[0]


def leak_warnings(data: Dataset, names: Sequence[str]) -> tuple[str, ...]:
    """One for each of these columns that gives away the outcome."""
    sample = _sample(data)
    return tuple(
        Note(
            Kind.MISLEADING,
            f'The feature "{name}" gives away the outcome almost exactly. If it is not known when the decision is '
            "made, take it off the features.",
            "drop",
        )
        for name in names
        if sample.labels is not None and _gives_away(_levels(sample.frame[name]), sample.labels)
    )


def suspect_features(data: Dataset) -> tuple[str, ...]:
    """The features that are ids or give away the outcome."""
    sample = _sample(data)
    return tuple(n for n in data.features if looks_like_id(data.frame[n]) or leak_warnings(sample, [n]))


def feature_warnings(data: Dataset) -> tuple[str, ...]:
    sample = _sample(data)
    warnings: list[str] = []
    undecided = ambiguous_dates(
        data.frame[[name for name in data.features if not holds_dates(data.frame[name])]]
    )
    for name in data.features:
        if name in undecided:
            warnings.append(
                Note(
                    Kind.ASSUMED,
                    f'The dates in "{name}" can be read with the day or the month first, so the model takes them as '
                    "text. Say which comes first.",
                    "day-first or --month-first",
                )
            )
        elif looks_like_id(data.frame[name]):
            warnings.append(
                Note(
                    Kind.MISLEADING,
                    f'The feature "{name}" looks like an id. Take it off the features.',
                    "drop",
                )
            )
        elif leaked := leak_warnings(sample, [name]):
            warnings += leaked
        elif looks_like_output(data.frame[name]):
            warnings.append(
                Note(
                    Kind.MISLEADING,
                    f'The feature "{name}" looks like an earlier score or decision, so the model may only copy '
                    "that one. Take it off the features.",
                    "drop",
                )
            )
    if (imitated := _imitated(sample)) is not None:
        warnings.append(
            Note(
                Kind.MISLEADING,
                f'"{imitated}" looks like decisions already made, but is the outcome of a model trained here. To '
                "audit those decisions, make it the decision column instead.",
                "prediction",
            )
        )
    return tuple(warnings)
