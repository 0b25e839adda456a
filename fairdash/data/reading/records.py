"""JSON Lines, and JSON that is one list of records."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from fairdash.data.reading import limits
from fairdash.data.reading.cells import to_column
from fairdash.data.reading.table import Grid
from fairdash.errors import InputError

_REMEDY = 'Write one record per line, such as {"sex": "F", "score": 0.7}.'


def read_json_lines(lines: Iterable[str]) -> Grid:
    return _grid(_parse(line, number) for number, line in enumerate(lines, 1) if line.strip())


def read_json_list(text: str) -> Grid:
    return _grid(_parse(text, 1))


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"Line {line:,} is not valid JSON ({error.msg}). {_REMEDY}") from error


def _grid(records: Iterable[Any]) -> Grid:
    columns: dict[str, list[object]] = {}
    for row, record in enumerate(records):
        if not isinstance(record, dict):
            raise InputError(f"Record {row + 1:,} has no field names. {_REMEDY}")
        fields = dict(_flattened(record))
        limits.check_shape(row + 1, len(columns.keys() | fields.keys()), as_objects=True)
        for name in fields:
            if name not in columns:
                columns[name] = [None] * row
        for name, values in columns.items():
            values.append(fields.get(name))
    return Grid(cells=[to_column(values) for values in columns.values()], header=list(columns))


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
