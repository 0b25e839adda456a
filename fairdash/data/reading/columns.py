"""Deciding whether a column holds numbers or text, and converting it."""

import contextlib
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.reading import numbers
from fairdash.errors import InputError
from fairdash.prose import counted, listed

_PADDING = " \t\r\n\x00\xa0\u2007\u202f\u200b\u3000\ufeff"
_SAMPLE = 300


@dataclass(frozen=True, kw_only=True)
class Style:
    """How a file writes its values. `decimal` is a guess unless `sure`."""

    decimal: str
    sure: bool
    missing: tuple[str, ...]


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text without stray spaces, and null where nothing is left."""
    cells = pc.utf8_trim(cells, _PADDING)
    return _nulled(cells, pc.equal(pc.binary_length(cells), 0))


def may_hold(cells: pa.ChunkedArray, *parts: str) -> bool:
    """False only if no cell holds any of these. Searching the raw bytes spares most columns a slower test."""
    needles = [part.encode() for part in parts]
    blocks = (bytes(chunk.buffers()[2] or b"") for chunk in cells.chunks)
    return any(needle in block for block in blocks for needle in needles)


def sample(cells: pa.ChunkedArray) -> list[str]:
    """The first cells that are filled."""
    return (cells.drop_null() if cells.null_count else cells)[:_SAMPLE].to_pylist()


def convert(
    cells: pa.ChunkedArray, name: str, *, style: Style, wanted: str | None, notes: list[str]
) -> pa.ChunkedArray:
    """Type one column. `wanted` is the user's override; what was assumed is added to `notes`."""
    if wanted == "text" or (wanted == "number" and pa.types.is_boolean(cells.type)):
        cells = pc.cast(cells, pa.string() if wanted == "text" else pa.int64())
    if pa.types.is_string(cells.type):
        if may_hold(cells, "#", *style.missing):
            cells = _nulled(cells, pc.is_in(cells, pa.array([*style.missing, *numbers.SPREADSHEET_ERRORS])))
        if wanted != "text":
            cells = _from_text(cells, name, style, forced=wanted == "number", notes=notes)
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return _finite(_without_numbers(cells, style.missing), name, notes)
    return cells


def _from_text(
    cells: pa.ChunkedArray, name: str, style: Style, *, forced: bool, notes: list[str]
) -> pa.ChunkedArray:
    first = [cell for cell in sample(cells) if cell.lower() not in numbers.NO_NUMBER]
    if not forced:
        if first and {cell.lower() for cell in first} <= {"true", "false"}:
            return _as_booleans(cells)
        if 2 * sum(map(numbers.is_number, first)) < len(first) or _holds_codes(cells):
            return cells
    plain = _plain_numbers(cells, style)
    return _written_numbers(cells, name, style, forced=forced, notes=notes) if plain is None else plain


def _plain_numbers(cells: pa.ChunkedArray, style: Style) -> pa.ChunkedArray | None:
    """Arrow's own conversion, which is ten times quicker than the patterns and serves most files."""
    with contextlib.suppress(pa.ArrowInvalid):
        pc.cast(cells[:_SAMPLE], pa.int64())
        return pc.cast(cells, pa.int64())
    if style.decimal == ",":
        if not style.sure or may_hold(cells, "."):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    with contextlib.suppress(pa.ArrowInvalid):
        return pc.cast(cells, pa.float64())
    return None


def _as_booleans(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    lower = pc.utf8_lower(cells)
    complete = pc.all(pc.is_in(lower, pa.array(["true", "false"]))).as_py()
    return pc.equal(lower, "true") if complete else cells


def _holds_codes(cells: pa.ChunkedArray) -> bool:
    """Whether whole numbers have leading zeros, or more digits than a float keeps: ids and postcodes."""
    length = pc.binary_length(cells)
    odd = pc.or_(pc.and_(pc.starts_with(cells, "0"), pc.greater(length, 1)), pc.greater(length, 15))
    suspects = cells.filter(pc.and_(odd, pc.invert(pc.starts_with(cells, "0."))))
    return bool(pc.any(pc.match_substring_regex(suspects, r"^(\d+$|0[xX])")).as_py())


def _written_numbers(
    text: pa.ChunkedArray, name: str, style: Style, *, forced: bool, notes: list[str]
) -> pa.ChunkedArray:
    cells = text if pc.all(pc.string_is_ascii(text)).as_py() else pc.utf8_normalize(text, "NFKC")
    marked = pc.is_in(pc.utf8_lower(cells), pa.array(sorted(numbers.NO_NUMBER)))
    cells = pc.if_else(marked, None, cells)
    if cells.null_count == len(cells) and not forced:
        return text
    decimal, strays = _best_decimal(cells, style.decimal)
    percent = pc.ends_with(cells, "%")
    if _count(strays) and not forced:
        if _count(strays) <= max(1, (len(cells) - cells.null_count) // 10):
            notes.append(
                f'Column "{name}" is read as text because row {pc.index(strays, True).as_py() + 1:,} holds '
                f"{listed(text.filter(strays)[:1].to_pylist())}. If it should be numbers, "
                "correct that cell or declare the value a missing-value mark."
            )
        return text
    try:
        values = numbers.parse(pc.if_else(strays, None, cells), decimal)
    except pa.ArrowInvalid as error:
        if forced:
            raise InputError(
                f'Column "{name}" cannot be read as numbers ({error}). Read it as text.'
            ) from error
        return text
    if _count(percent) and _count(pc.and_not(pc.not_equal(values, 0), percent)) and not forced:
        notes.append(
            f'Column "{name}" is read as text because only some of its numbers have a per cent sign. '
            "Write them all the same way."
        )
        return text
    if _count(percent):
        notes.append(f'Per cent signs in column "{name}" are read as shares: 45% is 0.45.')
    if _count(lost := pc.or_kleene(marked, strays)):
        marks = listed(pc.unique(text.filter(lost)).to_pylist(), limit=3)
        rows = counted(_count(lost), "row")
        notes.append(f'Column "{name}" holds numbers, so {marks} in {rows} is read as missing.')
    return whole_if_possible(values)


def _best_decimal(cells: pa.ChunkedArray, preferred: str) -> tuple[str, pa.ChunkedArray]:
    """The decimal mark that fits most cells, and the cells that it does not fit."""
    strays = pc.invert(numbers.fits(cells, preferred))
    if _count(strays):
        other = "." if preferred == "," else ","
        other_strays = pc.invert(numbers.fits(cells, other))
        if _count(other_strays) < _count(strays):
            return other, other_strays
    return preferred, strays


def two_way_number(cells: pa.ChunkedArray, style: Style) -> str | None:
    """A cell such as `55,072`, if neither the file nor the column's other cells show which mark is decimal."""
    if style.sure or not may_hold(cells, *((",",) if style.decimal == "." else (",", "."))):
        return None
    either = numbers.reads_either_way(cells)
    if not _count(either) or _count(either) < _count(pc.match_substring_regex(cells, r"\d[.,]")):
        return None
    return cells[pc.index(either, True).as_py()].as_py()


def whole_if_possible(values: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return pc.cast(values, pa.int64())
    except pa.ArrowInvalid:
        return values


def _finite(values: pa.ChunkedArray, name: str, notes: list[str]) -> pa.ChunkedArray:
    if not pa.types.is_floating(values.type) or not _count(infinite := pc.is_inf(values)):
        return values
    notes.append(f'Infinity in {counted(_count(infinite), "row")} of column "{name}" is read as missing.')
    return pc.if_else(infinite, None, values)


def _without_numbers(values: pa.ChunkedArray, marks: tuple[str, ...]) -> pa.ChunkedArray:
    """A mark such as -999 also stands for -999.0."""
    for mark in marks:
        with contextlib.suppress(ValueError):
            values = pc.if_else(pc.equal(values, float(mark)), None, values)
    return values


def _nulled(cells: pa.ChunkedArray, marked: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(marked, None, cells) if _count(marked) else cells


def _count(mask: pa.ChunkedArray) -> int:
    return pc.sum(mask).as_py() or 0
