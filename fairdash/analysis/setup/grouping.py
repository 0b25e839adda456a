"""The values of the columns by which people are compared: spellings, unknown groups, codes and birth dates."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairdash.analysis.setup.evidence import Evidence, Finding, Settled, as_it_is
from fairdash.data.bins import FEW_VALUES, MAX_CODES, OLDEST, is_age
from fairdash.data.dates import holds_dates
from fairdash.data.groups import MAX_GROUPS
from fairdash.data.periods import date_columns
from fairdash.data.recoding import read_column
from fairdash.data.result_words import yes_or_no
from fairdash.data.sexes import NO_SEX, are_sexes, sexes_of
from fairdash.data.unknown import says_unknown
from fairdash.data.values import as_numbers, as_text, categorize, fold, fold_outcome, is_numeric
from fairdash.data.vocabulary import CODES, QUANTITIES, RACES, SEXES, names_attribute
from fairdash.prose import listed
from fairdash.questions import Answer, Question
from fairdash.settings import ColumnType

_MONTHS_OR_FEWER = 12
_BENT = 0.01
"""The share of the results' variance that a control's values must explain beyond a straight line."""


def group_values(evidence: Evidence) -> Iterator[Finding]:
    settings = evidence.settings
    for name in evidence.newly_in("protected", "within", "controls", "by"):
        if name in settings.subgroups or name in settings.role_columns or evidence.confirmed(name):
            continue
        if name not in evidence.frame:
            continue
        compared = name in (*settings.protected, *settings.within, *settings.controls)
        values = read_column(evidence.frame, name, "chosen", settings)
        if holds_dates(values):
            yield from _birth_dates(evidence, name) if compared else ()
            continue
        if not is_numeric(values):
            yield from _words(evidence, values, name)
            values = read_column(evidence.frame, name, "chosen", evidence.settings)
        if is_numeric(values):
            yield from _impossible_ages(evidence, values, name)
            if compared and name not in (*settings.types, *settings.bins):
                yield from _codes_or_amounts(evidence, name)


def _recoding(evidence: Evidence, name: str, new: dict[str, str], reason: str) -> Iterator[Settled]:
    """What the user said of a value stands."""
    recode = evidence.settings.recode
    stated = recode.get(name, {})
    if not set(map(fold_outcome, new)) <= set(map(fold_outcome, stated)):
        yield Settled({"recode": recode | {name: new | stated}}, reason, name)


def _birth_dates(evidence: Evidence, name: str) -> Iterator[Question]:
    if evidence.sample[name].nunique() > _MONTHS_OR_FEWER and name != evidence.settings.age_at:
        others = (other for other in date_columns(evidence.sample) if other != name)
        yield Question(
            f'"{name}" holds dates. Should people be compared by the years that have passed since, as with an age?',
            (
                *(Answer(f'Yes, up to the date in "{other}"', {"age_at": other}) for other in others),
                Answer("Yes, up to this date", blank="age_at"),
                as_it_is("No, each date stands for itself", name),
            ),
        )


def _words(evidence: Evidence, values: pd.Series, name: str) -> Iterator[Finding]:
    names = categorize(read_column(evidence.sample, name, "chosen", evidence.settings)).names
    if len(names) > MAX_GROUPS:
        return
    if names_attribute(name) or any(_may_be_respelled(value) for value in names):
        # A rare spelling may be missing from the sample.
        names = categorize(values).names
    known = [value for value in names if not says_unknown(value)]
    words = [value for value in known if not re.fullmatch(r"-?\d+(\.\d+)?", value)]
    if len(known) - len(words) > FEW_VALUES and all(fold(value) in NO_SEX for value in words):
        if not any(re.match(r"0\d", value) for value in known):
            missing = [value for value in names if value in words or value not in known]
            yield from _numbers_as_text(evidence, name, missing)
    elif SEXES.occur_in(name) or are_sexes(known):
        yield from _sexes(evidence, name, known)
    elif known and all(yes_or_no(value) is not None for value in known):
        yield from _merging(evidence, name, {value: yes_or_no(value) for value in known})
    elif name in evidence.settings.protected:
        yield from _doubtful_words(evidence, name, known)


def _may_be_respelled(value: str) -> bool:
    return bool(sexes_of([value])) or yes_or_no(value) is not None or value.isdigit()


def _numbers_as_text(evidence: Evidence, name: str, missing: list[str]) -> Iterator[Settled]:
    if missing:
        reason = f'"{name}" holds numbers, so {listed(missing)} is read as missing.'
        yield from _recoding(evidence, name, dict.fromkeys(missing, ""), reason)


def _sexes(evidence: Evidence, name: str, values: list[str]) -> Iterator[Settled]:
    yield from _merging(evidence, name, dict(sexes_of(values)))
    if unknown := [value for value in values if fold(value) in NO_SEX]:
        reason = f'In "{name}", {listed(unknown)} is read as not known.'
        yield from _recoding(evidence, name, dict.fromkeys(unknown, ""), reason)


def _merging(evidence: Evidence, name: str, meanings: dict[str, object]) -> Iterator[Settled]:
    """Values of one meaning take the longest spelling."""
    longest = {meanings[value]: value for value in sorted(meanings, key=len)}
    if new := {value: longest[meaning] for value, meaning in meanings.items() if longest[meaning] != value}:
        pairs = " and ".join(f'"{old}" as "{text}"' for old, text in new.items())
        yield from _recoding(evidence, name, new, f'In "{name}", spellings are joined: {pairs}.')


def _doubtful_words(evidence: Evidence, name: str, values: list[str]) -> Iterator[Question]:
    stated = set(map(fold, evidence.settings.recode.get(name, {})))
    values = [value for value in values if fold(value) not in stated]
    long = {
        value: [other for other in values if len(other) > 2 and fold(other).startswith(fold(value))]
        for value in values
        if len(value) == 1 and value.isalpha()
    }
    if short := {value: others[0] for value, others in long.items() if len(others) == 1}:
        pairs = ", and ".join(f'"{value}" the same as "{other}"' for value, other in short.items())
        yield Question(
            f'In "{name}", is {pairs}?',
            (
                Answer("Yes, join them", {"recode": {name: short}}),
                as_it_is("No, they are different groups", name),
            ),
        )
    for value in values:
        if fold(value) in ("na", "none") and RACES.occur_in(name):
            yield Question(
                f'Is "{value}" in "{name}" a group?',
                (
                    Answer("No, it means that the group is not known", {"recode": {name: {value: ""}}}),
                    Answer("Yes", {"recode": {name: {value: value}}}),
                ),
            )


def _impossible_ages(evidence: Evidence, values: pd.Series, name: str) -> Iterator[Settled]:
    if not is_age(values) or not (values.max() > OLDEST or values.min() < 0) or not 5 < values.median() < 100:
        return
    impossible = sorted(values[(values > OLDEST) | (values < 0)].unique())
    if len(impossible) <= FEW_VALUES:
        codes = list(map(as_text, impossible))
        reason = f'Nobody is of the age {listed(codes)} in "{name}", so that is read as not known.'
        yield from _recoding(evidence, name, dict.fromkeys(codes, ""), reason)


def _codes_or_amounts(evidence: Evidence, name: str) -> Iterator[Finding]:
    """Bands, or a straight line, would mix up codes."""
    settings = evidence.settings
    values = read_column(evidence.sample, name, "chosen", settings)
    distinct = values.dropna().unique()
    is_control = name in settings.controls
    if len(distinct) <= (2 if is_control else MAX_CODES) or (distinct % 1 != 0).any():
        return
    named_code, named_amount = CODES.occur_in(name), is_age(values) or QUANTITIES.occur_in(name)
    if named_code and not named_amount:
        reason = f'The numbers in "{name}" are codes, so each stands for itself.'
        yield Settled({"types": settings.types | {name: ColumnType.CATEGORY}}, reason, name)
    elif (named_amount and not named_code) or len(distinct) > values.count() / 2:
        return
    elif not is_control or _bends(as_numbers(values, "control"), evidence.results(evidence.sample)):
        yield Question(
            f'Are the numbers in "{name}" codes or amounts?',
            (
                Answer("Codes: each stands for a category", {"type": {name: "category"}}),
                Answer("Amounts: more is more", {"type": {name: "amount"}}),
            ),
        )


def _bends(numbers: np.ndarray, results: np.ndarray | None) -> bool:
    """Whether the results' means by value clearly leave a straight line: the F test for lack of fit, at 0.1%."""
    from scipy.special import fdtrc

    if results is None:
        return True
    known = ~np.isnan(numbers + results)
    numbers, results = numbers[known], results[known]
    levels, level = np.unique(numbers, return_inverse=True)
    if len(levels) < 3 or len(numbers) <= len(levels) or results.var() == 0:
        return False
    around_means = ((results - (np.bincount(level, results) / np.bincount(level))[level]) ** 2).sum()
    around_line = len(results) * results.var() * (1 - np.corrcoef(numbers, results)[0, 1] ** 2)
    extra, between, within = around_line - around_means, len(levels) - 2, len(numbers) - len(levels)
    if extra <= _BENT * len(results) * results.var():
        return False
    return around_means == 0 or fdtrc(between, within, (extra / between) / (around_means / within)) < 0.001
