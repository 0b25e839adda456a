"""Which rows meet a set of conditions, and those conditions in words."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from math import inf, nextafter

import numpy as np
import pandas as pd

from fairdash.condition import Condition, Period
from fairdash.data.dates import as_dates, holds_dates
from fairdash.data.periods import periods_of
from fairdash.data.recoding import recoded
from fairdash.data.result_words import yes_or_no
from fairdash.data.values import Categories, as_numbers, as_text, categorize, column, fold_outcome
from fairdash.settings import Settings


def rows_meeting(
    frame: pd.DataFrame, conditions: Iterable[Condition], settings: Settings | None = None
) -> np.ndarray:
    """A mask of the rows that meet every condition. With `settings`, a value stands for all recoded alike."""
    mask = np.ones(len(frame), dtype=bool)
    for condition in conditions:
        values, recode = column(frame, condition.column, "condition"), {}
        if settings is not None and condition.column not in settings.role_columns:
            recode = settings.recode.get(condition.column, {})
        mask &= _meets(recoded(values, recode), condition, recode) != condition.negated
    return mask


def _meets(values: pd.Series, condition: Condition, recode: dict[str, str]) -> np.ndarray:
    if condition.values:
        return _has_value(values, condition, recode)
    if condition.on_dates:
        days = as_dates(values).dt.tz_localize(None)
        since, before = condition.since or days.min(), condition.before or days.max() + timedelta(days=1)
        return ((days >= pd.Timestamp(since)) & (days < pd.Timestamp(before))).to_numpy()
    numbers = as_numbers(values, "condition")
    low = -np.inf if condition.low is None else condition.low
    high = np.inf if condition.high is None else condition.high
    return (numbers >= low) & (numbers < high)


def _has_value(values: pd.Series, condition: Condition, recode: dict[str, str]) -> np.ndarray:
    named = [value for value in condition.values if value is not None]
    found = _categories(values, named, condition.period)
    new = {fold_outcome(old): text for old, text in recode.items()}
    # A value such as "Sales, North" was divided at its comma.
    spellings = (*named, ",".join(named), ", ".join(named))
    wanted = {_key(new.get(fold_outcome(value), value)) for value in spellings}
    missing = None in condition.values or any(new.get(fold_outcome(value)) == "" for value in named)
    return np.array([_key(name) in wanted for name in found.names] + [missing])[found.codes]


def _key(value: str) -> str | bool:
    """One letter may be a grade or a sex, so only longer words are taken as a yes or no."""
    says_yes = yes_or_no(value) if fold_outcome(value) in ("0", "1", "true", "false", "yes", "no") else None
    return fold_outcome(value) if says_yes is None else says_yes


def _categories(values: pd.Series, named: list[str], period: Period | None) -> Categories:
    """Dates are named by the year, quarter, month or day, as the condition's values are."""
    if period is not None:
        return periods_of(values, period)
    if named and holds_dates(values):
        for period, pattern in ((Period.YEAR, ""), (Period.QUARTER, r"-Q\d"), (Period.MONTH, r"-\d\d")):
            if all(re.fullmatch(rf"\d{{4}}{pattern}", value) for value in named):
                return periods_of(values, period)
        if all(re.fullmatch(r"\d{4}-\d\d-\d\d", value) for value in named):
            return categorize(as_dates(values).dt.strftime("%Y-%m-%d"))
    return categorize(values)


def conditions_text(conditions: Iterable[Condition], named: Callable[[str], str] = str) -> str:
    """For example: `age is 25 to under 40 and region is not North`."""
    return " and ".join(
        f"{named(condition.column)} is {'not ' if condition.negated else ''}{_what(condition)}"
        for condition in conditions
    )


def _what(condition: Condition) -> str:
    if condition.values:
        return " or ".join("missing" if value is None else value for value in condition.values)
    if not condition.on_dates:
        return band_name(condition.low, condition.high)
    if condition.before is None:
        return f"{condition.since} or later"
    if condition.since is None:
        return f"before {condition.before}"
    return f"{condition.since} to {date.fromisoformat(condition.before) - timedelta(days=1)}"


def band_name(low: float | None, high: float | None) -> str:
    """The name of the left-closed band `low <= value < high`."""
    if low is None:
        if high is None:
            return "any number"
        return (
            f"{as_text(nextafter(high, -inf))} or under" if _is_just_above(high) else f"under {as_text(high)}"
        )
    if high is None:
        return f"over {as_text(nextafter(low, -inf))}" if _is_just_above(low) else f"{as_text(low)} and over"
    return f"{as_text(low)} to under {as_text(high)}"


def _is_just_above(limit: float) -> bool:
    """Whether the limit is the next number up from a short one, which is how `>` and `<=` are held."""
    below = nextafter(limit, -inf)
    return limit != 0 and float(f"{below:.12g}") == below
