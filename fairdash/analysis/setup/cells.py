"""Cells that can be read in two ways: numbers, dates, blanks, and codes for a missing amount."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairdash.analysis.setup.evidence import Evidence, Finding, as_it_is
from fairdash.data.dates import ambiguous_dates
from fairdash.data.outcomes import classes_of, is_cut_as_outcome
from fairdash.data.recoding import read_column
from fairdash.data.result_words import NO_AND_YES, StageResult, meaning_of, yes_or_no
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.values import as_numbers, as_text, categorize, codes_of, column, fold_outcome, is_numeric
from fairdash.prose import counted, listed
from fairdash.questions import Answer, Question
from fairdash.settings import ColumnType

_FAR = 3
"""A run of nines this many times as large as any other value is suspect."""


def decimal_mark(evidence: Evidence) -> Iterator[Finding]:
    source = evidence.source
    used = source.columns_used(evidence.settings) if source.two_way_numbers else ()
    for name, cell in source.two_way_numbers.items():
        if name in used:
            mark = "," if "," in cell else "."
            whole, part = re.findall(r"\d+", cell)
            yield Question(
                f'What does "{cell}" in "{name}" mean?',
                (
                    Answer(f"{whole} thousand and {int(part)}", {"decimal": "." if mark == "," else ","}),
                    Answer(f"{whole} and {int(part)} thousandths", {"decimal": mark}),
                ),
            )
            return


def date_order(evidence: Evidence) -> Iterator[Finding]:
    settings, frame = evidence.settings, evidence.source.frame
    if settings.reading.day_first is not None:
        return
    used = evidence.newly_in("protected", "controls", "within", "by", "filters", "focus", "age_at")
    if settings.period and not settings.by:
        used = list(frame)
    elif evidence.trains and evidence.since is None:
        used = [name for name in evidence.source.columns_used(settings) if name not in settings.reading.types]
    suspects = ambiguous_dates(frame[[name for name in frame if name in used]])
    # Another column may show which way round the table's dates are.
    if suspects and (names := [name for name in ambiguous_dates(frame) if name in suspects]):
        yield Question(
            f"Dates in {listed(names, limit=3)}, such as {listed(frame[names[0]].dropna()[:1])}, can be read in two "
            "ways. Which comes first?",
            (
                Answer("The day (31/12)", {"day_first": True}),
                Answer("The month (12/31)", {"day_first": False}),
            ),
        )


def blank_results(evidence: Evidence) -> Iterator[Finding]:
    """A column with one result and blanks may be ticks, where a blank is the other result."""
    settings = evidence.settings
    stages = () if settings.stage_log else settings.stages
    label = None if settings.label_is_number else settings.label
    for name in dict.fromkeys(filter(None, (settings.prediction, label, *stages))):
        if name == EVERY_STAGE or evidence.confirmed(name):
            continue
        values = column(evidence.frame, name, "outcome" if name == label else "decision")
        sample = evidence.sample[name]
        if (
            codes_of(sample).max() > 6
            or is_cut_as_outcome(values, settings)
            or len(classes_of(sample).names) > 1
        ):
            continue
        found = classes_of(values)
        if len(found.names) == 1 and (found.codes < 0).any():
            yield from _what_blanks_mean(values[found.codes < 0], found.names[0], is_outcome=name == label)


def _what_blanks_mean(others: pd.Series, only: str, *, is_outcome: bool) -> Iterator[Question]:
    name = str(others.name)
    blanks = [value for value in categorize(others).names if meaning_of(value) == StageResult.BLANK]
    if others.isna().any() or (others.astype("str").str.strip() == "").any():
        blanks.insert(0, "")
    if not blanks:
        return
    recode = dict.fromkeys(blanks, _opposite(only))
    if meaning_of(only) is None:
        recode[only] = "yes"
    unknown = as_it_is("Not known, or not decided yet", name)
    if is_outcome:
        unknown = Answer("Not known, so audit without outcomes", instead_of=("label",))
    yield Question(
        f'"{name}" is either "{only}" or blank. What does a blank mean?',
        (Answer(f'The opposite of "{only}"', {"recode": {name: recode}}), unknown),
    )


def _opposite(value: str) -> str:
    if yes_or_no(value) is None:
        return "yes" if meaning_of(value) == StageResult.FAILED else "no"
    pair = next(pair for pair in NO_AND_YES if fold_outcome(value) in pair)
    return pair[not yes_or_no(value)]


def runs_of_nines(evidence: Evidence) -> Iterator[Finding]:
    """Systems write 999999 or -999 where they have no value."""
    settings = evidence.settings
    amounts = ["score", "controls", "other_outcome", "bonus"]
    if settings.label_is_number:
        amounts.append("label")
    for name in evidence.newly_in(*amounts):
        values = read_column(evidence.frame, name, "chosen", settings)
        if (
            evidence.confirmed(name)
            or not is_numeric(values)
            or settings.types.get(name) == ColumnType.CATEGORY
        ):
            continue
        for code, nearest, rows in _far_nines(values):
            yield Question(
                f'"{name}" is {code} in {counted(rows, "row")}, far from the next value, {nearest}. Is that real?',
                (
                    Answer("No, it stands for a missing value", {"recode": {name: {code: ""}}}),
                    as_it_is("Yes", name),
                ),
            )


def _far_nines(values: pd.Series) -> Iterator[tuple[str, str, int]]:
    """Each such value, with the next one and the number of its rows."""
    for extreme in dict.fromkeys((values.max(), values.min())):
        if not re.fullmatch(r"-?9{2,}[89](\.9+)?|-99", as_text(extreme)):
            continue
        numbers = as_numbers(values, "chosen")
        rest = numbers[(numbers != extreme) & ~np.isnan(numbers)]
        if len(np.unique(rest)) > 2:
            sign = np.sign(extreme)
            nearest = sign * (sign * rest).max()
            if abs(extreme) > _FAR * sign * nearest:
                yield as_text(extreme), as_text(nearest), int((numbers == extreme).sum())
