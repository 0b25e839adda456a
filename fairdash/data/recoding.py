"""A column as the analysis reads it: with its values recoded, and birth dates as ages.

Models get the table as it is, so that merging two groups changes no decision.
"""

from collections.abc import Mapping
from datetime import date

import numpy as np
import pandas as pd

from fairdash.data.dates import holds_dates, known_dates
from fairdash.data.values import as_text, column, fold_outcome
from fairdash.errors import InputError
from fairdash.settings import Settings


def read_column(frame: pd.DataFrame, name: str, role: str, settings: Settings) -> pd.Series:
    """A column by which people are grouped, filtered or adjusted. The working table has the others recoded."""
    values = column(frame, name, role)
    if name in settings.role_columns:
        return values
    if is_birth_date(values, settings):
        values = _ages(values, _reference_days(frame, str(settings.age_at)))
    return recoded(values, settings.recode.get(name))


def is_birth_date(values: pd.Series, settings: Settings) -> bool:
    compared = (*settings.protected, *settings.controls, *settings.within)
    return settings.age_at not in (None, values.name) and values.name in compared and holds_dates(values)


def recoded(values: pd.Series, recode: Mapping[str, str] | None) -> pd.Series:
    """Each old value as its new one, whatever its case. Empty text is a blank. Numbers alone stay numbers."""
    if not recode:
        return values
    new = {fold_outcome(old): text for old, text in recode.items()}
    codes, distinct = pd.factorize(values)
    # The extra last entry serves the code -1, which is a blank's.
    olds = [*map(as_text, distinct), ""]
    texts = [new.get(fold_outcome(old), old) for old in olds]
    if texts == olds:
        return values
    found = pd.Series([text or None for text in texts], dtype="str")
    numbers = pd.to_numeric(found, errors="coerce")
    if numbers.count() == found.count() and not found.str.match(r"0\d").any():
        found = numbers
    result = found.take(codes).set_axis(values.index).rename(values.name)
    result.attrs = values.attrs
    return result


def without_bands(recode: Mapping[str, str]) -> dict[str, str]:
    """What is said of single values, which are recoded before any bands are made."""
    return {old: new for old, new in recode.items() if not {"under", "over"} & set(old.split())}


def _reference_days(frame: pd.DataFrame, age_at: str) -> pd.Series:
    if age_at in frame:
        return known_dates(frame[age_at])
    try:
        return pd.Series(pd.Timestamp(date.fromisoformat(age_at)), frame.index)
    except ValueError as error:
        raise InputError(
            f'Ages are taken at "{age_at}", which is neither a column nor a date. Give a column of dates, or a '
            "date such as 2024-12-31.",
            option="age_at",
        ) from error


def _ages(births: pd.Series, days: pd.Series) -> pd.Series:
    """Completed years."""
    born, then = known_dates(births).dt, days.dt
    before_birthday = 100 * then.month + then.day < 100 * born.month + born.day
    years = (then.year - born.year - before_birthday).to_numpy(dtype=float, na_value=np.nan)
    # A year written as 65 is read as 2065.
    short_year = ~births.astype("str").str.contains(r"\d{4}").to_numpy(dtype=bool)
    years = np.where((years < 0) & short_year, years + 100, years)
    if (years < 0).any():
        raise InputError(
            f'"{births.name}" has dates such as {births[years < 0].iloc[0]}, which lie after the day on which ages '
            "are taken. Choose a later day, or leave those rows out.",
            option=("age_at", "where"),
        )
    return pd.Series(years, births.index, name=f"age from {births.name}")
