"""The controls that overrule what the reader worked out about a file."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from fairdash.settings import Reading
from fairdash.ui import inputs

_AUTOMATIC = "Work it out"
_CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "header": ("Column names", {"In the first row": True, "The file has none": False}),
    "separator": ("Separator", {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Space": " "}),
    "decimal": ("Decimal mark", {"Point (0.5)": ".", "Comma (0,5)": ","}),
    "day_first": ("Dates", {"Day first (31/12)": True, "Month first (12/31)": False}),
}


def chosen_reading(key: str) -> Reading:
    """What the controls under `key` say. They are drawn later, because some list what reading the file finds."""

    def value(name: str) -> Any:
        return inputs.value(f"{key}-{name}")

    def items(name: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, (value(name) or "").split(","))))

    return Reading(
        sheet=None if value("sheet") == (value("sheets") or [None])[0] else value("sheet"),
        **{name: choices.get(value(name)) for name, (_, choices) in _CHOICES.items()},
        encoding=(value("encoding") or "").strip() or None,
        names=items("names"),
        missing=items("missing"),
        types={
            **dict.fromkeys(value("number") or (), "number"),
            **dict.fromkeys(value("text") or (), "text"),
        },
    )


def start_from(key: str, reading: Reading) -> None:
    """Set the controls under `key` to this reading, but for the sheet. Call it before they are drawn."""
    entries: dict[str, Any] = {
        name: next((label for label, value in choices.items() if value == getattr(reading, name)), None)
        for name, (_, choices) in _CHOICES.items()
    }
    entries |= {
        "encoding": reading.encoding,
        "names": ", ".join(reading.names),
        "missing": ", ".join(reading.missing),
        **{kind: [name for name, its in reading.types.items() if its == kind] for kind in ("number", "text")},
    }
    for name, entry in entries.items():
        if entry:
            inputs.put(f"{key}-{name}", entry)


def sheet_picker(key: str, sheets: Sequence[str], label: str = "Sheet") -> None:
    """Shown for a workbook with several sheets. The first list stays, so that a bad pick can be undone."""
    if len(sheets) > 1 and not inputs.value(f"{key}-sheets"):
        inputs.put(f"{key}-sheets", sheets)
    if known := inputs.value(f"{key}-sheets"):
        inputs.kept(st.selectbox, label, known, key=f"{key}-sheet", start=known[0], width=320)


def reading_controls(key: str, columns: Sequence[str]) -> None:
    def ask(
        widget: Callable[..., Any], name: str, label: str, *options: Any, start: Any, **more: Any
    ) -> None:
        inputs.kept(widget, label, *options, key=f"{key}-{name}", start=start, **more)

    with st.container(horizontal=True):
        for name, (label, choices) in _CHOICES.items():
            ask(st.selectbox, name, label, [_AUTOMATIC, *choices], start=_AUTOMATIC)
        tip = "Values that mean the answer is not known, divided by commas. Empty cells always do."
        ask(st.text_input, "missing", "Missing-value marks", start="", placeholder="?, -999", help=tip)
    with st.container(horizontal=True):
        for kind, label, tip in (
            ("text", "Read as text", "For codes that only look like numbers."),
            ("number", "Read as numbers", "Cells that are not numbers become missing, and are counted."),
        ):
            options = list(dict.fromkeys([*columns, *inputs.value(f"{key}-{kind}", ())]))
            ask(st.multiselect, kind, label, options, start=[], help=tip, placeholder="Choose columns")
        tip = "One name for each column, from left to right, divided by commas."
        ask(st.text_input, "names", "Name the columns", start="", placeholder="age, sex, hired", help=tip)
        tip = "If letters look wrong: such as cp1251 for Cyrillic, cp1250 for Central Europe, or shift_jis."
        ask(st.text_input, "encoding", "Encoding", start="", placeholder=_AUTOMATIC, help=tip)
