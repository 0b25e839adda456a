"""The widgets of the One person page."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.diagnosis import people_strip
from fairdash.data.values import is_numeric
from fairdash.diagnosis.flipping import flip_groups
from fairdash.diagnosis.live import input_columns
from fairdash.diagnosis.person import Person, edited, near_miss, nearest_opposite, person_at, position_of
from fairdash.errors import InputError
from fairdash.reports import diagnosis_person as words
from fairdash.ui import blocks, state
from fairdash.ui.text import md

SHOWN_ROWS = 1_000
_MOST_OPTIONS = 200


def _choice() -> dict[str, int]:
    """Who is picked, and how often their edits were undone. Both start afresh with new scores."""
    return state.cached("person", None, lambda: {"position": near_miss(state.analysis()), "resets": 0})


def chosen(analysis: Analysis) -> Person:
    return person_at(analysis, _choice()["position"])


def picker(analysis: Analysis, person: Person) -> None:
    rows = len(analysis.judged)
    positions = np.sort(
        np.random.default_rng(analysis.settings.seed).choice(rows, min(rows, SHOWN_ROWS), replace=False)
    )
    views = {"Pick from a table": _table} | ({"Pick from a chart": _chart} if analysis.has_scores else {})
    blocks.tabs(views, analysis, person, positions, key="picker")
    key = f"row-{state.workspace().revision}-{person.row}"

    def go_to_row() -> None:
        try:
            _choice()["position"] = position_of(analysis, st.session_state[key])
        except InputError as error:
            state.workspace().problem = str(error)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Or go to row", 1, value=person.row, key=key, on_change=go_to_row, width=150)
        if rows > SHOWN_ROWS:
            st.caption(f"A random {SHOWN_ROWS:,} of {rows:,} rows are shown.")


def _table(analysis: Analysis, person: Person, positions: np.ndarray) -> None:
    key = f"people-{state.workspace().revision}"

    def pick() -> None:
        selection = st.session_state[key].selection
        for row in (*selection.rows, *(cell[0] for cell in selection.cells)):
            _choice()["position"] = int(positions[row])

    table = words.people_table(analysis, positions)
    st.dataframe(
        table,
        height=320,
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
            _choice()["position"] = int(point["customdata"][0])

    strip = people_strip(analysis.judged, positions, person.position, analysis.policy.cut)
    blocks.chart(strip, alt="People by score and group", key=key, on_select=pick, selection_mode="points")


def _edit(analysis: Analysis, person: Person) -> None:
    if analysis.model is None:
        blocks.needs(
            "Editing a person needs a model to ask, but the table holds only its scores or decisions."
        )
        return
    answer, choice = st.container(gap="xsmall"), _choice()
    prefix = f"edit-{state.workspace().revision}-{person.position}-{choice['resets']}"
    names, changes = input_columns(analysis), {}
    with st.container(height=290 if len(names) > 9 else "content", border=False, horizontal=True):
        for name in names:
            own, value = _value_input(
                name, analysis.data.frame[name], person.values[name], key=f"{prefix}-{name}"
            )
            if value != own:
                changes[name] = value
    with answer:
        if not changes:
            st.markdown("Change a value to see the score and the decision change.")
            return
        result = edited(analysis, person.position, changes)
        st.markdown(f"**{md(words.edit_finding(person, result, analysis))}**")
        with st.container(horizontal=True, vertical_alignment="center"):
            before = words.score_text(person.result.score, analysis)
            st.caption(md(f"Before, the score was {before}. Changed: {', '.join(changes)}."))
            st.button("Undo the edits", on_click=lambda: choice.update(resets=choice["resets"] + 1))


def _value_input(name: str, values: pd.Series, own: Any, *, key: str) -> tuple[Any, Any]:
    """A widget for one value. Returns what it starts at, and what it holds now."""
    if is_numeric(values):
        own = None if own is None else float(own)
        step = 1.0 if own is None or own.is_integer() else 0.1
        return own, st.number_input(md(name), value=own, step=step, format="%.10g", key=key, width=170)
    if pd.api.types.is_datetime64_any_dtype(values):
        own = own and own.date()
        span = pd.Timestamp.min.date(), pd.Timestamp.max.date()
        return own, st.date_input(md(name), own, *span, key=key, width=170)
    common = state.cached("values", None, dict)
    if name not in common:
        common[name] = sorted(values.value_counts().index[:_MOST_OPTIONS], key=str)
    options = list(dict.fromkeys([*common[name], own]))
    return own, st.selectbox(
        md(name), options, options.index(own), format_func=words.value_text, key=key, width=170
    )


def _similar(analysis: Analysis, person: Person) -> None:
    neighbour = state.cached(
        "neighbour", (analysis.view, person.position), lambda: nearest_opposite(analysis, person.position)
    )
    st.markdown(md(words.neighbour_finding(neighbour, analysis)))
    if neighbour:
        blocks.table(words.neighbour_table(person, neighbour))


def _flip(analysis: Analysis, person: Person) -> None:
    if analysis.model is None:
        blocks.needs("Flipping needs a model to ask, but the table holds only its scores or decisions.")
        return
    with st.spinner("Trying everyone in each other group"):
        flips = state.cached("flips", analysis.view, lambda: flip_groups(analysis))
    st.markdown(f"**{md(words.flips_finding(flips))}**\n\n{md(words.flips_meaning(flips))}")
    if flips.changed.hits:
        blocks.table(words.flips_table(flips))
    blocks.link("proxies", "See which features give away the group")


TABS = {"Edit their values": _edit, "Most similar person": _similar, "Flip everyone's group": _flip}
