"""CSV, TSV and space-separated text: its separator, where its table lies, and what its cells mean."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.reading import limits, parser
from fairdash.data.reading.columns import trimmed
from fairdash.data.reading.layout import HEAD_ROWS, FileLayout, Row, find_layout
from fairdash.data.reading.table import Grid
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prose import counted, listed
from fairdash.settings import Reading

# On a tie the earlier wins: commas turn up inside values far more often than the others do.
_SEPARATORS = "\t;|,"
_HEAD_BYTES = 4 * limits.MEGABYTE
_RECORD = re.compile(rb'(?:[^"\n]++|(?<![^\t;|, \n])"(?:[^"]++|"")*+"(?![^\t;|, \n])|")*+')


def read_delimited(text: bytes, reading: Reading, *, verbatim: bool = False) -> Grid:
    """`text` is UTF-8, with lines that end in a line feed alone."""
    sample = [line.decode(errors="ignore") for line in _first_records(text)]
    separator = _checked(reading.separator) if reading.separator else _find_separator(sample)
    text = parser.without_padding(text if text.endswith(b"\n") else text + b"\n", separator)
    lines = b"\n".join(_first_records(text)).split(b"\n")
    try:
        head = parser.split_rows(b"\n".join(lines) + b"\n", separator, 1)
        layout = find_layout(rows := _as_lists(head), header=reading.header)
        skipped = head.lines_before(layout.start)
        header, width, usual = _shape(layout, rows[layout.start :], separator)
        body = memoryview(text)[sum(len(line) + 1 for line in lines[:skipped]) :]
        limits.check_shape(count := text.count(b"\n") - skipped, width)
        found = parser.split_rows(body, separator, usual)
    except InputError:
        parser.check_quotes(text, separator)
        raise
    regular = len(found.lengths) == count and (found.lengths == usual).all() and usual >= width
    if b'"' in text and not (regular and text[text.rfind(b"\n", 0, -1) :].count(b'"') % 2 == 0):
        parser.check_quotes(text, separator)
    notes = list(layout.notes)
    cells = _fitted(found, width, separator, skipped + 1, notes)
    lacking = [column for column, values in enumerate(cells) if values.null_count]
    quoted = _quoted_columns(lines, separator, layout) if lacking and not verbatim else set()
    for column in set(lacking) - quoted:
        cells[column] = cells[column].fill_null(parser.BARE_NA)
    if names := [header[column] for column in lacking if column in quoted and header]:
        as_in_r = f"NA without quotation marks is read as missing in {listed(names, limit=3)}, as R means it."
        notes.append(Note(Kind.ASSUMED, as_in_r, columns=names))
    decimal = "," if separator == ";" else "."
    return Grid(cells=cells, header=header, notes=notes, decimal=decimal, comma_separated=separator == ",")


def _first_records(text: bytes) -> list[bytes]:
    """A quoted cell may span lines, and is never cut in two."""
    records, start = list[bytes](), 0
    while len(records) < HEAD_ROWS and start <= min(len(text), _HEAD_BYTES):
        found = _RECORD.match(text, start, start + _HEAD_BYTES)
        assert found is not None
        records.append(found[0])
        start = found.end() + 1
    return records


def _as_lists(rows: parser.ParsedRows) -> list[Row]:
    records = zip(*(cells.fill_null(parser.BARE_NA).to_pylist() for cells in rows.cells), strict=True)
    padding = [""] * min(rows.lengths.max(), limits.MAX_COLUMNS)
    return [
        [*map(str.strip, record), *padding][: min(length, limits.MAX_COLUMNS)]
        for record, length in zip(records, rows.lengths, strict=True)
    ]


def _checked(separator: str) -> str:
    separator = "\t" if separator in ("\\t", "tab") else separator
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise InputError(f'"{separator}" cannot separate columns. Give one character, such as ; or a tab.')
    return separator


def _find_separator(lines: list[str]) -> str:
    """The separator that cuts most lines into the same number of fields."""
    if declared := re.fullmatch(r'"?sep=([\t;|, ])"?[\t;,]*', lines[0]):
        return declared[1]
    lines = [re.sub(r'"[^"]*"', "_", line).strip(" ") for line in lines if line.strip()]

    def agreement(separator: str) -> float:
        widths = Counter(len(line.split(None if separator == " " else separator)) for line in lines)
        cut = len(lines) - widths.pop(1, 0)
        return (cut + max(widths.values(), default=0)) / max(2 * len(lines), 1)

    best = max(_SEPARATORS, key=agreement)
    return " " if agreement(best) < 0.5 and agreement(" ") > 0.8 else best


def _shape(layout: FileLayout, body: list[Row], separator: str) -> tuple[Row | None, int, int]:
    """The header, the table's width, and how many cells most lines have."""
    body = [row for row in body if any(row)]
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else 1
    if layout.header is None:
        return None, usual, usual
    header = layout.header
    one_more = body and all(_last_filled(row) == len(header) + 1 for row in body)
    # R leaves its row names without a heading. In "1,5" the extra field is a decimal comma instead.
    if one_more and len({row[0] for row in body}) == len(body) and separator != ",":
        header = ["", *header]
    return header, len(header), usual


def _fitted(
    rows: parser.ParsedRows, width: int, separator: str, line: int, notes: list[str]
) -> list[pa.ChunkedArray]:
    """Exactly `width` columns. The rows start on `line`."""
    beyond = [
        pc.index(trimmed(cells.fill_null("?")).is_valid(), True).as_py() for cells in rows.cells[width:]
    ]
    if (row := min((first for first in beyond if first >= 0), default=None)) is not None:
        filled = _last_filled([cells[row].as_py() if cells[row].is_valid else "?" for cells in rows.cells])
        raise InputError(
            f"Line {line + rows.lines_before(row):,} has {filled} cells, but the table has {width} columns. A value "
            f"there probably holds the separator ({separator!r}): put it in quotation marks."
        )
    short = (rows.lengths > 1) & (rows.lengths < width)
    if short.any():
        blank = [trimmed(cells.filter(short)).is_null().to_numpy() for cells in rows.cells]
        short[short] = ~np.all(blank, axis=0)
    if short.any():
        notes.append(
            f"{counted(short.sum(), 'line')} had fewer than {width} cells (the first is line "
            f"{line + rows.lines_before(int(short.argmax())):,}). The cells at the end are read as missing."
        )
    added = [pa.chunked_array([pa.repeat("", len(short))]) for _ in range(width - len(rows.cells))]
    return [*rows.cells[:width], *added]


def _quoted_columns(lines: list[bytes], separator: str, layout: FileLayout) -> set[int]:
    """The columns whose words are all in quotation marks, even where they need none, as R writes them."""
    head = parser.split_rows(parser.with_quotes_kept(b"\n".join(lines) + b"\n", separator), separator, 1)
    rows = [row for row in _as_lists(head)[layout.start - bool(layout.header) :] if any(row)]
    if layout.header and len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, "")
    needless = re.compile(f'"[^"\n{re.escape(separator)}]+').fullmatch
    quoted = set()
    for column in range(len(head.cells)):
        cells = {row[column] for row in rows if column < len(row)} - {"", parser.BARE_NA}
        bare = {cell for cell in cells if not cell.startswith('"')}
        if any(map(needless, cells)) and bare <= {"TRUE", "FALSE"}:
            quoted.add(column)
    return quoted


def _last_filled(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)
