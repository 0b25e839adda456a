"""The forms that an option's value takes: in a terminal, in Python and in the settings."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from math import isfinite
from typing import Any

from fairdash.condition import Condition
from fairdash.errors import InputError
from fairdash.prose import listed

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
# Nobody writes the number 0 as 000, so "30,000" alone is one number, while "100,200" is two.
_ROUND_THOUSANDS = re.compile(r"^\s*-?\d+(,000)+\s*$")


class Form:
    """A value that is taken as it comes. `terminal_type` is what the flag gives."""

    terminal_type: Any = str
    metavar: str | None = None
    names_columns = False

    def from_terminal(self, typed: Any, flag: str) -> Any:
        """What was typed, as Python would give it."""
        return typed

    def to_terminal(self, value: Any) -> list[str]:
        """What to type for Python's value: one text for each use of the flag."""
        return [_text(one) for one in _several(value)]

    def parse(self, value: Any, name: str) -> Any:
        """Python's value, as the settings hold it."""
        return value

    def laid_over(self, saved: Any, given: Any) -> Any:
        return given


class Switch(Form):
    """An option that is on or off."""

    terminal_type = bool

    def parse(self, value: Any, name: str) -> bool:
        return bool(value)


class Number(Form):
    """An option that takes a number."""

    terminal_type: Any = float

    def parse(self, value: Any, name: str) -> float:
        try:
            return float(value)
        except (TypeError, ValueError) as error:
            raise InputError(f"`{name}` takes plain numbers, not {value!r}. Give one such as 0.5.") from error


class Percentage(float):
    """A number that was given with a per cent sign: 5 for "5%"."""


class NumberOrPercentage(Number):
    """An option that takes a number, or a percentage such as "5%"."""

    terminal_type = str

    def from_terminal(self, typed: str, flag: str) -> str:
        if not re.fullmatch(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*%?\s*", typed):
            raise InputError(
                f'{flag} "{typed}" is no number. Give one such as 0.05, or a percentage such as 5%.'
            )
        return typed

    def parse(self, value: Any, name: str) -> float:
        if isinstance(value, str) and value.strip().endswith("%"):
            return Percentage(super().parse(value.strip().removesuffix("%"), name))
        return super().parse(value, name)


class WholeNumber(Number):
    """An option that takes a whole number."""

    terminal_type = int
    metavar = "N"

    def parse(self, value: Any, name: str) -> int:
        number = super().parse(value, name)
        if number % 1 != 0:
            raise InputError(f"`{name}` takes a whole number, not {value!r}. Give one such as 10.")
        return int(number)


class Choice(Form):
    """One member of an enumeration, which messages call a `noun`."""

    def __init__(self, members: type[StrEnum], noun: str) -> None:
        self.terminal_type, self.noun = members, noun

    def parse(self, value: Any, name: str) -> StrEnum:
        if value not in list(self.terminal_type):
            raise InputError(
                f'There is no {self.noun} "{value}". Choose {listed(self.terminal_type, limit=20)}.'
            )
        return self.terminal_type(value)


class Column(Form):
    """An option that names a column."""

    metavar = "COL"
    names_columns = True

    def parse(self, value: Any, name: str) -> str:
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise InputError(f"`{name}` must be one column's name. Add the values to the frame first.")
        return str(value)


class Columns(Form):
    """An option that names several columns."""

    terminal_type = list[str]
    metavar = "COL"
    names_columns = True

    def parse(self, value: Any, name: str) -> tuple[str, ...]:
        return tuple(map(str, _several(value)))


class MoreColumns(Columns):
    """Columns that are added to the saved ones."""

    def laid_over(self, saved: Any, given: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*saved, *given)))


class Values(Form):
    """An option that takes several of a column's values."""

    terminal_type: Any = list[str]
    metavar = "VALUE"

    def parse(self, value: Any, name: str) -> tuple[str, ...]:
        return tuple(map(_text, _several(value)))


class CommaSeparated(Values):
    """An option that takes a list, typed with commas."""

    terminal_type = str

    def from_terminal(self, typed: str, flag: str) -> list[str]:
        return [part.strip() for part in typed.split(",")]


class GroupName(Form):
    """A group's name, or its value in each protected column."""

    def parse(self, value: Any, name: str) -> str:
        return " · ".join(map(_text, _several(value)))


class DecimalMark(Form):
    """An option that takes a full stop or a comma."""

    def parse(self, value: Any, name: str) -> str:
        if value not in (".", ","):
            raise InputError(f'The decimal mark is "{value}". Give a full stop or a comma.', option="decimal")
        return value


class Conditions(Form):
    """Conditions replace the saved ones on the same columns."""

    terminal_type = list[str]
    names_columns = True

    def parse(self, value: Any, name: str) -> tuple[Condition, ...]:
        return tuple(Condition.parse(str(text)) for text in _several(value))

    def laid_over(self, saved: Any, given: Any) -> tuple[Condition, ...]:
        columns = {condition.column.casefold() for condition in given}
        return *(condition for condition in saved if condition.column.casefold() not in columns), *given


class Pairs(Form):
    """A mapping, typed as `KEY=TEXT` for each entry. `example` is one entry, as typed."""

    terminal_type = list[str]

    def __init__(self, example: str) -> None:
        self.example = example

    def from_terminal(self, typed: list[str], flag: str) -> dict[str, Any]:
        return {key: self._typed_entry(text) for key, text in (self._split(one, flag) for one in typed)}

    def to_terminal(self, value: Mapping[str, Any]) -> list[str]:
        return [f"{key}={','.join(map(_text, _several(entry)))}" for key, entry in value.items()]

    def parse(self, value: Any, name: str) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            example = self.from_terminal([self.example], name)
            raise InputError(f"`{name}` must be a dict, as in {name}={example}.")
        return {str(key): self._entry(entry, name) for key, entry in value.items()}

    def laid_over(self, saved: Any, given: Any) -> Any:
        return saved | given

    def _split(self, text: str, flag: str) -> tuple[str, str]:
        key, _, entry = text.rpartition("=")
        if not key.strip():
            raise InputError(
                f'{flag} "{text}" names nothing before "=". Write it like this: {flag} {self.example}'
            )
        return key.strip(), entry

    def _typed_entry(self, text: str) -> Any:
        return text

    def _entry(self, entry: Any, name: str) -> Any:
        return str(entry)


class Cuts(Pairs):
    """An option that gives columns their cuts."""

    names_columns = True

    def _typed_entry(self, text: str) -> list[float]:
        return list(parse_cuts(text))

    def _entry(self, entry: Any, name: str) -> tuple[float, ...]:
        return tuple(Number().parse(cut, name) for cut in _several(entry))


class Joins(Pairs):
    """A new column's name, and the columns that it is made from."""

    def _typed_entry(self, text: str) -> list[str]:
        return [part.strip() for part in text.split(",") if part.strip()]

    def _entry(self, entry: Any, name: str) -> tuple[str, ...]:
        return tuple(map(str, _several(entry)))


class ChoiceByColumn(Pairs):
    """An option that gives columns one of a few choices."""

    names_columns = True

    def __init__(self, example: str, choice: Choice) -> None:
        super().__init__(example)
        self.choice = choice

    def _entry(self, entry: Any, name: str) -> StrEnum:
        return self.choice.parse(str(entry).strip().lower(), name)


class NameByColumn(Pairs):
    """An option that gives columns other names."""

    names_columns = True

    def _entry(self, entry: Any, name: str) -> str:
        return _text(entry)


class Recodes(Pairs):
    """An option that gives columns new values for old ones. Empty text or None is a missing value."""

    names_columns = True

    def from_terminal(self, typed: list[str], flag: str) -> dict[str, Any]:
        recodes: dict[str, dict[str, str]] = {}
        for text in typed:
            # The sign within a value such as "<=50K" divides nothing.
            if (match := re.fullmatch(r"(.+?):(.*)(?<![<>])=(.*)", text, re.DOTALL)) is None:
                raise InputError(
                    f'{flag} "{text}" needs a column, an old value and a new one, like this: {flag} {self.example}'
                )
            column, old, new = map(str.strip, match.groups())
            recodes.setdefault(column, {})[old] = new
        return recodes

    def to_terminal(self, value: Mapping[str, Any]) -> list[str]:
        return [f"{column}:{old}={new}" for column, pairs in value.items() for old, new in pairs.items()]

    def laid_over(self, saved: Any, given: Any) -> Any:
        return saved | {column: saved.get(column, {}) | pairs for column, pairs in given.items()}

    def _entry(self, entry: Any, name: str) -> dict[str, str]:
        if not isinstance(entry, Mapping):
            raise InputError(
                f'`{name}` needs old and new values for each column, as in {{"sex": {{"F": "Female"}}}}.'
            )
        return {_text(old): _text(new) for old, new in entry.items()}


def parse_cuts(text: str) -> tuple[float, ...]:
    """Read cuts typed as `25, 40, 60`, `25,40,60` or `30,000, 50,000`."""
    items = [item for item in re.split(r",?[;\s]+", text.strip(", ")) if item]
    if len(items) > 1 or _ROUND_THOUSANDS.search(text):
        items = [item.replace(",", "") if _THOUSANDS.fullmatch(item) else item for item in items]
    parts = [part for item in items for part in item.split(",") if part]
    try:
        cuts = [float(part) for part in parts]
    except ValueError:
        cuts = [float("nan")]
    if not all(map(isfinite, cuts)):
        raise InputError(f'"{text}" is not a list of numbers. Write the cuts like this: 25, 40, 60')
    in_order = sorted(set(cuts))
    tangled = re.search(r"\d,\d{3}\b", text) and cuts not in (in_order, in_order[::-1])
    decimal_commas = len(items) > 1 and all(item.count(",") == 1 for item in items)
    if tangled or decimal_commas or any(re.fullmatch(r"0\d\d|-?[1-9]\d\.000", part) for part in parts):
        raise InputError(
            f'The cuts "{text}" can be read in two ways. Write each number without a mark for thousands, and with '
            "a point for decimals, like this: 30000, 50000 or 0.5, 1.5"
        )
    return tuple(in_order)


def _several(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _text(value: object) -> str:
    """A value as a cell would spell it: 1.0 is "1", and None or NaN is empty."""
    if value is None or value != value:
        return ""
    return str(value) if isinstance(value, str) else str(value).removesuffix(".0")
