"""A lesson's prediction and controls. The page's address holds their values, so a link or a reload keeps them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from fairdash.lessons.catalog import lessons
from fairdash.lessons.lesson import Control, Lesson
from fairdash.ui import inputs, state
from fairdash.ui.text import md

_OWN = {"on": "open-analysis"}
_ONE_LINE = 30
"""Options with no more letters than this, in all, stand side by side."""


@dataclass(frozen=True, eq=False)
class Position:
    """A lesson, perhaps on the user's `own` analysis, and where its controls stand."""

    slug: str
    own: bool
    lesson: Lesson
    values: dict[str, Any]

    @classmethod
    def at(cls, address: Mapping[str, str]) -> "Position":
        """Raises InputError if the open analysis cannot carry the lesson."""
        slug = address["lesson"]
        lesson, analysis, own = lessons()[slug], state.analysis(), asks_for_own(address)
        if own and (adapt := lesson.adapt):
            with st.spinner("Setting the lesson up on the open analysis", show_time=True):
                lesson = state.cached(f"lesson-{slug}", analysis, lambda: adapt(analysis))
        return cls(slug, own, lesson, lesson.values_at(address))

    def address(self, **moved: Any) -> dict[str, str]:
        return {"lesson": self.slug, **(_OWN if self.own else {}), **self.lesson.address(self.values | moved)}

    def move(self, **moved: Any) -> None:
        st.query_params.from_dict(self.address(**moved))

    def remember(self) -> None:
        """Leave only the lesson's own parts in the address, and let links to the lesson lead back here."""
        if st.query_params.to_dict() != self.address():
            self.move()
        inputs.put(f"lesson address {self.slug}", self.address())
        inputs.put(f"lesson address {self.slug} {self.own}", self.address())


def asks_for_own(address: Mapping[str, str]) -> bool:
    return lessons()[address["lesson"]].adapt is not None and _OWN.items() <= address.items()


def last_address(slug: str) -> dict[str, str]:
    return inputs.value(f"lesson address {slug}", {"lesson": slug})


def own_switch(slug: str, *, own: bool) -> None:
    other = inputs.value(f"lesson address {slug} {not own}", {"lesson": slug} | ({} if own else _OWN))
    st.session_state["lesson-own"] = own
    st.toggle(
        "On the open analysis",
        key="lesson-own",
        help=md(f"Run this lesson on {state.analysis().source.name}. Your work stays as it is."),
        on_change=st.query_params.from_dict,
        args=(other,),
    )


def prediction(position: Position) -> None:
    asked, key = position.lesson.prediction, f"lesson-{position.slug}-guess"
    guesses = state.workspace().results.setdefault("lesson guesses", {})
    guess = st.session_state[key] = guesses.get(asked.question)

    def answer() -> None:
        guesses[asked.question] = st.session_state[key]
        position.move(**asked.shown_at)

    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="prediction"):
        label = f"**Predict.** {md(asked.question)}"
        st.radio(label, asked.options, index=None, key=key, horizontal=True, on_change=answer)
        if guess is not None:
            verdict = "Right." if guess == asked.answer else f"It is “{asked.answer.lower()}”."
            st.markdown(f"**{md(verdict)}** The controls moved to show it.", width="content")


def controls(position: Position) -> None:
    for control in position.lesson.controls:
        if control.applies(position.values):
            _control(position, control)


def _control(position: Position, control: Control) -> None:
    # Widgets hold labels, since a slider would take a tuple for a range.
    key, title = f"lesson-{position.slug}-{control.key}", md(control.label)
    by_label = {label: option for option, label in control.options.items()}
    st.session_state[key] = control.options[position.values[control.key]]

    def move() -> None:
        # Two controls can change in one run, and the second must not undo the first.
        position.values[control.key] = by_label[st.session_state[key]]
        position.move()

    if control.slider:
        st.select_slider(title, list(by_label), key=key, on_change=move)
    else:
        short = sum(map(len, by_label)) <= _ONE_LINE
        st.radio(title, list(by_label), key=key, on_change=move, horizontal=short, format_func=md)
