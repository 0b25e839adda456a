"""What XGBoost and LightGBM fail to store about their categories, worked out from the table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.values import fold, fold_outcome
from fairdash.errors import InputError
from fairdash.models.foreign import Categories
from fairdash.prose import listed


def xgboost_categories(stored: Mapping[int, dict[str, Any]], known: Categories, frame: pd.DataFrame) -> None:
    """Add to `known` the values of each categorical column. `stored` holds their records from the JSON model."""
    for place, record in stored.items():
        if "offsets" not in record:
            known[place] = tuple(record["values"])
        elif None in known.get(place, (None,)):
            content = np.array(record["values"]).astype(np.uint8).tobytes()
            found = {
                *frame.iloc[:, place].dropna().astype("str").unique(),
                *map(str, filter(None, known.get(place, ()))),
            }
            known[place] = _names(content, record["offsets"], sorted(found), str(frame.columns[place]))


def _names(content: bytes, offsets: list[int], found: list[str], column: str) -> tuple[str | None, ...]:
    """XGBoost 3.1 and 3.2 count letters where they mean bytes, so accents cut the last names short.

    Those are looked for among the values `found`. None stands for one that the table does not have.
    """
    spans, folded = list(pairwise(offsets)), set(map(fold, found))
    by_bytes = [content[start:end].decode(errors="replace") for start, end in spans]
    text = content.decode(errors="ignore")
    whole = [text[start:end] for start, end in spans if end <= len(text)]
    if set(map(fold, by_bytes)) >= folded > set(map(fold, whole)) & folded:
        return tuple(by_bytes)
    stub = content[len("".join(whole).encode()) :]
    lost = [(end - start, b"" if at else stub) for at, (start, end) in enumerate(spans[len(whole) :])]
    others = [value for value in found if fold(value) not in set(map(fold, whole))]
    fitting = {
        value: slots
        for value in others
        if (slots := [at for at, (size, start) in enumerate(lost) if _fits(value, size, start)])
    }
    # pandas lists categories in sorted order unless it is told another.
    in_order = whole == sorted(whole) and all(value > name for value in fitting for name in whole[-1:])
    ordered = _only_order(list(fitting.values())) if in_order else None
    places = ordered or [choices[0] for choices in fitting.values() if len(choices) == 1]
    if len(set(places)) < len(fitting):
        raise InputError(
            f'XGBoost did not store all accented values of "{column}", so it is unclear how it codes '
            f"{listed(fitting)}. Use a table that has all of the column's values and no new ones, or fit the "
            "model on values without accents."
        )
    named = dict(zip(places, fitting, strict=True))
    return (*whole, *(named.get(at) for at in range(len(lost))))


def _fits(value: str, size: int, start: bytes) -> bool:
    return len(value) == size and value.encode().startswith(start)


def _only_order(choices: list[list[int]]) -> list[int] | None:
    """One from each list so that they rise, if there is just one way."""
    earliest, latest = [-np.inf], [np.inf]
    for first, last in zip(choices, reversed(choices), strict=True):
        earliest.append(min((at for at in first if at > earliest[-1]), default=np.inf))
        latest.append(max((at for at in last if at < latest[-1]), default=-np.inf))
    return [int(at) for at in earliest[1:]] if earliest[1:] == latest[:0:-1] else None


def lightgbm_categories(
    stored: Sequence[Sequence[object]],
    declared: Sequence[int],
    ranges: Sequence[tuple[float, float]],
    known: Categories,
    frame: pd.DataFrame,
) -> None:
    """Add to `known` the values of each categorical column.

    LightGBM stores the lists of values in order, but names only the unordered columns, `declared`. An ordered
    one holds its list's values in the table, and had their positions as its range in training.
    """
    if known or not stored:
        return
    lists = [set(map(fold_outcome, values)) for values in stored]
    # For the first so many lists: the best fit to the columns seen so far, and up to two ways to reach it.
    best: dict[int, tuple[float, list[Categories]]] = {0: (0.0, [{}])}
    for place, (low, high) in enumerate(ranges):
        if place not in declared and not (0 <= low <= high < max(map(len, stored)) and high % 1 == 0):
            continue
        shares = frame.iloc[:, place].value_counts(normalize=True)
        for at, (fit, ways) in [item for item in best.items() if item[0] < len(stored)]:
            if high >= len(stored[at]):
                continue
            # Being declared counts for less than the values, since a column of plain numbers then has no list.
            held = shares[[fold_outcome(value) in lists[at] for value in shares.index]].sum()
            fit = round(fit + held + 0.5 * (place in declared), 9)
            # A list of 0, 1, 2... changes no value, so it does not matter which column it belongs to.
            if list(stored[at]) != list(range(len(stored[at]))):
                ways = [{**way, place: tuple(stored[at])} for way in ways]
            rival, others = best.get(at + 1, (-1.0, []))
            if fit >= rival:
                tied = [way for way in others if fit == rival and way not in ways]
                best[at + 1] = fit, [*ways, *tied][:2]
    _, ways = best.get(len(stored), (0.0, []))
    if len(ways) != 1:
        raise InputError(
            "LightGBM does not store which columns held ordered categories, and this table does not settle it. "
            "Use more rows, or fit the model on unordered categories or plain numbers."
        )
    known.update(ways[0])
