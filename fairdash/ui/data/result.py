"""The one question about the kind of result."""

from dataclasses import replace

import streamlit as st

from fairdash.data.result_kind import ResultKind, as_kind, guess_kind
from fairdash.ui.data.form import Form

QUESTION = "The result for each person is"
_EXAMPLES = {
    ResultKind.YES_OR_NO: "hired, approved, flagged",
    ResultKind.AMOUNT: "pay, a cost, a grade",
    ResultKind.RANKING: "a place in a list",
}


def result_form(form: Form) -> Form:
    """The form, starting from settings that suit the answer."""
    start = ResultKind.of(form.start)
    if form.guessed:
        start = form.cached("kind", lambda: guess_kind(form.frame, form.start))
    answer = form.ask(
        st.radio,
        QUESTION,
        list(ResultKind),
        start=start,
        format_func=lambda kind: f"{kind} ({_EXAMPLES[kind]})",
        horizontal=True,
    )
    return replace(form, start=as_kind(form.start, ResultKind(answer), form.frame))
