"""What the parts of the set-up form share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from fairdash.analysis.source import Source
from fairdash.data.guessing import guess_settings
from fairdash.data.values import categorize
from fairdash.settings import Reading, Settings
from fairdash.ui import state

T = TypeVar("T")
MAX_CHOICES = 500


@dataclass(frozen=True)
class Form:
    """A table being set up, and the settings that its widgets start from."""

    source: Source
    start: Settings

    @classmethod
    def of(cls, upload: tuple[Source, Reading] | None) -> "Form":
        """Guesses for a fresh upload; else the open analysis."""
        analysis = state.analysis()
        if upload is None or upload[0].frame is analysis.source.frame:
            return cls(analysis.source, analysis.settings)
        source, reading = upload
        guessed = state.cached("guesses", source, lambda: guess_settings(source.frame, reading))
        return cls(source, guessed)

    @property
    def frame(self) -> pd.DataFrame:
        return self.source.frame

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.frame, *(() if self.source.test is None else self.source.test)]))

    def key(self, *name: object) -> str:
        """A widget key that lasts while the table keeps its columns, so that reading it anew loses no choice."""
        return f"form-{hash((state.workspace().revision, self.source.name, *self.columns, *name))}"

    def cached(self, name: str, compute: Callable[[], T]) -> T:
        return state.cached(f"form {name}", self.source, compute)

    def values(self, column: str) -> tuple[str, ...]:
        """The column's values, or none if there are too many to choose from."""

        def find() -> tuple[str, ...]:
            distinct = self.frame[column].astype("str").nunique() if column in self.frame else MAX_CHOICES + 1
            return categorize(self.frame[column]).names if distinct <= MAX_CHOICES else ()

        return self.cached(f"values of {column}", find)

    def pick(self, label: str, options: Sequence[str], start: str | None, **more: Any) -> str | None:
        """A select box that can be left empty."""
        choices = [None, *options]
        return st.selectbox(
            label,
            choices,
            choices.index(start) if start in choices else 0,
            format_func=lambda name: "(none)" if name is None else name,
            key=self.key(label),
            **more,
        )
