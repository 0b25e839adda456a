"""Rankings. A person's score is minus their place in their list, so that "the top K" is the threshold -K."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expi

from fairdash.data.dataset import Dataset
from fairdash.data.values import is_numeric
from fairdash.data.vocabulary import RANKS, words_in
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prose import counted
from fairdash.settings import Settings

NOT_RANKED = -1e18
"""The score of someone without a place. No K reaches it."""
FEW_LISTS = 20
_LIST_WORDS = {"list", "vacancy", "job", "requisition", "posting", "opening", "query", "search"}
_SUMMED_PLACES = 10_000


def ranked(data: Dataset, settings: Settings, *, lowest_first: bool) -> Dataset:
    """The same people with places for scores, and their exposure. Whoever has no score is not ranked.

    A place is 1 more than the people who are ahead. So a tie shares its best place, and the top K takes all of
    it or none. Its exposure is the mean over the places that it fills.
    """
    assert data.scores is not None
    unranked, people = np.isnan(data.scores), data.row_counts
    if unranked.all():
        raise InputError(f'Nobody has a value in "{settings.score}". Choose another column.')
    rows = pd.DataFrame({"list": _lists(data), "value": data.scores if lowest_first else -data.scores})
    ties = pd.Series(people * ~unranked).groupby([rows["list"], rows["value"].fillna(np.inf)])
    sizes, tie = ties.sum(), ties.ngroup().to_numpy()
    size = sizes.to_numpy()[tie]
    ahead = (sizes.groupby(level=0).cumsum().to_numpy()[tie] - size).round(9)
    exposure = (_exposure_up_to(ahead + size) - _exposure_up_to(ahead)) / np.where(unranked, 1, size)
    return replace(
        data.with_scores(np.where(unranked, NOT_RANKED, -1 - ahead)),
        exposure=exposure,
        model_policy=None,
        notes=(*data.notes, *_reading_notes(data, settings, ahead + 1, lowest_first=lowest_first)),
    )


def _lists(data: Dataset) -> np.ndarray:
    return np.zeros(len(data), dtype=int) if data.lists is None else data.lists


def _exposure_up_to(places: np.ndarray) -> np.ndarray:
    """The sum of 1 / log2(r + 1) over the first places. Far down a list, its integral is as exact."""
    first = np.arange(_SUMMED_PLACES + 1)
    sums = np.interp(places, first, np.r_[0, np.cumsum(1 / np.log2(first[1:] + 1))])
    far = places > _SUMMED_PLACES
    sums[far] += np.log(2) * (expi(np.log(places[far] + 1.5)) - expi(np.log(_SUMMED_PLACES + 1.5)))
    return sums


def _reading_notes(
    data: Dataset, settings: Settings, places: np.ndarray, *, lowest_first: bool
) -> Iterator[Note]:
    assert data.scores is not None
    name, known, lists = settings.score, ~np.isnan(data.scores), len(np.unique(_lists(data)))
    if not known.all():
        yield Note(
            Kind.ASSUMED,
            f'{counted(data.row_counts @ ~known, "person has", "people have")} no value in "{name}". They count '
            "as not ranked: never selected, and with an exposure of 0.",
        )
    other = int((places != data.scores)[known].sum())
    if other and lowest_first and name in data.frame and looks_like_rank(data.frame[name]):
        yield Note(
            Kind.ASSUMED,
            f'Places are counted among these rows, and differ from "{name}" in {counted(other, "row")}.',
        )
    if lists > 1 and data.persons is not None and data.people < len(data):
        yield Note(
            Kind.UNCERTAIN,
            f"People are in several lists. The intervals take the {'lists' if data.units is data.lists else 'people'} "
            "as independent, since those are fewer, and allow only roughly for the other.",
        )
    if 1 < lists < FEW_LISTS:
        yield Note(
            Kind.UNCERTAIN,
            f"The intervals speak for other lists like these, and are wide because there are only {lists}. To "
            f'judge each list by its own people, divide the audit by "{settings.list_by}".',
            "by",
        )


def longest_list(data: Dataset) -> float:
    """How many people are ranked in the longest list."""
    return float(np.bincount(_lists(data), data.row_counts * (data.scores != NOT_RANKED)).max())


def cut_notes(data: Dataset, top: float) -> Iterator[Note]:
    """What the top K does with ties, and with lists that are too short."""
    assert data.scores is not None
    lists, people = pd.factorize(_lists(data))[0], data.row_counts
    taken, able = (
        np.bincount(lists, people * rows) for rows in (data.scores >= -top, data.scores > NOT_RANKED)
    )
    if (over := taken > top + 1e-9).any():
        where = f" in {over.sum():,} of {len(taken):,} lists" if len(taken) > 1 else ""
        yield Note(
            Kind.UNCERTAIN,
            f"People are tied at the cut{where}. A tie is never split, so all in it are taken: "
            f"{counted((taken - top)[over].sum(), 'person', 'people')} more than the top {top:,.0f} would hold.",
        )
    if len(taken) > 1 and (short := int((able <= top).sum())):
        yield Note(
            Kind.ASSUMED,
            f"In {short:,} of {len(taken):,} lists at most {top:,.0f} are ranked, so all of those are taken.",
        )


def looks_like_rank(values: pd.Series) -> bool:
    """Whole numbers under a name such as "rank", or under any name each number from 1 up, once."""
    name = str(values.name)
    if not is_numeric(values) or {"percentile", "score"} & set(words_in(name)) or not values.notna().any():
        return False
    low, high = values.min(), values.max()
    if RANKS.occur_in(name):
        plausible = 0 <= low < high
    else:
        plausible = low == 1 and high == values.count() >= 10 and values.dropna().is_unique
    return bool(plausible and (values.dropna().astype(float) % 1 == 0).all())


def guess_rank(frame: pd.DataFrame) -> str | None:
    """The column that is named like a rank and holds one."""
    return next((n for n in frame if RANKS.occur_in(n) and looks_like_rank(frame[n])), None)


def guess_list(frame: pd.DataFrame, column: str) -> str | None:
    """The column within whose values a rank starts again from the top, or else one that is named like a list."""
    named = [name for name in frame if name != column and _LIST_WORDS & set(words_in(name))]
    if not looks_like_rank(frame[column]):
        return next((name for name in named if 1 < frame[name].nunique() <= len(frame) / 2), None)
    firsts = frame[frame[column] == frame[column].min()]
    fitting = (
        name
        for name in dict.fromkeys([*named, *frame])
        if 1 < firsts[name].nunique() == frame[name].nunique() >= len(firsts) / 2
        and (name in named or len(firsts) > 2)
    )
    return max(fitting, key=lambda name: frame[name].nunique(), default=None)
