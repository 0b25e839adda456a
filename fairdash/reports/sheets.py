"""Tables as CSV and Excel files in which no text can act as a formula."""

import io
import re
from collections.abc import Mapping

import pandas as pd

from fairdash.errors import InputError

_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_WRAP_AT = 100
# What Excel or XML forbids in a sheet's name, and what Excel would count as two of its 31 characters.
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f\ud800-\udfff\ufffe-\U0010ffff]")
# A plain negative number is no formula.
_FORMULA = re.compile(r"(?!-\d+([.,]\d+)?([eE][-+]?\d+)?\Z)\s*[=+\-@]|[\t\r]")


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def count_formulas(table: pd.DataFrame) -> int:
    """How many cells `to_csv` marks."""
    texts = (table.columns, *(values for _, values in table.select_dtypes(exclude="number").items()))
    return sum(_inert(value) is not value for values in texts for value in values)


def to_csv(table: pd.DataFrame, *, exact: bool = False) -> bytes:
    """UTF-8 with the mark that Excel needs. Unless `exact`, text that starts like a formula gets an apostrophe."""
    if exact:
        return table.to_csv(index=False).encode("utf-8-sig")
    text = {name: table[name].astype(object).map(_inert) for name in table.select_dtypes(exclude="number")}
    safe = table.copy()
    for name, values in text.items():
        safe[name] = values
    return safe.rename(columns=_inert).to_csv(index=False).encode("utf-8-sig")


def check_fits_excel(table: pd.DataFrame) -> None:
    longest = max((values.str.len().max() for _, values in table.items() if values.dtype == "str"), default=0)
    if len(table) > _SHEET_ROWS or longest > _CELL_CHARACTERS:
        raise InputError(
            f"A sheet holds up to {_SHEET_ROWS:,} rows, and a cell {_CELL_CHARACTERS:,} characters. This table "
            "has more: write it as CSV or Parquet."
        )


def _storable(values: pd.Series) -> pd.Series:
    """Excel has no time zones, and keeps only 15 digits of a number."""
    zoned = values.dtype.kind == "M" and values.dt.tz is not None
    long = values.dtype.kind in "iu" and (values.abs() >= 10**15).any()
    return values.astype("string") if zoned or long else values


def to_excel(sheets: Mapping[str, pd.DataFrame], *, for_reading: bool = False) -> bytes:
    """One sheet per table. Every text is stored as text, exactly as typed.

    `for_reading` wraps long text and shows four decimals, without changing any value.
    """
    buffer = io.BytesIO()
    # Otherwise XlsxWriter puts each sheet in a temporary file.
    in_memory = {"options": {"in_memory": True}}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs=in_memory) as writer:
        decimals, wrapped = map(writer.book.add_format, ({"num_format": "0.0000"}, {"text_wrap": True}))
        for number, (title, table) in enumerate(sheets.items(), start=1):
            name = _NOT_IN_SHEET_NAME.sub(" ", title)[:31].strip()
            if not name or name.lower() in map(str.lower, writer.sheets):
                name = f"{name[:26]} {number}".strip()
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            table.apply(_storable).to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit()
            for at, (heading, values) in enumerate(table.items() if for_reading else ()):
                if values.dtype.kind == "f" and (values % 1).any():
                    sheet.set_column(at, at, max(len(str(heading)), 10) + 2, decimals)
                elif values.astype("str").str.len().max() > _WRAP_AT:
                    sheet.set_column(at, at, _WRAP_AT, wrapped)
    return buffer.getvalue()
