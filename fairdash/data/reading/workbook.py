"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fairdash.data.reading import limits
from fairdash.data.reading.cells import cell_text, to_column
from fairdash.data.reading.layout import HEAD_ROWS, find_layout
from fairdash.data.reading.table import Grid
from fairdash.errors import InputError
from fairdash.prose import counted, listed
from fairdash.settings import Reading

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def check_extent(archive: zipfile.ZipFile) -> None:
    """One stray cell in a far corner would make the reader set aside memory for every cell before it."""
    for member in archive.namelist():
        if "worksheets/" not in member or not member.endswith(".xml"):
            continue
        rows = columns = 0
        with archive.open(member) as stream:
            tail = b""
            while block := stream.read(limits.MEGABYTE):
                if found := _FILLED_CELL.findall(tail + block):
                    rows = max(rows, int(found[-1][1]))
                    columns = max(columns, *map(_column_number, {letters for letters, _ in found}))
                    limits.check_shape(rows, columns, as_objects=True)
                tail = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:4])))


def read_workbook(content: bytes, reading: Reading) -> Grid:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets]
    if reading.sheet is not None and reading.sheet not in names:
        raise InputError(f'It has no sheet "{reading.sheet}". Choose one of {listed(names)}.')
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    sheet = _data_sheet(book, [reading.sheet] if reading.sheet is not None else visible or names)
    limits.check_shape(sheet.height, sheet.width, as_objects=True)
    rows = sheet.to_python()
    head = [[cell_text(value).strip() for value in row] for row in rows[:HEAD_ROWS]]
    layout = find_layout(head, header=reading.header)
    others = [name for name in names if name != sheet.name]
    notes = list(layout.notes)
    if others and reading.sheet is None:
        notes.insert(0, f'Read the sheet "{sheet.name}". The workbook also has {listed(others)}.')
    if merged := _fill_merged(sheet, rows, layout.start):
        notes.append(f"Repeated the values of {counted(merged, 'merged cell')} in each row that they span.")
    cells = [to_column(values) for values in zip(*rows[layout.start :], strict=True)]
    return Grid(cells=cells, header=layout.header, notes=notes, sheets=(sheet.name, *others))


def _fill_merged(sheet: CalamineSheet, rows: list[list[Any]], start: int) -> int:
    """A cell merged over several rows stores its value in the first only. Returns how many there were."""
    top, left = sheet.start or (0, 0)
    filled = 0
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        spanned = rows[first - top : last - top + 1] if first - top >= start else []
        if len(spanned) > 1 and 0 <= column - left < len(spanned[0]):
            filled += 1
            for row in spanned[1:]:
                row[column - left] = spanned[0][column - left]
    return filled


def _data_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The sheet with most cells in a table: a cover or a page of notes often comes first."""
    if not names:
        raise InputError("It has no worksheet. Export the table again.")
    return max(map(book.get_sheet_by_name, names), key=lambda sheet: sheet.height * max(sheet.width - 1, 0))
