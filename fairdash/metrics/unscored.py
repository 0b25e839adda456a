"""People who are left out for want of a score or a decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.policy import GroupKey


@dataclass(frozen=True)
class Unscored:
    """The share of one group's `people` who have no score, and that share among those with each outcome."""

    key: GroupKey
    people: float
    share: float
    of_negatives: float
    of_positives: float

    @property
    def lacking(self) -> float:
        return self.people * self.share


def for_groups(unscored: Sequence[Unscored], keys: Sequence[GroupKey]) -> list[Unscored]:
    """One for each of these groups, in their order."""
    by_key = {one.key: one for one in unscored}
    return [by_key.get(key, Unscored(key, 0, 0, 0, 0)) for key in keys]


def unscored_by_group(all_rows: Dataset, lacking: np.ndarray) -> tuple[Unscored, ...]:
    """For every group, unless no row is `lacking` a score."""
    if not lacking.any():
        return ()
    groups, labels = all_rows.groups, all_rows.labels

    def total(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(groups.codes, amounts, len(groups))

    def share(among: np.ndarray | bool) -> list[float]:
        whole = total(all_rows.mass * among)
        return (total(all_rows.mass * among * lacking) / np.where(whole > 0, whole, 1)).tolist()

    by_outcome = [share(True)] * 2
    if all_rows.outcome is not None and labels is not None:
        by_outcome = [share((all_rows.outcome.codes >= 0) & ~labels), share(labels)]
    return tuple(map(Unscored, groups.keys, total(all_rows.heads).tolist(), share(True), *by_outcome))
