"""The way from the reference group's rate to another group's, in parts that add up."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import CandidateEvaluation, judge
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.causes.shapley import shapley_parts
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.walking import ModelInput, model_inputs
from fairdash.errors import InputError
from fairdash.metrics.amounts import means_by
from fairdash.metrics.audit import Audit
from fairdash.metrics.controls import Controls
from fairdash.metrics.decomposition import decompose
from fairdash.metrics.intervals import ALPHA, pairwise_differences
from fairdash.metrics.rates import Estimate, Rate, shown_means
from fairdash.metrics.two_groups import TwoGroups
from fairdash.models.exported import Exported
from fairdash.rates import MEANS, MEASURES
from fairdash.units import SHARES, Units


class PartOf(Enum):
    """What a part of a gap belongs to."""

    COLUMN = auto()
    THRESHOLDS = auto()
    BLANKS = auto()


@dataclass(frozen=True)
class GapPart:
    """How far one thing moves the group's figure from the reference's. A column's name is `shown_as` words."""

    name: str
    size: Estimate
    of: PartOf = PartOf.COLUMN
    shown_as: str | None = None

    @property
    def title(self) -> str:
        return self.shown_as or self.name


@dataclass(frozen=True)
class Waterfall:
    """A gap in `parts`, the largest first, which add up to it with what is `unexplained`.

    It runs from the reference's figure, `start`, to the group's, `end`. The parts are `of_model` if that was asked,
    and then nothing is unexplained. Otherwise they come from a regression, in which some may be `overlapping`.
    """

    subject: GapSubject
    group: str
    reference: str
    start: Rate
    end: Rate
    gap: Estimate
    parts: tuple[GapPart, ...]
    unexplained: Estimate
    of_model: bool
    overlapping: tuple[str, ...]
    basis: str

    @property
    def units(self) -> Units:
        return MEASURES[self.subject.rate].units

    @property
    def has_unexplained(self) -> bool:
        return not self.of_model or self.unexplained.value != 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "group": self.group,
            "reference": self.reference,
            "rate": self.subject.rate,
            "log": self.subject.log,
            "basis": self.basis,
            "method": "shapley" if self.of_model else "regression",
            "gap": self.gap.to_dict(),
            "parts": [{"column": part.name, **part.size.to_dict()} for part in self.parts],
            "unexplained": self.unexplained.to_dict(),
        }


def can_be_split(analysis: Analysis) -> bool:
    """Whether there is anything to split a gap among."""
    return bool(analysis.model or analysis.settings.controls or analysis.policy.uses_groups)


def waterfall_of(analysis: Analysis, subject: GapSubject) -> Waterfall:
    """Of the current candidate, on the people audited."""
    analysis.settings.require_people_in_groups("Splitting a gap")
    if not can_be_split(analysis):
        raise InputError(
            "There is no model to ask. Name the columns that may rightly affect the result, and the gap is split "
            "among them.",
            option="control",
        )
    return _waterfall(analysis, subject, analysis.result, analysis.audit)


def before_and_after(
    analysis: Analysis, remedy: Candidate, subject: GapSubject
) -> tuple[Waterfall, Waterfall]:
    """Of the system in use and of a remedy, on the same people. Without a model or controls, all is unexplained."""
    before, after = judge(analysis.people, [analysis.baseline, remedy], analysis.standard)
    return (
        _waterfall(analysis.trying(None), subject, before, before.audit),
        _waterfall(analysis.trying(remedy), subject, after, after.audit),
    )


def _waterfall(
    analysis: Analysis, subject: GapSubject, result: CandidateEvaluation, audit: Audit
) -> Waterfall:
    """Thresholds by group get the mean effect of swapping the two. All else is measured halfway between them."""
    two, policy = subject.people(result), analysis.policy
    by_group = policy.uses_groups and subject.is_of_results

    def under(group: int, data: Dataset) -> np.ndarray:
        groups = replace(data.groups, codes=np.full(len(data), group))
        return subject.figures(replace(data, groups=groups), policy)

    def halfway(data: Dataset) -> np.ndarray:
        if not by_group:
            return subject.figures(data, policy)
        return (under(subject.group, data) + under(subject.reference, data)) / 2

    of_model = analysis.model is not None and subject.is_of_results
    if of_model:
        memo, key = result.tally.memo, ("shapley", subject, analysis.current)
        if key not in memo:
            memo[key] = shapley_parts(analysis, two, _inputs(analysis, subject), halfway)
        found = memo[key]
    else:
        factors = Controls.of(two.data, analysis.settings, analysis.standard.min_cell).factors()
        # A yes or no is seldom a straight line in a number, and what a line missed would pass as unexplained.
        found = decompose(two, halfway(two.data), factors, bending=MEASURES[subject.rate].units == SHARES)
    parts = [_column_part(analysis, name, size) for name, size in found.parts.items()]
    if found.of_blanks:
        parts.append(GapPart("people with a blank control", found.of_blanks, PartOf.BLANKS))
    if by_group:
        parts.append(
            _thresholds_part(two, under(subject.group, two.data) - under(subject.reference, two.data))
        )

    start, end, gap = _ends(two, subject, audit)
    return Waterfall(
        subject=subject,
        group=audit.tally.names[subject.group],
        reference=audit.tally.names[subject.reference],
        start=start,
        end=end,
        gap=gap,
        parts=tuple(sorted(parts, key=lambda part: -abs(part.size.measured))),
        unexplained=found.unexplained,
        of_model=of_model,
        overlapping=found.overlapping,
        basis=audit.basis,
    )


def _column_part(analysis: Analysis, name: str, size: Estimate) -> GapPart:
    """A model's file may bring thresholds by group. An attribute that it reads for nothing else stands for them."""
    model = analysis.model
    if isinstance(model, Exported) and name in model.policy.group_columns and name not in model.scored_from:
        return GapPart(f"thresholds by {name}", size, PartOf.THRESHOLDS)
    return GapPart(name, size, shown_as=analysis.standard.words.column(name))


def _inputs(analysis: Analysis, subject: GapSubject) -> tuple[ModelInput, ...]:
    """An error in an amount also depends on the actual amount."""
    inputs, label = model_inputs(analysis), analysis.settings.label
    if label and subject.rate in MEANS and MEANS[subject.rate].needs_outcomes:
        return *inputs, ModelInput(label, (label,))
    return inputs


def _thresholds_part(two: TwoGroups, effect: np.ndarray) -> GapPart:
    """The mean over both groups of the `effect` of having the group's threshold in place of the reference's."""
    signed = np.where(two.member, effect, -effect) / 2
    size = two.estimate(two.gap(signed), two.variance(two.influence(signed)))
    return GapPart("thresholds by group", size, PartOf.THRESHOLDS)


def _ends(two: TwoGroups, subject: GapSubject, audit: Audit) -> tuple[Rate, Rate, Estimate]:
    """The audit's own figures for the two groups, and their difference with the interval of that one comparison."""
    sides = [subject.reference, subject.group]
    measure, shown = audit.measure(subject.rate), [group.rates[subject.rate] for group in audit.groups]
    if subject.log:
        figures, groups = subject.figures(two.data, audit.policy), two.data.groups
        measure = replace(means_by(two.data, figures, groups.codes, len(groups)), one_signed=False)
        shown = shown_means(measure)
    low, high = measure.limits(ALPHA)
    gap = pairwise_differences(measure.value[sides], low[sides], high[sides])[:, 1, 0]
    return shown[subject.reference], shown[subject.group], Estimate(*gap.tolist())
