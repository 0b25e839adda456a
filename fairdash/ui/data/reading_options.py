"""The controls that overrule what the reader worked out about a file."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from fairdash.settings import Reading

_AUTOMATIC = {None: "Work it out"}
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("Column names", _AUTOMATIC | {True: "In the first row", False: "The file has none"}),
    "separator": (
        "Separator",
        _AUTOMATIC | {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"},
    ),
    "decimal": ("Decimal mark", _AUTOMATIC | {".": "Point (0.5)", ",": "Comma (0,5)"}),
}


def chosen_reading(file_id: str) -> Reading:
    """What the controls say. They are drawn later, because some list what reading the file finds."""

    def value(name: str) -> Any:
        return st.session_state.get(f"{name}-{file_id}")

    def items(name: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, (value(name) or "").split(","))))

    return Reading(
        sheet=value("sheet"),
        header=value("header"),
        separator=value("separator"),
        decimal=value("decimal"),
        names=items("names"),
        missing=items("missing"),
        types={
            **dict.fromkeys(value("number") or (), "number"),
            **dict.fromkeys(value("text") or (), "text"),
        },
    )


def sheet_picker(file_id: str, sheets: Sequence[str], label: str = "Sheet") -> None:
    """Shown for a workbook with several sheets. The first list stays, so that a bad pick can be undone."""
    if len(sheets) > 1:
        st.session_state.setdefault(f"sheets-{file_id}", sheets)
    if known := st.session_state.get(f"sheets-{file_id}"):
        st.selectbox(label, known, key=f"sheet-{file_id}", width=320)


def reading_controls(file_id: str, columns: Sequence[str]) -> None:
    *places, last = st.columns(4)
    for place, (name, (label, choices)) in zip(places, _CHOICES.items(), strict=True):
        place.selectbox(label, list(choices), format_func=choices.__getitem__, key=f"{name}-{file_id}")
    last.text_input(
        "Missing-value marks",
        key=f"missing-{file_id}",
        placeholder="?, -999",
        help="Values that mean the answer is not known, divided by commas. Empty cells always do.",
    )
    text, number, names = st.columns([1, 1, 2])
    for place, kind, label, tip in (
        (text, "text", "Read as text", "For codes that only look like numbers."),
        (number, "number", "Read as numbers", "Cells that are not numbers become missing, and are counted."),
    ):
        key = f"{kind}-{file_id}"
        options = dict.fromkeys([*columns, *st.session_state.get(key, ())])
        place.multiselect(label, list(options), key=key, help=tip, placeholder="Choose columns")
    names.text_input(
        "Name the columns",
        key=f"names-{file_id}",
        placeholder="age, sex, hired",
        help="One name for each column, from left to right, divided by commas.",
    )
