"""Giving groups and columns the names that a user typed."""

from collections.abc import Mapping

from fairdash.analysis.analysis import Analysis
from fairdash.data.values import fold

GroupValue = tuple[str, str | None]
"""A protected column and one of its values. None is a blank."""


def group_values(analysis: Analysis) -> list[GroupValue]:
    rows = analysis.people.all_rows
    keys = rows.membership.keys if rows.membership else rows.groups.keys
    return [
        (column, value)
        for at, column in enumerate(rows.groups.columns)
        for value in dict.fromkeys(key[at] for key in keys)
    ]


def renamed(analysis: Analysis, groups: Mapping[GroupValue, str], columns: Mapping[str, str]) -> Analysis:
    """An empty name goes back to the table's own. Values that are not among the `groups` keep their names."""
    names = dict(analysis.standard.words.naming.values)
    names |= {(column, fold(value or "")): name.strip() for (column, value), name in groups.items()}
    by_column: dict[str, dict[str, str]] = {}
    for (column, value), name in names.items():
        if name:
            by_column.setdefault(column, {})[value] = name
    given = {column: name.strip() for column, name in columns.items() if name.strip()}
    return analysis.with_settings(rename_group=by_column, rename=given)
