"""A comparison as a document may give it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan
from typing import Any

import numpy as np

from fairdash.analysis.comparison import Comparison, Effect, GroupEffect
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.metrics.audit import Audit
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.disclosure.cells import Cells, Layout
from fairdash.metrics.disclosure.layers import hiding_decisions, hiding_outcomes, needed_groups, suppression
from fairdash.metrics.paired import Change, Changes, Word
from fairdash.metrics.tally import Tally
from fairdash.policy import GroupKey
from fairdash.task import RANKING

WITHHELD_GROUPS = "The groups withheld"
_NO_CHANGE = Change(None, None, None, Word.UNDEFINED, suppressed=True)


@dataclass(frozen=True, eq=False)
class Narrowed(CandidateEvaluation):
    """A candidate's evaluation as a document may give it.

    The `source`, less the `omitted` rows of the table. Its audit is the one `shown`.

    The number selected leaves out the `uncounted` groups.
    """

    source: CandidateEvaluation
    omitted: np.ndarray
    shown: Audit
    uncounted: frozenset[GroupKey] = frozenset()

    @classmethod
    def of(cls, judged: CandidateEvaluation, omitted: np.ndarray, shown: Audit) -> "Narrowed":
        """`omitted` marks rows of everyone."""
        rows = judged.sample.people.all_rows.frame.index.to_numpy()[omitted]
        return cls(judged.candidate, judged.scoring, judged.sample, judged.standard, judged, rows, shown)

    def _kept(self, data: Dataset) -> Dataset:
        return data.take(~data.frame.index.isin(self.omitted)) if len(self.omitted) else data

    @cached_property
    def audited_rows(self) -> Dataset:
        return self._kept(self.source.audited_rows)

    @cached_property
    def with_unknown(self) -> Dataset | None:
        everyone = self.source.with_unknown
        return None if everyone is None else self._kept(everyone)

    @cached_property
    def tally(self) -> Tally:
        if not len(self.omitted):
            return self.source.tally
        everyone = self.with_unknown
        return replace(
            Tally.of(self.audited_rows), with_unknown=None if everyone is None else Tally.of(everyone)
        )

    def basis(self, *, held_out: bool) -> str:
        return self.source.basis(held_out=held_out)

    @cached_property
    def audit(self) -> Audit:
        return self.shown

    @cached_property
    def selected(self) -> float:
        tally = self.scoring.all_rows_tally
        counted = [key not in self.uncounted for key in tally.keys]
        return float(tally.counts(self.candidate.policy).people[counted, :, 1].sum())


@dataclass(frozen=True, eq=False)
class SuppressedEffect(Effect):
    """An effect as a document may give it.

    Where a total is not safe, the measure is of the groups that are shown.
    """

    old: Narrowed
    new: Narrowed
    suppression: Suppression

    @cached_property
    def source(self) -> Effect:
        return Effect(self.old.source, self.new.source, self.measure, self.analysis)

    @property
    def _has_nobody(self) -> bool:
        return not len(self.new.audited_rows)

    @property
    def values(self) -> tuple[float, float]:
        if self._has_nobody:
            return nan, nan
        if not self.weighs_outcomes:
            return super().values
        before, after = (self.measure.value(one.tally, one.candidate.policy) for one in (self.old, self.new))
        return before, after

    @cached_property
    def change(self) -> Change:
        return _NO_CHANGE if self._has_nobody else super().change

    @cached_property
    def changes(self) -> Changes:
        """A change in a gap weighs every group that is compared."""

        def is_shown(audit: Audit, shown: Audit, criterion: Criterion) -> bool:
            names = np.array(audit.tally.names)
            compared = audit.criteria[criterion].compared.items()
            return not any(np.isin(names[shown.suppressed(rate)], groups).any() for rate, groups in compared)

        true, sides = (
            self.source.changes,
            ((self.source.before, self.before), (self.source.after, self.after)),
        )
        gaps = {
            criterion: change if all(is_shown(*side, criterion) for side in sides) else _NO_CHANGE
            for criterion, change in true.gaps.items()
        }
        if self._has_nobody:
            return Changes(_NO_CHANGE, _NO_CHANGE, gaps)
        return replace(true if self.suppression.outcomes_total_is_safe else super().changes, gaps=gaps)

    @cached_property
    def groups(self) -> tuple[GroupEffect, ...]:
        """The suppressed ones come last and together, if their total is safe."""
        own, keys = self.suppression, self.after.tally.keys
        found: Sequence[GroupEffect] = self.source.groups
        if own.outcomes != own.decisions or (own.decisions_total_is_safe and own.decisions):
            found = [replace(group, gained_qualified=None, lost_qualified=None) for group in found]
        shown = [group for key, group in zip(keys, found, strict=True) if key not in own.decisions]
        if own.decisions_total_is_safe and (rest := [group for group in found if group not in shown]):
            people, gained, lost = np.sum(
                [(one.people, one.gained, one.lost) for one in rest], axis=0
            ).tolist()
            shown.append(GroupEffect(WITHHELD_GROUPS, people, gained, lost, None, None))
        return tuple(shown)

    @property
    def people(self) -> float:
        return self.source.people

    def to_dict(self) -> dict[str, Any]:
        content = super().to_dict()
        if isnan(self.values[0]):
            content["measure"] |= {"before": None, "after": None}
        return content


def suppression_of(comparison: Comparison, start: Suppression) -> Suppression:
    """One for all the candidates, since gains and losses lead from one's figures to another's.

    It includes what is suppressed at the `start`, in the audit of the system in use.
    """
    sides = comparison.baseline, *(effect.new for effect in comparison.effects)
    people = comparison.baseline.sample.people
    layout = Layout(people.all_rows.groups, needed=needed_groups(comparison.baseline.audit))
    cells = Cells.of(
        people.all_rows, [layout], start.min_cell, total_is_known=people.settings.task == RANKING
    )
    decisions = cells.also(layout, start.decisions).resting_on(
        cells.by_row(comparison.baseline.scoring.all_rows)
    )
    decisions = hiding_decisions(decisions, *((one.decided_rows, one.candidate.policy) for one in sides))
    outcomes = hiding_outcomes(
        decisions.also(layout, start.outcomes),
        *((one.audited_rows, one.candidate.policy) for one in sides),
        selective=comparison.baseline.standard.selective_outcomes,
    )
    own = suppression(decisions, outcomes, layout)
    return replace(
        own,
        decisions_total_is_safe=own.decisions_total_is_safe and start.decisions_total_is_safe,
        outcomes_total_is_safe=own.outcomes_total_is_safe and start.outcomes_total_is_safe,
    )


def not_in_measure(own: Suppression, *, weighs_outcomes: bool) -> frozenset[GroupKey]:
    """The groups that accuracy or profit leaves out."""
    if weighs_outcomes:
        return frozenset() if own.outcomes_total_is_safe else own.outcomes
    return frozenset() if own.decisions_total_is_safe else own.decisions


def suppressed_comparison(comparison: Comparison, own: Suppression) -> Comparison:
    if not own.outcomes:
        return comparison
    groups = comparison.baseline.sample.people.all_rows.groups
    left_out = not_in_measure(
        own, weighs_outcomes=all(effect.weighs_outcomes for effect in comparison.effects)
    )
    omitted = np.array([key in left_out for key in groups.keys])[groups.codes]

    def narrowed(judged: CandidateEvaluation) -> Narrowed:
        uncounted = not_in_measure(own, weighs_outcomes=False)
        return replace(Narrowed.of(judged, omitted, own.of(judged.audit)), uncounted=uncounted)

    old = narrowed(comparison.baseline)
    effects = tuple(
        SuppressedEffect(old, narrowed(e.new), e.measure, e.analysis, own) for e in comparison.effects
    )
    return replace(comparison, baseline=old, effects=effects)
