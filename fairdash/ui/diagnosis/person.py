"""The widgets of the One person page."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.diagnosis import people_strip
from fairdash.data.values import is_numeric
from fairdash.diagnosis.flipping import flip_groups
from fairdash.diagnosis.live import input_columns
from fairdash.diagnosis.person import (
    Person,
    edited,
    id_columns,
    near_miss,
    nearest_opposite,
    outside_data,
    person_at,
    position_of,
)
from fairdash.errors import InputError
from fairdash.reports import diagnosis_person as words
from fairdash.reports.person_words import person_words
from fairdash.ui import elements, inputs, state, tab_bar
from fairdash.ui.diagnosis.reasons import reasons
from fairdash.ui.text import md

SHOWN_ROWS = 1_000
_MOST_OPTIONS = 10_000
"""A column with more values offers the commonest, and any other can be typed."""


def _prefix(analysis: Analysis) -> str:
    """The choice and the edits belong to one table, whatever its name."""
    return f"person-{analysis.source.fingerprint}"


def _choose(analysis: Analysis, position: int) -> None:
    inputs.put(f"{_prefix(analysis)}-row", person_at(analysis, position).row)


def chosen(analysis: Analysis) -> Person:
    with suppress(InputError):
        return person_at(analysis, position_of(analysis, inputs.value(f"{_prefix(analysis)}-row", 0)))
    position = near_miss(analysis)
    _choose(analysis, position)
    return person_at(analysis, position)


def picker(analysis: Analysis, person: Person) -> None:
    _finder(analysis, person)
    rows = len(analysis.scoring.all_rows)
    positions = np.sort(
        np.random.default_rng(analysis.settings.seed).choice(rows, min(rows, SHOWN_ROWS), replace=False)
    )
    views = {"Pick from a table": _table}
    if not analysis.tally.decisions_only:
        views["Pick from a chart"] = _chart
    tab_bar.tabs(views, analysis, person, positions, key="picker")
    if rows > SHOWN_ROWS:
        st.caption(f"A random {SHOWN_ROWS:,} of {rows:,} rows are shown.")


def _finder(analysis: Analysis, person: Person) -> None:
    ids, prefix = state.cached("id columns", None, lambda: id_columns(analysis)), _prefix(analysis)

    key = f"find-{person.row}"

    def find() -> None:
        by = inputs.value(f"{prefix}-by")
        try:
            if wanted := st.session_state[key].strip():
                _choose(analysis, position_of(analysis, wanted, by if by in ids else None))
        except InputError as error:
            state.workspace().problem = error.message

    with st.container(horizontal=True):
        label = "Find a person" if ids else "Find a person by row number"
        st.text_input(label, key=key, on_change=find, placeholder="Type it and press Enter")
        if ids:
            inputs.kept(
                st.selectbox, "By", [*ids, "Row number"], key=f"{prefix}-by", start=ids[0], on_change=find
            )


def _table(analysis: Analysis, person: Person, positions: np.ndarray) -> None:
    key = f"people-{state.workspace().revision}"

    def pick() -> None:
        selection = st.session_state[key].selection
        for row in (*selection.rows, *(cell[0] for cell in selection.cells)):
            _choose(analysis, int(positions[row]))

    table = words.people_table(analysis, positions)
    st.dataframe(
        table,
        height=285,
        hide_index=True,
        key=key,
        on_select=pick,
        selection_mode="single-cell",
        alt="People to pick",
    )


def _chart(analysis: Analysis, person: Person, positions: np.ndarray) -> None:
    key = f"strip-{state.workspace().revision}-{person.position}"

    def pick() -> None:
        for point in st.session_state[key].selection.points:
            _choose(analysis, int(point["customdata"][0]))

    strip = people_strip(analysis.scoring.all_rows, positions, person.position, analysis.policy.cut)
    elements.chart(strip, alt="People by score and group", key=key, on_select=pick, selection_mode="points")


def _edit(analysis: Analysis, person: Person) -> None:
    if analysis.model is None:
        elements.needs(
            "Editing a person needs a model to ask, but the table holds only its scores or decisions."
        )
        return
    answer = st.container(gap="xsmall")
    prefix = f"{_prefix(analysis)}-edit-{person.row}-"
    names, changes = input_columns(analysis), {}
    with st.container(height=290 if len(names) > 9 else "content", border=False, horizontal=True):
        for name in names:
            own, value = _value_input(
                name, analysis.usable_rows.frame[name], person.values[name], key=f"{prefix}{name}"
            )
            if value != own:
                changes[name] = value
    with answer:
        if not changes:
            st.markdown(f"Change a value to see the {person_words(analysis).changing} change.")
            return
        result = edited(analysis, person.position, changes)
        st.markdown(f"**{md(words.edit_finding(person, result, analysis))}**")
        with st.container(horizontal=True, vertical_alignment="center"):
            before = person_words(analysis).score(person.result.score)
            st.caption(md(f"Before, it was {before}. Changed: {', '.join(changes)}."))
            st.button("Undo the edits", on_click=inputs.forget, args=(prefix,))
        if outside := outside_data(analysis, changes):
            st.warning(md(words.outside_note(outside)), icon=":material/info:")


def _value_input(name: str, values: pd.Series, own: Any, *, key: str) -> tuple[Any, Any]:
    """A widget for one value. Returns what it starts at, and what it holds now."""

    def ask(widget: Callable[..., Any], start: Any, *options: Any, **more: Any) -> tuple[Any, Any]:
        return start, inputs.kept(widget, md(name), *options, key=key, start=start, width=170, **more)

    if is_numeric(values):
        own = None if own is None else float(own)
        step = 1.0 if own is None or own.is_integer() else 0.1
        return ask(st.number_input, own, value=None, step=step, format="%.10g")
    if pd.api.types.is_datetime64_any_dtype(values):
        return ask(st.date_input, own and own.date(), None, pd.Timestamp.min.date(), pd.Timestamp.max.date())
    common = state.cached("values", None, dict)
    if name not in common:
        common[name] = sorted(values.value_counts().index[:_MOST_OPTIONS], key=str)
    options = [option for option in dict.fromkeys([*common[name], own]) if option is not None]
    return ask(
        st.selectbox,
        own,
        options,
        index=None,
        format_func=words.value_text,
        placeholder="(missing)",
        accept_new_options=len(common[name]) == _MOST_OPTIONS,
    )


def _similar(analysis: Analysis, person: Person) -> None:
    neighbour = state.cached(
        "neighbour", (analysis.view, person.position), lambda: nearest_opposite(analysis, person.position)
    )
    st.markdown(md(words.neighbour_finding(neighbour, analysis)))
    if neighbour:
        elements.table(words.neighbour_table(person, neighbour))


def _flip(analysis: Analysis, person: Person) -> None:
    if analysis.model is None:
        elements.needs("Flipping needs a model to ask, but the table holds only its scores or decisions.")
        return
    with st.spinner("Trying everyone in each other group"):
        flips = state.cached("flips", analysis.view, lambda: flip_groups(analysis))
    st.markdown(f"**{md(words.flips_finding(flips))}**\n\n{md(words.flips_meaning(flips))}")
    if flips.changed.hits:
        elements.table(words.flips_table(flips))
    elements.link("causes", "See which features give away the group", tab="Proxies")


TABS = {
    "Reasons": reasons,
    "Edit their values": _edit,
    "Most similar person": _similar,
    "Flip everyone's group": _flip,
}
