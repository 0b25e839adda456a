"""The exercise being built: its list of questions, and the editor for one of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import utility_of
from fairdash.criteria import core_criteria
from fairdash.glossary import GLOSSARY
from fairdash.lessons.exercises.exercise import (
    MOST_LETTERS,
    MOST_QUESTIONS,
    READY_DEMO,
    Exercise,
    FreeText,
    MultipleChoice,
    NumberQuestion,
    Question,
    Target,
    checked,
    ready_exercise,
)
from fairdash.reports.comparison import value_text
from fairdash.ui import inputs, state
from fairdash.ui.guard import guard
from fairdash.ui.text import md
from fairdash.ui.workspace import Work
from fairdash.units import points

_KINDS: dict[str, type[Question]] = {
    "Multiple choice": MultipleChoice,
    "A number": NumberQuestion,
    "A goal to reach": Target,
    "Free text": FreeText,
}
_DISPLACED = "analysis before the ready exercise"


@dataclass
class ExerciseDraft:
    """An exercise that is being written.

    `editing` is the position of the question in the editor, or None for a new one.

    `edition` goes up whenever the editor is to start afresh. `replaced` is the exercise before the last loss, with
    what it was written for. `written_for` is the system in use when the right answers were set.
    """

    exercise: Exercise = field(default_factory=Exercise)
    editing: int | None = None
    edition: int = 0
    replaced: tuple[Exercise, object] | None = None
    written_for: object = None

    def confirm(self) -> None:
        self.written_for = _system()

    def edit(self, position: int | None) -> None:
        inputs.forget("question-")
        self.editing, self.edition = position, self.edition + 1

    def set_questions(self, questions: list[Question]) -> None:
        if not self.exercise.questions:
            self.confirm()
        self.exercise, self.replaced = self.exercise.model_copy(update={"questions": tuple(questions)}), None
        state.workspace().of_table.pop(_DISPLACED, None)
        self.edit(None)

    def replace(self, exercise: Exercise) -> None:
        inputs.forget("exercise-about-")
        self.exercise, self.replaced = exercise, (self.exercise, self.written_for)
        state.workspace().of_table.pop(_DISPLACED, None)
        self.edit(None)

    def use_ready(self) -> None:
        """The ready exercise is set on a demo, which opens with it."""
        space, analysis = state.workspace(), state.analysis()
        displaced = Work(analysis, analysis.source.demo is None, space.unsaved)
        state.open_demo(READY_DEMO)
        self.replace(ready_exercise())
        self.confirm()
        space.of_table[_DISPLACED] = displaced

    @property
    def can_undo(self) -> bool:
        return self.replaced is not None and (
            self.replaced[0] != Exercise() or _DISPLACED in state.workspace().of_table
        )

    def undo(self) -> None:
        """Bring back the exercise, and the analysis that went with it unless another table was opened since."""
        if self.replaced is None:
            return
        if displaced := state.workspace().of_table.get(_DISPLACED):
            state.go_back(displaced)
        exercise, written_for = self.replaced
        self.replace(exercise)
        self.written_for, self.replaced = written_for, None

    def remove(self, position: int) -> None:
        before = self.exercise, self.written_for
        self.set_questions([one for at, one in enumerate(self.exercise.questions) if at != position])
        self.replaced = before

    def move_up(self, position: int) -> None:
        questions = list(self.exercise.questions)
        questions.insert(position - 1, questions.pop(position))
        self.set_questions(questions)


def _system() -> object:
    """All that a right answer can depend on."""
    analysis = state.analysis()
    return analysis.source.fingerprint, analysis.settings, analysis.baseline


def draft() -> ExerciseDraft:
    return state.workspace().results.setdefault("exercise", ExerciseDraft())


def question_list() -> None:
    now = draft()
    if now.exercise.questions and now.written_for != _system():
        st.warning("These questions may have been written for another analysis. Check their right answers.")
        st.button("They are still right", on_click=now.confirm)
    for position, question in enumerate(now.exercise.questions):
        text, buttons = st.columns([2.2, 1], vertical_alignment="center")
        text.markdown(f"**{position + 1}\\.** {md(question.text)}")
        with buttons.container(horizontal=True, horizontal_alignment="right"):
            actions = {"Edit": now.edit, "Up": now.move_up, "Remove": now.remove}
            for label, action in actions.items():
                # The edition in the key keeps a double click from reaching the next question.
                key, first = f"exercise-{label}-{position}-{now.edition}", label == "Up" and not position
                st.button(label, key=key, type="tertiary", disabled=first, on_click=action, args=(position,))
    if not now.exercise.questions:
        st.caption("No questions yet. Write the first, or start from the ready exercise.")
    if now.can_undo:
        st.button("Undo", icon=":material/undo:", on_click=now.undo)


def editor(analysis: Analysis) -> None:
    now = draft()
    questions = list(now.exercise.questions)
    old = None if now.editing is None else questions[now.editing]
    if old is None and len(questions) >= MOST_QUESTIONS:
        st.info(f"An exercise has at most {MOST_QUESTIONS} questions.")
        return

    def ask(widget: Callable[..., Any], label: str, *arguments: Any, start: Any, **more: Any) -> Any:
        return inputs.kept(
            widget, label, *arguments, key=f"question-{label}-{now.edition}", start=start, **more
        )

    named = next((name for name, kind in _KINDS.items() if isinstance(old, kind)), "Multiple choice")
    title = "New question" if now.editing is None else f"Question {now.editing + 1}"
    kind = _KINDS[ask(st.radio, title, list(_KINDS), start=named, horizontal=True)]
    was = old.model_dump() if old else {}
    fields = {"text": ask(st.text_input, "Question", start=was.get("text", ""), max_chars=MOST_LETTERS)}
    was_same = was if isinstance(old, kind) else {}
    if kind is MultipleChoice:
        fields |= _choice_fields(ask, was_same)
    elif kind is NumberQuestion:
        with st.container(horizontal=True):
            fields["answer"] = ask(
                st.number_input,
                "Right answer",
                start=was_same.get("answer"),
                value=None,
                format="%g",
                step=1.0,
            )
            fields["margin"] = ask(
                st.number_input,
                "Margin either way",
                start=was_same.get("margin", 0.5),
                min_value=0.0,
                format="%g",
                step=0.5,
            )
        st.caption("Read it off the explorer, under “See it as a student”.")
    elif kind is Target:
        fields |= _goal_fields(ask, was_same, analysis)
    fields["explanation"] = ask(
        st.text_input,
        "Explanation, shown afterwards (optional)",
        start=was.get("explanation", ""),
        max_chars=MOST_LETTERS,
    )
    with st.container(horizontal=True):
        pressed = st.button(
            "Save the question" if old else "Add the question", key=f"exercise-add-{now.edition}"
        )
        if old:
            st.button("Cancel", on_click=now.edit, args=(None,))
    if pressed:
        with guard():
            at = len(questions) if now.editing is None else now.editing
            questions[at : at + 1] = [checked(kind, **fields)]
            now.set_questions(questions)
            st.rerun()


def _choice_fields(ask: Callable[..., Any], was: dict[str, Any]) -> dict[str, Any]:
    left, right = st.columns(2)
    with left:
        lines = ask(st.text_area, "Options, one on each line", start="\n".join(was.get("options", ())))
    options = [line.strip() for line in lines.splitlines() if line.strip()]
    with right:
        start = was["options"][was["answer"]] if was else None
        picked = ask(
            st.radio,
            "Right option",
            options,
            start=start if start in options else None,
            index=None,
            format_func=md,
        )
    return {"options": options, "answer": options.index(picked) if picked in options else None}


def _goal_fields(ask: Callable[..., Any], was: dict[str, Any], analysis: Analysis) -> dict[str, Any]:
    in_use = analysis.trying(None)
    audit, measure = in_use.audit, utility_of(in_use)
    offered = {
        GLOSSARY[criterion].title: criterion
        for criterion in core_criteria(labelled=audit.has_usable_outcomes)
    }
    start = next(
        (title for title, one in offered.items() if one == was.get("criterion")), next(iter(offered))
    )
    value = measure.value(audit.tally, audit.policy)
    with st.container(horizontal=True):
        criterion = offered[ask(st.selectbox, "Criterion", list(offered), start=start)]
        limits = {"min_value": 0.0, "max_value": 100.0, "format": "%g", "step": 1.0}
        gap = ask(
            st.number_input,
            "Widest gap, in points",
            start=round(100 * was.get("max_gap", audit.tolerance), 6),
            **limits,
        )
        least = was.get("min_value", float(f"{value - abs(value) / 20:.2g}"))
        least = ask(st.number_input, f"Least {measure.name.lower()}", start=least, format="%g", step=1.0)
    st.caption(
        f"In use: a gap of {points(audit.criteria[criterion].gap)}, and {value_text(measure, value)}. The second "
        "limit keeps students from closing the gap by treating everyone alike."
    )
    return {"criterion": criterion, "max_gap": gap / 100, "min_value": least}
