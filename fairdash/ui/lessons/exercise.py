"""The teacher's screen: build an exercise on the open analysis, and collect the class's answers."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.errors import InputError
from fairdash.lessons.exercises.answers import collect
from fairdash.lessons.exercises.exercise import MOST_LETTERS, Exercise
from fairdash.lessons.exercises.handout import handout
from fairdash.prose import counted
from fairdash.reports.explorer.disclosure import warning
from fairdash.ui import elements, inputs, state, tab_bar
from fairdash.ui.downloads import download, download_csv
from fairdash.ui.guard import guard
from fairdash.ui.header import header
from fairdash.ui.lessons.questions import draft, editor, question_list
from fairdash.ui.lessons.screen import all_lessons_link
from fairdash.ui.report.explorer import explorer_contents
from fairdash.ui.text import md
from fairdash.ui.uploader import file_uploader

_PRACTICE = "It is for practice, not for grading: the right answers are in the file."


def exercise_screen() -> None:
    header("Exercises")
    tab_bar.tabs(
        {"Build": _build, "See it as a student": _preview, "Collect answers": _collect}, key="exercise-view"
    )
    all_lessons_link(":material/arrow_forward:")


def _file(exercise: Exercise) -> str:
    contents = explorer_contents(options=exercise.presets)
    return state.cached("exercise", (contents, exercise), lambda: handout(exercise, contents))


def _build() -> None:
    actions = st.container(gap="xsmall")
    left, right = st.columns(2, gap="medium")
    with right.container(border=True, gap="xsmall"):
        editor(state.analysis())
    with left.container(gap="xsmall"):
        _about(st.text_input, "Title", "title", max_chars=100)
        _about(st.text_input, "Introduction", "introduction", max_chars=MOST_LETTERS)
        _about(st.checkbox, "Offer the presets and pinned options, which can give a goal away", "presets")
        question_list()
    with actions:
        _actions()


def _about(widget: Any, label: str, name: str, **more: Any) -> None:
    now = draft()
    entered = inputs.kept(
        widget, label, key=f"exercise-about-{name}", start=getattr(now.exercise, name), **more
    )
    now.exercise = now.exercise.model_copy(update={name: entered})


def _open(file: UploadedFile | None) -> None:
    try:
        if file is not None:
            draft().replace(Exercise.from_json(file.getvalue()))
            draft().written_for = None
    except InputError as error:
        state.workspace().problem = error.message


def _save_or_open() -> None:
    download("Save the questions", draft().exercise.to_json, "questions.json")
    file_uploader(
        "Open saved questions", type="json", key=f"exercise-open-{draft().edition}", on_change=_open
    )
    st.caption("The file holds the questions and their right answers, and no data.")


def _actions() -> None:
    exercise, file = draft().exercise, ""
    st.caption(md(f"Students need only a browser. {_PRACTICE} {warning(state.analysis().settings.min_cell)}"))
    row = st.container(horizontal=True)
    # A container of its own keeps a refusal from moving the form.
    with st.container(), guard():
        file = _file(exercise) if exercise.questions else ""
    with row:
        download(
            "Download the exercise",
            lambda: _file(exercise),
            "exercise.html",
            type="primary",
            disabled=not file,
        )
        st.button(
            "Use the ready exercise",
            on_click=draft().use_ready,
            help="It opens the demo of FICO credit scores.",
        )
        with st.popover("Save or open the questions"):
            _save_or_open()


def _preview() -> None:
    exercise = draft().exercise
    if not exercise.questions:
        exercise = Exercise.model_validate(
            {"questions": [{"kind": "text", "text": "Your questions appear here."}]}
        )
    with st.spinner("Building the exercise"):
        st.iframe(_file(exercise), height=640, alt="The exercise as students see it")


def _collect() -> None:
    files = inputs.kept_files(
        "The files of answers that students downloaded", key="exercise-answers", type="json"
    )
    marks = collect((file.name, file.getvalue()) for file in files)
    elements.cautions(marks.notes, shown=5)
    if marks.table.empty:
        st.caption(f"Choose all of them at once. {_PRACTICE}")
        return
    st.markdown(f"**{md(marks.title)}**: {counted(len(marks.table), 'student')}")
    elements.table(marks.table)
    download_csv(marks.table, "answers")
    st.caption(md(f"Each student's own browser did the marking. {_PRACTICE}"))
    st.markdown("\n".join(f"{number}. {md(text)}" for number, text in enumerate(marks.questions, start=1)))
