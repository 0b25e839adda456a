"""A lesson's prediction and controls. Their values live in the workspace, so they outlast a reload."""

from typing import Any

import streamlit as st

from fairdash.lessons.lesson import Control, Lesson
from fairdash.ui import state
from fairdash.ui.text import md

_GUESS = "guess"
_ONE_LINE = 30
"""Options with no more letters than this, in all, stand side by side."""


def values_of(slug: str, lesson: Lesson) -> dict[str, Any]:
    kept = _kept(slug)
    return {key: kept.get(key, default) for key, default in lesson.defaults.items()}


def _kept(slug: str) -> dict[str, Any]:
    return state.workspace().results.setdefault(f"lesson-{slug}", {})


def prediction(slug: str, lesson: Lesson) -> None:
    kept, asked, key = _kept(slug), lesson.prediction, f"lesson-{slug}-{_GUESS}"
    guess = st.session_state[key] = kept.get(_GUESS)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="prediction"):
        st.radio(
            f"**Predict.** {md(asked.question)}",
            asked.options,
            index=None,
            key=key,
            horizontal=True,
            on_change=lambda: kept.update({_GUESS: st.session_state[key], **asked.shown_at}),
        )
        if guess is not None:
            verdict = "Right." if guess == asked.answer else f"It is “{asked.answer.lower()}”."
            st.markdown(f"**{md(verdict)}** The controls moved to show it.", width="content")


def controls(slug: str, lesson: Lesson) -> None:
    values = values_of(slug, lesson)
    for control in lesson.controls:
        if control.applies(values):
            _control(slug, control, values[control.key])


def _control(slug: str, control: Control, value: Any) -> None:
    # Widgets hold labels, since a slider would take a tuple for a range.
    kept, key = _kept(slug), f"lesson-{slug}-{control.key}"
    by_label = {label: option for option, label in control.options.items()}
    st.session_state[key] = control.options[value]

    def keep() -> None:
        kept[control.key] = by_label[st.session_state[key]]

    if control.slider:
        st.select_slider(control.label, list(by_label), key=key, on_change=keep)
    else:
        short = sum(map(len, by_label)) <= _ONE_LINE
        st.radio(control.label, list(by_label), key=key, on_change=keep, horizontal=short)
