"""The values of one column: as text categories, or as numbers."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.prose import listed

CELL = "cell"
"""The name of the index of a table whose rows an engine has grouped, so that they have no row numbers."""
FILE = "source file"
"""In a table made of several files, the column that says which each row is from."""
ROWS = "fairdash rows"
"""In a table whose rows are not the file's, the column that says how many of those each stands for."""
_CODES = "fairdash codes"
_PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9]\d*)\.\d*0")


def as_text(value: object) -> str:
    """One spelling for a value whatever its type, so that 1, 1.0 and "1" are the same."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return " ".join(unicodedata.normalize("NFC", str(value)).split())


def fold(value: object) -> str:
    """A value without its case, spacing, letter width or closing full stop. Equal folds are one category."""
    return _fold_text(as_text(value))


def _fold_text(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def fold_outcome(value: object) -> str:
    """As `fold`, also ignoring the zeros that exports add to labels, as in "1.0"."""
    text = fold(value)
    return text.rstrip("0").removesuffix(".") if _PLAIN_NUMBER.fullmatch(text) else text


def is_numeric(values: pd.Series) -> bool:
    """Whether the column holds numbers that are not codes for categories."""
    numbers = pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
    return numbers and values.name not in values.attrs.get(_CODES, ())


def with_codes(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The same table, knowing that these columns hold codes. Its values stay, as a loaded model expects them."""
    if not names:
        return frame
    frame = frame.copy(deep=False)
    frame.attrs[_CODES] = tuple(names)
    return frame


def rows_in(frame: pd.DataFrame) -> int:
    return round(frame[ROWS].sum()) if ROWS in frame else len(frame)


def column(frame: pd.DataFrame, name: str, role: str) -> pd.Series:
    """The named column, or an error that suggests the nearest name."""
    if name in frame.columns:
        return frame[name]
    names = {fold(other): other for other in frame.columns}
    near = difflib.get_close_matches(fold(name), names, n=1)
    advice = f'Did you mean "{names[near[0]]}"?' if near else "Choose one of those."
    raise InputError(
        f'The {role} column "{name}" is not in the table, which has {listed(frame.columns, limit=20)}. '
        + advice
    )


@dataclass(frozen=True)
class Categories:
    """A column as codes. `names[codes[row]]` is the row's value; the code is -1 where it has none."""

    codes: np.ndarray
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()


def categorize(
    values: pd.Series, *, merge: Mapping[str, str] | None = None, counts: np.ndarray | None = None
) -> Categories:
    """Categories in reading order. Spellings that differ by case or spaces take the commonest one."""
    try:
        codes, distinct = _factorize(values)
    except (TypeError, NotImplementedError) as error:
        raise InputError(
            f'Column "{values.name}" holds lists or records. Choose a column with one value per row.'
        ) from error
    texts = list(map(as_text, distinct))
    if merge:
        renamed = {fold(old): as_text(new) for old, new in merge.items()}
        texts = [renamed.get(_fold_text(text), text) for text in texts]
    spellings: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        if text:
            spellings.setdefault(_fold_text(text), []).append(index)

    sizes = np.bincount(codes + 1, counts)[1:] if len(spellings) < len(texts) else np.ones(len(texts))
    # The extra last entry keeps the code -1 as it is.
    recode = np.full(len(texts) + 1, -1, dtype=np.int32)
    names, notes = [], []
    for code, folded in enumerate(sorted(spellings, key=_reading_order)):
        members = spellings[folded]
        recode[members] = code
        names.append(texts[min(members, key=lambda index: (-sizes[index], texts[index]))])
        if len(members) > 1:
            found = listed(sorted(str(distinct[index]) for index in members))
            notes.append(f'In "{values.name}", {found} are counted together as "{names[-1]}".')
    return Categories(recode.take(codes), tuple(names), tuple(notes))


def codes_of(values: pd.Series) -> np.ndarray:
    """A number from 0 for each distinct value, a blank included. Cells may be of any type."""
    return pd.factorize(values.astype("str") if values.dtype == object else values, use_na_sentinel=False)[0]


def numbered(ids: pd.Series, role: str) -> np.ndarray:
    """A number for each row's id, in the order of the ids, so that sorting the rows changes no split."""
    numbers = pd.factorize(ids.astype("str") if ids.dtype == object else ids, sort=True)[0]
    refuse_rows(ids, numbers < 0, f"Every row must name its {role}", "Fill it in, or remove that row.")
    return numbers


def _factorize(values: pd.Series) -> tuple[np.ndarray, Any]:
    """As `pd.factorize`, but without hashing for the commonest outcome column, one of 0s and 1s."""
    if values.dtype == np.int64 and values.min() == 0 and values.max() == 1:
        return values.to_numpy(), (0, 1)
    # Left to itself, pandas sizes its hash table for as many values as rows.
    return pd.factorize(values, size_hint=1_024)


def _reading_order(text: str) -> tuple[int, float, str]:
    """Bands such as "under 25", "25-39", "60+" go by their first number, and everything else by letter."""
    match = re.match(r"(under|below|less than|<=?)?(over|above|greater than|>=?)?\s*(-?\d+(?:\.\d+)?)", text)
    if not match:
        return 1, 0.0, text
    number = float(match[3])
    if match[1]:
        number -= 1e-6
    elif match[2]:
        number += 1e-6
    return 0, number, text


def as_numbers(values: pd.Series, role: str) -> np.ndarray:
    """The column as floats, NaN where empty. Text and infinity are refused, with their row."""
    if not pd.api.types.is_numeric_dtype(values):
        text = values.astype("str").str.strip()
        parsed = pd.to_numeric(text, errors="coerce")
        refuse_rows(
            values,
            (parsed.isna() & text.notna() & (text != "")).to_numpy(),
            f"The {role} column must hold numbers",
            "Correct the value, declare it a missing-value mark, or choose another column.",
            option="missing",
        )
        values = parsed
    numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
    if str(values.dtype).lower().startswith("float32"):
        # Widened as it is, a stored 0.7 would be 0.69999999 and miss a threshold of 0.7.
        rounded = numbers.round(6)
        numbers = np.where(rounded.astype(np.float32) == numbers, rounded, numbers)
    refuse_rows(
        values, np.isinf(numbers), f"The {role} column must hold finite numbers", "Correct the value."
    )
    return numbers


def refuse_rows(
    values: pd.Series,
    bad: np.ndarray,
    rule: str,
    remedy: str,
    *,
    option: str | tuple[str, ...] = (),
    example: str | None = None,
) -> None:
    """Raise an error that shows the first of the `bad` rows, if there are any. Rows count from 1."""
    if not bad.any():
        return
    first = int(bad.argmax())
    found = "no value" if pd.isna(values.iloc[first]) else listed([as_text(values.iloc[first])])
    others = f" (and {bad.sum() - 1:,} more like it)" if bad.sum() > 1 else ""
    where = "" if values.index.name == CELL else f" in data row {values.index[first] + 1}{others}"
    raise InputError(
        f'{rule}, but "{values.name}" has {found}{where}. {remedy}', option=option, example=example
    )
