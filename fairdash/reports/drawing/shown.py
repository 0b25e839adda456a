"""A candidate, with all the audits and tallies that the drag control shows it by."""

from dataclasses import dataclass

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import GroupEffect, effect_of
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally


@dataclass(frozen=True, eq=False)
class Shown:
    """`whole` is its audit on all whom its scores are judged on, fitting people included.

    `after` and the baseline's `before` are on those who may judge it. Head counts come from `everyone`, and
    from `known` where they need outcomes. `moves` is set unless it and the baseline are both thresholds
    on one score, since only then does a tally tell who gains.
    """

    name: str
    whole: Audit
    after: Audit
    before: Audit
    everyone: Tally
    known: Tally
    moves: tuple[GroupEffect, ...] | None

    @classmethod
    def of(cls, analysis: Analysis, candidate: Candidate) -> "Shown":
        effect = effect_of(analysis, candidate)
        scoring = effect.new.scoring
        ranked = scoring is effect.old.scoring and not (
            candidate.policy.approximate or effect.before.policy.approximate
        )
        return cls(
            candidate.name,
            Audit.of(scoring.tally, candidate.policy, analysis.standard),
            effect.after,
            effect.before,
            scoring.everyone_tally,
            scoring.whole.tally,
            None if ranked else effect.groups,
        )
