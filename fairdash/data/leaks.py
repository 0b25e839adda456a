"""Columns that a new model should not learn from unless the user names them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.data.suspects import gives_away, levels_of, looks_like_free_text, looks_like_id
from fairdash.data.values import codes_of, is_numeric
from fairdash.data.vocabulary import AGES, DECISIONS, names_attribute, words_in
from fairdash.settings import Settings

_FAR_APART = 5
"""In standard deviations."""
_OUTPUTS = {"prediction", "predicted", "pred", "probability", "proba", "prob", "decile", "yhat", "decision"}
_OF_A_MODEL = {
    *(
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
    ),
}


def unfit_features(
    rows: pd.DataFrame, names: Sequence[str], settings: Settings, outcomes: np.ndarray | None
) -> dict[str, str]:
    """Those of these columns that are unfit, each with why. `outcomes` are 1, 0 or NaN for a sample of `rows`."""
    reasons = {name: _why_unfit(rows, name, settings, outcomes) for name in names}
    return {name: why for name, why in reasons.items() if why is not None}


def _why_unfit(rows: pd.DataFrame, name: str, settings: Settings, outcomes: np.ndarray | None) -> str | None:
    values = rows[name]
    if looks_like_free_text(values):
        return "holds free text"
    if _is_attribute(name, settings) or any(
        one in rows and repeats(values, rows[one]) for one in settings.protected
    ):
        return "is a protected attribute"
    if looks_like_id(values):
        return "looks like an id"
    if settings.label in rows and repeats(values, rows[settings.label]):
        return "repeats the outcome"
    if looks_like_output(values) or DECISIONS.make_up(name):
        return "looks like an earlier score or decision"
    if outcomes is not None and _is_known_afterwards(values, outcomes):
        return "gives away the outcome"
    return None


def _is_attribute(name: str, settings: Settings) -> bool:
    """An age often bears on a decision lawfully, so it is left out only where age is what is audited."""
    if AGES.occur_in(name):
        return any(AGES.occur_in(one) for one in settings.protected)
    return names_attribute(name)


def _is_known_afterwards(values: pd.Series, outcomes: np.ndarray) -> bool:
    """Whether a few values, or having a value at all, tell nearly every outcome.

    A measurement may rightly do so, unless its values fall into two far-apart heaps, one for each outcome.
    """
    known = ~np.isnan(outcomes)
    values, positive = values[known], outcomes[known] == 1
    if positive.all() or not positive.any():
        return False
    if is_numeric(values) and values.nunique(dropna=False) > 3:
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        heaps = pd.Series(numbers).groupby(positive)
        if np.ptp(heaps.mean()) > _FAR_APART * heaps.std().max():
            return True
        return gives_away((np.nan_to_num(numbers) == 0).astype(int), positive)
    return gives_away(levels_of(values), positive)


def looks_like_output(values: pd.Series) -> bool:
    """Whether the column holds a model's scores. A "credit_score" or "test_score" is more often a feature."""
    words = set(words_in(str(values.name)))
    if words & _OUTPUTS or ("score" in words and (words <= _OF_A_MODEL or {"model", "risk"} & words)):
        return True
    if not (words & {"score", "risk"} and is_numeric(values)):
        return False
    return bool(values.nunique() > 2 and values.dropna().between(0, 1).all())


def repeats(values: pd.Series, other: pd.Series) -> bool:
    """Whether each value of one column goes with exactly one of the other, as a copy's or complement's does."""
    if values.hasnans or other.hasnans:
        both = (values.notna() & other.notna()).to_numpy()
        values, other = values[both], other[both]
    first, second = codes_of(values), codes_of(other)
    # Codes are handed out in the order of first appearance, so matching columns get equal ones.
    if len(first) < 10 or first.max() == 0 or not np.array_equal(first, second):
        return False
    return first.max() < len(first) / 5 or values.equals(other)
