"""The form for keeping only some of the rows."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import streamlit as st

from fairdash.data.dates import with_dates
from fairdash.data.periods import date_columns, periods_of
from fairdash.data.values import is_numeric
from fairdash.settings import Condition
from fairdash.ui.data.form import SetupForm
from fairdash.ui.inputs import EVERY_DAY
from fairdash.ui.text import md

_DAY = timedelta(days=1)
_MISSING = "(missing)"
_VERBS = {False: "Keep", True: "Leave out"}


def filters_form(form: SetupForm) -> tuple[Condition, ...]:
    starts = form.start.filters
    filtered = list(dict.fromkeys(condition.column for condition in starts))
    columns = form.ask(st.multiselect, "Filter rows by", list(form.frame), start=filtered, select_all=False)
    conditions = [
        _condition(form, start, position)
        for name in columns
        for position, start in enumerate([c for c in starts if c.column == name] or [Condition(column=name)])
    ]
    return tuple(c for c in conditions if not c.is_empty)


def _condition(form: SetupForm, start: Condition, position: int) -> Condition:
    name = start.column
    of = ("filter", name, position)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        negated = form.ask(
            st.selectbox,
            md(name),
            list(_VERBS),
            format_func=_VERBS.get,
            start=start.negated,
            of=of,
            width=160,
        )
        condition = replace(start, negated=negated)
        if not start.values and name in form.cached("dates", lambda: date_columns(_dated(form))):
            return _date_range(form, condition, of)
        if is_numeric(form.frame[name]) and not start.values:
            low = form.number("From", start.low, of=of)
            return replace(condition, low=low, high=form.number("To under", start.high, of=of))
        chosen = [value or _MISSING for value in start.values]
        typed = form.answer("These values", of) or ()
        choices = list(dict.fromkeys([*_values(form, start), *chosen, *typed, _MISSING]))
        chosen = form.ask(
            st.multiselect, "These values", choices, start=chosen, of=of, accept_new_options=True
        )
        return replace(condition, values=tuple(None if value == _MISSING else value for value in chosen))


def _date_range(form: SetupForm, condition: Condition, of: object) -> Condition:
    """Both days are included."""

    def ask(label: str, start: date | None) -> date | None:
        return form.ask(st.date_input, label, None, *EVERY_DAY, start=start, of=of, format="YYYY-MM-DD")

    since, before = (
        None if text is None else date.fromisoformat(text) for text in (condition.since, condition.before)
    )
    first, last = ask("From", since), ask("Up to", None if before is None else before - _DAY)
    return replace(
        condition,
        since=None if first is None else first.isoformat(),
        before=None if last is None else (last + _DAY).isoformat(),
    )


def _dated(form: SetupForm) -> pd.DataFrame:
    return with_dates(form.frame, form.start.reading)


def _values(form: SetupForm, condition: Condition) -> tuple[str, ...]:
    name, period = condition.column, condition.period
    if period is None:
        return form.values(name)
    return form.cached(f"{period}s of {name}", lambda: periods_of(_dated(form)[name], period).names)
