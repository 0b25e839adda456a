"""Which values of an outcome or decision column count as positive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.data.result_words import NO_AND_YES, StageResult, is_undecided, meaning_of, yes_or_no
from fairdash.data.values import Categories, as_numbers, as_text, categorize, fold_outcome, is_numeric
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.settings import Settings

MAX_CLASSES = 50


@dataclass(frozen=True)
class Outcome:
    """A label column: each row's class (-1 for none), the classes' names, and the positive ones."""

    codes: np.ndarray
    classes: tuple[str, ...]
    positive: tuple[str, ...]
    notes: tuple[str, ...] = ()
    column: str | None = None

    def take(self, rows: np.ndarray) -> "Outcome":
        return replace(self, codes=self.codes[rows])

    @property
    def labels(self) -> np.ndarray | None:
        return self.is_positive

    @property
    def amounts(self) -> np.ndarray | None:
        return None

    @property
    def values(self) -> np.ndarray:
        """The `labels` or the `amounts`, whichever it has."""
        return self.is_positive

    @property
    def targets(self) -> np.ndarray:
        """What a model learns to predict: each row's class or amount."""
        return self.codes

    @property
    def as_numbers(self) -> np.ndarray:
        """Each row's amount, or 1 for a positive outcome and 0 for another. NaN where there is none."""
        return np.where(self.codes < 0, np.nan, self.values)

    def text(self, row: int) -> str:
        return self.classes[self.codes[row]]

    @cached_property
    def is_positive(self) -> np.ndarray:
        mask = np.zeros(len(self.codes), dtype=bool)
        for name in self.positive:
            mask |= self.codes == self.classes.index(name)
        return mask


@dataclass(frozen=True, eq=False, kw_only=True)
class AmountOutcome(Outcome):
    """Each row's actual amount. It has no classes, and its codes only say who has a value."""

    numbers: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray) -> "AmountOutcome":
        return cls(-np.isnan(numbers).astype(np.int8), (), (), numbers=numbers)

    def take(self, rows: np.ndarray) -> "AmountOutcome":
        return replace(self, codes=self.codes[rows], numbers=self.numbers[rows])

    @property
    def labels(self) -> None:
        return None

    @property
    def values(self) -> np.ndarray:
        return self.numbers

    amounts = targets = values

    def text(self, row: int) -> str:
        return as_text(self.numbers[row])


def obvious_positive(values: Sequence[str]) -> str | None:
    """The positive value, folded, of a plain yes and no such as 0/1, Y/N or true/false. None for anything else."""
    folded = {fold_outcome(value) for value in values}
    if pair := next((pair for pair in NO_AND_YES if folded <= set(pair)), None):
        return pair[1]
    meanings = {yes_or_no(value): value for value in folded}
    return meanings[True] if len(folded) == 2 and meanings.keys() == {True, False} else None


def read_outcome(values: pd.Series, settings: Settings) -> Outcome:
    return replace(_outcome(values, settings), column=str(values.name))


def _outcome(values: pd.Series, settings: Settings) -> Outcome:
    if settings.numeric:
        return AmountOutcome.of(as_numbers(values, "outcome"))
    if settings.label_cut is not None:
        return _cut_outcome(values, settings.label_cut)
    found = classes_of(values, named=settings.positive)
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


def classes_of(values: pd.Series, *, named: Sequence[str] = ()) -> Categories:
    """The classes of an outcome or decision column. "1", "1.0" and "yes" are one, and "N/A" is no value.

    "Pending" and "Withdrew" are no value either, unless one of them is `named` as the positive one.
    """
    found = categorize(values.iloc[: 100 * MAX_CLASSES])
    if len(found.names) <= MAX_CLASSES:
        found = categorize(values)
    if len(found.names) > MAX_CLASSES:
        remedies, options = "Choose another column, or use it as a score.", ["score"]
        if is_numeric(values):
            remedies = (
                "Choose another, audit it as an amount, cut it in two at a number, or use it as a score."
            )
            options = ["numeric", "label_cut", "score"]
        raise InputError(
            f'Column "{values.name}" has {values.nunique():,} different values, and an outcome or decision '
            f"can have up to {MAX_CLASSES}. {remedies}",
            option=tuple(options),
        )
    spelling = _spellings(found.names, keep_undecided=any(map(is_undecided, named)))
    return found if set(spelling.values()) == set(found.names) else categorize(values, merge=spelling)


def _spellings(names: Sequence[str], *, keep_undecided: bool) -> dict[str, str]:
    """Each name's class, which is its shortest spelling, or empty for no value."""
    results = [name for name in names if meaning_of(name) != StageResult.BLANK]
    if not keep_undecided:
        results = [name for name in results if not is_undecided(name)]
    plain = all(yes_or_no(name) is not None for name in results)
    key = yes_or_no if plain else fold_outcome
    shortest = {key(name): name for name in sorted(results, key=len, reverse=True)}
    return {name: shortest[key(name)] if name in results else "" for name in names}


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
                f"outcome.",
                option="positive",
                example=names[-1],
            )
        return tuple(name for name in names if fold_outcome(name) == obvious)
    return _named_among(names, asked, column, "one of its values as the positive outcome", "positive")


def _named_among(
    names: Sequence[str], asked: Sequence[str], column: object, choice: str, option: str
) -> tuple[str, ...]:
    if obvious_positive(names) and all(yes_or_no(value) is not None for value in asked):
        # A column of decisions may lack one half of a pair, as when nobody was selected.
        return tuple(name for name in names if yes_or_no(name) in map(yes_or_no, asked))
    folded = {fold_outcome(name) for name in names}
    if unknown := [value for value in asked if fold_outcome(value) not in folded]:
        raise InputError(
            f'Column "{column}" has the values {listed(names)}, not {listed(unknown)}. Choose {choice}.',
            option=option,
        )
    wanted = {fold_outcome(value) for value in asked}
    return tuple(name for name in names if fold_outcome(name) in wanted)


@dataclass(frozen=True)
class DecisionColumn:
    """A decision column as `scores` of 1 for the values that select, 0 for the `others`, and NaN for none."""

    scores: np.ndarray
    selecting: tuple[str, ...] = ()
    others: tuple[str, ...] = ()


def read_decisions(values: pd.Series, outcome: Outcome | None, settings: Settings) -> DecisionColumn:
    if is_cut_as_outcome(values, settings):
        numbers = as_numbers(values, "decision")
        return DecisionColumn(np.where(np.isnan(numbers), np.nan, numbers >= settings.label_cut))
    found = classes_of(values, named=(*settings.selected, *settings.positive))
    selecting = _positive_decisions(found.names, outcome, settings, values.name)
    scores = np.array([name in selecting for name in found.names] + [np.nan])[found.codes]
    return DecisionColumn(scores, selecting, tuple(name for name in found.names if name not in selecting))


def is_cut_as_outcome(values: pd.Series, settings: Settings) -> bool:
    """Whether the decisions are predicted numbers, which select from where the outcome is positive."""
    cut = settings.label_cut is not None and not settings.selected
    return cut and is_numeric(values) and not values.dropna().isin([0, 1]).all()


def in_words_of(names: Sequence[str], outcome: Outcome) -> bool:
    """Whether decisions with these values are spelled as the outcomes are."""
    return {fold_outcome(name) for name in names} <= {fold_outcome(name) for name in outcome.classes}


def _positive_decisions(
    names: Sequence[str], outcome: Outcome | None, settings: Settings, column: object
) -> tuple[str, ...]:
    if settings.selected:
        return _named_among(names, settings.selected, column, "those of its values that select", "selected")
    if outcome is None:
        return _positive_among(names, settings.positive, column)
    if in_words_of(names, outcome):
        wanted = {fold_outcome(name) for name in outcome.positive}
        return tuple(name for name in names if fold_outcome(name) in wanted)
    if obvious_positive(names) is None:
        raise InputError(
            f'The decision column "{column}" has the values {listed(names)}, but the outcome column has '
            f"{listed(outcome.classes)}. Choose which decisions select.",
            option="selected",
            example=names[-1],
        )
    return _positive_among(names, (), column)
