"""What becomes of the chosen reference group when the groups change."""

from dataclasses import replace

import numpy as np

from fairdash.analysis.people import People
from fairdash.data.conditions import conditions_text
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.reference import group_position
from fairdash.metrics.tally import Tally
from fairdash.notes import Kind, Note
from fairdash.settings import Settings


def carry_reference(
    old: Settings, new: Settings, people: People, former: People | None = None
) -> tuple[Settings, Note | None]:
    """The `new` settings with the reference as the `people`'s groups name it, or without it and a note of why.

    A reference that `new` states afresh is left for the audit to check. With the `former` people, a group is also
    known under another name.
    """
    if new.reference is None or new.reference != old.reference:
        return new, None
    groups = people.all_rows.groups
    if membership := people.all_rows.membership:
        groups, former = replace(groups, keys=membership.keys, codes=np.arange(len(membership.keys))), None
    name = reference_by(new.reference, old.protected, groups)
    if name is None and former is not None:
        name = _renamed(new.reference, former.all_rows, people.all_rows)
    if name is not None and group_position(groups, name) in groups.codes:
        return replace(new, reference=name), None
    note = Note(
        Kind.CONTEXT,
        f"“{old.reference}” is no longer the reference group: {_why_gone(old, new, groups)}. None is chosen now.",
        "reference",
    )
    return replace(new, reference=None), note


def reference_by(name: str, columns: tuple[str, ...], groups: Groups | Tally) -> str | None:
    """The one of `groups` that holds the group with this name by `columns`: by race, "White" for "White · Male"."""
    before, now = ([column.casefold() for column in each] for each in (columns, groups.columns))
    if before != now:
        values = name.split(" · " if " · " in name else ",")
        if len(values) != len(before) or not {*now} <= {*before}:
            return None
        name = " · ".join(values[before.index(column)].strip() for column in now)
    position = group_position(groups, name)
    return None if position is None else groups.names[position]


def _renamed(name: str, before: Dataset, now: Dataset) -> str | None:
    """The known group that has exactly the people whom this one had."""
    members = before.groups.codes == group_position(before.groups, name)
    if not (members.any() and before.frame.index.equals(now.frame.index)):
        return None
    code = now.groups.codes[members.argmax()]
    same = np.array_equal(members, now.groups.codes == code) and None not in now.groups.keys[code]
    return now.groups.names[code] if same else None


def _why_gone(old: Settings, new: Settings, groups: Groups) -> str:
    if {*map(str.casefold, old.protected)} != {*map(str.casefold, groups.columns)}:
        return f"the groups are now by {' and '.join(groups.columns)}"
    if new.bins != old.bins:
        return "it is not among the new bands"
    if new.recode != old.recode:
        return "its people now count under another value"
    if conditions := new.filters + new.focus:
        return f"nobody in it passes the filter ({conditions_text(conditions)})"
    return "nobody in the table belongs to it"


def groups_differ(old: Settings, new: Settings) -> bool:
    """Whether the settings make other groups of one table, or keep other rows of it."""
    fields = (
        "protected",
        "bins",
        "recode",
        "one_hot",
        "probabilities",
        "surname",
        "subgroups",
        "types",
        "filters",
        "focus",
        "rename",
        "rename_group",
    )
    return any(getattr(old, name) != getattr(new, name) for name in fields)
