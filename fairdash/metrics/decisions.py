"""Each row's decision under a threshold or policy, for the views that need more than the tally."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.outcomes import Outcome
from fairdash.metrics.rates import GroupRates
from fairdash.metrics.tally import CumulativeCounts, Tally, chances_under, rules_for
from fairdash.policy import Policy
from fairdash.task import AMOUNTS


def chances(data: Dataset, policy: Policy) -> np.ndarray:
    """Each row's chance of a positive decision: 0 or 1, except in a lottery. For amounts, its amount."""
    assert data.scores is not None
    if policy.task == AMOUNTS:
        return data.scores.copy()
    if policy.own and data.decisions is not None:
        return data.decisions.copy()
    if policy.threshold is not None:
        return (data.scores >= policy.threshold).astype(float)
    rules = rules_for(policy, data.groups.columns, data.groups.keys)
    return chances_under(rules, data.groups.codes, data.scores)


def decided(data: Dataset, policy: Policy) -> Dataset:
    """The same people with their decisions, 0 or 1, as scores, so that they can be grouped in any way.

    A row in a lottery becomes two, which share its people as expected.
    """
    if policy.task == AMOUNTS:
        return data
    people, decisions = data.by_decision(chances(data, policy))
    return people.with_scores(decisions)


def in_lottery(tally: Tally, policy: Policy) -> float:
    """How many people's decision depends on a draw."""
    return float(
        sum(
            steps.above(min(rule.thresholds))[0] - steps.above(max(rule.thresholds))[0]
            for pair, rule in zip(tally.steps, tally.rules(policy), strict=True)
            for steps in pair
        )
    )


@dataclass(frozen=True, eq=False)
class Paired:
    """The same people under two policies: each row's chance of a positive decision `before` and `after`."""

    data: Dataset
    people: np.ndarray
    before: np.ndarray
    after: np.ndarray

    def heads(self, share: np.ndarray | float) -> list[float]:
        """This share of each row's people, summed by group."""
        return np.bincount(self.data.groups.codes, self.people * share, len(self.data.groups)).tolist()

    def moves(self, *, adverse: bool, among: np.ndarray | bool = True) -> list[list[float]]:
        """By group, how many gain the beneficial decision and how many lose it."""
        benefit = (self.before - self.after if adverse else self.after - self.before) * among
        return [self.heads(np.maximum(side, 0)) for side in (benefit, -benefit)]


def paired_rows(old: Dataset, new: Dataset, before: Policy, after: Policy) -> Paired:
    """Two sets of scores, each under its policy, for the people who have both."""
    old, new = old.without_columns(), new.without_columns()
    if not old.frame.index.equals(new.frame.index):
        old = old.take(old.frame.index.isin(new.frame.index))
        new = new.take(new.frame.index.isin(old.frame.index))
    people = new.heads
    if new.units is not None:
        weights = new.squared_mass / new.mass
        # As in `paired_cells`: so many independent people are worth as much as the persons' rows.
        new = replace(new, counts=new.mass / weights, weights=weights, persons=None, lists=None)
    return Paired(new, people, chances(old, before), chances(new, after))


def paired_cells(tally: Tally, before: Policy, after: Policy) -> Paired:
    """Two policies on one tally, with a row for all who share a group, an outcome and both chances."""
    rows = []
    for group, rules in enumerate(zip(tally.rules(before), tally.rules(after), strict=True)):
        edges = np.unique([-np.inf, *rules[0].thresholds, *rules[1].thresholds, np.inf])
        both = [(edges[:-1, None] >= np.array(rule.thresholds)) @ rule.chances for rule in rules]
        for outcome, steps in enumerate(tally.steps[group]):
            place = np.full((2, len(edges) - 1), [[group], [outcome]])
            rows.append(np.vstack([place, -np.diff(steps.above(edges))[:3], *both]))
    table = np.hstack(rows)
    groups, outcomes, people, weight, squared, was, now = table[:, (table[2:5] > 0).all(axis=0)]
    data = Dataset(
        frame=pd.DataFrame(index=range(len(people))),
        groups=Groups(tally.columns, tally.keys, groups.astype(int), naming=tally.naming),
        outcome=Outcome(outcomes.astype(int), ("0", "1"), ("1",)) if tally.labelled else None,
        # So many people of one weight have the same total and the same effective size as the real ones.
        counts=weight**2 / squared,
        weights=squared / weight,
    )
    return Paired(data, people, was, now)


def threshold_selecting(people: CumulativeCounts, share: float) -> float:
    """The threshold that selects most nearly this share of the people, without splitting a tie."""
    total = people.weight[0]
    after = min(bisect_left(people.weight, -share, key=lambda weight: -weight / total), len(people.scores))
    nearest = min(max(after - 1, 0), after, key=lambda at: abs(people.weight[at] / total - share))
    return float(people.scores[nearest]) if nearest < len(people.scores) else np.inf


def score_selecting(scores: np.ndarray, mass: np.ndarray, share: float) -> float:
    """As `threshold_selecting`, for rows. It is one of their scores, so somebody is selected."""
    return min(threshold_selecting(CumulativeCounts.of(scores, mass), share), float(scores.max()))


def shares_by(data: Dataset, codes: np.ndarray, cells: int, hits: np.ndarray) -> GroupRates:
    """The share of hits in each cell. A hit may be a chance. Rows with the code -1 are in no cell."""
    places, mass, people = codes.astype(np.intp) + 1, data.mass, data.heads

    def summed(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(places, amounts, cells + 1)[1:]

    total = summed(mass)
    with np.errstate(divide="ignore", invalid="ignore"):
        value, size = np.minimum(summed(mass * hits) / total, 1), total**2 / summed(data.squared_mass)
    return GroupRates(value, size, summed(people * hits), summed(people))
