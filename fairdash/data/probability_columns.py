"""The columns of a table from which groups could be estimated."""

from itertools import combinations

import numpy as np
import pandas as pd

from fairdash.data.membership import MAX_ESTIMATED, ROUNDING
from fairdash.data.values import is_numeric
from fairdash.data.vocabulary import AREAS, NAMES, SURNAMES, mentions_group, words_in

_SAMPLE_ROWS = 2_000
_MOST_CANDIDATES = 60


def holds_probabilities(values: pd.Series, whole: int = 1) -> bool:
    """Whether it has numbers from 0 to `whole`, and several that lie between."""
    if not is_numeric(values):
        return False
    numbers = values.array[:_SAMPLE_ROWS].to_numpy(dtype=float, na_value=np.nan)
    if (numbers < 0).any() or (numbers > whole).any():
        return False
    between = numbers[(numbers > 0) & (numbers < whole)]
    return bool((between != between[:1]).any())


def probability_sets(frame: pd.DataFrame) -> list[tuple[str, ...]]:
    """The runs of such columns that add up to 1, or to 100, in every row that has them."""
    columns, found = dict(frame.items()), list[tuple[str, ...]]()
    for whole in (1, 100):
        names = [str(name) for name, values in columns.items() if holds_probabilities(values, whole)][
            :_MOST_CANDIDATES
        ]
        if len(names) < 2:
            continue
        shares = frame[names].head(_SAMPLE_ROWS).to_numpy(dtype=float, na_value=np.nan) / whole
        runs = (slice(start, end) for start, end in combinations(range(len(names) + 1), 2))
        errors = [
            (_error(shares[:, run]), names[run]) for run in runs if 1 < run.stop - run.start <= MAX_ESTIMATED
        ]
        # The best fit comes first, since a neighbouring column of small numbers can pass for rounding.
        for _, run in sorted(one for one in errors if np.isfinite(one[0])):
            if not any({*run} & {*other} for other in found):
                found.append(tuple(run))
    return found


def _error(shares: np.ndarray) -> float:
    """How far the rows' sums are from 1 on average. Infinite unless each is within rounding of it."""
    totals = shares.sum(axis=1)
    errors = np.abs(totals[totals > 0] - 1)
    return float(errors.mean()) if len(errors) and errors.max() <= ROUNDING else np.inf


def probabilities_of_groups(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """The first set whose names speak of groups, and not of a model's classes, under a name for its attribute."""
    for columns in probability_sets(frame):
        if any(map(mentions_group, columns)):
            return {attribute_of(columns): columns}
    return {}


def attribute_of(columns: tuple[str, ...]) -> str:
    words = {word for name in columns for word in words_in(name)}
    if words & {"female", "male", "women", "men", "sex", "gender"}:
        return "sex"
    return "race" if any(map(mentions_group, columns)) else "group"


def surname_column(frame: pd.DataFrame) -> str | None:
    def is_named_so(name: str) -> bool:
        return SURNAMES.occur_in(name) and (
            NAMES.occur_in(name.lower().replace("last", "")) or SURNAMES.make_up(name)
        )

    return next((name for name in frame if is_named_so(name) and not is_numeric(frame[name])), None)


def area_column(frame: pd.DataFrame, *, postcode: bool = False) -> str | None:
    names = (name for name in frame if AREAS.occur_in(name))
    return next((name for name in names if not (postcode and "tract" in words_in(name))), None)
