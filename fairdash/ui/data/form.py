"""What the parts of the set-up form share."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from fairdash.analysis.source import Source
from fairdash.data.guessing import guess_settings
from fairdash.data.values import categorize, is_numeric
from fairdash.errors import InputError, without_flags
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.settings import Reading, Settings
from fairdash.ui import inputs, state
from fairdash.ui.text import md

T = TypeVar("T")
MAX_CHOICES = 500
TRAIN, SCORE, DECISION, UPLOAD = "Train a model here", "A score column", "A decision column", "My own model"
STAGES = "Several stages"
KIND = "Decisions come from"
# Every key of the page begins with PAGE, and those of the questions with ANSWERS.
PAGE, ANSWERS = "setup", "setup-answer"
TABLE = f"{PAGE}-table"
_BELONGS_WITH = f"{PAGE}-belongs-with"


def follow_open_table() -> None:
    """Start the page afresh if another table was opened elsewhere. Call this before drawing anything."""
    table = inputs.value(_BELONGS_WITH)
    if table is None or table() is not state.analysis().source.frame:
        inputs.forget(PAGE)
        note_open_table()


def note_open_table() -> None:
    inputs.put(_BELONGS_WITH, weakref.ref(state.analysis().source.frame))


@dataclass(frozen=True)
class Form:
    """A table being set up, and the settings that its widgets start from.

    `scope` keeps one table's answers apart from another's. `unsettled` gathers what stands in the way of a run.
    `guessed` says that the table is new, so that nobody has confirmed `start`.
    """

    source: Source
    start: Settings
    scope: int
    unsettled: list[str] = field(default_factory=list)
    guessed: bool = False

    @classmethod
    def of(cls, upload: tuple[Source, Reading] | None) -> "Form":
        """The open analysis, even if its file is now read another way; or guesses for a new table."""
        analysis = state.analysis()
        source, reading = upload or (analysis.source, analysis.settings.reading)
        settings, columns = (
            analysis.settings,
            {*source.frame, *analysis.settings.subgroups, *analysis.settings.one_hot, None},
        )
        # Further files lengthen the table's name, so it is known by that of its first file.
        name = inputs.value(TABLE).name if upload else source.name
        if analysis.source.name.startswith(name) and (
            not upload or columns >= {*settings.protected, settings.label}
        ):
            same_rows = source.frame is analysis.source.frame and source.test is analysis.source.test
            source = analysis.source if same_rows else source
            return cls(source, replace(settings, reading=reading), state.workspace().revision)
        # A wrong header or separator changes the first column. Joining scores or declaring a type does not.
        form = cls(source, Settings(), hash((name, source.frame.columns[0])))
        guessed = form.cached("guesses", lambda: guess_settings(source.frame))
        if guessed.prediction and form.answer(KIND) in (TRAIN, UPLOAD):
            # The table's own decisions are not the ones audited, so they may be the outcome.
            other = form.cached("guesses for a model", lambda: guess_settings(source.frame, has_model=True))
            guessed = replace(other, prediction=guessed.prediction)
        return replace(form, start=replace(guessed, reading=reading, min_group=SMALL_GROUP), guessed=True)

    @property
    def frame(self) -> pd.DataFrame:
        return self.source.frame

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.frame, *(() if self.source.test is None else self.source.test)]))

    @property
    def number_columns(self) -> list[str]:
        frames = (self.frame, *(() if self.source.test is None else (self.source.test,)))
        return [name for name in self.columns if any(name in one and is_numeric(one[name]) for one in frames)]

    def key(self, *name: object) -> str:
        return f"{ANSWERS}-{hash((self.scope, *name))}"

    def ask(
        self, widget: Callable[..., Any], label: str, *options: Any, start: Any, of: object = (), **more: Any
    ) -> Any:
        """Draw a widget that keeps its answer. There is one answer for each value of `of`."""
        return inputs.kept(widget, label, *options, key=self.key(label, of), start=start, **more)

    def answer(self, label: str, of: object = ()) -> Any:
        """What was entered in a widget further down the page, or None."""
        return inputs.value(self.key(label, of))

    def pick(self, label: str, options: Sequence[str], start: str | None, **more: Any) -> str | None:
        """A select box that can be left empty."""
        return self.ask(
            st.selectbox,
            label,
            options,
            index=None,
            start=start if start in options else None,
            placeholder="None",
            **more,
        )

    def number(self, label: str, start: float | None, *, step: float = 1.0, **more: Any) -> float | None:
        """A number box that can be left empty."""
        return self.ask(st.number_input, label, value=None, step=step, format="%.12g", start=start, **more)

    @contextmanager
    def part(self) -> Iterator[None]:
        """Show a refusal where it arises, and go on drawing the form."""
        try:
            yield
        except InputError as error:
            self.unsettled.append("Correct what is marked in red above.")
            st.error(md(without_flags(error)), icon=":material/error:")

    def cached(self, name: str, compute: Callable[[], T]) -> T:
        """What `compute` gave for this table, which is held weakly."""
        return inputs.once(f"{ANSWERS}-{name}", weakref.ref(self.source), compute)

    def values(self, column: str) -> tuple[str, ...]:
        """The column's values, or none if there are too many to choose from."""

        def find() -> tuple[str, ...]:
            distinct = self.frame[column].astype("str").nunique() if column in self.frame else MAX_CHOICES + 1
            return categorize(self.frame[column]).names if distinct <= MAX_CHOICES else ()

        return self.cached(f"values of {column}", find)
