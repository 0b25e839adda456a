"""What the parts of the set-up form share."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from fairdash.analysis.setup.evidence import SAMPLE_ROWS
from fairdash.analysis.setup.purposes import Purpose, for_purpose, with_likely_groups
from fairdash.analysis.source import Source
from fairdash.data.guessing import guess_score
from fairdash.data.values import categorize, is_numeric
from fairdash.data.wording import carried_over
from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.questions import UnansweredError
from fairdash.settings import Reading, Settings
from fairdash.task import DECISIONS, Task
from fairdash.ui import inputs, state
from fairdash.ui.text import md

T = TypeVar("T")
MAX_CHOICES = 500
# Every key of the page begins with PAGE, and those of the questions with ANSWERS.
PAGE, ANSWERS = "setup", "setup-answer"
TABLE = f"{PAGE}-table"
_BELONGS_WITH = f"{PAGE}-belongs-with"
_LAST_UPLOAD = f"{PAGE}-last-upload"


def follow_open_table() -> None:
    """Start the page afresh if another table was opened elsewhere. Call this before drawing anything."""
    table = inputs.value(_BELONGS_WITH)
    if table is None or table() is not state.analysis().source.frame:
        inputs.forget(PAGE)
        note_open_table()


def return_to_uploaded_table() -> None:
    """If the file that has just come is of work that was set aside, set-up goes on from that work."""
    file, space = inputs.value(TABLE), state.workspace()
    if file is None or inputs.value(_LAST_UPLOAD) == file.file_id:
        return
    inputs.put(_LAST_UPLOAD, file.file_id)
    earlier = [work for work in space.aside if work.analysis.source.name.startswith(file.name)]
    if earlier and not space.analysis.source.name.startswith(file.name):
        state.go_back(earlier[0])
        note_open_table()


def note_open_table() -> None:
    inputs.put(_BELONGS_WITH, weakref.ref(state.analysis().source.frame))


@dataclass(frozen=True)
class SetupForm:
    """A table being set up, and the settings that its widgets start from.

    `scope` keeps one table's answers apart from another's. `unsettled` gathers what stands in the way of a run.
    `guessed` says that the table is new, so that nobody has confirmed `start`. `purpose` is what the user came to
    do, and `kind` the kind of result.
    """

    source: Source
    start: Settings
    scope: int
    unsettled: list[str] = field(default_factory=list)
    guessed: bool = False
    purpose: Purpose | None = None
    kind: Task = DECISIONS

    @classmethod
    def of(cls, upload: tuple[Source, Reading] | None) -> "SetupForm":
        """The open analysis, even if its file is now read another way; or guesses for a new table."""
        analysis, arriving = state.analysis(), state.workspace().arriving
        if upload is None and arriving is not None:
            return cls._new(*arriving, name=arriving[0].name)
        source, reading = upload or (analysis.source, analysis.settings.reading)
        settings = analysis.settings
        columns = {*source.frame, *settings.subgroups, *settings.one_hot, settings.estimated_attribute, None}
        # Further files lengthen the table's name, so it is known by that of its first file.
        name = inputs.value(TABLE).name if upload else source.name
        if not (analysis.source.name.startswith(name) and columns >= {*settings.protected, settings.label}):
            return cls._new(source, Settings(reading=reading), name=name)
        if source.frame is analysis.source.frame and source.test is analysis.source.test:
            source = analysis.source
        # What a question settled about the file stays, unless the reader's own controls say otherwise.
        unset = (one for one in ("decimal", "day_first") if getattr(reading, one) is None)
        answered = {one: getattr(settings.reading, one) for one in unset}
        return cls(
            source,
            replace(settings, reading=replace(reading, **answered)),
            state.workspace().revision,
            purpose=Purpose.of(settings, has_model=analysis.source.model is not None),
            kind=settings.task,
        )

    @classmethod
    def _new(cls, source: Source, stated: Settings, *, name: str) -> "SetupForm":
        # A wrong header or separator changes the first column. Joining scores or declaring a type does not.
        form = cls(source, stated, hash((name, source.frame.columns[0])), guessed=True, kind=stated.task)
        start = form.cached("likely groups", lambda: with_likely_groups(stated, source.frame))
        purpose = Purpose.of(stated, has_model=source.model is not None)
        return replace(form, start=replace(start, reading=stated.reading), purpose=purpose)

    def suited(self, kind: Task | None = None) -> "SetupForm":
        """The form, starting from the likely columns if its purpose or this `kind` is not that of its start."""
        assert self.purpose is not None
        purpose, start = self.purpose, self.start
        tests_its_scores = purpose == Purpose.MODEL and start.score is not None
        if kind is None and (tests_its_scores or purpose == Purpose.of(start, has_model=self._had_model)):
            return self
        if kind is not None and kind.measures == start.task.measures:
            return replace(self, kind=kind)
        key = weakref.ref(self.source), start, purpose
        start = inputs.once(
            f"{ANSWERS}-likely {kind}", key, lambda: for_purpose(start, self.frame, purpose, kind)
        )
        if tests_its_scores and not (start.score or start.prediction):
            start = replace(start, score=self.start.score)
        return replace(self, start=start, kind=kind or start.task)

    @property
    def _had_model(self) -> bool:
        return (self.source if self.guessed else state.analysis().source).model is not None

    def with_model(self, model: Model | None) -> Source:
        """The table with this model, as the same object until either changes."""
        return inputs.once(
            f"{ANSWERS}-source", (self.source, model), lambda: replace(self.source, model=model)
        )

    def same_results(self, settings: Settings, model: Model | None) -> bool:
        """Whether these settings audit the column or model that the form started with."""
        start, opened = self.start, self.source if self.guessed else state.analysis().source
        decisions = [one.selected_count or one.prediction for one in (settings, start)]
        same_column = settings.score == start.score and decisions[0] == decisions[1]
        return same_column and model is opened.model and (settings.builtin is None) == (start.builtin is None)

    def without_stale_answers(self, settings: Settings, model: Model | None) -> Settings:
        """What was said of one column or model does not pass to another."""
        start = self.start
        same_results, same_outcome = self.same_results(settings, model), settings.label == start.label
        if same_results:
            settings = replace(settings, selected=start.selected, explore=start.explore)
        else:
            # That the outcome points the right way was said of the former results.
            settings = replace(
                settings, confirm=tuple(name for name in settings.confirm if name != start.label)
            )
        if not (same_results and (same_outcome or settings.score or settings.prediction)):
            settings = replace(settings, adverse=None)
        if not (same_results and same_outcome and settings.protected == start.protected):
            settings = replace(settings, features=None)
        return replace(settings, wording=carried_over(start, settings))

    @property
    def likely_score(self) -> str | None:
        return self.cached("likely score", lambda: guess_score(self.frame.head(SAMPLE_ROWS)))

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
            **{"placeholder": "None"} | more,
        )

    def number(self, label: str, start: float | None, *, step: float = 1.0, **more: Any) -> float | None:
        """A number box that can be left empty."""
        return self.ask(st.number_input, label, value=None, step=step, format="%.12g", start=start, **more)

    @contextmanager
    def part(self) -> Iterator[None]:
        """Show a refusal where it arises, and go on drawing the form."""
        try:
            yield
        except UnansweredError as error:
            # Only scoring every row raised these, so the check screen has not put them.
            asked = " ".join(question.text for question in error.questions)
            self.unsettled.append("Answer the question above.")
            st.warning(md(f"{asked} Give it under “Columns”."), icon=":material/help:")
        except InputError as error:
            self.unsettled.append("Correct what is marked in red above.")
            st.error(md(error.message), icon=":material/error:")

    def cached(self, name: str, compute: Callable[[], T]) -> T:
        """What `compute` gave for this table, which is held weakly."""
        return inputs.once(f"{ANSWERS}-{name}", weakref.ref(self.source), compute)

    def values(self, column: str) -> tuple[str, ...]:
        """The column's values, or none if there are too many to choose from."""

        def find() -> tuple[str, ...]:
            distinct = self.frame[column].astype("str").nunique() if column in self.frame else MAX_CHOICES + 1
            return categorize(self.frame[column]).names if distinct <= MAX_CHOICES else ()

        return self.cached(f"values of {column}", find)
