"""Finding the columns that settings name, whatever their case."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

from fairdash.data.values import fold
from fairdash.settings import SETTINGS, Condition, Settings

_NAMING = [one.field for one in SETTINGS.values() if one.option.form.names_columns]


def column_named(name: str, columns: Iterable[Hashable]) -> str:
    """The only column that differs from `name` by case or spacing at most; failing that, `name`."""
    return column_finder(columns)(name)


def column_finder(columns: Iterable[Hashable]) -> Callable[[str], str]:
    """`column_named` for many names, which reads the columns once."""
    by_fold: dict[str, list[str]] = {}
    for column in columns:
        by_fold.setdefault(fold(column), []).append(str(column))

    def find(name: str) -> str:
        alike = by_fold.get(fold(name), [])
        return alike[0] if len(alike) == 1 else name

    return find


def with_column_names(settings: Settings, columns: Iterable[Hashable]) -> Settings:
    """The same settings, with each column spelled as the table spells it."""
    find = column_finder([*columns, *settings.one_hot, *settings.subgroups])

    def spelled(value: Any) -> Any:
        if isinstance(value, str):
            return find(value)
        if isinstance(value, Condition):
            return replace(value, column=spelled(value.column))
        if isinstance(value, dict):
            return {spelled(name): entry for name, entry in value.items()}
        return value and tuple(map(spelled, value))

    return replace(
        settings,
        one_hot={name: spelled(parts) for name, parts in settings.one_hot.items()},
        probabilities={name: spelled(parts) for name, parts in settings.probabilities.items()},
        **{field: spelled(getattr(settings, field)) for field in _NAMING},
    )


def columns_named(
    settings: Settings, fields: Iterable[str] = _NAMING, *, but: Iterable[str] = ()
) -> list[str]:
    """The columns that these fields of the settings name, with the parts of any that is joined or derived."""
    names: list[str] = []
    for field in (field for field in fields if field not in but):
        value = getattr(settings, field) or ()
        for entry in (value,) if isinstance(value, str) else value:
            names.append(entry.column if isinstance(entry, Condition) else entry)
    parts = (part for name in names for part in (settings.one_hot | settings.probabilities).get(name, ()))
    tested = (condition.column for name in names for condition in settings.subgroups.get(name, ()))
    return list(dict.fromkeys([*names, *parts, *tested]))
