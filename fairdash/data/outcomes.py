"""Which values of an outcome or decision column count as positive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.data.values import Categories, as_numbers, as_text, categorize, fold_outcome, is_numeric
from fairdash.errors import InputError, listed
from fairdash.settings import Settings

MAX_CLASSES = 50
_NOT_KNOWN = {"na", "n/a", "n.a", "nan", "null", "?", "-"}
_SELF_EXPLAINING = (("0", "1"), ("false", "true"), ("no", "yes"))


@dataclass(frozen=True)
class Outcome:
    """A label column: each row's class (-1 for none), the classes' names, and the positive ones.

    A column of `amounts` has no classes, and its codes only say who has a value.
    """

    codes: np.ndarray
    classes: tuple[str, ...]
    positive: tuple[str, ...]
    notes: tuple[str, ...] = ()
    amounts: np.ndarray | None = None

    @classmethod
    def of_amounts(cls, amounts: np.ndarray) -> "Outcome":
        return cls(-np.isnan(amounts).astype(np.int8), (), (), amounts=amounts)

    def take(self, rows: np.ndarray) -> "Outcome":
        return replace(
            self, codes=self.codes[rows], amounts=None if self.amounts is None else self.amounts[rows]
        )

    @cached_property
    def is_positive(self) -> np.ndarray:
        mask = np.zeros(len(self.codes), dtype=bool)
        for name in self.positive:
            mask |= self.codes == self.classes.index(name)
        return mask


def obvious_positive(values: Sequence[str]) -> str | None:
    """The positive value of 0/1, true/false or yes/no, and None for anything else."""
    folded = {fold_outcome(value) for value in values}
    return next((pair[1] for pair in _SELF_EXPLAINING if folded <= set(pair)), None)


def read_outcome(values: pd.Series, settings: Settings) -> Outcome:
    if settings.numeric:
        return Outcome.of_amounts(as_numbers(values, "outcome"))
    if settings.label_cut is not None:
        return _cut_outcome(values, settings.label_cut)
    found = classes_of(values)
    if len(found.names) < 2:
        has = f"only the value {listed(found.names)}" if found.names else "no values"
        raise InputError(
            f'The outcome column "{values.name}" has {has}. Error rates need both outcomes: choose another '
            "column, or none to compare selection rates only."
        )
    positive = _positive_among(found.names, settings.positive, values.name)
    if len(positive) == len(found.names):
        raise InputError(f'Every value of "{values.name}" is marked positive. Leave at least one out.')
    notes = found.notes
    if len(found.names) > 2:
        rest = listed(name for name in found.names if name not in positive)
        notes += (f'In "{values.name}", {listed(positive)} counts as positive and {rest} as negative.',)
    return Outcome(found.codes.astype(np.int8), found.names, positive, notes)


def classes_of(values: pd.Series) -> Categories:
    """The classes of an outcome or decision column, with "1" and "1.0" as one, and "N/A" as no value."""
    found = categorize(values.iloc[: 100 * MAX_CLASSES])
    if len(found.names) <= MAX_CLASSES:
        found = categorize(values)
    if len(found.names) > MAX_CLASSES:
        cut = (
            "audit it as an amount (--numeric), cut it into two at a number (--label-cut), "
            if is_numeric(values)
            else ""
        )
        raise InputError(
            f'Column "{values.name}" has {values.nunique():,} different values, and an outcome or decision '
            f"can have up to {MAX_CLASSES}. Choose another column, {cut}or use it as a score (--score)."
        )
    shortest = {fold_outcome(name): name for name in sorted(found.names, key=len, reverse=True)}
    if len(shortest.keys() - _NOT_KNOWN) >= 2:
        shortest |= dict.fromkeys(shortest.keys() & _NOT_KNOWN, "")
    if set(shortest.values()) == set(found.names):
        return found
    return categorize(values, merge={name: shortest[fold_outcome(name)] for name in found.names})


def _cut_outcome(values: pd.Series, cut: float) -> Outcome:
    numbers = as_numbers(values, "outcome")
    codes = np.where(np.isnan(numbers), -1, numbers >= cut)
    if not ((codes == 0).any() and (codes == 1).any()):
        raise InputError(
            f'Cutting "{values.name}" at {as_text(cut)} leaves everyone on one side. Choose a cut above '
            f"{values.min()} and up to {values.max()}."
        )
    return Outcome(codes, ("0", "1"), ("1",))


def _positive_among(names: Sequence[str], asked: Sequence[str], column: object) -> tuple[str, ...]:
    if not asked:
        if (obvious := obvious_positive(names)) is None:
            raise InputError(
                f'Column "{column}" has the values {listed(names)}. Choose which one is the positive '
                f'outcome (--positive "{names[-1]}").'
            )
        return tuple(name for name in names if fold_outcome(name) == obvious)
    return _named_among(names, asked, column, "one of its values as the positive outcome (--positive)")


def _named_among(names: Sequence[str], asked: Sequence[str], column: object, choice: str) -> tuple[str, ...]:
    folded = {fold_outcome(name) for name in names}
    # A column of decisions may lack one half of a pair, as when nobody was selected.
    folded.update(*(pair for pair in _SELF_EXPLAINING if folded <= set(pair)))
    if unknown := [value for value in asked if fold_outcome(value) not in folded]:
        raise InputError(
            f'Column "{column}" has the values {listed(names)}, not {listed(unknown)}. Choose {choice}.'
        )
    wanted = {fold_outcome(value) for value in asked}
    return tuple(name for name in names if fold_outcome(name) in wanted)


def read_decisions(values: pd.Series, outcome: Outcome | None, settings: Settings) -> np.ndarray:
    """A decision column as scores of 1 (positive) and 0, NaN where there is none."""
    cut = None if settings.selected else settings.label_cut
    if cut is not None and is_numeric(values) and not values.dropna().isin([0, 1]).all():
        numbers = as_numbers(values, "decision")
        return np.where(np.isnan(numbers), np.nan, numbers >= cut)
    found = classes_of(values)
    positive = _positive_decisions(found.names, outcome, settings, values.name)
    return np.array([name in positive for name in found.names] + [np.nan])[found.codes]


def _positive_decisions(
    names: Sequence[str], outcome: Outcome | None, settings: Settings, column: object
) -> tuple[str, ...]:
    if settings.selected:
        return _named_among(names, settings.selected, column, "those of its values that select (--selected)")
    if outcome is None:
        return _positive_among(names, settings.positive, column)
    wanted = {fold_outcome(name) for name in outcome.positive}
    if {fold_outcome(name) for name in names} <= {fold_outcome(name) for name in outcome.classes}:
        return tuple(name for name in names if fold_outcome(name) in wanted)
    if obvious_positive(names) is None:
        raise InputError(
            f'The decision column "{column}" has the values {listed(names)}, but the outcome column has '
            f"{listed(outcome.classes)}. Choose which decisions select "
            f'(--selected "{names[-1]}").'
        )
    yes = _positive_among(names, (), column)
    # With outcomes of yes/no and "no" named positive, a decision of 0 is the positive one too.
    said_yes = obvious_positive(outcome.classes)
    return yes if said_yes is None or said_yes in wanted else tuple(n for n in names if n not in yes)
