"""CSV, TSV and space-separated text."""

import csv
import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import charset_normalizer
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairdash.data.reading import limits
from fairdash.data.reading.columns import may_hold
from fairdash.data.reading.layout import HEAD_ROWS, Layout, Row, find_layout
from fairdash.data.reading.table import Grid
from fairdash.errors import InputError, counted
from fairdash.settings import Reading

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# On a tie the earlier wins: commas turn up inside values far more often than the others do.
_SEPARATORS = "\t;|,"
_HEAD_CHARACTERS = 4 * limits.MEGABYTE
_BATCH_CELLS = 500_000
QUICK_FROM_BYTES = 200_000

# The line on which a record starts, and its fields.
Record = tuple[int, Row]


def find_encoding(content: bytes) -> str:
    # Every encoding that can decode the bytes is returned. On short files the library's own ranking takes
    # UTF-8 for Windows text, while Windows text is next to never valid UTF-8.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or lines_of(content, match.encoding).read(100).count("\x00") > 30:
        raise InputError('It is not text in UTF-8, UTF-16 or Windows encoding. Save it as "CSV UTF-8".')
    return "utf-8-sig" if match.encoding == "utf_8" else match.encoding


def lines_of(content: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding=encoding)


def read_delimited(content: bytes, encoding: str, reading: Reading) -> Grid:
    sample = lines_of(content, encoding).read(_HEAD_CHARACTERS).split("\n", HEAD_ROWS)[:HEAD_ROWS]
    separator = _checked(reading.separator) if reading.separator else _find_separator(sample)
    head = list(itertools.islice(_records(lines_of(content, encoding), separator), HEAD_ROWS))
    rows = [[cell.strip() for cell in row] for _, row in head]
    layout = find_layout(rows, header=reading.header)
    header, width = _header_and_width(layout, rows[layout.start :], separator)
    notes = list(layout.notes)
    if encoding == "cp1252":
        notes.append('Read as Windows text. If accented letters look wrong, save the file as "CSV UTF-8".')
    cells = None
    if len(content) >= QUICK_FROM_BYTES and layout.start < len(head):
        limits.check_shape(content.count(b"\n"), width)
        cells = _read_regular(content, encoding, separator, head[layout.start], width)
    if cells is None:
        body = itertools.islice(_records(lines_of(content, encoding), separator), layout.start, None)
        cells = _read_any(body, width, separator, notes)
    return Grid(cells=cells, header=header, notes=notes, decimal="," if separator == ";" else ".")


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


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    latest = ""

    def remembered() -> Iterator[str]:
        nonlocal latest
        for latest in lines:
            if len(latest) > _HEAD_CHARACTERS:
                raise InputError("It has a line of millions of characters. Save it with one row per line.")
            yield latest

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(latest) > csv.field_size_limit():
                raise InputError(f"Line {line:,} has a cell too long to be data. Check the file.") from error
            # Text after a closing quote is harmless. A quote left open would swallow people.
            if reader.line_num > line or latest.count('"') % 2:
                raise InputError(
                    f'A quotation mark (") on line {line:,} is never closed. Remove it or close it.'
                ) from error
            row = next(csv.reader([latest], delimiter=separator, skipinitialspace=True))
        if len(row) > limits.MAX_COLUMNS:
            limits.check_shape(1, _last_filled(row))
            del row[limits.MAX_COLUMNS :]
        yield line, row


def _header_and_width(layout: Layout, body: list[Row], separator: str) -> tuple[Row | None, int]:
    body = [row for row in body if any(row)]
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else 0
    if layout.header is None:
        return None, max(usual, 1)
    header = layout.header
    one_more = body and all(_last_filled(row) == len(header) + 1 for row in body)
    # R leaves its row names without a heading. In "1,5" the extra field is a decimal comma instead.
    if one_more and len({row[0] for row in body}) == len(body) and separator != ",":
        header = ["", *header]
    return header, len(header)


def _read_regular(
    content: bytes, encoding: str, separator: str, first: Record, width: int
) -> list[pa.ChunkedArray] | None:
    """Arrow's reader, twenty times quicker. None unless each line is one complete row."""
    line, row = first
    if len(row) != width or separator == " ":
        return None
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                column_names=names, skip_rows=line - 1, encoding=encoding.removesuffix("-sig")
            ),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    for cells in table.columns:
        if (
            may_hold(cells, "\r", "\n", '"')
            and pc.any(pc.match_substring_regex(cells, '[\r\n]|^ +"')).as_py()
        ):
            return None
    return table.columns


def _read_any(
    records: Iterable[Record], width: int, separator: str, notes: list[str]
) -> list[pa.ChunkedArray]:
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    short: list[int] = []
    rows = _full_rows(records, width, separator, short)
    total = 0
    while batch := list(itertools.islice(rows, _BATCH_CELLS // width)):
        total += len(batch)
        limits.check_shape(total, width)
        for chunk, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            chunk.append(pa.array(cells, pa.string()))
    if short:
        notes.append(
            f"{counted(len(short), 'line')} had fewer than {width} cells (the first is line {short[0]:,}). "
            "The cells at the end are read as missing."
        )
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def _full_rows(records: Iterable[Record], width: int, separator: str, short: list[int]) -> Iterator[Row]:
    for line, row in records:
        if len(row) != width:
            filled = _last_filled(row)
            if filled > width:
                raise InputError(
                    f"Line {line:,} has {filled} cells, but the table has {width} columns. A value there "
                    f"probably holds the separator ({separator!r}): put it in quotation marks."
                )
            if not filled:
                continue
            if 1 < len(row) < width:
                short.append(line)
            row = (row + [""] * width)[:width]
        yield row


def _last_filled(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)
