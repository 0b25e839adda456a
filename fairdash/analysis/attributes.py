"""The audited people in other groups, and above all by each protected attribute alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from fairdash.analysis.judging import CandidateEvaluation
from fairdash.analysis.reference import reference_by
from fairdash.analysis.scoring import Scoring
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups, make_groups
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import in_order_of
from fairdash.metrics.controls import Controls
from fairdash.metrics.decisions import decided
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.metrics.unscored import unscored_by_group
from fairdash.policy import Policy
from fairdash.settings import Settings


def groups_of(data: Dataset, settings: Settings, columns: Sequence[str]) -> Groups:
    """The bands that the analysis chose for its own groups are kept."""
    bins = settings.bins | data.groups.bins
    return make_groups(data.frame, replace(settings, protected=tuple(columns), bins=bins), data.counts)


def _regrouped(data: Dataset, settings: Settings, columns: Sequence[str]) -> Dataset:
    return replace(data, groups=groups_of(data, settings, columns))


def regrouped_tally(
    result: CandidateEvaluation, settings: Settings, columns: Sequence[str], policy: Policy | None
) -> Tally:
    """By these columns, with the scores, or given a `policy` with its decisions in their place."""
    all_rows = result.sample.people.all_rows
    groups = groups_of(all_rows, settings, columns)
    present = np.bincount(in_order_of(result.decided_rows, all_rows, groups.codes), minlength=len(groups)) > 0
    keys, codes = tuple(compress(groups.keys, present)), (present.cumsum() - 1)[groups.codes]

    def counted(people: Dataset) -> Tally:
        data = people if policy is None else decided(people, policy)
        own = replace(groups, keys=keys, codes=in_order_of(data, all_rows, codes))
        return replace(Tally.of(replace(data, groups=own)), rows=people.rows)

    with_unknown = None if result.with_unknown is None else counted(result.with_unknown)
    return replace(counted(result.audited_rows), rows=result.tally.rows, with_unknown=with_unknown)


def regrouped_standard(whole: Audit, scoring: Scoring, settings: Settings, tally: Tally) -> Standard:
    """The whole's standard for the groups of this tally. A reference of "White · Male" is "White" by race."""
    standard, chosen = whole.standard, whole.chosen_reference
    reference = chosen and reference_by(chosen, whole.tally.columns, tally)
    if standard.unscored:
        everyone = _regrouped(scoring.people.all_rows, settings, tally.columns)
        standard = replace(standard, unscored=unscored_by_group(everyone, scoring.lacks_score))
    return replace(standard, reference=reference)


def each_attribute(result: CandidateEvaluation, settings: Settings, whole: Audit) -> tuple[Audit, ...]:
    """The whole's people and decisions by each of its attributes. The verdicts allow for how many there are."""
    columns, policy, memo = whole.tally.columns, whole.policy, result.tally.memo

    def tally_by(column: str) -> Tally:
        if policy.uses_groups:
            return regrouped_tally(result, settings, [column], policy)
        if ("attribute", column) not in memo:
            memo["attribute", column] = regrouped_tally(result, settings, [column], None)
        return memo["attribute", column]

    def alone(column: str) -> Audit:
        tally = tally_by(column)
        standard = regrouped_standard(whole, result.scoring, settings, tally).shared_among(len(columns))
        controls = None
        if whole.controls and not policy.uses_groups:
            controls = Controls.of(
                _regrouped(result.decided_rows, settings, [column]), settings, standard.min_cell
            )
        return Audit.of(
            tally,
            policy,
            standard,
            decided=policy.uses_groups,
            basis=whole.basis,
            notes=whole.notes,
            controls=controls,
        )

    return tuple(map(alone, columns))
