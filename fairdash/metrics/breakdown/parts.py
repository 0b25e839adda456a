"""One tally with one more key: an audit for each part of the people, and their sums side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import audit_dict
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.measures import GroupMeans, Sums
from fairdash.metrics.rates import measure_type, rate_sums
from fairdash.metrics.tally import Tally
from fairdash.policy import GroupKey
from fairdash.rates import RATES

FEW_OUTCOMES = "Few outcomes are known yet, so the criteria that need them are not judged."


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Scored people without their table: those with an outcome, and where some have none, all of them."""

    rows_with_outcome: Dataset
    with_unknown: Dataset | None = None

    @classmethod
    def of(cls, scored: Dataset) -> "ScoredRows":
        if scored.outcome is None or (known := scored.outcome.codes >= 0).all():
            return cls(scored)
        return cls(scored.take(known), replace(scored, outcome=None))

    def divided(self, all_rows: Dataset, codes: np.ndarray, parts: int) -> list["ScoredRows"]:
        """`codes` gives the part of each row of `all_rows`, among whom these people are."""

        def pieces(data: Dataset) -> list[Dataset]:
            # A stable sort of 16-bit keys is a radix sort, which takes linear time.
            own = in_order_of(data, all_rows, codes).astype(np.int16)
            ends = np.bincount(own, minlength=parts).cumsum()[:-1]
            return list(map(data.take, np.split(np.argsort(own, kind="stable"), ends)))

        if self.with_unknown is None:
            return list(map(ScoredRows, pieces(self.rows_with_outcome)))
        return [
            ScoredRows(known, every if every.people > known.people or len(every) > len(known) else None)
            for known, every in zip(pieces(self.rows_with_outcome), pieces(self.with_unknown), strict=True)
        ]

    def tally(self, always: Sequence[int]) -> Tally:
        """Of the groups that are among these people, as in an audit of them alone, and of those listed `always`."""
        groups = (self.rows_with_outcome if self.with_unknown is None else self.with_unknown).groups
        if self.rows_with_outcome.membership is not None:
            # Every estimated group is listed anyway.
            always = ()
        kept = np.bincount(groups.codes, minlength=len(groups)) > 0
        kept[slice(None) if not kept.any() else list(always)] = True
        keys, recode = tuple(groups.keys[code] for code in np.flatnonzero(kept)), kept.cumsum() - 1

        def counted(data: Dataset) -> Tally:
            present = (
                data.groups
                if kept.all()
                else replace(data.groups, keys=keys, codes=recode[data.groups.codes])
            )
            return Tally.of(replace(data, groups=present, notes=()))

        with_unknown = None if self.with_unknown is None else counted(self.with_unknown)
        return replace(counted(self.rows_with_outcome), with_unknown=with_unknown)


def in_order_of(data: Dataset, all_rows: Dataset, values: np.ndarray) -> np.ndarray:
    """For each row of `data`, the value of that row of `all_rows`."""
    rows, index = data.frame.index, all_rows.frame.index
    return values if rows.equals(index) else values[index.get_indexer(rows)]


@dataclass(frozen=True, eq=False)
class Part:
    """The audit of one segment, period or stage. With `few_outcomes`, the criteria that need them are not judged."""

    key: GroupKey
    name: str
    audit: Audit
    few_outcomes: bool = False

    def withholds(self, criterion: Criterion) -> bool:
        return self.few_outcomes and criterion.definition.needs_outcomes

    def gap(self, criterion: Criterion) -> Gap:
        gap = self.audit.criteria[criterion]
        withheld = self.withholds(criterion) and gap.verdict != Verdict.UNDEFINED
        return replace(gap, verdict=Verdict.INCONCLUSIVE) if withheld else gap

    def to_dict(self) -> dict[str, Any]:
        content = audit_dict(self.audit)
        if self.audit.with_unknown is not None:
            content["with_unknown_outcomes"] = audit_dict(self.audit.with_unknown)
        if self.few_outcomes:
            content["criteria"] |= {
                c.value: self.gap(c).to_dict() for c in self.audit.criteria if self.withholds(c)
            }
            content["warnings"].insert(0, FEW_OUTCOMES)
        return content


def side_by_side(parts: Sequence[Part], keys: Sequence[GroupKey], rate: str) -> Sums:
    """A rate's sums by part and group, which can be added up or weighted anew.

    The squared weights are scaled to give each audit's own effective size, which allows for repeated persons.
    """
    moments = np.zeros((3, measure_type(rate).powers, len(parts), len(keys)))
    position = {key: at for at, key in enumerate(keys)}
    for at, part in enumerate(parts):
        if rate != part.audit.task.parity_rate and (
            part.few_outcomes or not part.audit.measure(rate).denominator.any()
        ):
            continue
        audit = part.audit.of_everyone if rate == part.audit.task.parity_rate else part.audit
        measure = audit.measure(rate)
        if isinstance(measure, GroupMeans):
            own = measure.sums.moments
        else:
            own = (
                rate_sums(audit.counts, labelled=audit.tally.labelled)
                .moments[:, :, list(RATES).index(rate)]
                .copy()
            )
            own[2] *= np.nan_to_num(Sums(own).kish_size / measure.effective_size)
        moments[:, :, at, [position[key] for key in audit.tally.keys]] = own
    return Sums(moments)
