"""The form in which users write their part of a document."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

import streamlit as st

from fairdash.reports.documents.questions import DocumentField, unanswered
from fairdash.ui import state


def card_form(questions: Mapping[str, DocumentField]) -> None:
    card = state.analysis().card
    st.caption(
        f"{len(questions) - len(unanswered(questions, card))} of {len(questions)} answered. The rest is computed, "
        "and the document says which questions are open."
    )
    for at, (section, entries) in enumerate(groupby(questions.items(), lambda entry: entry[1].section)):
        with st.expander(section, expanded=at == 0):
            for name, question in entries:
                answer_box(name, question)


def answer_box(name: str, question: DocumentField) -> None:
    key = f"card-{name}-{state.workspace().revision}"
    if key not in st.session_state:
        st.session_state[key] = state.analysis().card.get(name, "")
    field = st.text_input if question.one_line else st.text_area
    field(question.prompt, key=key, on_change=_keep, args=(name, key))


def _keep(name: str, key: str) -> None:
    state.update(lambda analysis: replace(analysis, card={**analysis.card, name: st.session_state[key]}))
