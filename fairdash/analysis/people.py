"""The people of an analysis, and their one division into training and held-out people."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fairdash.analysis.source import Source
from fairdash.data.conditions import conditions_text, rows_meeting
from fairdash.data.dataset import Dataset, prepare_everyone
from fairdash.data.splits import Split, SplitKey
from fairdash.errors import InputError
from fairdash.notes import bearing_on
from fairdash.settings import Settings


@dataclass(frozen=True, eq=False)
class People:
    """The rows of an analysis, in groups and without scores.

    `usable_rows` has the usable rows whose outcome is known, or all of them if there is no outcome column.

    `all_rows` gets a decision: the whole table, or the whole test file, with or without an outcome. Under a focus
    both are cut down from those of the `unfocused` people, whose splits still apply. `scorings` and `outputs` keep the
    work of `fairdash.analysis.scoring`.
    """

    source: Source
    settings: Settings
    usable_rows: Dataset
    all_rows: Dataset
    in_test_file: np.ndarray | None
    unfocused: "People | None" = None
    outputs: dict[Any, Any] = field(default_factory=dict, repr=False)
    scorings: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def split(self) -> tuple[Dataset, Dataset]:
        if self.unfocused is not None:
            return self.unfocused.split
        if self.in_test_file is not None:
            return self.usable_rows.take(~self.in_test_file), self.usable_rows.take(self.in_test_file)
        if not self.holds_out:
            return self.usable_rows, self.usable_rows
        return self.usable_rows.split(self.settings.holdout, Split.MODEL.seed(self.settings.seed))

    @property
    def holds_out(self) -> bool:
        return self.in_test_file is not None or self.settings.holdout > 0

    @cached_property
    def key(self) -> SplitKey:
        """The training people, and what a model learns about them."""
        if self.unfocused is not None:
            return self.unfocused.key
        train = self.split[0]
        rows = train.frame.index.to_numpy(dtype=np.int64)
        outcomes = train.outcome.values if train.outcome else None
        return SplitKey.of(Split.MODEL, (rows, outcomes, train.counts, train.weights))

    @cached_property
    def rows_with_outcome(self) -> Dataset:
        """Those of `all_rows` who have an outcome."""
        return self.usable_rows if self.in_test_file is None else self.in_focus(self.split[1])

    def focus_mask(self, data: Dataset) -> np.ndarray:
        return rows_meeting(data.frame, self.settings.focus, self.settings)

    def in_focus(self, data: Dataset) -> Dataset:
        if self.unfocused is None:
            return data
        if not (kept := self.focus_mask(data)).any():
            wanted = conditions_text(self.settings.focus)
            raise InputError(f"Nobody who can be audited passes the filter ({wanted}). Loosen or remove it.")
        return data.take(kept)

    def focused(self, settings: Settings) -> "People":
        """The same people under the focus of these settings."""
        unfocused = self.unfocused or self
        if not settings.focus:
            return unfocused
        people = People(
            unfocused.source,
            settings,
            unfocused.usable_rows,
            unfocused.all_rows,
            unfocused.in_test_file,
            unfocused,
        )
        return replace(
            people,
            usable_rows=people.in_focus(unfocused.usable_rows),
            all_rows=people.in_focus(unfocused.all_rows),
        )


def gather_people(source: Source, settings: Settings, outputs: dict[Any, Any] | None = None) -> People:
    """`outputs` are those of the same rows, outcomes and features in other groups."""
    frame, notes = source.rows(settings)
    all_rows = prepare_everyone(frame, settings)
    data = all_rows.with_outcomes(settings.label)
    notes = (*notes, *bearing_on(source.columns_used(settings), source.notes))
    data, all_rows = (replace(part, notes=(*part.notes, *notes)) for part in (data, all_rows))
    in_test_file = None
    if source.test is not None:
        if settings.builtin is not None:
            data = _without_tested_persons(data, len(source.frame))
        in_test_file = np.asarray(data.frame.index >= len(source.frame))
        if in_test_file.all() or not in_test_file.any():
            which = "main" if in_test_file.any() else "test"
            raise InputError(
                f"The {which} file has no usable rows. Check its outcome column and the filters."
            )
        all_rows = all_rows.take(np.asarray(all_rows.frame.index >= len(source.frame)))
    unfocused = People(
        source, replace(settings, focus=()), data, all_rows, in_test_file, None, dict(outputs or {})
    )
    return unfocused.focused(settings)


def _without_tested_persons(data: Dataset, training_rows: int) -> Dataset:
    """A model must not learn from the other rows of the people on whom it is judged."""
    if data.persons is None:
        return data
    tested = np.asarray(data.frame.index >= training_rows)
    seen = np.isin(data.persons, data.persons[tested]) & ~tested
    return data.without(
        seen, "a person who is also in the test file, so that the model does not learn from them"
    )
