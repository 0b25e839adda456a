"""Putting everyone in another group, with nothing else changed, and counting the decisions that change."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.diagnosis.levels import amounts_of
from fairdash.diagnosis.live import input_columns, rescore
from fairdash.diagnosis.people import at_most
from fairdash.errors import InputError
from fairdash.metrics.decisions import chances, shares_by
from fairdash.metrics.rates import Rate
from fairdash.task import AMOUNTS

MOST_SCORES = 400_000


@dataclass(frozen=True)
class Flip:
    """The count of a group's people who would gain or lose the beneficial decision in some other group."""

    group: str
    changed: Rate
    gained: float
    lost: float


@dataclass(frozen=True)
class Flips:
    """What changes when people are put in other groups.

    `read` are the protected columns that the model is given; `by_threshold` says thresholds differ by group.

    With neither, no decision can change, and a count of zero says nothing about the model. For amounts, `size` is the
    mean over everyone of the most that their amount changes.
    """

    changed: Rate
    groups: tuple[Flip, ...]
    read: tuple[str, ...]
    by_threshold: bool
    sampled: bool
    size: float | None = None


def flip_groups(analysis: Analysis) -> Flips:
    """Try each audited person in every other group. Under a lottery, each person keeps their draw."""
    audited_rows, policy = analysis.audited_rows, analysis.policy
    groups = audited_rows.groups
    if analysis.model is None:
        raise InputError(
            "Flipping the protected attribute needs a model to ask, but there are only its results."
        )
    if set(groups.columns) & set(analysis.settings.subgroups):
        raise InputError("A subgroup is no single value that could be flipped. Choose a protected column.")
    targets = np.unique(groups.codes[groups.known])
    if len(targets) < 2:
        raise InputError("There is no other group to put people in. Use data with two groups or more.")
    inputs, one_hot = set(input_columns(analysis)), analysis.settings.one_hot
    read = tuple(name for name in groups.columns if inputs & {name, *one_hot.get(name, ())})
    data = (
        at_most(audited_rows, MOST_SCORES // len(targets), Split.SAMPLE.seed(analysis.settings.seed))
        if read
        else audited_rows
    )
    before = chances(data, policy)
    rise, fall = np.zeros((2, len(data)))
    for target in targets:
        moved = replace(data, groups=replace(groups, codes=np.full(len(data), target)))
        if read:
            moved = moved.with_scores(*rescore(analysis, _rows_as(analysis, data, target, read)))
        change = np.where(data.groups.codes == target, 0, chances(moved, policy) - before)
        rise, fall = np.maximum(rise, change), np.maximum(fall, -change)

    size = None
    if analysis.task == AMOUNTS:
        size = float(np.average(np.maximum(rise, fall), weights=data.mass))
        rise, fall = (1.0 * (side > 1e-9 * np.abs(before).max()) for side in (rise, fall))
    codes, count, changed = data.groups.codes, len(groups), np.minimum(rise + fall, 1)
    gained, lost = (np.bincount(codes, data.heads * side, count).tolist() for side in (rise, fall))
    if analysis.settings.adverse:
        gained, lost = lost, gained
    by_group = zip(groups.names, shares_by(data, codes, count, changed).rates(), gained, lost, strict=True)
    return Flips(
        changed=shares_by(data, np.zeros_like(codes), 1, changed).rates()[0],
        groups=tuple(Flip(*row) for row in by_group),
        read=read,
        by_threshold=policy.uses_groups,
        sampled=data is not audited_rows,
        size=size,
    )


def _rows_as(analysis: Analysis, data: Dataset, target: int, columns: tuple[str, ...]) -> pd.DataFrame:
    """The rows with the target group's commonest value in each column, or for a band its median.

    Someone who already shares the group's value or band in a column keeps their own.
    """
    groups, frame = data.groups, data.frame.copy()
    members = analysis.audited_rows.take(analysis.audited_rows.groups.codes == target)
    for name in columns:
        values, place = members.frame[name], groups.columns.index(name)
        amounts = amounts_of(values) if name in groups.bins else None
        if amounts is None:
            typical = values.groupby(values, observed=True).transform("size").to_numpy().argmax()
        else:
            median = np.quantile(amounts, 0.5, weights=members.mass, method="inverted_cdf")
            typical = (amounts == median).argmax()
        same = np.array([key[place] == groups.keys[target][place] for key in groups.keys])[groups.codes]
        for part in (name, *analysis.settings.one_hot.get(name, ())):
            frame[part] = frame[part].where(same, members.frame[part].iloc[typical])
    return frame
