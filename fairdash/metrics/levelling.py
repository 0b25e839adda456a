"""Gaps that close for a poor reason: one group is made worse off, or nearly everyone is treated alike."""

from dataclasses import dataclass

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit

# A gap has closed if it narrowed by a point or more. It closed from above if the worst-off group's rise
# made up under a tenth of that.
_CLOSED, _FROM_BELOW = 0.01, 0.1
# A decision has all but gone if under 5% get it, and under a quarter as many as before.
_FEW, _OF_BEFORE = 0.05, 0.25


@dataclass(frozen=True)
class LevellingDown:
    """The gap in `criterion` narrowed because `lowered` is worse off, while `unhelped` hardly gained.

    `floor` would level up instead: it is the share of the qualified who got the beneficial decision in
    `lowered` before. It is None where there are no outcomes to tell who is qualified.
    """

    criterion: Criterion
    lowered: str
    unhelped: str
    floor: float | None


def levelling_down(before: Audit, after: Audit) -> LevellingDown | None:
    """Small groups are ignored, since one person's luck would set the gap."""
    for criterion in (Criterion.DEMOGRAPHIC_PARITY, Criterion.EQUAL_OPPORTUNITY):
        (name,) = criterion.rates(adverse=after.adverse)
        if not after.judges(criterion):
            continue
        sizes = np.minimum(*(audit.by_group[name].denominator for audit in (before, after)))
        large = np.flatnonzero(after.roster.eligibility.large(sizes))
        if len(large) < 2:
            continue
        rates = np.array(
            [[audit.groups[index].rates[name].value for index in large] for audit in (before, after)]
        )
        was, now = 1 - rates if after.adverse else rates
        closed = np.ptp(was) - np.ptp(now)
        if closed >= _CLOSED and (now - was)[was.argmin()] < _FROM_BELOW * closed:
            lowered, unhelped = (after.groups[large[at]].name for at in (was.argmax(), was.argmin()))
            merit = "true_negative_rate" if after.adverse else "true_positive_rate"
            return LevellingDown(criterion, lowered, unhelped, before.group(lowered).rates[merit].value)
    return None


def nearly_all_alike(before: Audit, after: Audit) -> bool:
    """Whether one decision has all but gone. If it has gone wholly, the audit itself says so."""
    was, now = (audit.overall["selection_rate"].value for audit in (before, after))
    if was is None or now is None:
        return False
    was, now = (was, now) if now < 0.5 else (1 - was, 1 - now)
    return 0 < now < min(_FEW, _OF_BEFORE * was)
