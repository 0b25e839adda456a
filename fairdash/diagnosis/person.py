"""One person: their decision, what an edit does to it, and the most similar person who got the other one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.groups import make_groups
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import categorize, fold
from fairdash.diagnosis.levels import amounts_of
from fairdash.diagnosis.live import input_columns, rescore
from fairdash.errors import InputError
from fairdash.metrics.decisions import chances


@dataclass(frozen=True)
class Result:
    """A score, and the chance of a positive decision: 0 or 1, except in a lottery."""

    score: float
    chance: float


@dataclass(frozen=True)
class Person:
    """`position` is among the judged rows, and `row` the data row of the file, counted from 1."""

    position: int
    row: int
    group: str
    outcome: str | None
    people: float
    result: Result
    values: dict[str, object]


@dataclass(frozen=True)
class Neighbour:
    """`differing` names the compared columns in which the two differ, the largest difference first."""

    person: Person
    differing: tuple[str, ...]
    compared: int


def _result(analysis: Analysis, one: Dataset) -> Result:
    assert one.scores is not None
    return Result(float(one.scores[0]), float(chances(one, analysis.policy)[0]))


def person_at(analysis: Analysis, position: int) -> Person:
    one = analysis.judged.take(np.array([position]))
    return Person(
        position=position,
        row=int(one.frame.index[0]) + 1,
        group=one.groups.names[one.groups.codes[0]],
        outcome=one.outcome.classes[one.outcome.codes[0]] if one.outcome else None,
        people=one.people,
        result=_result(analysis, one),
        values={
            str(name): None if pd.isna(cells.iloc[0]) else cells.iloc[0] for name, cells in one.frame.items()
        },
    )


def position_of(analysis: Analysis, row: int) -> int:
    """Where this data row of the file is among the judged rows."""
    found = np.flatnonzero(analysis.judged.frame.index == row - 1)
    if not len(found):
        raise InputError(f"Row {row:,} is not among {analysis.scored_basis}. Pick a row from the table.")
    return int(found[0])


def near_miss(analysis: Analysis) -> int:
    """The position of someone who only just got the harmful decision: a telling person to start with."""
    judged, adverse = analysis.judged, analysis.settings.adverse
    assert judged.scores is not None
    selected = chances(judged, analysis.policy) >= 0.5
    closeness = -judged.scores if adverse else judged.scores
    return int(np.where(selected == adverse, closeness, -np.inf).argmax())


def edited(analysis: Analysis, position: int, values: Mapping[str, object]) -> Result:
    """The result with these values in place of the person's own. None makes a value missing."""
    one = analysis.judged.take(np.array([position]))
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
    groups = analysis.judged.groups
    bins = dict.fromkeys(groups.columns, ()) | groups.bins
    (key,) = make_groups(row, replace(analysis.settings, bins=bins)).keys
    for code, known in enumerate(groups.keys):
        if list(map(fold, known)) == list(map(fold, key)):
            return code
    raise InputError("These values put the person in a group that has no threshold. Choose other values.")


def compared_columns(analysis: Analysis) -> tuple[str, ...]:
    """The model's inputs, without ids, in which everybody differs."""
    return tuple(name for name in input_columns(analysis) if not looks_like_id(analysis.judged.frame[name]))


def nearest_opposite(analysis: Analysis, position: int) -> Neighbour | None:
    """The judged person with the other decision who differs least. None if everyone has the same one.

    A different text counts 1. A different number counts its distance in standard deviations, up to 2, since
    two people picked at random are about one apart.
    """
    judged, columns = analysis.judged, compared_columns(analysis)
    if not columns:
        raise InputError("Finding a similar person needs features to compare. Use a table that has some.")
    selected = chances(judged, analysis.policy) >= 0.5
    others = np.flatnonzero(selected != selected[position])
    if not len(others):
        return None
    apart = np.array([_distances(judged.frame[name], position, judged.mass)[others] for name in columns])
    nearest = int(apart.sum(axis=0).argmin())
    order = np.argsort(-apart[:, nearest], kind="stable")
    differing = tuple(columns[place] for place in order if apart[place, nearest])
    return Neighbour(person_at(analysis, int(others[nearest])), differing, len(columns))


def _distances(values: pd.Series, position: int, mass: np.ndarray) -> np.ndarray:
    amounts = amounts_of(values)
    if amounts is None:
        codes = categorize(values.astype("str")).codes
        return (codes != codes[position]).astype(np.float32)
    missing = np.isnan(amounts)
    if missing[position]:
        return (~missing).astype(np.float32)
    known, weights = amounts[~missing], mass[~missing]
    spread = np.average((known - np.average(known, weights=weights)) ** 2, weights=weights) ** 0.5
    return np.where(missing, 1, np.minimum(np.abs(amounts - amounts[position]) / (spread or 1), 2)).astype(
        np.float32
    )
