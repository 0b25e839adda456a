"""Numbers as people write them: `1,234.5`, `1.234,5`, `1 234`, `45%`, `$12`, `(12)`."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
# These mean "no value" only among numbers: among words, "NA" and "None" can be groups.
NO_NUMBER = frozenset(
    {"na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "none", "nil", "missing", "unknown", "?", ".", "-"}
    | {"--", "–", "—", "inf", "+inf", "-inf", "infinity", "-infinity", "∞"}
    | {error.lower() for error in SPREADSHEET_ERRORS}
)


def _pattern(decimal: str, thousands: str) -> str:
    grouped = (
        rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|[1-9]\d{{0,2}}(?:[ '’]\d{{3}})+"
    )
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d{{1,3}})?"
    amount = rf"(?:[$€£¥₹] ?[-−]?)?{digits}(?: ?[%$€£¥₹])?"
    return rf"^(?:[-+−]?{amount}|\({amount}\))$"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_MATCHERS = {decimal: re.compile(pattern).match for decimal, pattern in PATTERNS.items()}
_EITHER_WAY = r"^\D{0,3}[1-9]\d{0,2}[.,]\d{3}\D{0,3}$"


def is_number(cell: str) -> bool:
    return bool(decimal_marks(cell))


def decimal_marks(cell: str) -> set[str]:
    """The decimal marks under which `cell` is a number: both for `12` or `1,234`, none for a word."""
    if len(cell) > 60:
        return set()
    plain = " ".join(cell.split())
    return {decimal for decimal, match in _MATCHERS.items() if match(plain)}


def evident_decimal(columns: Iterable[list[str]]) -> str | None:
    """The decimal mark, if some columns can only be read with it and none only with the other."""
    evident: set[str] = set()
    for cells in columns:
        fitting = {".", ","}
        for cell in set(cells):
            if fitting and cell.lower() not in NO_NUMBER:
                fitting &= decimal_marks(cell)
        if len(fitting) == 1:
            evident |= fitting
    return evident.pop() if len(evident) == 1 else None


def fits(cells: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(cells, PATTERNS[decimal])


def reads_either_way(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Which cells, such as `1.234`, are a thousand times larger under one decimal mark than the other."""
    return pc.match_substring_regex(cells, _EITHER_WAY)


def parse(cells: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """The values of cells that all fit `decimal`. A per cent sign divides by 100, as in a spreadsheet."""
    plain = pc.replace_substring_regex(cells, rf"[^0-9eE+\-−(%{decimal}]", "")
    for written, meant in ((decimal, "."), ("−", "-"), ("(", "-"), ("--", "-"), ("+", "")):
        plain = pc.replace_substring(plain, written, meant)
    # Moving the exponent gives exactly the float of 0.07, which 7 / 100 need not.
    plain = pc.replace_substring_regex(plain, r"^([^eE]*)%$", r"\1e-2")
    return pc.cast(plain, pa.float64())
