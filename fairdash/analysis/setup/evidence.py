"""What the rules of set-up look at, and what they give back."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from fairdash.analysis.source import Source
from fairdash.data.column_names import columns_named
from fairdash.data.groups import make_groups
from fairdash.data.outcomes import Outcome, read_decisions, read_outcome
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import FILE, ROWS, as_numbers, column
from fairdash.data.working_table import working_table
from fairdash.errors import InputError
from fairdash.questions import Answer, Question
from fairdash.settings import Settings
from fairdash.task import Task

SAMPLE_ROWS = 5_000
"""A hint needs no more rows than this, and no reported figure comes from them."""
CLEARLY = 3.0
"""The standard errors by which the values must lean one way before that counts as evidence."""


@dataclass(frozen=True)
class Settled:
    """What the table leaves in no doubt, as `changes` to fields of the settings.

    The `reason` is told to the user for as long as the first of those fields names the `column`.
    """

    changes: Mapping[str, Any]
    reason: str | None = None
    column: str | None = None


@dataclass(eq=False)
class Evidence:
    """A source under the settings so far. With `since`, those settings were described before, and still hold."""

    source: Source
    settings: Settings
    since: Settings | None = None
    asked: list[Question] = field(default_factory=list)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The rows that the analysis would use."""
        return working_table(self.source.rows(self.settings)[0], self.settings)[0]

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Drawn at random, since a table may be sorted or cycle through its groups."""
        if len(self.frame) <= SAMPLE_ROWS:
            return self.frame
        return self.frame.iloc[
            np.sort(np.random.default_rng(0).choice(len(self.frame), SAMPLE_ROWS, replace=False))
        ]

    @cached_property
    def id_columns(self) -> frozenset[str]:
        return frozenset(name for name in self.sample if looks_like_id(self.sample[name]))

    @property
    def counted_by_engine(self) -> bool:
        return ROWS in self.source.frame

    @property
    def trains(self) -> bool:
        return self.settings.builtin is not None

    def confirmed(self, name: str | None) -> bool:
        return name in self.settings.confirm

    def newly_in(self, *fields: str) -> list[str]:
        """The columns that these fields name, less those that were described in that role before."""
        before = () if self.since is None else columns_named(self.since, fields)
        return [name for name in columns_named(self.settings, fields) if name not in before]

    def without_role(self) -> list[str]:
        """The columns of which nothing was said, except perhaps whether to train on them."""
        named = {*columns_named(self.settings, but=("features", "drop")), FILE, ROWS}
        return [name for name in self.source.frame if name not in named and name in self.frame]

    def people(self, rows: pd.DataFrame) -> np.ndarray:
        count = self.settings.count or (ROWS if ROWS in rows else None)
        return np.ones(len(rows)) if count is None else as_numbers(rows[count], "count")

    def group_codes(self, rows: pd.DataFrame) -> np.ndarray | None:
        """None where the groups cannot be made until a question is answered, or are only estimated."""
        if self.settings.estimated_attribute is not None:
            return None
        try:
            return make_groups(rows, self.settings).codes
        except InputError:
            return None

    def outcome(self, rows: pd.DataFrame) -> Outcome | None:
        """None where there is none, or it cannot be read until a question is answered."""
        try:
            label = self.settings.label
            return None if label is None else read_outcome(column(rows, label, "outcome"), self.settings)
        except InputError:
            return None

    def outcomes(self, rows: pd.DataFrame) -> np.ndarray | None:
        outcome = self.outcome(rows)
        return None if outcome is None else outcome.as_numbers

    def results(self, rows: pd.DataFrame) -> np.ndarray | None:
        """What is audited, as numbers: the scores or decisions, or for a model the outcomes that it follows."""
        settings = self.settings
        if settings.score is not None:
            return as_numbers(column(rows, settings.score, "score"), "score")
        if settings.prediction is None:
            return self.outcomes(rows)
        try:
            return read_decisions(
                column(rows, settings.prediction, "decision"), self.outcome(rows), settings
            ).scores
        except InputError:
            return None


Finding: TypeAlias = Settled | Question
Rule: TypeAlias = Callable[[Evidence], Iterable[Finding]]


def as_it_is(text: str, name: str) -> Answer:
    return Answer(text, {"confirm": name})


def only_for(rule: Rule, *tasks: Task) -> Rule:
    """The rule, for these kinds of result alone."""

    def limited(evidence: Evidence) -> Iterator[Finding]:
        if evidence.settings.task in tasks:
            yield from rule(evidence)

    return limited
