"""One person: their decision, what an edit does to it, and the most similar person who got the other one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.groups import make_groups
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import categorize, fold, is_numeric
from fairdash.diagnosis.levels import amounts_of
from fairdash.diagnosis.live import input_columns, rescore
from fairdash.errors import InputError
from fairdash.metrics.decisions import chances
from fairdash.task import AMOUNTS, DECISIONS, RANKING


@dataclass(frozen=True)
class PersonResult:
    """A score, and the chance of a positive decision: 0 or 1, except in a lottery. An amount is both."""

    score: float
    chance: float


@dataclass(frozen=True)
class Person:
    """One row, with its result.

    `position` is among everyone with a decision, and `row` the data row of the file, counted from 1.
    """

    position: int
    row: int
    group: str
    outcome: str | None
    people: float
    result: PersonResult
    values: dict[str, object]
    trained_on: bool


@dataclass(frozen=True)
class Neighbour:
    """The most similar person with another result.

    `differing` names the compared columns in which the two differ, the largest difference first.
    """

    person: Person
    differing: tuple[str, ...]
    compared: int


def _result(analysis: Analysis, one: Dataset) -> PersonResult:
    assert one.scores is not None
    return PersonResult(float(one.scores[0]), float(chances(one, analysis.policy)[0]))


def _first_row(analysis: Analysis) -> int:
    """A test file's rows follow the main file's in the index, but are numbered from their own start."""
    return 0 if analysis.source.test is None else len(analysis.source.frame)


def row_numbers(analysis: Analysis, people: Dataset) -> np.ndarray:
    """Each one's data row in their file, counted from 1."""
    return people.frame.index.to_numpy() - _first_row(analysis) + 1


def trained_on(analysis: Analysis, people: Dataset) -> np.ndarray:
    """Whether each row helped to train the model, where that was trained here."""
    if not analysis.scoring.trained_here:
        return np.zeros(len(people), dtype=bool)
    return np.asarray(people.frame.index.isin(analysis.training_rows.frame.index))


def value_at(values: pd.Series, position: int) -> object:
    """None where it is missing."""
    return None if pd.isna(values.iloc[position]) else values.iloc[position]


def person_at(analysis: Analysis, position: int) -> Person:
    one = analysis.scoring.all_rows.take(np.array([position]))
    outcome = None
    if one.outcome is not None and one.outcome.codes[0] >= 0:
        outcome = one.outcome.text(0)
    return Person(
        position=position,
        row=int(row_numbers(analysis, one)[0]),
        group=one.groups.names[one.groups.codes[0]],
        outcome=outcome,
        people=one.people,
        result=_result(analysis, one),
        values={str(name): value_at(cells, 0) for name, cells in one.frame.items()},
        trained_on=bool(trained_on(analysis, one)[0]),
    )


def id_columns(analysis: Analysis) -> tuple[str, ...]:
    frame, settings = analysis.scoring.all_rows.frame, analysis.settings
    named = (settings.person, settings.reading.join_on)
    return tuple(name for name in frame if name in named or looks_like_id(frame[name]))


def position_of(analysis: Analysis, wanted: int | str, column: str | None = None) -> int:
    """Where the first person with this value in `column` is, or without a column, this data row of the file."""
    all_rows, text = analysis.scoring.all_rows, str(wanted).strip()
    values = pd.Series(row_numbers(analysis, all_rows)) if column is None else all_rows.frame[column]
    if is_numeric(values):
        found = values == pd.to_numeric(text.replace(",", ""), errors="coerce")
    else:
        found = values.astype("str") == text
        found = found if found.any() else values.astype("str").str.strip().str.casefold() == text.casefold()
    if not found.any():
        who = f"is in row {text}" if column is None else f'has "{text}" in "{column}"'
        raise InputError(
            f"Nobody with a decision {who}. Check it, and that no filter or missing score leaves them out."
        )
    return int(np.asarray(found.fillna(False)).argmax())


def near_miss(analysis: Analysis) -> int:
    """The position of a telling person to start with."""
    return _TELLING[analysis.task](analysis)


def _near_the_median(analysis: Analysis) -> int:
    all_rows = analysis.scoring.all_rows
    assert all_rows.scores is not None
    apart = np.abs(all_rows.scores - analysis.tally.median)
    return int(np.lexsort([apart, trained_on(analysis, all_rows)])[0])


def _just_harmed(analysis: Analysis) -> int:
    """Someone who only just got the harmful decision."""
    all_rows, adverse = analysis.scoring.all_rows, analysis.standard.adverse
    assert all_rows.scores is not None
    harmed = (chances(all_rows, analysis.policy) >= 0.5) == adverse
    unseen = harmed & ~trained_on(analysis, all_rows)
    closeness = -all_rows.scores if adverse else all_rows.scores
    return int(np.where(unseen if unseen.any() else harmed, closeness, -np.inf).argmax())


_TELLING = {DECISIONS: _just_harmed, RANKING: _just_harmed, AMOUNTS: _near_the_median}


def outside_data(analysis: Analysis, values: Mapping[str, object]) -> dict[str, tuple[Any, Any] | None]:
    """The values that go beyond all in the table, with the column's range; None for a first missing value."""
    outside: dict[str, tuple[Any, Any] | None] = {}
    for name, value in values.items():
        known = analysis.usable_rows.frame[name]
        if value is None:
            outside |= {} if known.hasnans else {name: None}
        elif is_numeric(known) or pd.api.types.is_datetime64_any_dtype(known):
            low, high = known.min(), known.max()
            if not low <= _like(known.head(1), value).iloc[0] <= high:
                outside[name] = low, high
    return outside


def edited(analysis: Analysis, position: int, values: Mapping[str, object]) -> PersonResult:
    """The result with these values in place of the person's own. None makes a value missing."""
    one = analysis.scoring.all_rows.take(np.array([position]))
    frame = one.frame.copy()
    for name, value in values.items():
        frame[name] = _like(frame[name], value)
    if analysis.policy.uses_groups:
        one = replace(one, groups=replace(one.groups, codes=np.array([_group_of(analysis, frame)])))
    return _result(analysis, one.with_scores(*rescore(analysis, frame)))


def _like(cell: pd.Series, value: object) -> pd.Series:
    """The value in the cell's type, or in a wider one where that cannot hold it."""
    if pd.api.types.is_integer_dtype(cell) or pd.api.types.is_bool_dtype(cell):
        whole = value is not None and value == int(value)  # type: ignore[call-overload]
        return pd.Series([value], cell.index, dtype=float).astype(cell.dtype if whole else float)
    return pd.Series([value], cell.index, dtype=cell.dtype)


def _group_of(analysis: Analysis, row: pd.DataFrame) -> int:
    """An edit can move a person into another group, which may have another threshold."""
    groups = analysis.scoring.all_rows.groups
    bins = dict.fromkeys(groups.columns, ()) | groups.bins
    (key,) = make_groups(row, replace(analysis.settings, bins=bins)).keys
    for code, known in enumerate(groups.keys):
        if list(map(fold, known)) == list(map(fold, key)):
            return code
    raise InputError("These values put the person in a group that has no threshold. Choose other values.")


def compared_columns(analysis: Analysis) -> tuple[str, ...]:
    """The model's inputs, without ids, in which everybody differs."""
    return tuple(
        name for name in input_columns(analysis) if not looks_like_id(analysis.scoring.all_rows.frame[name])
    )


def nearest_opposite(analysis: Analysis, position: int) -> Neighbour | None:
    """The person with the other decision who differs least. None if everyone has the same one.

    For amounts it is the person of another group who differs least.
    A different text counts 1. A different number counts its distance in standard deviations, up to 2, since
    two people picked at random are about one apart.
    """
    people, columns = analysis.scoring.all_rows, compared_columns(analysis)
    if not columns:
        raise InputError("Finding a similar person needs features to compare. Use a table that has some.")
    sides = people.groups.codes if analysis.task == AMOUNTS else chances(people, analysis.policy) >= 0.5
    others = np.flatnonzero(sides != sides[position])
    if not len(others):
        return None
    apart = np.array(
        [distances(people.frame[name], position, people.mass, most=2)[others] for name in columns]
    )
    nearest = int(apart.sum(axis=0).argmin())
    order = np.argsort(-apart[:, nearest], kind="stable")
    differing = tuple(columns[place] for place in order if apart[place, nearest])
    return Neighbour(person_at(analysis, int(others[nearest])), differing, len(columns))


def distances(values: pd.Series, position: int, mass: np.ndarray, *, most: float) -> np.ndarray:
    """From one row's value: 1 for another text, and for a number its standard deviations, up to `most`."""
    amounts = amounts_of(values)
    if amounts is None:
        codes = categorize(values.astype("str")).codes
        return (codes != codes[position]).astype(np.float32)
    missing = np.isnan(amounts)
    if missing[position]:
        return (~missing).astype(np.float32)
    known, weights = amounts[~missing], mass[~missing]
    spread = np.average((known - np.average(known, weights=weights)) ** 2, weights=weights) ** 0.5
    return np.where(missing, 1, np.minimum(np.abs(amounts - amounts[position]) / (spread or 1), most)).astype(
        np.float32
    )
