"""Columns that a new model should not learn from unasked: earlier scores, and the outcome over again."""

import pandas as pd

from fairdash.data.values import is_numeric
from fairdash.data.wording import words_in

# A hint needs no more rows than this, and no reported figure comes from them.
_ROWS = 5_000
# Decisions that people made. They are the outcome only for a model that was meant to imitate them.
PAST_DECISIONS = "hired admitted promoted shortlisted invited granted rejected denied"
_OUTPUTS = {"prediction", "predicted", "pred", "probability", "proba", "prob", "decile", "yhat", "decision"}
_OF_A_MODEL = {
    "score",
    "model",
    "risk",
    "final",
    "old",
    "previous",
    "prior",
    "earlier",
    "legacy",
    "current",
    "v",
    "text",
}


def looks_like_output(values: pd.Series) -> bool:
    """Whether the column holds a model's scores. A "credit_score" or "test_score" is more often a feature."""
    words = set(words_in(str(values.name)))
    if words & _OUTPUTS or ("score" in words and (words <= _OF_A_MODEL or {"model", "risk"} & words)):
        return True
    head = values.iloc[:_ROWS].dropna()
    chances = is_numeric(head) and head.nunique() > 2 and head.between(0, 1).all()
    return bool(chances and words & {"score", "risk"})


def repeats(values: pd.Series, other: pd.Series) -> bool:
    """Whether each value of one column goes with exactly one of the other, as a copy's or complement's does."""
    pairs = pd.DataFrame({0: values.iloc[:_ROWS], 1: other.iloc[:_ROWS]}).dropna().astype("str")
    distinct = pairs.drop_duplicates()
    return 2 <= len(distinct) <= len(pairs) / 5 and distinct[0].is_unique and distinct[1].is_unique


def leaks(frame: pd.DataFrame, label: str | None) -> dict[str, str]:
    """Those columns, each with the reason."""
    found = {}
    for name, values in frame.head(_ROWS).items():
        if name == label:
            continue
        if label in frame and repeats(values, frame[label]):
            found[str(name)] = "repeats the outcome"
        elif looks_like_output(values):
            found[str(name)] = "looks like an earlier score or decision"
    return found
