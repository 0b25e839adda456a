"""The groups and columns as lists in which a user types the names to show."""

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.naming import as_words
from fairdash.data.values import fold

COLUMN, VALUE, SHOWN_AS = "Column", "Value", "Shown as"
_BLANK = "(blank)"


def _values(analysis: Analysis) -> list[tuple[str, str | None]]:
    groups = analysis.people.all_rows.groups
    return [
        (column, value)
        for at, column in enumerate(groups.columns)
        for value in dict.fromkeys(key[at] for key in groups.keys)
    ]


def group_list(analysis: Analysis) -> pd.DataFrame:
    """Each value of each protected column, with the name that it was given, if any."""
    given = analysis.standard.words.naming.given_to_value
    rows = [(column, value or _BLANK, given(column, value) or "") for column, value in _values(analysis)]
    return pd.DataFrame(rows, columns=[COLUMN, VALUE, SHOWN_AS])


def column_list(analysis: Analysis) -> pd.DataFrame:
    """The protected columns first."""
    columns = list(dict.fromkeys([*analysis.settings.protected, *analysis.source.frame]))
    return pd.DataFrame({COLUMN: columns, SHOWN_AS: map(analysis.standard.words.column, columns)})


def renamed(analysis: Analysis, groups: pd.DataFrame, columns: pd.DataFrame) -> Analysis:
    """With the names typed into those two lists. An emptied name goes back to the table's own."""
    values = {
        column: {fold(value): name for value, name in names.items()}
        for column, names in analysis.settings.rename_group.items()
    }
    for (column, value), name in zip(_values(analysis), _typed(groups), strict=True):
        values.setdefault(column, {})[fold(value or "")] = name
    named = {
        column: {value: name for value, name in names.items() if name} for column, names in values.items()
    }
    return analysis.with_settings(
        rename_group={column: names for column, names in named.items() if names},
        rename={
            column: name
            for column, name in zip(columns[COLUMN], _typed(columns), strict=True)
            if name not in ("", as_words(column))
        },
    )


def _typed(listed: pd.DataFrame) -> list[str]:
    return listed[SHOWN_AS].fillna("").astype("str").str.strip().tolist()
