"""What the commands that decide new rows share."""

from pathlib import Path
from typing import TYPE_CHECKING

from fairdash.errors import InputError
from fairdash.files import protect_inputs, write_atomically
from fairdash.settings import Reading

if TYPE_CHECKING:
    import pandas as pd


def check_output(output: Path, *inputs: Path | None) -> None:
    if output.suffix.lower() != ".csv":
        raise InputError(f'The output is a CSV file, but "{output}" does not end in .csv. Rename it.')
    protect_inputs(output, *inputs)


def as_typed(data: Path, columns: "pd.Index", sheet: str | None) -> "pd.DataFrame":
    """The table read again as text, so that ids, phone numbers and decimals are written back unchanged."""
    from fairdash.data.reading import read_path

    return read_path(data, Reading(sheet=sheet, types=dict.fromkeys(columns, "text"))).frame


def write_csv(output: Path, table: "pd.DataFrame") -> None:
    from fairdash.reports.sheets import to_csv

    write_atomically(output, to_csv(table))
