"""Filling in the roles that were left out when the dashboard is started on a table."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fairdash.data.guessing import guess_positive, guess_settings
from fairdash.data.leaks import leaks
from fairdash.data.outcomes import classes_of
from fairdash.data.result_kind import ResultKind, as_kind
from fairdash.data.values import column
from fairdash.errors import InputError, listed
from fairdash.settings import Settings

_WORDS = {
    "protected": "protected attribute",
    "label": "outcome",
    "positive": "positive outcome",
    "score": "score",
    "prediction": "decision",
    "count": "count",
    "drop": "not features",
}


def guessed_roles(frame: pd.DataFrame, given: Settings, *, has_model: bool) -> dict[str, Any]:
    """Guesses, by the settings' field names, for what `given` leaves open."""
    taken = {given.label, given.score, given.prediction, given.count, given.weight}
    decided = bool(has_model or given.score or given.prediction)
    free = frame[[name for name in frame.columns if name not in taken]]
    guess = guess_settings(free, given.reading, has_model=has_model or bool(given.score))
    if given.numeric:
        guess = replace(as_kind(guess, ResultKind.AMOUNT, free), adverse=False)
    if not guess.protected:
        raise InputError(
            f"No protected attribute was named, and none of {listed(frame.columns, limit=20)} looks like "
            "one. Name it (--protected)."
        )
    open_roles = ["protected", "count"]
    if given.label is None:
        open_roles += ["label", "positive", "adverse"]
    if not decided:
        open_roles += ["score", "prediction"]
    guesses = {role: getattr(guess, role) for role in open_roles if not getattr(given, role)}
    if not given.drop:
        unfit = [*guess.drop, *leaks(frame, given.label or guess.label)]
        roles = {
            *taken,
            *given.protected,
            *(given.features or ()),
            *map(guesses.get, ("score", "prediction")),
        }
        guesses["drop"] = tuple(name for name in dict.fromkeys(unfit) if name not in roles)
    if given.label and not given.positive and given.label_cut is None and not given.numeric:
        guesses["positive"] = guess_positive(classes_of(column(frame, given.label, "outcome")).names)
    return {role: value for role, value in guesses.items() if value}


def guesses_notice(guesses: dict[str, Any]) -> str:
    parts = [
        f"{words} {listed(value if isinstance(value, tuple) else [value])}"
        for role, words in _WORDS.items()
        if (value := guesses.get(role))
    ]
    harm = "; a positive decision harms the person" if guesses.get("adverse") else ""
    return f'Guessed: {"; ".join(parts)}{harm}. Check this on the page "Data and model".'
