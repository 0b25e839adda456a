"""The table that an analysis works on: the user's, with joined columns added and unwanted rows left out."""

import numpy as np
import pandas as pd

from fairdash.data.conditions import conditions_text, rows_meeting
from fairdash.data.dates import with_dates
from fairdash.data.one_hot import with_one_hot
from fairdash.data.recoding import recoded
from fairdash.data.stages import with_stages
from fairdash.data.values import ROWS, as_numbers, column, refuse_rows, rows_in, with_codes
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prose import counted
from fairdash.settings import ColumnType, Settings


def working_table(frame: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, list[str]]:
    """The table, and notes on what was left out."""
    if frame.empty:
        raise InputError("The table has no rows. Choose a file with a header and at least one row of data.")
    frame, notes = with_stages(with_roles_recoded(frame, settings), settings)
    frame = with_dates(with_one_hot(frame, settings.one_hot), settings.reading)
    for chosen in (*settings.bins, *settings.recode, *settings.types):
        column(frame, chosen, "chosen")
    frame = with_codes(frame, [name for name, kind in settings.types.items() if kind == ColumnType.CATEGORY])
    if settings.filters:
        kept, wanted = rows_meeting(frame, settings.filters, settings), conditions_text(settings.filters)
        if not kept.any():
            raise InputError(f"No row passes the filter ({wanted}). Loosen or remove it.")
        notes.append(_left_out(frame[~kept], f", to keep those where {wanted}"))
        frame = frame[kept]
    for name, role in ((settings.count, "count"), (settings.weight, "weight")):
        sizes = row_sizes(frame, name, role)
        if sizes is not None and not sizes.all():
            notes.append(_left_out(frame[sizes == 0], f" with a {role} of 0"))
            frame = frame[sizes > 0]
    if settings.selected_count is not None:
        frame = _by_decision(frame, settings.selected_count, settings.count)
    return frame, notes


def with_roles_recoded(frame: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The results, counts and stages are recoded in the table itself, since no model reads them."""
    stages = (settings.stage_log, settings.stage_result) if settings.stage_log else settings.stages
    names = [name for name in settings.recode if name in (*settings.role_columns, *stages) and name in frame]
    return (
        frame.assign(**{name: recoded(frame[name], settings.recode[name]) for name in names})
        if names
        else frame
    )


def row_sizes(frame: pd.DataFrame, name: str | None, role: str) -> np.ndarray | None:
    """A column of counts or weights."""
    if name is None:
        return None
    values = column(frame, name, role)
    sizes = as_numbers(values, role)
    remedy = "Correct that row, or leave such rows out."
    refuse_rows(
        values, ~(sizes >= 0), f"A {role} must be 0 or more", remedy, option="where", example=f"{name}>=0"
    )
    if not sizes.any():
        raise InputError(f'Every {role} in "{name}" is 0. Choose another column.')
    return sizes


def _left_out(rows: pd.DataFrame, why: str) -> Note:
    return Note(Kind.LEFT_OUT, f"Left out: {counted(rows_in(rows), 'row')}{why}.")


def _by_decision(summary: pd.DataFrame, name: str, count: str | None) -> pd.DataFrame:
    """Each row of a summary table as two, whose column `name` says "yes" and "no"."""
    people = row_sizes(summary, count, "count")
    if people is None or count is None:
        raise InputError(
            f'"{name}" says how many of each row\'s people were selected. Name the column that says how many '
            "people the row has.",
            option="count",
        )
    values = column(summary, name, "selected count")
    selected = as_numbers(values, "selected count")
    refuse_rows(
        values,
        ~((selected >= 0) & (selected <= people)),
        f'The number selected must lie from 0 to the row\'s "{count}"',
        "Correct that row, or check which column is which.",
    )
    if selected.max() < 1 and selected.any():
        raise InputError(
            f'"{name}" holds shares. Give the number of people selected.', option="selected_count"
        )
    halves = (
        summary.assign(**{name: word, count: part, ROWS: part / people})[part > 0]
        for word, part in (("yes", selected), ("no", people - selected))
    )
    return pd.concat(halves).sort_index(kind="stable").reset_index(drop=True)
