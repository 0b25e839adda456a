"""Signs that a table holds fewer people than it seems to, which would make every interval too narrow."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairdash.data.groups import Groups
from fairdash.errors import counted
from fairdash.notes import Kind, Note
from fairdash.settings import Settings

_PEOPLE = (
    "person|applicant|candidate|customer|client|patient|user|employee|student|subject|participant|member"
)
_NAMES_PERSON = re.compile(
    rf"\b(({_PEOPLE}|case|cust|emp|gu|uu|p|u)?id|key|e ?mail|ssn)$|^id |^(full )?name$"
    rf"|^({_PEOPLE}|respondent)( (no|nr|num\w*|name))?$"
)
_NAMES_WEIGHT = re.compile(r"weight|wgt|wght|gewicht|wt\d*\b|\bwt|^p?w$")
_NAMES_COUNT = re.compile(r"\b(n|num|number|counts?|people|persons|freq|frequency|total|cases)\b")
_PROBED = 2_000
_LEAST_IDS = 10


def sample_size_warnings(
    frame: pd.DataFrame, groups: Groups, counts: np.ndarray | None, settings: Settings
) -> Iterator[str]:
    if settings.count and counts is not None and _looks_like_weights(settings.count, counts):
        yield Note(
            Kind.MISLEADING,
            f'"{settings.count}" looks like survey weights, but is taken as people per row, which makes '
            f"{counted(len(counts), 'row')} into {counted(counts.sum(), 'person', 'people')}. If each row is one "
            "respondent, the intervals are far too narrow: make it the survey weight instead.",
            "weight",
        )
    if counts is not None or settings.person:
        return
    taken = (*settings.protected, settings.label, settings.score, settings.prediction, settings.weight)
    for name in frame.columns:
        if name not in taken and _NAMES_PERSON.search(_words(name)) and _repeats(frame[name], groups.codes):
            yield Note(
                Kind.MISLEADING,
                f'"{name}" has {frame[name].nunique():,} different values in {len(frame):,} rows, and each row is '
                "counted as a person. If rows with one value are one person, the intervals are too narrow: make it "
                "the person column.",
                "person",
            )
            return


def _words(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().lower()


def _looks_like_weights(name: str, counts: np.ndarray) -> bool:
    """A long table of counts has some small ones, and none are fractions."""
    if _NAMES_WEIGHT.search(_words(name)):
        return True
    unlike_counts = (counts % 1 != 0).any() or (len(counts) >= 200 and counts.min() >= 10)
    return bool(unlike_counts) and not _NAMES_COUNT.search(_words(name))


def _repeats(ids: pd.Series, groups: np.ndarray) -> bool:
    """Whether ids recur and, unlike a job's or a branch's, stay within one group. A sample of ids tells."""
    if ids.dtype == object:
        ids = ids.astype("str")
    probed = ids.iloc[:: max(len(ids) // _PROBED, 1)].dropna().unique()
    if len(probed) < _LEAST_IDS:
        return False
    rows = ids.isin(probed).to_numpy()
    codes, groups = pd.factorize(ids[rows])[0], groups[rows]
    first = np.unique(codes, return_index=True)[1]
    again = len(codes) - len(first)
    by_chance = 1 - ((np.bincount(groups) / len(groups)) ** 2).sum()
    moved = np.count_nonzero(groups != groups[first][codes])
    return again >= max(_LEAST_IDS, len(codes) / 20) and moved <= again * by_chance / 4
