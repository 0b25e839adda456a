"""What the commands that decide new rows share. Nothing heavy is imported here."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from fairdash import files
from fairdash.api import outputs
from fairdash.api.request import RESULT_FILES
from fairdash.cli.options import flag_of
from fairdash.errors import InputError
from fairdash.prose import counted
from fairdash.settings import OPTIONS, Reading

if TYPE_CHECKING:
    import pandas as pd

    from fairdash.data.reading import LoadedTable

Output = Annotated[Path, typer.Option(metavar="FILE", help="The .csv, .xlsx or .parquet file to write.")]
Exact = Annotated[
    bool, typer.Option("--exact", help="In CSV, put no apostrophe before text that starts like a formula.")
]
Id = Annotated[
    str | None, typer.Option(metavar="COL", help="Tie each person's draw in a lottery to this column.")
]
Sheet: TypeAlias = flag_of(OPTIONS["sheet"])  # type: ignore[valid-type]
Encoding: TypeAlias = flag_of(OPTIONS["encoding"])  # type: ignore[valid-type]
Missing: TypeAlias = flag_of(OPTIONS["missing"])  # type: ignore[valid-type]
DayFirst: TypeAlias = flag_of(OPTIONS["day_first"])  # type: ignore[valid-type]

_PLAIN_NUMBER = r"-?(0|[1-9]\d*)([.,]\d+)?([eE][-+]\d\d)?"
_WORKBOOK_DATE = r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?"


def check_output(output: Path, *inputs: Path | None) -> None:
    if output.suffix.lower() not in (".csv", ".xlsx", ".parquet"):
        raise InputError(f'"{output}" does not end in .csv, .xlsx or .parquet. Choose one of those formats.')
    files.check_output(output, *inputs)


def check_folder(folder: Path, *inputs: Path | None, force: bool) -> None:
    """Refuse, before any work, a folder that `RESULT_FILES` cannot go to."""
    if folder.is_file():
        raise InputError(f'"{folder}" is a file. Give --output a folder.')
    kinds = outputs.table_with(("before", "after")), outputs.RESULT, outputs.MODEL
    for name, kind in zip(RESULT_FILES, kinds, strict=True):
        files.check_output(folder / name, *inputs)
        files.check_replaceable(folder / name, kind, force=force)


def read_rows(
    data: list[Path], reading: Reading, output: Path, *, added: tuple[str, ...], force: bool
) -> tuple["LoadedTable", "pd.DataFrame"]:
    """The table to decide on, and the same rows to write back, with ids, phone numbers and marks unchanged.

    An existing `output` is refused unless it has the columns that will be `added`, or with `force`.
    """
    from dataclasses import replace

    from fairdash.data.dates import with_dates
    from fairdash.data.reading import read_paths
    from fairdash.reports.sheets import check_fits_excel

    table = read_paths(data, reading)
    files.check_replaceable(output, outputs.table_with(added, own=list(table.frame)), force=force)
    table = replace(table, frame=with_dates(table.frame, reading))
    rows = read_paths(data, reading, verbatim=True).frame
    if output.suffix.lower() == ".xlsx":
        check_fits_excel(rows)
    for name, values in rows.items():
        if output.suffix.lower() == ".csv":
            rows[name] = values if values.dtype == "str" else values.astype("string[pyarrow]").astype("str")
        elif values.dtype == "str" and not table.typed:
            rows[name] = _with_type(values, table.frame[name], from_workbook=bool(table.sheets))
    return table, rows


def _with_type(text: "pd.Series", read: "pd.Series", *, from_workbook: bool) -> "pd.Series":
    """Plain numbers as numbers, and a workbook's dates as dates. A column with anything else stays text."""
    import pandas as pd

    from fairdash.data.values import is_numeric

    filled = text.dropna()
    if is_numeric(read) and read.count() == len(filled) and filled.str.fullmatch(_PLAIN_NUMBER).all():
        return read.convert_dtypes()
    if from_workbook and filled.str.fullmatch(_WORKBOOK_DATE).all():
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce")
        return dates if dates.count() == len(filled) else text
    return text


def write_rows(output: Path, rows: "pd.DataFrame", *, exact: bool) -> list[str]:
    """Write the rows in the format that the name ends in. Returns a note if any cell had to change."""
    from fairdash.reports.sheets import count_formulas, to_csv, to_excel

    if output.suffix.lower() != ".csv":
        excel = output.suffix.lower() == ".xlsx"
        files.write_atomically(
            output, to_excel({"Decisions": rows}) if excel else rows.to_parquet(index=False)
        )
        return []
    files.write_atomically(output, to_csv(rows, exact=exact))
    if exact or not (marked := count_formulas(rows)):
        return []
    return [
        f"An apostrophe was put before {counted(marked, 'cell')} that a spreadsheet could run as a formula. To keep "
        "them as they are, write .xlsx or .parquet, or add --exact."
    ]
