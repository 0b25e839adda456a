"""The One person tab with their reasons, and the changes that would reverse their decision."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.diagnosis.person import Person
from fairdash.diagnosis.reasons import changeable_inputs, changes_for, reasons_for
from fairdash.reports import diagnosis_reasons as words
from fairdash.ui import controls, elements, state
from fairdash.ui.text import md


def reasons(analysis: Analysis, person: Person) -> None:
    if analysis.model is None:
        elements.needs(
            "Giving reasons needs a model to ask, but the table holds only its scores or decisions."
        )
        return
    key = analysis.view, person.position
    with st.spinner("Asking the model"):
        found = state.cached("reasons", key, lambda: reasons_for(analysis, person.position))
    lines = words.reason_lines(words.main_reasons(found, person, analysis), analysis)
    _numbered(
        "The main reasons",
        lines,
        otherwise="No feature of theirs pushes this way more than the average person's.",
    )
    if analysis.has_scores:
        _changes(analysis, person)
    st.caption(md(words.reasons_note(analysis)))


def _changes(analysis: Analysis, person: Person) -> None:
    with st.spinner("Trying other values"):
        key = analysis.view, person.position
        changes = state.cached("changes", key, lambda: changes_for(analysis, person.position))
    lines = [words.change_line(change, person, analysis) for change in changes]
    _numbered(
        "What would reverse the decision",
        lines,
        otherwise="No change of one or two features was found that would.",
    )
    fixed = analysis.settings.fixed
    names = list(dict.fromkeys([*(one.name for one in changeable_inputs(analysis)), *fixed]))
    tip = "Protected attributes are never changed. Every new value is one that somebody in the table has."
    controls.setting(
        st.multiselect,
        "Columns that a person cannot change",
        names,
        name="fixed",
        start=fixed,
        stored=tuple,
        help=tip,
    )


def _numbered(title: str, lines: list[str], *, otherwise: str) -> None:
    items = "\n".join(f"{number}. {md(line)}" for number, line in enumerate(lines, 1))
    st.markdown(f"**{title}**\n\n{items or otherwise}")
