"""People who are left out for want of a score or a decision, and how far they could move a gap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.metrics.criteria import Gap, RatioGap, Verdict
from fairdash.metrics.measures import GroupMeans
from fairdash.policy import GroupKey

if TYPE_CHECKING:
    from fairdash.metrics.audit import Audit

AMOUNT_REACH = 2
"""Amounts have no limits, so missing ones are taken to average within so many standard deviations of the rest."""


@dataclass(frozen=True)
class Unscored:
    """The share of one group's `people` who have no score, and that share among those with each outcome."""

    key: GroupKey
    people: float
    share: float
    of_negatives: float
    of_positives: float


def unscored_by_group(everyone: Dataset, lacking: np.ndarray) -> tuple[Unscored, ...]:
    """For every group, unless no row is `lacking` a score."""
    if not lacking.any():
        return ()
    groups, labels = everyone.groups, everyone.labels

    def total(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(groups.codes, amounts, len(groups))

    def share(among: np.ndarray | bool) -> list[float]:
        whole = total(everyone.mass * among)
        return (total(everyone.mass * among * lacking) / np.where(whole > 0, whole, 1)).tolist()

    by_outcome = [share(True)] * 2
    if everyone.outcome is not None and labels is not None:
        by_outcome = [share((everyone.outcome.codes >= 0) & ~labels), share(labels)]
    return tuple(map(Unscored, groups.keys, total(everyone.heads).tolist(), share(True), *by_outcome))


def allowing_for_unscored(gap: Gap, audit: "Audit", criterion: Criterion) -> Gap:
    """A criterion holds only if it would whatever the people without a score had got."""
    if gap.verdict != Verdict.HOLDS or not audit.standard.unscored:
        return gap
    by_key = {one.key: one for one in audit.standard.unscored}
    groups = [by_key.get(key, Unscored(key, 0, 0, 0, 0)) for key in audit.tally.keys]
    matter = audit.counted | audit.roster.eligibility.large(np.array([one.people for one in groups]))
    others = np.outer(matter, matter) & ~np.eye(len(groups), dtype=bool)
    for rate in criterion.rates(adverse=audit.adverse):
        down, up = _reach(audit, rate, groups)
        if isinstance(gap, RatioGap):
            value = audit.by_group[rate].value
            if audit.adverse != criterion.definition.of_bad_result:
                value, down, up = 1 - value, up, down
            with np.errstate(divide="ignore", invalid="ignore"):
                kept = np.nan_to_num(np.outer(value / (value + up), 1 - down / value))
            widest = 1 - (1 - (gap.high or 0)) * kept
        else:
            widest = (gap.high or 0) + up[:, None] + down
        if (widest[others] > gap.tolerance).any():
            lacking = matter & np.array([one.share > 0 for one in groups])
            return replace(gap.unsettled(), unscored=tuple(compress(audit.tally.names, lacking)))
    return gap


def _reach(audit: "Audit", rate: str, groups: Sequence[Unscored]) -> tuple[np.ndarray, np.ndarray]:
    """How far each group's rate or mean could fall, and how far it could rise."""
    field = {"true_positive_rate": "of_positives", "false_positive_rate": "of_negatives"}.get(rate, "share")
    share, measure = np.array([getattr(one, field) for one in groups]), audit.measure(rate)
    if isinstance(measure, GroupMeans):
        reach = share * AMOUNT_REACH * float(measure.sums.pooled().variance[0]) ** 0.5
        return reach, reach
    if rate == "precision":
        # At worst all of them are selected.
        selected = (1 - share) * np.nan_to_num(audit.by_group["selection_rate"].value)
        share = share / np.where(share > 0, selected + share, 1)
    return share * np.nan_to_num(measure.value, nan=1), share * np.nan_to_num(1 - measure.value, nan=1)
