"""The last screen of set-up: the open questions, what was understood, the groups, and Run."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.setup.interview import Reply, interview
from fairdash.analysis.source import Source
from fairdash.notes import Kind, kind_of
from fairdash.prose import counted
from fairdash.questions import Question
from fairdash.reports.read_back import read_back, training_read_back
from fairdash.settings import Settings
from fairdash.ui import inputs, questions, state
from fairdash.ui.data.draft import Draft, analysis_of, people_of
from fairdash.ui.data.form import ANSWERS, note_open_table
from fairdash.ui.data.groups import groups_editor
from fairdash.ui.data.meaning import direction_form, settled_rows_form, values_form
from fairdash.ui.data.training import training_form
from fairdash.ui.data.words import words_form
from fairdash.ui.navigation import page_path
from fairdash.ui.text import lead, md

_MOST_FACTS = 4


def check_step(draft: Draft | None) -> None:
    if draft is None or draft.form.unsettled:
        st.info("First choose a table, what you want to do with it, and its columns.")
        return
    form = draft.form
    asking, summary = st.container(gap="xsmall"), st.container(gap="xsmall")
    groups, meaning = st.columns([3, 2], gap="large")
    direction, values, folded = meaning.container(), meaning.container(), st.container()
    replies: dict[str, Reply] = {}

    def ask(question: Question) -> Reply:
        if question.text not in replies:
            with asking:
                replies[question.text] = questions.ask(question, form.key("question"))
        return replies[question.text]

    with summary, form.part():
        stated, described = interview(draft.stated, draft.describe, ask)
        if not described.questions:
            settled = described.settings
            people = people_of(described.source, settled)
            with groups:
                stated = groups_editor(form, stated, people, settled)
            with values:
                stated = values_form(form, stated, people, settled, _asked(replies))
                stated = settled_rows_form(form, stated, settled)
            with folded:
                stated = training_form(form, stated, people, settled)
            stated, described = interview(stated, draft.describe, ask)
        # The direction comes last, since other selecting values may turn it round.
        if not described.questions and "adverse" not in _asked(replies):
            with direction:
                stated = direction_form(form, stated, described.settings)
            stated, described = interview(stated, draft.describe, ask)
        if described.questions:
            st.caption(
                f"There is no figure until you answer {counted(len(described.questions), 'question')}."
            )
            return
        with folded, st.expander("Put the results in your words"):
            settings = words_form(form, described.settings)
        _summary(described.source, settings)
        if st.button("Run the audit", type="primary", icon=":material/play_arrow:"):
            _run(described.source, settings)


def _asked(replies: dict[str, Reply]) -> set[str | None]:
    """The options that an answer has set. They are changed there, and get no second control."""
    answers = [answer for answer, _ in filter(None, replies.values())]
    return {name for answer in answers for name in (*answer.options, answer.blank)}


def _summary(source: Source, settings: Settings) -> None:
    if settings.builtin is None:
        analysis = replace(analysis_of(source, settings), adopted=None, tried=None)
        sentence, notes = read_back(analysis), analysis.scoring.all_rows.notes
    else:
        people = people_of(source, settings).with_outcomes(settings.label)
        sentence, notes = training_read_back(people, settings), people.notes
    lead(sentence)
    facts = [
        *settings.reasons,
        *(note for note in notes if kind_of(note) == Kind.LEFT_OUT or "counts as" in note),
    ]
    if facts:
        place = (
            st.expander(f"{len(facts)} things were settled or left out") if len(facts) > _MOST_FACTS else st
        )
        place.caption("  \n".join(md(fact) for fact in facts))


def _run(source: Source, settings: Settings) -> None:
    state.open_analysis(analysis_of(source, settings))
    inputs.forget(ANSWERS)
    note_open_table()
    st.switch_page(page_path("overview"))
