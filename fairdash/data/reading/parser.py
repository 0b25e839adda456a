"""Cutting delimited text into cells. Arrow's reader does it; this fits rows of any length into its columns.

The text is UTF-8, and its lines end in a line feed alone.
"""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairdash.data.reading import limits
from fairdash.errors import InputError

BARE_NA = "NA"
_QUOTED = rb'"(?:[^"]++|"")*+"'
_BLOCK_BYTES = 4 * limits.MEGABYTE


@dataclass(frozen=True)
class ParsedRows:
    """A text file's cells, as they were parsed.

    `lengths` says how many cells each row had. A cell is null where it held `NA` without quotes.
    """

    cells: list[pa.ChunkedArray]
    lengths: np.ndarray

    def lines_before(self, row: int) -> int:
        """A quoted cell can span several lines."""
        return row + sum(pc.sum(pc.count_substring(cells[:row], "\n")).as_py() or 0 for cells in self.cells)


def split_rows(text: bytes | memoryview, separator: str, usual: int) -> ParsedRows:
    """A row for each record, blank ones included. It is quickest when most have `usual` cells."""
    try:
        table = _parse(text, separator, usual)
        return ParsedRows(table.columns, np.broadcast_to(usual, len(table)))
    except pa.ArrowInvalid:
        odd: list[tuple[int, int, str]] = []
        table = _parse(text, separator, usual, odd)

    # The rows of other lengths are padded to one length, read again, and put back in their places.
    numbers, lengths, records = zip(*odd, strict=True)
    bare = [record.rstrip(separator) for record in records]
    filled = [n - len(record) + len(short) for n, record, short in zip(lengths, records, bare, strict=True)]
    width = max(filled)
    limits.check_shape(len(table) + len(odd), width)
    padded = "".join(f"{short}{separator * (width - n)}\n" for n, short in zip(filled, bare, strict=True))
    unclosed: list[tuple[int, int, str]] = []
    others = _parse(padded.encode(), separator, width, unclosed)
    if unclosed:
        raise InputError('A quotation mark (") is never closed. Remove it or close it.')
    is_odd = np.zeros(len(table) + len(odd), dtype=bool)
    is_odd[np.array(numbers) - 1] = True
    order = np.where(is_odd, len(table) + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    both = pa.concat_tables([_widened(part, max(width, usual)) for part in (table, others)])
    return ParsedRows(both.take(order).columns, np.append(np.full(len(table), usual), lengths)[order])


def _parse(text: bytes | memoryview, separator: str, width: int, odd: list | None = None) -> pa.Table:
    """Rows of another length raise an error, or go into `odd` with their number and length."""

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        assert odd is not None
        odd.append((row.number, row.actual_columns, row.text))
        return "skip"

    names = [str(position) for position in range(width)]
    if not len(text):
        return pa.table(dict.fromkeys(names, pa.array([], pa.string())))
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            # Arrow knows a row's number only on one thread.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=odd is None, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=None if odd is None else set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                null_values=[BARE_NA],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
    except pa.ArrowInvalid as error:
        if odd is None:
            raise
        raise InputError("It has a line of millions of characters. Save it with one row per line.") from error


def _widened(table: pa.Table, width: int) -> pa.Table:
    blank = [pa.repeat("", len(table))] * (width - table.num_columns)
    return pa.table([*table.columns, *blank], [str(position) for position in range(width)])


def without_padding(text: bytes, separator: str) -> bytes:
    """Without the spaces that align columns, or that would hide the quotation mark which opens a cell."""
    mark = re.escape(separator.encode())
    if separator == " ":
        padded = text.startswith(b" ") or b"  " in text or b"\n " in text
    else:
        padded = b'"' in text and bool(re.search(rb' "(?<![^%b \n] ")(?!"[^%b\n])' % (mark, mark), text))
    if not padded:
        return text
    if b'"' not in text:
        return b"\n".join(b" ".join(filter(None, line.split(b" "))) for line in text.split(b"\n"))
    return _cell_start(separator).sub(rb"\1", text)


def with_quotes_kept(text: bytes, separator: str) -> bytes:
    """The same text, in which each quoted cell will be read with its opening quotation mark."""
    return _cell_start(separator).sub(lambda found: b'""' + found[1] if found[1] else b"", text)


@cache
def _cell_start(separator: str) -> re.Pattern[bytes]:
    return re.compile(rb'(?=[ "])(?<![^%b\n])(?: *(%b)| +)' % (re.escape(separator.encode()), _QUOTED))


def check_quotes(text: bytes, separator: str) -> None:
    """A quotation mark left open would swallow people. Text after a closing one is harmless."""
    ends = re.escape(separator.encode()) + rb"\n"
    in_pairs = rb'"[^"\n]*+"(?:[^"%b]++|"[^"\n]*+")*+' % ends
    quoted = rb"(?<![^%b])(?:%b *|%b)(?![^%b])" % (ends, _QUOTED, in_pairs, ends)
    sound = re.match(rb'(?:[^"]++|%b|(?<=[^%b])")*+' % (quoted, ends), text)
    if sound and sound.end() < len(text):
        line = text.count(b"\n", 0, sound.end()) + 1
        raise InputError(f'A quotation mark (") on line {line:,} is never closed. Remove it or close it.')
