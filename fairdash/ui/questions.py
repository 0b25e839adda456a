"""Putting set-up's questions, with nothing preselected."""

from typing import Any

import streamlit as st

from fairdash.analysis.setup.describe import answered
from fairdash.analysis.setup.interview import Reply
from fairdash.errors import InputError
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
    key = f"{scope}-{hash(question.text)}"
    with st.container(border=True, gap="xsmall"):
        answer = _chosen(question, key)
        if answer is None:
            return None
        if answer.blank is None:
            return answer, None
        filled_in = _blank(answer, f"{key}-{hash(answer.text)}", labelled=len(question.answers) == 1)
    return None if filled_in in (None, []) else (answer, filled_in)


def _chosen(question: Question, key: str) -> Answer | None:
    """Where the only answer is one to fill in, there is nothing to choose."""
    label, first = f"**{md(question.text)}**", question.answers[0]
    if len(question.answers) == 1 and first.blank is not None:
        st.markdown(label)
        return first
    answers = {answer.text: answer for answer in question.answers}
    chosen = inputs.kept(
        st.radio,
        label,
        list(answers),
        format_func=md,
        index=None,
        horizontal=sum(map(len, answers)) <= _SIDE_BY_SIDE,
        key=key,
        start=None,
    )
    return answers.get(chosen)


def _blank(answer: Answer, key: str, *, labelled: bool) -> Any:
    form, label = OPTIONS[str(answer.blank)].option.form, md(answer.text)
    more: dict[str, Any] = {"key": key, "label_visibility": "visible" if labelled else "collapsed"}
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
        st.date_input, label, None, *inputs.EVERY_DAY, start=None, format="YYYY-MM-DD", width=240, **more
    )
    if day is None:
        st.caption("Pick the day, or type it and then click outside the box.")
    return day and day.isoformat()


def questions_first(pending: Pending) -> None:
    """The screen that stands in for every page while something waits."""
    # Streamlit forgets the open tab of a page that is not drawn.
    st.session_state.update(st.session_state.get(state.OPEN_TAB, {}))
    st.title("Before any figure", anchor=False)
    st.caption(md(f"{pending.name} leaves something open, and the findings depend on your answer."))
    pending_questions(pending)


def pending_questions(pending: Pending, *, key: str = _PENDING) -> None:
    """Ask what stands in the way of a change or a saved file, and make it once all is answered."""
    replies = [ask(question, key) for question in pending.questions]
    with st.container(horizontal=True):
        proceed = st.button("Continue", type="primary", disabled=None in replies, key=f"continue-{key}")
        way_out = "Cancel" if pending.launched is None else "Choose the columns myself"
        cancel = state.workspace().pending is pending and st.button(way_out)
    if cancel:
        state.give_up(pending)
    elif proceed:
        stated = pending.stated
        try:
            for reply in filter(None, replies):
                stated = answered(stated, *reply)
            with st.spinner("Running the audit"):
                state.resume(pending, stated)
        except InputError as error:
            st.error(md(error.message), icon=":material/error:")
            return
    else:
        return
    inputs.forget(key)
    st.rerun()
