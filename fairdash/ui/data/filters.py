"""The form for keeping only some of the rows."""

from dataclasses import replace

import streamlit as st

from fairdash.data.values import is_numeric
from fairdash.settings import Condition
from fairdash.ui.data.form import Form
from fairdash.ui.text import md

_MISSING = "(missing)"


def filters_form(form: Form) -> tuple[Condition, ...]:
    starts = form.start.filters
    columns = st.multiselect(
        "Filter rows by",
        list(form.frame),
        list(dict.fromkeys(condition.column for condition in starts)),
        key=form.key("filters"),
        select_all=False,
    )
    conditions = [
        _condition(form, start, position)
        for name in columns
        for position, start in enumerate([c for c in starts if c.column == name] or [Condition(column=name)])
    ]
    return tuple(c for c in conditions if c.values or c.low is not None or c.high is not None)


def _condition(form: Form, start: Condition, position: int) -> Condition:
    name = start.column
    key = form.key("filter", name, position)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        verb = st.selectbox(md(name), ["Keep", "Leave out"], int(start.negated), key=f"{key}-verb", width=160)
        condition = replace(start, negated=verb != "Keep")
        if is_numeric(form.frame[name]) and not start.values:
            low = st.number_input("From", value=start.low, step=1.0, format="%g", key=f"{key}-low")
            high = st.number_input("To under", value=start.high, step=1.0, format="%g", key=f"{key}-high")
            return replace(condition, low=low, high=high)
        chosen = [value or _MISSING for value in start.values]
        choices = list(dict.fromkeys([*form.values(name), *chosen, _MISSING]))
        chosen = st.multiselect("These values", choices, chosen, key=f"{key}-values", accept_new_options=True)
        return replace(condition, values=tuple(None if value == _MISSING else value for value in chosen))
