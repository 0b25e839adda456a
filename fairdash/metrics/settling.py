"""How many more people would settle a verdict that is inconclusive."""

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.eligibility import Eligibility

MOST_GROWTH = 10
"""Nobody will gather more than so many times the people, so no larger number is named."""


def people_to_settle(audit: Audit, criterion: Criterion) -> float | None:
    """About how many more people, in the same mix and at the same rates, would end an `inconclusive`.

    None where it would take over ten times the people, or a group cannot be measured. Also for a paired test, and for
    estimated groups.
    """
    if audit.paired or audit.is_estimated:
        return None
    gap = audit.criteria[criterion]
    compared = np.array([any(name in names for names in gap.compared.values()) for name in audit.tally.names])

    def settled(growth: float) -> bool:
        eligibility = Eligibility(audit.standard.min_group / (1 + growth), compared)
        return audit.scaled_gap(criterion, eligibility, 1 + growth).verdict in (Verdict.HOLDS, Verdict.FAILS)

    if gap.verdict != Verdict.INCONCLUSIVE or gap.unscored or not settled(MOST_GROWTH):
        return None
    too_few, enough = 0.01, float(MOST_GROWTH)
    for _ in range(8):
        middle = (too_few * enough) ** 0.5
        too_few, enough = (too_few, middle) if settled(middle) else (middle, enough)
    return enough * audit.people
