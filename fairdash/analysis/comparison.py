"""Candidates against the baseline: what changes, how surely, and who gains and loses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import attribute_use
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import CandidateEvaluation, judge, scoring_for
from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.data.dataset import Dataset
from fairdash.goal import AttributeUse
from fairdash.metrics.audit import Audit
from fairdash.metrics.costs import FOUND, Utility
from fairdash.metrics.decisions import Paired, in_lottery, paired_cells, paired_rows
from fairdash.metrics.levelling import LevellingDown, levelling_down
from fairdash.metrics.paired import Change, Changes, Word, mean_change, paired_changes
from fairdash.metrics.tally import Tally


@dataclass(frozen=True)
class GroupEffect:
    """People who newly get the beneficial decision and who no longer do; under a lottery, on average.

    The qualified among them are those whose known outcome merits it; None without outcomes.
    """

    group: str
    people: float
    gained: float
    lost: float
    gained_qualified: float | None
    lost_qualified: float | None


@dataclass(frozen=True, eq=False)
class Effect:
    """What a candidate changes, from `old` to `new`. Rates are of the people judged, and head counts of everyone."""

    old: CandidateEvaluation
    new: CandidateEvaluation
    measure: Utility
    analysis: Analysis

    @property
    def candidate(self) -> Candidate:
        return self.new.candidate

    @property
    def before(self) -> Audit:
        return self.old.audit

    @property
    def after(self) -> Audit:
        return self.new.audit

    @cached_property
    def use(self) -> AttributeUse:
        """What the candidate does with the protected attribute when it decides."""
        return attribute_use(self.analysis, self.candidate)

    def _paired(self, tally: Tally, old: Dataset | None = None, new: Dataset | None = None) -> Paired:
        """Two policies on the same scores need only their tally."""
        policies = self.old.candidate.policy, self.new.candidate.policy
        if not any(policy.approximate for policy in policies) and self.old.scoring is self.new.scoring:
            return paired_cells(tally, *policies)
        return paired_rows(old or self.old.audited_rows, new or self.new.audited_rows, *policies)

    @cached_property
    def _judged(self) -> Paired:
        return self._paired(self.new.tally)

    @cached_property
    def _decided(self) -> Paired:
        """With the people who have no outcome."""
        if (everyone := self.new.tally.with_unknown) is None:
            return self._judged
        return self._paired(everyone, self.old.decided_rows, self.new.decided_rows)

    @cached_property
    def changes(self) -> Changes:
        """Of accuracy and of each gap, with paired 95% intervals."""

        def among(pair: Paired) -> Changes:
            return paired_changes(
                pair.data, pair.before, pair.after, adverse=self.after.adverse, compared=compared
            )

        compared = {criterion: self._compared(criterion) for criterion in CORE_CRITERIA}
        decided = among(self._decided)
        if self._decided is self._judged or self.after.standard.selective_outcomes:
            return decided
        known = among(self._judged)
        gaps = {c: (known if c.definition.needs_outcomes else decided).gaps[c] for c in CORE_CRITERIA}
        return Changes(known.accuracy, known.found, gaps)

    def _compared(self, criterion: Criterion) -> dict[str, np.ndarray]:
        """For each rate, the groups that the gaps shown are taken over, before and after."""
        before, after = (audit.criteria[criterion].compared for audit in (self.before, self.after))
        return {
            rate: np.array(
                [[name in side[rate] for name in self.after.tally.names] for side in (before, after)]
            )
            for rate in before.keys() & after.keys()
        }

    @property
    def weighs_outcomes(self) -> bool:
        """Whether the measure is accuracy or profit, and not the share of decisions that stand."""
        return self.measure.reference is None

    @property
    def worsened(self) -> tuple[Criterion, ...]:
        """The criteria whose gap clearly grew."""
        return tuple(criterion for criterion, gap in self.changes.gaps.items() if gap.word == Word.WORSE)

    @cached_property
    def change(self) -> Change:
        """Of the measure. Without outcomes, that is the share of the old decisions that stand."""
        pair = self._judged if self.weighs_outcomes else self._decided
        labels = pair.data.labels
        moved = pair.after - pair.before
        worth = -np.abs(moved) if labels is None else moved * self.measure.selecting[labels.astype(int)]
        return mean_change(pair.data, 100 * worth)

    @property
    def values(self) -> tuple[float, float]:
        """The measure before and after."""
        if not self.weighs_outcomes:
            return 100.0, 100 + (self.change.value or 0)
        before, after = (self.measure.value(one.tally, one.policy) for one in (self.before, self.after))
        return before, after

    @cached_property
    def groups(self) -> tuple[GroupEffect, ...]:
        old, new, adverse = self.old.scoring, self.new.scoring, self.after.adverse
        everyone = self._paired(new.all_rows_tally, old.all_rows, new.all_rows)
        columns: list[list[Any]] = [everyone.heads(1), *everyone.moves(adverse=adverse)]
        if self.weighs_outcomes:
            known = self._paired(
                new.with_training_rows.tally,
                old.with_training_rows.rows_with_outcome,
                new.with_training_rows.rows_with_outcome,
            )
            columns += known.moves(adverse=adverse, among=known.data.labels != adverse)
        else:
            columns += [[None] * len(columns[0])] * 2
        return tuple(GroupEffect(*row) for row in zip(self.after.tally.names, *columns, strict=True))

    @property
    def people(self) -> float:
        """Everyone whom the head counts cover."""
        return sum(group.people for group in self.groups)

    @property
    def gained(self) -> float:
        return sum(group.gained for group in self.groups)

    @property
    def lost(self) -> float:
        return sum(group.lost for group in self.groups)

    @property
    def moves_volume(self) -> bool:
        """Whether it selects over 5% more or fewer people."""
        return abs(self.new.selected - self.old.selected) > 0.05 * self.old.selected

    @property
    def in_lottery(self) -> float:
        return in_lottery(self.new.scoring.all_rows_tally, self.candidate.policy)

    @cached_property
    def levelling_down(self) -> LevellingDown | None:
        return levelling_down(self.before, self.after)

    def price_data(self) -> dict[str, Any]:
        """The number selected and the AUC on each side, and the catches, ready for JSON."""
        sides = {"before": self.old, "after": self.new}
        return {
            "selected": {side: one.selected for side, one in sides.items()},
            "auc": {side: one.auc and one.auc.to_dict() for side, one in sides.items()},
            "attribute_use": self.use.value,
            "over_capacity": self.new.over_capacity,
        }

    def to_dict(self) -> dict[str, Any]:
        before, after = self.values
        return {
            "measure": {"name": self.measure.name, "before": before, "after": after, **self.change.to_dict()},
            "gaps": {criterion.value: change.to_dict() for criterion, change in self.changes.gaps.items()},
            "groups": [vars(group) for group in self.groups],
            "in_lottery": self.in_lottery,
            **self.price_data(),
        }


@dataclass(frozen=True, eq=False)
class Comparison:
    """An effect for each candidate, all judged on the people whom `basis` describes.

    `out_of_date` has the candidates that were left out, by name, with the reason.
    """

    baseline: CandidateEvaluation
    effects: tuple[Effect, ...]
    out_of_date: dict[str, str]

    def between(self, old: int, new: int) -> Effect:
        """From one candidate to another, by their positions, on the same people."""
        return replace(self.effects[new], old=self.effects[old].new)

    @property
    def basis(self) -> str:
        """They are called held out if that holds for all that was fitted. Thresholds set by hand are no fit."""
        sides = (self.baseline, *(effect.new for effect in self.effects))
        fitted = [one for one in sides if not one.candidate.by_hand]
        held_out = all(one.held_out for one in fitted) and (
            len(fitted) > 1 or all(one.held_out for one in sides)
        )
        return self.baseline.basis(held_out=held_out)


def compare(
    analysis: Analysis, candidates: Sequence[Candidate], *, baseline: Candidate | None = None
) -> Comparison:
    """Set candidates against the system in use. Give a `baseline` only for a second comparison beside that."""
    stale = {one.name: reason for one in candidates if (reason := analysis.out_of_date(one))}
    usable = [one for one in candidates if one.name not in stale]
    old, *new = judge(analysis.people, [baseline or analysis.baseline, *usable], analysis.standard)
    measure = utility_of(analysis)
    return Comparison(old, tuple(Effect(old, one, measure, analysis) for one in new), stale)


def effect_of(analysis: Analysis, candidate: Candidate, *, baseline: Candidate | None = None) -> Effect:
    """As `compare`, for one candidate. If it is out of date, its audit says so."""
    old, new = judge(analysis.people, [baseline or analysis.baseline, candidate], analysis.standard)
    return Effect(old, new, utility_of(analysis), analysis)


def starting_point(analysis: Analysis) -> Candidate:
    """What a change to the current thresholds departs from: the baseline, or another model's own decisions."""
    current = analysis.current
    if current.scorer == analysis.baseline.scorer:
        return analysis.baseline
    return replace(current, policy=scoring_for(analysis.people, current).own_policy)


def utility_of(analysis: Analysis) -> Utility:
    standard = judge(analysis.people, [analysis.baseline], analysis.standard)[0].standard
    labelled = analysis.usable_rows.labels is not None and not standard.selective_outcomes
    return Utility.of(
        analysis.settings.costs, reference=None if labelled else starting_point(analysis).policy
    )


def price_utility(analysis: Analysis) -> Utility:
    """What a trade-off is drawn in: the people found while today's volume is kept, and otherwise the costs' measure."""
    measure = utility_of(analysis)
    has_positives = measure.reference is None and analysis.scoring.tally.totals[0, :, 1].any()
    return FOUND if analysis.settings.keeps_volume and has_positives else measure
