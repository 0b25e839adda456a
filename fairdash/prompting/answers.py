"""From a table of prompts and answers to an ordinary audit."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.setup.overrides import with_overrides
from fairdash.analysis.source import Source
from fairdash.data.values import as_numbers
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
from fairdash.prompting.replies import decision_in, is_refusal, number_in
from fairdash.prose import listed
from fairdash.settings import Settings


class Status(StrEnum):
    """What became of one prompt."""

    ANSWERED = "answered"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    BLANK = "no reply"


def prefix_of(table: pd.DataFrame) -> str:
    return ADVERSE if ADVERSE + ANSWER in table else ""


def with_results(table: pd.DataFrame) -> pd.DataFrame:
    """The table with what its answers say: decisions and any probabilities, or else ratings.

    The commoner of the two kinds is read. Numbers that all lie from 0 to 1 are probabilities of yes.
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
    numbers = np.array(list(map(number_in, texts)), dtype=float)
    values = max(chances, numbers, key=lambda found: np.count_nonzero(~np.isnan(found)))
    answered = ~np.isnan(values)
    results = {
        STATUS: [
            str(Status.ANSWERED if read else _why_unanswered(text))
            for read, text in zip(answered, texts, strict=True)
        ]
    }
    table = table.drop(columns=[prefix + name for name in (DECISION, PROBABILITY, RATING)], errors="ignore")
    return table.assign(**results, **{prefix + name: column for name, column in _columns_for(values).items()})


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
    if not (table[STATUS] == Status.ANSWERED).any():
        written = table[prefix_of(table) + ANSWER].dropna().astype("str").str.strip()
        example = (
            f", such as {listed(written[written != ''][:1])}" if written.any() else ", since all are blank"
        )
        raise InputError(
            f"No answer can be read{example}. Ask for “yes or no”, or for one number, and nothing else."
        )
    stated = {name: value for name, value in options.items() if value is not None}
    own = _own_options(table, stated)
    settings = with_overrides(Settings(), own | stated | {"by": [*own["by"], *_as_list(stated.get("by"))]})
    return analyse(Source(name, table, notes=_notes(table)), settings)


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
        return options | {"prediction": prefix + DECISION, "selected": ["yes"], "numeric": False}
    options |= {"score": numbers, "confirm": [numbers]}
    if "threshold" in stated:
        return options
    return options | (
        {"numeric": True} if stated.get("numeric") or numbers.endswith(RATING) else {"threshold": 0.5}
    )


def _notes(table: pd.DataFrame) -> tuple[Note, ...]:
    """One for each reason that prompts went unanswered, with its number in each group."""
    groups = (
        table[[name for name in GROUPS if name in table]].astype("str").fillna("").agg(" · ".join, axis=1)
    )
    titles = {
        Status.REFUSED: "Refusals",
        Status.UNREADABLE: "Unreadable answers",
        Status.BLANK: "Prompts with no reply",
    }
    notes = []
    for status, title in titles.items():
        counts = groups[table[STATUS] == status].value_counts()
        if len(counts):
            each = "; ".join(f"{group}: {count:,}" for group, count in counts.head(8).items())
            notes.append(
                Note(Kind.LEFT_OUT, f"{title}, which never count as a no: {counts.sum():,} ({each}).")
            )
    return tuple(notes)
