"""Putting set-up's questions, with nothing preselected."""

from datetime import date
from typing import Any

import streamlit as st

from fairdash.analysis.setup.describe import answered
from fairdash.analysis.setup.interview import Reply
from fairdash.options import forms
from fairdash.questions import Answer, Question
from fairdash.settings import OPTIONS
from fairdash.ui import inputs, state
from fairdash.ui.text import md
from fairdash.ui.workspace import Pending

_PENDING = "pending-question"
_SIDE_BY_SIDE = 70
"""Answers with no more letters than this, in all, stand in one line."""


def ask(question: Question, scope: str) -> Reply:
    """The reply is kept under `scope` and the question's text."""
    key, answers = f"{scope}-{hash(question.text)}", {answer.text: answer for answer in question.answers}
    with st.container(border=True, gap="xsmall"):
        chosen = inputs.kept(
            st.radio,
            f"**{md(question.text)}**",
            list(answers),
            format_func=md,
            index=None,
            horizontal=sum(map(len, answers)) <= _SIDE_BY_SIDE,
            key=key,
            start=None,
        )
        if chosen not in answers:
            return None
        answer = answers[chosen]
        if answer.blank is None:
            return answer, None
        filled_in = _blank(answer, f"{key}-{hash(chosen)}")
    return None if filled_in in (None, []) else (answer, filled_in)


def _blank(answer: Answer, key: str) -> Any:
    form, label = OPTIONS[str(answer.blank)].option.form, md(answer.text)
    more: dict[str, Any] = {"key": key, "label_visibility": "collapsed"}
    if isinstance(form, forms.WholeNumber):
        return inputs.kept(st.number_input, label, 1, value=None, start=None, width=240, **more)
    if isinstance(form, forms.Number):
        return inputs.kept(
            st.number_input, label, value=None, format="%.12g", step=1.0, start=None, width=240, **more
        )
    if isinstance(form, forms.Columns | forms.Values):
        return inputs.kept(st.multiselect, label, answer.choices, start=[], select_all=False, **more)
    if answer.choices:
        return inputs.kept(st.selectbox, label, answer.choices, index=None, start=None, width=360, **more)
    day = inputs.kept(
        st.date_input, label, None, date(1900, 1, 1), date(2100, 1, 1), start=None, width=240, **more
    )
    return day and day.isoformat()


def pending_questions(pending: Pending, *, key: str = _PENDING) -> None:
    """Ask what stands in the way of a change or a saved file, and make it once all is answered."""
    replies = [ask(question, key) for question in pending.questions]
    with st.container(horizontal=True):
        proceed = st.button("Continue", type="primary", disabled=None in replies, key=f"continue-{key}")
        cancel = state.workspace().pending is pending and st.button("Cancel")
    if not (proceed or cancel):
        return
    state.workspace().pending = None
    if proceed:
        stated = pending.stated
        for reply in filter(None, replies):
            stated = answered(stated, *reply)
        state.attempt(pending.reopen, stated, elsewhere=pending.elsewhere)
    inputs.forget(key)
    st.rerun()
