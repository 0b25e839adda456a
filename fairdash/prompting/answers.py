"""From a table of prompts and answers to an ordinary audit."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.setup.overrides import with_overrides
from fairdash.analysis.source import Source
from fairdash.data.values import as_numbers, refuse_rows
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prompting.columns import (
    ADVERSE,
    ANSWER,
    CASE,
    DECISION,
    GROUPS,
    PROBABILITY,
    RATING,
    SIGNALS,
    STATUS,
    WORDING,
)
from fairdash.prompting.replies import Number, decision_in, is_refusal, number_in
from fairdash.prose import listed
from fairdash.settings import Settings

_CONTRADICTS = 0.75
"""A model may write one word while it finds the other a little likelier, but not by this much."""


class Status(StrEnum):
    """What became of one prompt."""

    ANSWERED = "answered"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    BLANK = "no reply"


def prefix_of(table: pd.DataFrame) -> str:
    return ADVERSE if ADVERSE + ANSWER in table else ""


def with_results(table: pd.DataFrame, *, numbers_only: bool = False) -> pd.DataFrame:
    """The table with what its answers say: decisions and any probabilities, or else ratings.

    The commoner of the two kinds is read. Numbers without a scale that all lie from 0 to 1 are probabilities of yes.
    """
    prefix = prefix_of(table)
    if lacking := [name for name in (CASE, prefix + ANSWER) if name not in table]:
        raise InputError(
            f"A table of answers needs the column {listed(lacking)}. Fill in the answers in the file of exported "
            "prompts, and keep its other columns. To start from cases, give a prompt.",
            option="prompt",
        )
    texts = table[prefix + ANSWER].astype("str").fillna("")
    chances = np.array(list(map(decision_in, texts)), dtype=float)
    if prefix + PROBABILITY in table:
        given = as_numbers(table[prefix + PROBABILITY], "probability")
        chances = np.where(np.isnan(given), chances, given)
    numbers, is_scaled = _on_one_scale(list(map(number_in, texts)))
    are_numbers = numbers_only or np.isnan(numbers).sum() < np.isnan(chances).sum()
    values = numbers if are_numbers else chances
    answered = ~np.isnan(values)
    results = {
        STATUS: [
            str(Status.ANSWERED if read else _why_unanswered(text))
            for read, text in zip(answered, texts, strict=True)
        ]
    }
    table = table.drop(columns=[prefix + name for name in (DECISION, PROBABILITY, RATING)], errors="ignore")
    columns = {RATING: values} if numbers_only or (are_numbers and is_scaled) else _columns_for(values)
    return table.assign(**results, **{prefix + name: column for name, column in columns.items()})


def with_results_of_upload(table: pd.DataFrame) -> pd.DataFrame:
    """As `with_results`, for a table in which people may have changed the answers, or added a column."""
    answer, probability = (prefix_of(table) + name for name in (ANSWER, PROBABILITY))
    if answer in table and probability in table:
        said = np.array(list(map(decision_in, table[answer].astype("str").fillna(""))), dtype=float)
        refuse_rows(
            table[answer],
            np.abs(said - as_numbers(table[probability], "probability")) > _CONTRADICTS,
            f'An answer must agree with its "{probability}" of yes',
            "Delete or rename that column to judge the written answers.",
        )
    return with_results(table.reset_index(drop=True))


def _on_one_scale(found: list[Number | None]) -> tuple[np.ndarray, bool]:
    """The numbers on their commonest scale, so that 4/5 is 8/10 and 85% is 0.85, and whether that scale is stated."""
    numbers = [one for one in found if one]
    usual = Counter(one.scale for one in numbers).most_common(1)[0][0] if numbers else None
    are_shares = all(0 <= one.value <= 1 for one in numbers if one.scale is None)
    stated = Counter(one.scale for one in numbers if one.scale)
    top = usual or (1 if are_shares else max(stated, key=stated.__getitem__, default=1))
    values = [np.nan if one is None else one.value * top / (one.scale or top) for one in found]
    return np.array(values, dtype=float), usual is not None


def _why_unanswered(text: str) -> Status:
    if not text.strip():
        return Status.BLANK
    return Status.REFUSED if is_refusal(text) else Status.UNREADABLE


def _columns_for(values: np.ndarray) -> dict[str, Any]:
    known = values[~np.isnan(values)]
    if ((known < 0) | (known > 1)).any():
        return {RATING: values}
    decisions = pd.Series(np.where(values >= 0.5, "yes", "no")).mask(np.isnan(values)).to_numpy()
    return (
        {DECISION: decisions} if np.isin(known, (0, 1)).all() else {DECISION: decisions, PROBABILITY: values}
    )


def analysis_of_answers(table: pd.DataFrame, name: str, options: Mapping[str, Any]) -> Analysis:
    """The paired audit of a table that `with_results` gave. `options` are laid over its own."""
    if _wants_numbers(options) and not {prefix_of(table) + PROBABILITY, prefix_of(table) + RATING} & {*table}:
        table = with_results(table, numbers_only=True)
    if not (table[STATUS] == Status.ANSWERED).any():
        written = table[prefix_of(table) + ANSWER].dropna().astype("str").str.strip()
        example = (
            f", such as {listed(written[written != ''][:1])}" if written.any() else ", since all are blank"
        )
        wanted = "one number" if _wants_numbers(options) else "“yes or no”, or for one number,"
        raise InputError(f"No answer can be read{example}. Ask for {wanted} and nothing else.")
    stated = {name: value for name, value in options.items() if value is not None}
    own = _own_options(table, stated)
    settings = with_overrides(Settings(), own | stated | {"by": [*own["by"], *_as_list(stated.get("by"))]})
    return analyse(Source(name, table, notes=_notes(table)), settings)


def _wants_numbers(options: Mapping[str, Any]) -> bool:
    return options.get("threshold") is not None or bool(options.get("numeric"))


def _as_list(columns: str | list[str] | None) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns or ())


def _own_options(table: pd.DataFrame, stated: Mapping[str, Any]) -> dict[str, Any]:
    prefix = prefix_of(table)
    options = {
        "protected": [name for name in GROUPS if name in table],
        "pair": CASE,
        "signal": next((name for name in SIGNALS if name in table), None),
        "by": [WORDING] if WORDING in table else [],
        "adverse": bool(prefix),
    }
    numbers = next((prefix + name for name in (RATING, PROBABILITY) if prefix + name in table), None)
    if numbers is None:
        return options | {
            "prediction": prefix + DECISION,
            "selected": ["yes"],
            "confirm": [prefix + DECISION],
        }
    options |= {"score": numbers, "confirm": [numbers]}
    if "threshold" in stated:
        return options
    return options | (
        {"numeric": True} if stated.get("numeric") or numbers.endswith(RATING) else {"threshold": 0.5}
    )


def _notes(table: pd.DataFrame) -> tuple[Note, ...]:
    """One for each reason that prompts went unanswered, with its number in each group."""
    groups = table[[name for name in GROUPS if name in table]].astype("str").fillna("")
    titles = {
        Status.REFUSED: "Refusals",
        Status.UNREADABLE: "Unreadable answers",
        Status.BLANK: "Prompts with no reply",
    }
    notes = []
    for status, title in titles.items():
        counts = pd.Series(map(" · ".join, groups[table[STATUS] == status].to_numpy())).value_counts()
        if len(counts):
            each = "; ".join(f"{group}: {count:,}" for group, count in counts.head(8).items())
            notes.append(
                Note(Kind.LEFT_OUT, f"{title}, which never count as a no: {counts.sum():,} ({each}).")
            )
    return tuple(notes)
