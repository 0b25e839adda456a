"""Columns of Python values, as workbooks and JSON give them."""

import datetime
import json
from collections.abc import Sequence

import pyarrow as pa


def cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)


def to_column(values: Sequence[object]) -> pa.ChunkedArray:
    """Stored fractions stay numbers, which no decimal mark can misread. All else is typed as text is."""
    filled = [value for value in values if value not in ("", None)]
    if all(type(value) in (int, float) for value in filled) and any(
        isinstance(value, float) and not value.is_integer() for value in filled
    ):
        numbers = [float(value) if isinstance(value, int | float) else None for value in values]
        return pa.chunked_array([pa.array(numbers, pa.float64())])
    mostly_numbers = 2 * sum(type(value) in (int, float) for value in filled) >= len(filled)
    return pa.chunked_array(
        [pa.array(map(_unmistakable if mostly_numbers else cell_text, values), pa.string())]
    )


def _unmistakable(value: object) -> str:
    """Beside an "n/a", a stored 1.125 must not pass for 1,125."""
    text = cell_text(value)
    return f"{text}0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
