"""Tables as CSV and Excel files in which no text can act as a formula."""

import io
import re
from collections.abc import Mapping

import pandas as pd

# A plain negative number is no formula.
_FORMULA = re.compile(r"(?!-\d+([.,]\d+)?([eE][-+]?\d+)?\Z)\s*[=+\-@]|[\t\r]")


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that starts like a formula gets a leading apostrophe."""
    text = {name: table[name].astype(object).map(_inert) for name in table.select_dtypes(exclude="number")}
    safe = table.copy()
    for name, values in text.items():
        safe[name] = values
    return safe.rename(columns=_inert).to_csv(index=False).encode("utf-8-sig")


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet per table. Every text is stored as text, exactly as typed."""
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        for number, (title, table) in enumerate(sheets.items(), start=1):
            name = re.sub(r"[\[\]:*?/\\']", " ", title)[:31].strip()
            if not name or name.lower() in map(str.lower, writer.sheets):
                name = f"{name[:26]} {number}"
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit()
    return buffer.getvalue()
