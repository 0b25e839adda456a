"""Joining columns of 0s and 1s, one for each category, into one column."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fairdash.data.result_words import yes_or_no
from fairdash.data.values import categorize, column, refuse_rows
from fairdash.data.vocabulary import names_attribute, names_one_group, words_in
from fairdash.errors import InputError

NONE_OF_THESE = "none of these"
_SAMPLE_ROWS = 5_000
_MOST_WITH_SEVERAL = 0.2
_NOT_RACES = {
    "sex": {"male", "female", "men", "women"},
    "ethnicity": {"hispanic", "latino"},
    "disability": {"disabled"},
}


def with_one_hot(frame: pd.DataFrame, one_hot: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """`frame` with a column for each entry of `one_hot`, which names the columns that hold a 1 in that row.

    Several 1s give "black + white". A row of 0s is "none of these", and one with a blank and no 1 is missing.
    """
    for name, parts in one_hot.items():
        if name in frame.columns:
            raise InputError(
                f'The table already has a column "{name}". Give the joined column another name.',
                option="one_hot",
            )
        if len(set(parts)) < 2:
            raise InputError(f'Name at least two columns to join into "{name}".', option="one_hot")
        frame = frame.assign(**{name: _joined(frame, name, list(dict.fromkeys(parts)))})
    return frame


def _joined(frame: pd.DataFrame, name: str, parts: list[str]) -> pd.Series:
    codes, ticked = np.zeros(len(frame), dtype=np.int64), [""]
    blank = np.zeros(len(frame), dtype=bool)
    for part, word in zip(parts, _category_names(name, parts), strict=True):
        flags = _flags(column(frame, part, "0/1"))
        blank |= flags < 0
        codes, pairs = pd.factorize(2 * codes + (flags > 0))
        ticked = [" + ".join(filter(None, [ticked[pair // 2], word * (pair % 2)])) for pair in pairs]
    names = pd.Series([text or NONE_OF_THESE for text in ticked], dtype="str")
    unknown = blank & np.array([not text for text in ticked], dtype=bool)[codes]
    return names.take(codes).set_axis(frame.index).mask(unknown)


def _category_names(name: str, parts: list[str]) -> list[str]:
    """Without the `race_` that `pandas.get_dummies` puts before each."""
    short = [re.sub(rf"(?i)^{re.escape(name)}[\W_]+(?=.)", "", part) for part in parts]
    return short if len(set(short)) == len(parts) else parts


def _flags(values: pd.Series) -> np.ndarray:
    """1, 0, or -1 where blank."""
    found = categorize(values)
    ones = [yes_or_no(text) for text in found.names]
    refuse_rows(
        values,
        np.array([one is None for one in ones] + [False])[found.codes],
        "A column to join must hold 0/1, yes/no or true/false",
        "Correct the value, or declare it a missing-value mark.",
        option="missing",
    )
    return np.array([*ones, -1], dtype=np.int8)[found.codes]


def joinable_columns(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """Sets of 0/1 columns that seem to be one attribute, by the name that it could have.

    They share the first word of their names or are named for races, and few rows have more than one 1.
    """
    head, sets = frame.head(_SAMPLE_ROWS), dict[str, list[str]]()
    for name in head:
        words = words_in(name)
        if len(words) > 1 and names_attribute(words[0]) and not names_one_group(words[0]):
            sets.setdefault(words[0], []).append(name)
        elif names_one_group(name):
            kind = next((kind for kind, names in _NOT_RACES.items() if names & set(words)), "race")
            sets.setdefault(kind, []).append(name)
    if len(sets.get("ethnicity", ())) == 1 and "race" in sets:
        sets["race"] += sets.pop("ethnicity")
    joinable = {}
    for attribute, names in sets.items():
        parts = [name for name in names if _is_flag(head[name])]
        if len(parts) > 1 and attribute not in frame:
            ticks = sum((_flags(head[name]) > 0).astype(int) for name in parts)
            if np.mean(ticks > 1) <= _MOST_WITH_SEVERAL:
                joinable[attribute] = tuple(parts)
    return joinable


def _is_flag(values: pd.Series) -> bool:
    distinct = values.dropna().astype("str").unique()
    return 0 < len(distinct) <= 2 and all(yes_or_no(value) is not None for value in distinct)
