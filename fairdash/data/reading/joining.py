"""Adding scores from a second file, by id and never by position."""

import pandas as pd

from fairdash.data.reading.table import LoadedTable
from fairdash.errors import InputError
from fairdash.prose import counted, listed


def shared_ids(frame: pd.DataFrame, other: pd.DataFrame) -> list[str]:
    """The columns of both tables that could be the id: in `other`, no two rows have the same value."""
    distinct = other.drop_duplicates()
    # A first column without a heading is a row number, and joining by it would be joining by position.
    shared = [name for name in frame.columns if name in other.columns and name != "column_1"]
    return [name for name in shared if distinct[name].dropna().is_unique]


def join_scores(frame: pd.DataFrame, other: pd.DataFrame, on: str | None) -> LoadedTable:
    """`frame`, in its own order, with the further columns of `other` from the row that has the same id.

    With no id column named, the two must share exactly one column that could be it.
    """
    on = _id_column(frame, other, on)
    other = other[other[on].notna()].drop_duplicates()
    ours, theirs = _comparable(frame[on], other[on])
    if len(repeated := other[on][theirs.duplicated()].unique()):
        raise InputError(
            f'The scores file has differing rows for the same "{on}": {listed(repeated, limit=3)}. '
            "Keep one row for each id."
        )
    rows = theirs.get_indexer(ours)
    unmatched = rows < 0
    if unmatched.all():
        raise InputError(
            f'No "{on}" is in both files: the table has {listed(frame[on][:2])}, and the scores file '
            f"{listed(other[on][:2]) or 'none'}. Choose the id column that they share."
        )
    joined = other.drop(columns=on).reset_index(drop=True).reindex(rows).set_axis(frame.index)
    added = {}
    for name, values in joined.items():
        if name not in frame.columns:
            added[name] = values
        elif not values[~unmatched].astype(object).equals(frame[name][~unmatched].astype(object)):
            added[f"{name} (scores file)"] = values
    if not added:
        raise InputError(f'The scores file adds no column to the table. It needs "{on}" and a score.')
    notes = [f'Joined {listed(added)} from the scores file by "{on}".']
    if unmatched.any():
        notes.append(
            f"The scores file has nothing for {counted(int(unmatched.sum()), 'row')} of the table "
            f'("{on}" {listed(frame[on][unmatched], limit=3)}).'
        )
    if unused := len(other) - len(pd.unique(rows[~unmatched])):
        notes.append(f"{counted(unused, 'row')} of the scores file matched nobody in the table.")
    return LoadedTable(pd.concat([frame, pd.DataFrame(added)], axis="columns"), tuple(notes))


def _id_column(frame: pd.DataFrame, other: pd.DataFrame, on: str | None) -> str:
    if on is None:
        candidates = shared_ids(frame, other)
        if len(candidates) == 1:
            return candidates[0]
        found = f"Choose one of {listed(candidates)}" if candidates else "Add an id column to both"
        raise InputError(f"Scores are joined by id, never by row order, and no id column was named. {found}.")
    for table, which in ((frame, "table"), (other, "scores file")):
        if on not in table.columns:
            raise InputError(
                f'The {which} has no column "{on}" to join by; it has {listed(table.columns)}. '
                "Give the id column the same name in both files."
            )
    return on


def _comparable(ours: pd.Series, theirs: pd.Series) -> tuple[pd.Index, pd.Index]:
    """A spreadsheet turns the id 007 into 7, so where one file has numbers the other is read as numbers."""
    if pd.api.types.is_numeric_dtype(ours) == pd.api.types.is_numeric_dtype(theirs):
        return pd.Index(ours), pd.Index(theirs)
    first, second = (
        pd.Index(ids.astype("str").str.replace(r"^0*(\d+)(\.0)?$", r"\1", regex=True))
        for ids in (ours, theirs)
    )
    return first, second
