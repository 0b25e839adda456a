"""Finding the table among a file's first rows: titles above it, its header, a row of units below that."""

import itertools
import statistics
import unicodedata
from collections import Counter
from dataclasses import dataclass

from fairdash.data.reading.numbers import NO_NUMBER, is_number
from fairdash.errors import InputError
from fairdash.prose import counted, listed

HEAD_ROWS = 200
_MOST_ROWS_ABOVE = 40

Row = list[str]


@dataclass(frozen=True)
class FileLayout:
    """Where the table lies in a file.

    `start` is the first row of data; `header` is None for a file without column names.
    """

    header: Row | None
    start: int
    notes: tuple[str, ...]


class _Body:
    """What the columns look like further down, to tell a row of names from a row of data."""

    def __init__(self, rows: list[Row]) -> None:
        lower = rows[len(rows) // 2 :]
        self.usual_fill = statistics.median_low(map(_filled, lower))
        self.numeric: list[int] = []
        self.repeating: dict[int, Counter[str]] = {}
        for column in range(max(map(len, rows))):
            cells = [cell for row in lower if _is_value(cell := _cell(row, column))]
            seen = Counter(cell for row in rows if (cell := _cell(row, column)))
            if 2 * sum(map(is_number, cells)) > len(cells):
                self.numeric.append(column)
            elif len(seen) < seen.total():
                self.repeating[column] = seen

    def recurring(self, row: Row) -> int:
        """How many of the row's words are found again in their columns."""
        return sum(seen[_cell(row, column)] > 1 for column, seen in self.repeating.items())

    def under_numbers(self, row: Row) -> list[str]:
        return [cell for column in self.numeric if _is_value(cell := _cell(row, column))]

    def is_words(self, row: Row) -> bool:
        """Whether the row has words, and only words, where the others have numbers."""
        cells = self.under_numbers(row)
        return bool(cells) and not any(map(is_number, cells))

    def is_names(self, row: Row) -> bool:
        if self.is_words(row):
            return True
        if 2 * self.recurring(row) > len(self.repeating):
            return False
        cells = self.under_numbers(row)
        return not cells or not all(map(is_number, cells)) or self._is_numbered(cells)

    def is_units(self, row: Row) -> bool:
        cells = [cell for column in self.numeric if (cell := _cell(row, column))]
        unitless = set(row) <= {"", "-", "–"}
        return (unitless or any(map(_is_value, cells))) and not (
            any(map(is_number, cells)) or self.recurring(row)
        )

    def _is_numbered(self, cells: list[str]) -> bool:
        """Columns can be named 0, 1, 2 or 2023, 2024."""
        if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
            return False
        first = int(cells[0])
        counting = [int(cell) for cell in cells] == list(range(first, first + len(cells)))
        return counting and (1900 < first < 2100 or (first == 0 and len(cells) > 2))


def find_layout(head: list[Row], *, header: bool | None) -> FileLayout:
    """Where the table starts in `head`, the trimmed first rows. `header` is the user's answer, if any."""
    filled = [number for number, row in enumerate(head) if any(row)]
    if not filled:
        raise InputError("It is empty. Export the table again.")
    body = _Body([head[number] for number in filled])
    top = filled[:_MOST_ROWS_ABOVE]
    names = _names_row(head, top, body)
    first = names if names is not None else _first_wide(head, top, body)
    notes = []
    if above := [" ".join(filter(None, head[number])) for number in top if number < first]:
        notes.append(f"Skipped {counted(len(above), 'row')} above the table: {listed(above, limit=2)}.")
    if header is False or (header is None and names is None):
        return FileLayout(None, first, tuple(notes))
    below = [number for number in filled if number > first]
    if len(below) > 1 and body.is_units(head[below[0]]):
        units = listed(filter(None, head[below[0]]), limit=3)
        notes.append(f"Skipped the row under the column names, which looks like units: {units}.")
        return FileLayout(head[first], below[0] + 1, tuple(notes))
    return FileLayout(head[first], first + 1, tuple(notes))


def _names_row(head: list[Row], top: list[int], body: _Body) -> int | None:
    """The fullest row of names before the data begin."""
    best, most = None, 0
    for number in top:
        row = head[number]
        if not body.is_names(row):
            if _filled(row) >= body.usual_fill and not _is_detail(head, number, body):
                break
            continue
        distinct = len(set(row) - {""})
        after_gap = (
            body.is_words(row) and not body.recurring(row) and not any(head[number - 1]) and number != top[-1]
        )
        wide = 2 * distinct > body.usual_fill or len(top) == 1
        if wide and (distinct > most or (distinct == most and after_gap and row != head[best or 0])):
            best, most = number, distinct
            # With no numbers to go by, a later row of unusual words must not displace a good header.
            if not body.under_numbers(row) and distinct >= body.usual_fill - (not row[0]):
                break
    return best


def _is_detail(head: list[Row], number: int, body: _Body) -> bool:
    """`Rows:, 500` above a table of two columns is as wide as its data."""
    after_gaps = (row for above, row in itertools.pairwise(head[number : number + 10]) if not any(above))
    return body.usual_fill <= 2 and (head[number][0].endswith(":") or any(map(body.is_words, after_gaps)))


def _first_wide(head: list[Row], top: list[int], body: _Body) -> int:
    return next((n for n in top if 2 * _filled(head[n]) > body.usual_fill or body.recurring(head[n])), top[0])


def column_names(given: Row, width: int) -> tuple[list[str], list[str]]:
    """Unique names for `width` columns, and a note if any had to change."""
    names: dict[str, None] = {}
    repeated = []
    for position in range(width):
        base = unicodedata.normalize("NFC", " ".join(_cell(given, position).split()))
        name = base = base or f"column_{position + 1}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        if copy > 1:
            repeated.append(name)
        names[name] = None
    return list(names), [f"Columns that repeat a name are called {listed(repeated)}."] if repeated else []


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_value(cell: str) -> bool:
    return bool(cell) and cell.lower() not in NO_NUMBER
