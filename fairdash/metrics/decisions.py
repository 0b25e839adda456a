"""Each row's decision under a threshold or policy, for the views that need more than the tally."""

from dataclasses import replace

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.metrics.tally import rules_for
from fairdash.policy import Policy


def chances(data: Dataset, policy: Policy) -> np.ndarray:
    """Each row's chance of a positive decision: 0 or 1, except in a lottery."""
    assert data.scores is not None
    if policy.threshold is not None:
        return (data.scores >= policy.threshold).astype(float)
    chance = np.zeros(len(data))
    for code, rule in enumerate(rules_for(policy, data.groups.columns, data.groups.keys)):
        rows = data.groups.codes == code
        met = data.scores[rows, None] >= np.array(rule.thresholds)
        chance[rows] = np.where(met.all(axis=1), 1.0, met @ rule.chances)
    return chance


def decided(data: Dataset, policy: Policy) -> Dataset:
    """The same people with their decisions, 0 or 1, as scores, so that they can be grouped in any way.

    A row in a lottery becomes two, which share its people as expected.
    """
    chance = chances(data, policy)
    if np.isin(chance, (0, 1)).all():
        return data.with_scores(chance)
    rows, decision = np.nonzero(np.column_stack([chance < 1, chance > 0]))
    share = np.where(decision, chance[rows], 1 - chance[rows])
    people = share if data.counts is None else share * data.counts[rows]
    return replace(data.take(rows), counts=people).with_scores(decision)
