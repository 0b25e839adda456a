"""Whether outcomes are known only for the selected, as when only those who got a loan can repay it."""

import numpy as np

from fairdash.metrics.intervals import ALPHA, exact
from fairdash.metrics.tally import Tally
from fairdash.policy import Policy
from fairdash.task import AMOUNTS

RARELY_KNOWN = 0.25
"""Some people lack outcomes if the share that is known is clearly below this much of the others' share."""
TAIL = 0.1


def has_selective_outcomes(tally: Tally, policy: Policy) -> bool:
    """Whether the people with one decision, or with the lowest or highest scores, have next to no outcomes.

    The scores tell it under any threshold, and the decisions where few people are turned down.
    """
    everyone = tally.with_unknown
    if everyone is None or tally.task == AMOUNTS or not tally.totals.any():
        return False
    known, decided = (one.counts(policy).people.sum(axis=1) for one in (tally, everyone))
    if ((known.sum(axis=0) < 1e-9) & (decided.sum(axis=0) > 1e-9)).any():
        return True
    if "tail without outcomes" not in tally.memo:
        tally.memo["tail without outcomes"] = _one_side_lacks_outcomes(*_by_tail(tally, everyone))
    pooled = (np.vstack([people, people.sum(axis=0)]) for people in (known, decided))
    return tally.memo["tail without outcomes"] or _one_side_lacks_outcomes(*pooled)


def _by_tail(tally: Tally, everyone: Tally) -> list[np.ndarray]:
    """The people with an outcome, then all people: below and above a low cut, and a high one."""
    steps = everyone.pooled
    places = (-steps.people[:-1]).searchsorted(-steps.people[0] * np.array([1 - TAIL, TAIL]))
    cuts = steps.scores[np.minimum(places, len(steps.scores) - 1)]
    above = [one.pooled.above(cuts)[0] for one in (tally, everyone)]
    return [
        np.column_stack([one.pooled.people[0] - upper, upper])
        for one, upper in zip((tally, everyone), above, strict=True)
    ]


def _one_side_lacks_outcomes(known: np.ndarray, people: np.ndarray) -> bool:
    """Each row divides some people into two sides."""
    with np.errstate(divide="ignore", invalid="ignore"):
        share = np.clip(known / people, 0, 1)
    low, high = exact(share, people, ALPHA / share.size)
    return bool((high < RARELY_KNOWN * low[:, ::-1]).any())
