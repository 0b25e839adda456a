"""Groups that are known only as probabilities.

No row is put into one. To all that reads group codes there are just two kinds of people, with probabilities and
without, so nothing can mistake a likely group for a real one. Only `metrics/estimators.py` reads the probabilities.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data import census
from fairdash.data.groups import Groups
from fairdash.data.naming import Naming
from fairdash.data.reported import Check, reported_groups
from fairdash.data.values import as_numbers, categorize, codes_of, column, refuse_rows
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.policy import GroupKey
from fairdash.prose import counted, listed
from fairdash.settings import Settings

WITH_PROBABILITIES = "people with probabilities"
ROUNDING = 0.031
"""How far from 1 a row may add up, as six figures of two decimals can."""
MAX_ESTIMATED = 12


@dataclass(frozen=True, eq=False)
class Membership:
    """`chances[row]` has a probability for each of the `names`, or all 0 where a row has none.

    Rows with one number in `areas` are in one place. The `check` is of the whole table, also after rows are taken.
    """

    attribute: str
    names: tuple[str, ...]
    chances: np.ndarray
    has_unmatched: bool
    areas: np.ndarray | None = None
    check: Check | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame, settings: Settings, counts: np.ndarray | None) -> "Membership | None":
        if (attribute := settings.estimated_attribute) is None:
            return None
        heads = np.ones(len(frame)) if counts is None else counts
        if settings.surname is None:
            (names, chances), notes = _from_columns(frame, settings.probabilities[attribute]), list[str]()
        else:
            names, (chances, notes) = tuple(census.RACES.values()), _from_census(frame, settings, heads)
        unmatched = np.isnan(chances[:, 0])
        if unmatched.all():
            raise InputError(
                "Nobody has probabilities. Check the columns that they come from.",
                option=("probabilities", "surname"),
            )
        chances[unmatched] = 0
        check = None
        if settings.reported is not None:
            reported = reported_groups(categorize(column(frame, settings.reported, "reported group")), names)
            if not ((reported >= 0) & (reported < len(names))).any():
                raise InputError(
                    f'No value in "{settings.reported}" names one of the groups {listed(names)}. Recode its values, '
                    "or choose another column.",
                    option=("recode", "reported"),
                )
            check = Check.of(names, chances, reported, heads)
        return cls(
            attribute, names, chances, bool(unmatched.any()), _areas(frame, settings), check, tuple(notes)
        )

    @property
    def keys(self) -> tuple[GroupKey, ...]:
        """Those without probabilities come last, as an unknown group."""
        unknown: list[GroupKey] = [(None,)] if self.has_unmatched else []
        return *((name,) for name in self.names), *unknown

    def kinds_of_people(self, settings: Settings) -> Groups:
        keys = ((WITH_PROBABILITIES,), *self.keys[len(self.names) :])
        codes = np.array(~self.chances.any(axis=1), dtype=np.int16)
        return Groups((self.attribute,), keys, codes, notes=self.notes, naming=Naming.of(settings))

    def take(self, rows: np.ndarray) -> "Membership":
        return replace(
            self, chances=self.chances[rows], areas=None if self.areas is None else self.areas[rows]
        )


def _from_columns(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[tuple[str, ...], np.ndarray]:
    """Shares or percentages. A single column is set against everyone else."""
    columns = list(dict.fromkeys(columns))
    if not 0 < len(columns) <= MAX_ESTIMATED:
        raise InputError(f"Name from 1 to {MAX_ESTIMATED} columns of probabilities.", option="probabilities")
    chances = np.column_stack(
        [as_numbers(column(frame, name, "probability"), "probability") for name in columns]
    )
    whole = 100 if (chances > 1 + ROUNDING).any(axis=1).mean() > 0.5 else 1
    for name, own in zip(columns, chances.T, strict=True):
        refuse_rows(
            frame[name],
            (own < 0) | (own > whole),
            f"A probability must lie from 0 to {whole}",
            "Correct that row.",
        )
    chances, names = chances / whole, group_names_in(columns)
    if len(columns) == 1:
        return (names[0], f"not {names[0]}"), np.column_stack([chances, 1 - chances])
    totals = np.nansum(chances, axis=1)
    refuse_rows(
        pd.Series(whole * totals, frame.index, name=" + ".join(columns)).round(3),
        (totals > 0) & (np.abs(totals - 1) > ROUNDING),
        f"Each row's probabilities must add up to {whole}",
        "Name a column for every group, or correct that row.",
        option="probabilities",
    )
    return names, np.nan_to_num(chances) / np.where(totals > 0, totals, np.nan)[:, None]


def group_names_in(columns: Sequence[str]) -> tuple[str, ...]:
    """Without the words that all share at either end, or that only say what they are: "black" for "p_black"."""
    words = [re.split(r"[\s_]+", name.strip()) for name in columns]
    for end in (0, -1):
        while all(len(one) > 1 for one in words) and _is_shared(
            {one[end].lower() for one in words}, len(columns)
        ):
            words = [one[1:] if end == 0 else one[:-1] for one in words]
    names = tuple(" ".join(one) for one in words)
    return names if len(set(names)) == len(names) else tuple(columns)


def _is_shared(words: set[str], columns: int) -> bool:
    return len(words) == 1 and (columns > 1 or words <= {"p", "pr", "prob", "probability", "pct", "bisg"})


def _from_census(frame: pd.DataFrame, settings: Settings, heads: np.ndarray) -> tuple[np.ndarray, list[str]]:
    zips = None if settings.postcode is None else column(frame, settings.postcode, "postcode")
    found = census.geocode(column(frame, str(settings.surname), "surname"), zips)
    for name, is_found, what in (
        (settings.surname, found.has_surname, "surnames"),
        (settings.postcode, found.has_zip, "US ZIP codes"),
    ):
        if name is not None and heads @ is_found < heads.sum() / 2:
            raise InputError(
                f'Under half of the values in "{name}" are {what} that the US census lists. Choose another '
                "column. The tables suit only people in the United States."
            )
    return found.chances, list(_unmatched(found, heads, has_zips=zips is not None))


def _unmatched(found: census.Geocoded, heads: np.ndarray, *, has_zips: bool) -> Iterator[Note]:
    lacking = {
        "The surname is not in the census for {}, so the ZIP code alone is used.": found.has_zip
        & ~found.has_surname,
        "The ZIP code is not in the census for {}, so the surname alone is used.": found.has_surname
        & ~found.has_zip
        & has_zips,
        "No probabilities could be found for {}.": ~found.has_surname & ~found.has_zip,
    }
    for what, rows in lacking.items():
        if rows.any():
            yield Note(Kind.LEFT_OUT, what.format(counted(heads @ rows, "person", "people")))


def _areas(frame: pd.DataFrame, settings: Settings) -> np.ndarray | None:
    if settings.postcode is not None and settings.area in (None, settings.postcode):
        return census.zip_codes(frame[settings.postcode])[0]
    return None if settings.area is None else codes_of(column(frame, settings.area, "area"))
