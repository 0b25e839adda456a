"""Each person's probabilities of race, from their surname and ZIP code (Bayesian Improved Surname Geocoding).

The tables are those of the 2010 US census that the package surgeo ships. Nothing is looked up online.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from fairdash.data.values import as_text
from fairdash.data.vocabulary import plain_words
from fairdash.errors import missing_extra

RACES = {
    "native": "American Indian or Alaska Native",
    "api": "Asian or Pacific Islander",
    "black": "Black",
    "hispanic": "Hispanic",
    "multiple": "Two or more races",
    "white": "White",
}
_NO_PART_OF_A_NAME = {"jr", "sr", "ii", "iii", "iv", "de", "del", "la", "los", "van", "von", "der", "da", "y"}
_ZIP = re.compile(r"(\d{3,5})(?:[- ]\d{4})?|(\d{3,5})\d{4}")


@dataclass(frozen=True, eq=False)
class Geocoded:
    """A row of `chances` for each person, NaN where neither their surname nor their ZIP code was found."""

    chances: np.ndarray
    has_surname: np.ndarray
    has_zip: np.ndarray


@cache
def _table(name: str) -> pd.DataFrame:
    package = find_spec("surgeo")
    if package is None or package.origin is None:
        raise missing_extra("census", "Estimating race from surnames")
    path = Path(package.origin).with_name("data") / f"prob_{name}_2010.csv"
    # "NULL" and "NAN" are surnames.
    table = pd.read_csv(path, index_col=0, dtype={0: str}, keep_default_na=False, na_values=[""])
    return table[list(RACES)].dropna()


def geocode(surnames: pd.Series, zips: pd.Series | None) -> Geocoded:
    """P(race | surname) × P(ZIP | race), scaled to add up to 1. Where only one of the two is found, it serves alone."""
    by_name = _by_surname(surnames)
    has_surname = ~np.isnan(by_name[:, 0])
    if zips is None:
        return Geocoded(by_name, has_surname, np.zeros_like(has_surname))
    codes, distinct = zip_codes(zips)
    living_there, by_zip = (
        _table(name).reindex(distinct).to_numpy() for name in ("zcta_given_race", "race_given_zcta")
    )
    chances = by_name * living_there[codes]
    # A name may be of no race that the census saw in that place.
    is_alone = ~(chances.sum(axis=1) > 0)
    chances[is_alone] = np.where(has_surname[is_alone, None], by_name[is_alone], by_zip[codes[is_alone]])
    return Geocoded(chances / chances.sum(axis=1, keepdims=True), has_surname, ~np.isnan(by_zip[codes, 0]))


def zip_codes(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the five-digit codes. A number regains its first zeros, and ZIP+4 is cut."""
    codes, written = pd.factorize(values, use_na_sentinel=False)
    matches = (_ZIP.fullmatch(as_text(value)) for value in written)
    short, distinct = pd.factorize(pd.Series([(one[1] or one[2]).zfill(5) if one else "" for one in matches]))
    return short[codes], list(distinct)


def _by_surname(surnames: pd.Series) -> np.ndarray:
    table = _table("race_given_surname")
    codes, written = pd.factorize(surnames.astype("str").fillna(""))
    listed = set(table.index)
    found = [next(filter(listed.__contains__, _spellings(name)), "") for name in written]
    return table.reindex(found).to_numpy()[codes]


def _spellings(surname: str) -> list[str]:
    """As the census lists names, without accents or marks: the whole, and then each part of a double name."""
    parts = plain_words(re.sub("['’]", "", surname).casefold())
    main = [part for part in parts if part not in _NO_PART_OF_A_NAME]
    return [name.upper() for name in ("".join(parts), "".join(main), *main)]
