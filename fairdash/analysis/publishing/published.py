"""The system in use as a card, a brief or a memo gives it. All their tables share one choice of what to suppress."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import each_attribute, groups_of
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.classes import by_class
from fairdash.analysis.comparison import Comparison, compare
from fairdash.analysis.judging import judge
from fairdash.analysis.publishing.options import Narrowed, suppressed_comparison, suppression_of
from fairdash.analysis.repeats import full_audit_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.stages import EVERY_STAGE
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.breakdown.division import Division
from fairdash.metrics.breakdown.parts import in_order_of
from fairdash.metrics.decisions import decided
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.disclosure.cells import Cells, Layout, in_rare_categories
from fairdash.metrics.disclosure.layers import (
    hiding_decisions,
    hiding_outcomes,
    hiding_stages,
    needed_groups,
    suppression,
    with_own_small,
)
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.standard import Standard
from fairdash.metrics.strata import Stratified, stratify
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED
from fairdash.prose import counted
from fairdash.task import RANKING

_CROSSED, _PARTS, _WHOLE, _ATTRIBUTE = range(4)


@dataclass(frozen=True, eq=False)
class Published(Analysis):
    """An analysis whose audits, `classes` and `comparison` lack the suppressed figures. Any trial is pinned.

    Its settings lack the `withheld_controls`, from which a few people's results would follow.
    """

    withheld_controls: tuple[str, ...] = ()

    @classmethod
    def of(cls, analysis: Analysis) -> "Published":
        parts: dict[str, Any] = {one.name: getattr(analysis, one.name) for one in fields(Analysis)}
        parts |= {"tried": None, "pinned": analysis.options if analysis.settings.has_people_in_groups else ()}
        published = cls(**parts)
        if not (withheld := published._telling_controls()):
            return published
        controls = tuple(name for name in analysis.settings.controls if name not in withheld)
        return replace(
            published, settings=replace(analysis.settings, controls=controls), withheld_controls=withheld
        )

    def _telling_controls(self) -> tuple[str, ...]:
        """Controls that only repeat the segments or strata give one more sum of their cells, withheld ones too."""
        settings, audit = self.settings, self.result.audit
        if audit.controls is None or audit.roster.reference is None:
            return ()
        if {*settings.controls} <= {*settings.by, *settings.within} and self._withholds_within_parts():
            return settings.controls
        return audit.controls.singling_out(audit.roster.reference, settings.min_cell)

    def _withholds_within_parts(self) -> bool:
        cells = self._layers[0]
        tables = ((one, place) for one in cells.layouts if one.places for place in range(len(one.places)))
        return any(cells.groups_in(*table) - cells.groups_in(self._whole) for table in tables)

    @cached_property
    def standard(self) -> Standard:
        return replace(super().standard, min_cell=self.settings.min_cell)

    def trying(self, candidate: Candidate | None) -> Analysis:
        return self if candidate is None else super().trying(candidate)

    # The people of rare categories

    @cached_property
    def _attributes(self) -> list[Groups]:
        all_rows, columns = self.people.all_rows, self.usable_rows.groups.columns
        return [groups_of(all_rows, self.settings, [name]) for name in columns] if columns[1:] else []

    @cached_property
    def _rare(self) -> np.ndarray:
        """For each attribute, the rows of everyone that are in its rare categories."""
        all_rows, least = self.people.all_rows, self.settings.min_cell
        # The analysis's own standard waits for this, and has no say in who is audited.
        audited = judge(self.people, [self.baseline], Standard())[0].decided_rows
        heads = pd.Series(audited.heads, audited.frame.index).reindex(all_rows.frame.index, fill_value=0)
        attributes = self._attributes or [all_rows.groups]
        return np.array([in_rare_categories(one, heads.to_numpy(), least) for one in attributes])

    def _rare_elsewhere(self, attribute: int) -> np.ndarray:
        return np.delete(self._rare, attribute, axis=0).any(axis=0) & ~self._rare[attribute]

    def _without_rare(self, data: Dataset) -> Dataset:
        rare = data.frame.index.isin(self.people.all_rows.frame.index[self._rare.any(axis=0)])
        return data.take(~rare) if rare.any() and not rare.all() else data

    def _usual_tolerance(self, data: Dataset) -> float:
        """With the other groups' means, the spread of everyone's amounts would give a rare category's away."""
        return super()._usual_tolerance(self._without_rare(data))

    # The cells

    @cached_property
    def unsuppressed(self) -> FullAudit:
        """With every figure. It is not for the document."""
        return full_audit_of(
            self.result, self.settings, self._audit_with(self._without_rare(self.audited_rows))
        )

    @cached_property
    def _alone(self) -> list[Audit]:
        """By each attribute, without the people of another's rare categories."""
        whole, audits = self.unsuppressed.whole, list(self.unsuppressed.attributes)
        for at, audit in enumerate(audits):
            if (omitted := self._rare_elsewhere(at)).any():
                alone = each_attribute(Narrowed.of(self.result, omitted, whole), self.settings, whole)[at]
                less = counted(audit.people - alone.people, "person", "people")
                audits[at] = replace(
                    alone, basis=f"{audit.basis}, less {less} in a category that is withheld"
                )
        return audits

    @cached_property
    def _whole(self) -> Layout:
        return Layout(self.people.all_rows.groups, rank=_WHOLE, needed=needed_groups(self.unsuppressed.whole))

    @cached_property
    def _margins(self) -> list[Layout]:
        omitted = map(self._rare_elsewhere, range(len(self._attributes)))
        return [
            Layout(groups, rank=_ATTRIBUTE, rows=~rows if rows.any() else None, needed=needed_groups(audit))
            for groups, audit, rows in zip(self._attributes, self._alone, omitted, strict=True)
        ]

    @cached_property
    def _division(self) -> Division | None:
        return self.unsuppressed.breakdown.division if self.unsuppressed.breakdown else None

    @cached_property
    def _parts(self) -> dict[tuple[str, ...], Layout]:
        """By the columns that make the segments or periods."""
        found = self._division and self._division.segmenting
        ranks = [(found.crossed, _CROSSED), (found.plain, _PARTS), (found.periods, _PARTS)] if found else []
        return {
            by.columns: replace(self._whole, places=by, rank=rank) for by, rank in ranks if by is not None
        }

    @cached_property
    def _strata(self) -> Layout | None:
        if not self.settings.within:
            return None
        all_rows, rows = self.people.all_rows, self.result.decided_rows
        strata = groups_of(rows, self.settings, self.settings.within)
        codes = pd.Series(strata.codes, rows.frame.index).reindex(all_rows.frame.index, fill_value=0)
        return replace(self._whole, places=replace(strata, codes=codes.to_numpy()), rank=_PARTS)

    @cached_property
    def _layers(self) -> tuple[Cells, Cells, list[Cells]]:
        """What is suppressed of the decisions, of the outcomes, and at each stage."""
        settings, result, division = self.settings, self.result, self._division
        layouts = [self._whole, *self._margins, *self._parts.values(), *filter(None, [self._strata])]
        cells = Cells.of(
            self.people.all_rows, layouts, settings.min_cell, total_is_known=self.task == RANKING
        )
        system = result.decided_rows, self.policy
        decisions = hiding_decisions(cells, system)
        stages = hiding_stages(decisions, division.stages) if division and division.stages else []
        if stages and settings.prediction in (EVERY_STAGE, *settings.stages[1:]):
            decisions = hiding_decisions(stages[-1], system)
        outcomes = decisions
        if same := self.unsuppressed.whole.same_prediction:
            outcomes = outcomes.resting_on(cells.by_row(same.data))
        selective = self.unsuppressed.whole.standard.selective_outcomes
        return (
            decisions,
            hiding_outcomes(outcomes, (result.audited_rows, self.policy), selective=selective),
            stages,
        )

    def _suppression(self, layout: Layout, place: int = 0) -> Suppression:
        return suppression(*self._layers[:2], layout, place)

    def _part_suppression(self, by: Groups | None, place: int, stage: int | None) -> Suppression:
        layout = self._whole if by is None else self._parts[by.columns]
        if stage is None:
            return self._suppression(layout, place)
        decisions, outcomes, stages = self._layers
        gone = stages[stage].groups_in(layout, place)
        if stage == len(stages) - 1:
            gone |= decisions.groups_in(layout, place)
        return Suppression(
            self.settings.min_cell, gone, gone | outcomes.groups_in(layout, place), hides_sizes=stage > 0
        )

    # What a document gives

    @property
    def suppression(self) -> Suppression:
        """That of the analysis's own groups."""
        return self._suppression(self._whole)

    @cached_property
    def audit(self) -> Audit:
        return self.suppression.of(self.unsuppressed.whole)

    @cached_property
    def full_audit(self) -> FullAudit:
        margins = zip(self._margins, self._alone, strict=True)
        attributes = tuple(self._suppression(layout).of(audit) for layout, audit in margins)
        breakdown = None
        if self._division:
            breakdown = Breakdown(self.audit, replace(self._division, suppression=self._part_suppression))
        return FullAudit(self.audit, attributes, self._stratified(), breakdown)

    def _stratified(self) -> Stratified | None:
        if (layout := self._strata) is None or layout.places is None:
            return None
        data = decided(self.result.decided_rows, self.policy)
        return stratify(
            data,
            replace(layout.places, codes=in_order_of(data, self.people.all_rows, layout.places.codes)),
            self.result.standard,
            lambda place: self.suppression if place is None else self._suppression(layout, place),
        )

    @cached_property
    def classes(self) -> dict[str, Audit]:
        rates = tuple(rate for criterion in CORE_CRITERIA for rate in criterion.definition.rates)
        return {
            name: with_own_small(self.suppression, audit, rates) for name, audit in by_class(self).items()
        }

    @cached_property
    def training(self) -> Audit:
        """Of the people on whom the model was trained. Only their numbers and outcomes mean anything."""
        audit = Audit.of(
            Tally.of(self.training_rows.with_scores(self.training_rows.mass * 0)), AS_DECIDED, Standard()
        )
        return with_own_small(self.suppression, audit, (audit.task.parity_rate,))

    @cached_property
    def _compared(self) -> Comparison:
        return compare(self, self.options)

    @cached_property
    def options_suppression(self) -> Suppression:
        return suppression_of(self._compared, self.suppression)

    @cached_property
    def comparison(self) -> Comparison:
        """The options against the system in use."""
        return suppressed_comparison(self._compared, self.options_suppression)

    @property
    def may_give_totals(self) -> bool:
        """Whether totals that were worked out earlier, as in the log of a search, tell nothing that is withheld."""
        own = self.options_suppression
        on_their_people = self._compared.baseline.sample.model_split or not self.people.holds_out
        return own.decisions_total_is_safe and (own.outcomes_total_is_safe or not on_their_people)

    @property
    def withholds_any(self) -> bool:
        _, outcomes, stages = self._layers
        in_options = bool(self._compared.effects and self.options_suppression.outcomes)
        return (
            in_options
            or self.audit.is_estimated
            or any(cells.suppressed.any() for cells in (outcomes, *stages))
        )
