"""A candidate, with all the audits and tallies that the drag control shows it by."""

from dataclasses import dataclass

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect, GroupEffect, effect_of
from fairdash.analysis.without_outcome import judged_tally
from fairdash.goal import AttributeUse
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally


@dataclass(frozen=True, eq=False)
class ThresholdControlData:
    """A candidate as the drag control shows it.

    `whole` is its audit on all whom its scores are judged on, fitting people included.

    `after` and the baseline's `before` are on those who may judge it. Head counts come from `everyone`, and from
    `known` where they need outcomes. `moves` is set unless it and the baseline are both thresholds on one score,
    since only then does a tally tell who gains. `use` is what it does with the attribute.
    """

    name: str
    whole: Audit
    after: Audit
    before: Audit
    everyone: Tally
    known: Tally
    moves: tuple[GroupEffect, ...] | None
    use: AttributeUse

    @classmethod
    def of(cls, analysis: Analysis, candidate: Candidate) -> "ThresholdControlData":
        return cls.of_effect(effect_of(analysis, candidate))

    @classmethod
    def of_effect(cls, effect: Effect) -> "ThresholdControlData":
        candidate, scoring = effect.candidate, effect.new.scoring
        ranked = scoring is effect.old.scoring and not (
            candidate.policy.approximate or effect.before.policy.approximate
        )
        audits = (
            Audit.of(judged_tally(scoring), candidate.policy, effect.after.standard),
            effect.after,
            effect.before,
        )
        known = scoring.with_training_rows.tally
        if not effect.weighs_outcomes:
            audits = audits[0].of_everyone, audits[1].of_everyone, audits[2].of_everyone
            known = scoring.all_rows_tally
        return cls(
            candidate.name,
            *audits,
            scoring.all_rows_tally,
            known,
            None if ranked else effect.groups,
            effect.use,
        )
