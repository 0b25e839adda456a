"""The groups of one attribute as set-up lists them, and the recoding that an edited list asks for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.groups import MAX_GROUPS, make_groups
from fairdash.data.recoding import without_bands
from fairdash.data.unknown import says_unknown
from fairdash.data.values import categorize, fold_outcome
from fairdash.settings import Settings

VALUE, PEOPLE, COUNT_AS, UNKNOWN = "In the table", "People", "Count as", "Unknown"


def group_list(data: Dataset, name: str, settings: Settings) -> pd.DataFrame:
    """A row for each value or band as the table has it, with its people and what it is counted as."""
    recode = settings.recode.get(name, {})
    if name in data.groups.bins or data.frame[name].nunique() > MAX_GROUPS:
        plain = replace(
            settings, protected=(name,), bins=data.groups.bins, recode={name: without_bands(recode)}
        )
        bands = make_groups(data.frame, plain, data.counts)
        values, people = [key[0] for key in bands.keys], np.bincount(bands.codes, data.heads)
    else:
        found = categorize(data.frame[name], counts=data.counts)
        values, people = [None, *found.names], np.bincount(found.codes + 1, data.heads, len(found.names) + 1)
    new = {fold_outcome(old): text for old, text in recode.items()}
    rows = []
    for value, size in zip(values, people, strict=True):
        if value is not None:
            text = new.get(fold_outcome(value), value)
            rows.append((value, round(size), text or value, not text or says_unknown(text)))
    return pd.DataFrame(rows, columns=[VALUE, PEOPLE, COUNT_AS, UNKNOWN])


def edits_of(listed: pd.DataFrame, edited: pd.DataFrame) -> dict[str, str]:
    """The new value for each row that was changed."""
    changed = edited[(edited != listed).any(axis=1)].fillna("")
    return {
        value: "" if unknown and not was_unknown else count_as.strip() or value
        for value, count_as, unknown, was_unknown in zip(
            changed[VALUE], changed[COUNT_AS], changed[UNKNOWN], listed[UNKNOWN][changed.index], strict=True
        )
    }


def with_edits(settings: Settings, name: str, edits: dict[str, str]) -> Settings:
    """What was settled of the column may no longer hold."""
    if not edits:
        return settings
    return replace(
        settings,
        recode=settings.recode | {name: settings.recode.get(name, {}) | edits},
        settled=tuple(entry for entry in settings.settled if entry[:2] != ("recode", name)),
    )


def expected_sizes(people: Dataset) -> pd.DataFrame:
    """For groups that are known only as probabilities."""
    assert people.membership is not None
    sizes = people.heads @ people.membership.chances
    return pd.DataFrame(
        {"Group": people.membership.names, "People, about": [f"{size:,.0f}" for size in sizes]}
    )
