"""Who is in which group. Several protected columns mean their intersection."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.data.bins import FEW_VALUES, banded, default_cuts
from fairdash.data.conditions import rows_meeting
from fairdash.data.naming import IN_SUBGROUP, OUTSIDE_SUBGROUP, Naming
from fairdash.data.recoding import read_column
from fairdash.data.values import Categories, as_text, categorize, is_numeric
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.policy import GroupKey
from fairdash.prose import listed
from fairdash.settings import ColumnType, Settings

MAX_GROUPS = 200
_SAYS_NOTHING_ALONE = {"yes", "no", "y", "n", "true", "false"}


@dataclass(frozen=True)
class Groups:
    """The protected groups of a table's rows.

    `keys[codes[row]]` is the row's group. `bins` holds the cuts used, whether given or chosen here.
    """

    columns: tuple[str, ...]
    keys: tuple[GroupKey, ...]
    codes: np.ndarray
    bins: dict[str, tuple[float, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    naming: Naming = field(default_factory=Naming)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return group_names(self.columns, self.keys, self.naming)

    @property
    def known(self) -> np.ndarray:
        """A mask of the rows that have a value in every protected column."""
        return np.array([None not in key for key in self.keys])[self.codes]

    def take(self, rows: np.ndarray) -> "Groups":
        """The same groups on some of the rows. A group that loses all its rows stays, empty."""
        return replace(self, codes=self.codes[rows])


def group_names(
    columns: Sequence[str], keys: Sequence[GroupKey], naming: Naming | None = None
) -> tuple[str, ...]:
    """A distinct name for each group, with the column's name where a value alone would say nothing."""

    given = naming or Naming()

    def part(column: str, value: str | None) -> str:
        if renamed := given.given_to_value(column, value):
            return renamed
        name = given.given_to_column(column) or column
        if value is None:
            return f"{name} (missing)"
        if value.casefold() in _SAYS_NOTHING_ALONE:
            return f"{name}: {value}"
        return f"{name} {value}" if value.lstrip("-").replace(".", "").isdigit() else value

    seen: Counter[str] = Counter()
    names = []
    for key in keys:
        name = " · ".join(map(part, columns, key))
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(names)


def make_groups(frame: pd.DataFrame, settings: Settings, counts: np.ndarray | None = None) -> Groups:
    """Group the rows by `settings.protected`, with its bins, recoded values and subgroups."""
    columns = tuple(dict.fromkeys(settings.protected))
    if not columns:
        raise InputError("No protected attribute is chosen. Name at least one column.", option="protected")
    parts = {name: _categories(frame, name, settings, counts) for name in columns}
    groups = cross({name: found for name, (found, _) in parts.items()}, check_limit)
    bins = {name: cuts for name, (_, cuts) in parts.items() if cuts}
    return replace(groups, bins=bins, naming=Naming.of(settings))


def cross(parts: Mapping[str, Categories], check: Callable[[Sequence[str], int], None]) -> Groups:
    """The combinations that occur. `check` is told how many there are after each column, and may refuse."""
    columns = tuple(parts)
    codes: np.ndarray | None = None
    keys: list[GroupKey] = [()]
    for position, found in enumerate(parts.values()):
        values = (*found.names, None)
        own = (
            found.codes
            if found.codes.min() >= 0
            else np.where(found.codes < 0, len(found.names), found.codes)
        )
        codes = own if codes is None else codes * len(values) + own
        occurs = np.bincount(codes) > 0
        check(columns[: position + 1], int(occurs.sum()))
        keys = [(*keys[code // len(values)], values[code % len(values)]) for code in np.flatnonzero(occurs)]
        if not occurs.all():
            codes = (occurs.cumsum(dtype=np.int32) - 1).take(codes)
    assert codes is not None
    notes = tuple(note for found in parts.values() for note in found.notes)
    return Groups(columns, tuple(keys), codes.astype(np.int16), notes=notes)


def _categories(
    frame: pd.DataFrame, name: str, settings: Settings, counts: np.ndarray | None
) -> tuple[Categories, tuple[float, ...]]:
    if name in settings.subgroups:
        outside = ~rows_meeting(frame, settings.subgroups[name])
        note: str = Note(
            Kind.OPTIMISTIC,
            "This subgroup was picked because it stood out, so its gap may be smaller among new people.",
        )
        return Categories(outside.astype(np.int32), (IN_SUBGROUP, OUTSIDE_SUBGROUP), (note,)), ()
    values = read_column(frame, name, "protected", settings)
    if cuts := settings.bins.get(name):
        return _merged(banded(values, cuts), settings.recode.get(name)), cuts

    # Looking at the first rows refuses an id column before millions of its values are spelled out.
    head = values.iloc[: 50 * MAX_GROUPS]
    amount = settings.types.get(name) == ColumnType.AMOUNT
    ids = (
        is_numeric(values)
        and not amount
        and head.is_unique
        and (head % 1 == 0).all()
        and len(head) > MAX_GROUPS
    )
    if (ids or not is_numeric(values)) and (spelled := len(categorize(head).names)) > MAX_GROUPS:
        check_limit((name,), spelled if len(head) == len(values) else values.nunique())
    if name not in settings.bins and (cuts := default_cuts(values, counts, amount=amount)):
        note = Note(
            Kind.ASSUMED, f'"{values.name}" was cut into bands at {", ".join(map(as_text, cuts))}.', "bins"
        )
        return replace(_merged(banded(values, cuts), settings.recode.get(name)), notes=(note,)), cuts
    found = categorize(values, counts=counts)
    if is_numeric(values) and name not in settings.bins and len(found.names) > FEW_VALUES:
        note = Note(
            Kind.ASSUMED, f'Each number in "{name}" is its own group. Amounts can be cut into bands.', "bins"
        )
        found = replace(found, notes=(*found.notes, note))
    return found, ()


def _merged(bands: Categories, merge: Mapping[str, str] | None) -> Categories:
    """Bands under their new names, in the order of the first band that has each."""
    if not merge:
        return bands
    renamed = categorize(pd.Series(bands.names), merge=merge)
    recode, order = pd.factorize(renamed.codes[renamed.codes >= 0])
    codes = np.full(len(bands.names) + 1, -1)
    codes[:-1][renamed.codes >= 0] = recode
    return Categories(codes[bands.codes], tuple(renamed.names[code] for code in order))


def check_limit(columns: Sequence[str], groups: int) -> None:
    if groups > MAX_GROUPS:
        raise InputError(
            f"Grouping by {listed(columns)} gives {groups:,} groups, and the limit is {MAX_GROUPS}. An id "
            "cannot be a protected attribute. Choose other or fewer columns, merge groups, or cut numbers "
            "into bands.",
            option="bins",
        )
