"""What columns and groups are called for a reader. Keys, models and policies keep the table's own spelling."""

import re
from dataclasses import dataclass

from fairdash.data.values import fold
from fairdash.settings import Settings

IN_SUBGROUP, OUTSIDE_SUBGROUP = "in the subgroup", "everyone else"


@dataclass(frozen=True)
class Naming:
    """The user's names for `columns`, and for `values` by their column and their folded text."""

    columns: tuple[tuple[str, str], ...] = ()
    values: tuple[tuple[tuple[str, str], str], ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "Naming":
        values = {(column, IN_SUBGROUP): "the subgroup" for column in settings.subgroups}
        for column, names in settings.rename_group.items():
            values |= {(column, fold(value)): name.strip() for value, name in names.items() if name.strip()}
        columns = {column: name.strip() for column, name in settings.rename.items() if name.strip()}
        return cls(tuple(columns.items()), tuple(values.items()))

    def column(self, column: str) -> str:
        """The user's name for it, or else its own as words."""
        return self.given_to_column(column) or as_words(column)

    def given_to_column(self, column: str) -> str | None:
        return dict(self.columns).get(column)

    def given_to_value(self, column: str, value: str | None) -> str | None:
        """A blank is named as empty text."""
        return dict(self.values).get((column, fold(value or "")))


def as_words(column: str) -> str:
    """`property_value_std` and `propertyValueStd` as "property value std". Other capitals stay."""
    words = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", column)
    return re.sub(r"(?<=[^\W_])_+(?=[^\W_])", " ", words)
