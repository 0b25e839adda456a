"""How many people of each group and outcome have each score. Every group metric follows from this."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.groups import group_names
from fairdash.data.naming import Naming
from fairdash.data.outcomes import Outcome
from fairdash.data.values import fold
from fairdash.errors import InputError
from fairdash.metrics.amounts import Means, mean_exposure
from fairdash.metrics.case_answers import CaseAnswers
from fairdash.metrics.dot import dot
from fairdash.metrics.estimators import Estimates, Estimators
from fairdash.metrics.measures import GroupMeans, Sums
from fairdash.metrics.persons import PersonCells, PersonTally
from fairdash.policy import AS_DECIDED, GroupKey, Policy, Rule
from fairdash.prose import listed
from fairdash.task import AMOUNTS, DECISIONS, Task


@dataclass(frozen=True, eq=False)
class CumulativeCounts:
    """People at or above each distinct score.

    `scores` are distinct and ascending. `people[i]` is how many have `scores[i]` or more, `weight[i]` their
    summed weight and `squared[i]` their summed squared weight. Each ends with one more entry, 0.
    """

    scores: np.ndarray
    people: np.ndarray
    weight: np.ndarray
    squared: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, *amounts: np.ndarray) -> "CumulativeCounts":
        """From unsorted scores, alone, with the people at each, or with people, weight and squared weight."""
        order = np.argsort(scores, kind="stable") if amounts else None
        # Sorting values is several times quicker than sorting positions.
        ranked = np.sort(scores) if order is None else scores[order]
        if order is None:
            above = [np.arange(len(ranked), -1, -1, dtype=float)]
        else:
            above = [np.append(amount[order][::-1].cumsum()[::-1], 0.0) for amount in amounts]
        starts = np.ones(len(ranked) + 1, dtype=bool)
        starts[1:-1] = ranked[1:] != ranked[:-1]
        if not starts.all():
            ranked, above = ranked[starts[:-1]], [totals[starts] for totals in above]
        return cls(ranked, *(above * 3)[:3])

    @classmethod
    def at_scores(cls, scores: np.ndarray, *amounts: np.ndarray) -> "CumulativeCounts":
        """From distinct, ascending scores, with the people at each, or with people, weight and squared weight."""
        above = [np.append(amount[::-1].cumsum()[::-1], 0.0) for amount in amounts]
        return cls(scores, *(above * 3)[:3])

    @classmethod
    def pooled(cls, parts: Iterable["CumulativeCounts"]) -> "CumulativeCounts":
        """Several sets of people as one."""
        columns = [(s.scores, -np.diff(s.people), -np.diff(s.weight), -np.diff(s.squared)) for s in parts]
        return cls.of(*map(np.concatenate, zip(*columns, strict=True)))

    def above(self, thresholds: np.ndarray | Sequence[float] | float) -> np.ndarray:
        """People, weight and squared weight (the first axis) with `score >= threshold`."""
        index = self.scores.searchsorted(thresholds)
        return np.array([self.people[index], self.weight[index], self.squared[index]])

    def selected(self, rule: Rule) -> np.ndarray:
        """As `above`, under a rule. In a lottery these are the expected amounts."""
        return (
            self.above(rule.thresholds) @ rule.chances if rule.randomized else self.above(rule.thresholds[0])
        )

    def moments(self, origin: float) -> np.ndarray:
        """As in `Sums`, where x is the score less `origin`."""
        x, rows = self.scores - origin, []
        for above in (
            (self.people,) if self.weight is self.people else (self.people, self.weight, self.squared)
        ):
            amounts = above[:-1] - above[1:]
            rows.append([above[0], dot(amounts, x), dot(np.multiply(amounts, x, out=amounts), x)])
        return np.array((rows * 3)[:3])


@dataclass(frozen=True, eq=False)
class Counts:
    """Confusion matrices. Each array is indexed by group, outcome and decision, where 1 is positive."""

    people: np.ndarray
    weight: np.ndarray
    squared: np.ndarray
    by_person: PersonCells | None = None
    surveyed: bool = False
    by_case: CaseAnswers | None = None
    estimates: Estimates | None = None


@dataclass(frozen=True, eq=False)
class Tally:
    """Cumulative counts of people by group, outcome and score.

    They are `steps[group][outcome]`, where outcome 1 is positive. Without outcomes everyone is under 0.
    Where some people have a score and no outcome, `with_unknown` counts them together with the others.
    Where some have several rows, `by_person` holds what the rates' intervals need.
    Where no threshold gives a model's own decisions, `decided` has those as its scores. Without outcomes,
    `by_decision` then has them as its outcomes. For amounts everyone is under 0, and `means` has the measures.
    A ranking has each group's `exposure`. A paired test keeps its rows, with their scores, in `by_case`.
    Where the groups are known only as probabilities, each person is shared among them, and the `estimators` give
    the rates.
    """

    columns: tuple[str, ...]
    keys: tuple[GroupKey, ...]
    steps: tuple[tuple[CumulativeCounts, CumulativeCounts], ...]
    labelled: bool
    rows: int
    weighted: bool = False
    notes: tuple[str, ...] = ()
    naming: Naming = field(default_factory=Naming)
    with_unknown: "Tally | None" = None
    by_person: PersonTally | None = None
    decided: "Tally | None" = None
    by_decision: "Tally | None" = None
    means: Means | None = None
    exposure: GroupMeans | None = None
    surveyed: bool = False
    task: Task = DECISIONS
    by_case: CaseAnswers | None = None
    estimators: Estimators | None = None

    @classmethod
    def of(cls, data: Dataset) -> "Tally":
        if data.scores is None:
            raise ValueError("The data set has no scores yet.")
        labels = data.labels
        cells = data.groups.codes * 2 + (0 if labels is None else labels)
        amounts, by_case = [], CaseAnswers.of(data)
        if by_case is not None:
            amounts = [data.heads, data.mass, by_case.design_effects[data.groups.codes]]
        elif data.weights is not None or data.units is not None:
            amounts = [data.heads, data.mass, data.squared_mass]
        elif data.counts is not None:
            amounts = [data.counts]
        decided = by_decision = None
        if data.decisions is not None and data.model_policy and data.model_policy.approximate:
            people, decisions = data.by_decision(np.nan_to_num(data.decisions))
            decided = cls.of(people.with_scores(decisions))
            if labels is None:
                by_decision = cls.of(replace(people, outcome=Outcome(decisions, ("0", "1"), ("1",))))
        means = Means.of(data) if data.task == AMOUNTS else None
        if means and by_case:
            means = means.widened(by_case.design_effects)
        if estimators := Estimators.of(data):
            keys, steps, by_person = estimators.keys, _shared_steps(data, estimators), None
        else:
            keys, steps = data.groups.keys, cumulative_by_cell(cells, len(data.groups), data.scores, amounts)
            by_person = None if means else PersonTally.of(data)
        return cls(
            columns=data.groups.columns,
            keys=keys,
            naming=data.groups.naming,
            steps=steps,
            labelled=data.outcome is not None,
            rows=data.rows,
            weighted=data.weights is not None,
            notes=data.notes,
            by_person=by_person,
            decided=decided,
            by_decision=by_decision,
            means=means,
            exposure=mean_exposure(data),
            surveyed=data.surveyed,
            task=data.task,
            by_case=by_case,
            estimators=estimators,
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return group_names(self.columns, self.keys, self.naming)

    @cached_property
    def totals(self) -> np.ndarray:
        """People, weight and squared weight (the first axis) by group and outcome."""
        found = [[(s.people[0], s.weight[0], s.squared[0]) for s in pair] for pair in self.steps]
        return np.array(found).transpose(2, 0, 1)

    @property
    def people(self) -> float:
        return float(self.totals[0].sum())

    @property
    def group_sizes(self) -> np.ndarray:
        """What `min_group` counts in each group: all who got a decision, or in a paired test the cases."""
        if self.by_case is not None:
            return self.by_case.cases_by_group
        return (self.with_unknown or self).totals[0].sum(axis=1)

    @property
    def size_noun(self) -> str:
        return "people" if self.by_case is None else "cases"

    @cached_property
    def score_range(self) -> tuple[float, float]:
        ends = [s.scores.item(end) for pair in self.steps for s in pair if len(s.scores) for end in (0, -1)]
        return float(min(ends, default=0)), float(max(ends, default=0))

    @cached_property
    def decisions_only(self) -> bool:
        """Whether the scores measure nothing: each is 0 or 1, or a place in a list."""
        lowest = (score for pair in self.steps for s in pair for score in s.scores[:3].tolist())
        return self.exposure is not None or (self.means is None and all(score in (0, 1) for score in lowest))

    @cached_property
    def score_sums(self) -> Sums:
        """Each group's scores, counted from the middle of their range so that large ones lose no digits."""
        middle = sum(self.score_range) / 2
        by_group = [negative.moments(middle) + positive.moments(middle) for negative, positive in self.steps]
        return Sums(np.array(by_group).transpose(1, 2, 0))

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """A place for results that no threshold changes."""
        return {}

    def lowest_scores(self, each: int) -> np.ndarray:
        """The lowest few scores of each group and outcome, distinct and ascending."""
        return np.unique(np.concatenate([s.scores[:each] for pair in self.steps for s in pair]))

    def between(self, starts: np.ndarray) -> np.ndarray:
        """People, weight and squared weight (the first axis) by group, outcome and band of scores."""
        edges = np.append(starts, np.inf)
        above = np.array([[s.above(edges) for s in pair] for pair in self.steps]).transpose(2, 0, 1, 3)
        people, weight, squared = above[..., :-1] - above[..., 1:]
        # Beside huge weights, a band's small squares are lost to rounding. Equal weights give the least they can be.
        least = np.divide(weight**2, people, out=np.zeros_like(people), where=people > 0)
        return np.array([people, weight, np.maximum(squared, least)])

    @cached_property
    def pooled(self) -> CumulativeCounts:
        return CumulativeCounts.pooled(s for pair in self.steps for s in pair)

    @cached_property
    def median(self) -> float:
        """The weighted median score; halfway between the two middle ones where the people divide evenly."""
        above = self.pooled.weight[:-1] / self.pooled.weight[0]
        middle = [np.flatnonzero(above >= 0.5 + slack)[-1] for slack in (1e-12, -1e-12)]
        return float(self.pooled.scores[middle].mean())

    @property
    def probabilities(self) -> bool:
        """Whether every score lies from 0 to 1."""
        return self.score_range[0] >= 0 and self.score_range[1] <= 1

    @property
    def default_threshold(self) -> float:
        return 0.5 if self.probabilities else self.median

    def rules(self, policy: Policy) -> tuple[Rule, ...]:
        return rules_for(policy, self.columns, self.keys)

    def counts(self, policy: Policy) -> Counts:
        """The confusion matrices; under a lottery, the expected ones."""
        if self.task == AMOUNTS:
            # Amounts decide nothing, so nobody is selected.
            people, weight, squared = np.stack([self.totals, np.zeros_like(self.totals)], axis=-1)
            return Counts(people, weight, squared, surveyed=self.surveyed, by_case=self.by_case)
        if policy.own and self.decided is not None:
            return self.decided.counts(AS_DECIDED)
        by_group = zip(self.steps, self.rules(policy), strict=True)
        selected = np.array([[s.selected(rule) for s in pair] for pair, rule in by_group])
        selected = np.minimum(selected.transpose(2, 0, 1), self.totals)
        people, weight, squared = np.stack([self.totals - selected, selected], axis=-1)
        estimates = None
        if self.estimators is not None:
            assert policy.common_rule is not None
            estimates = Estimates(self.estimators, policy.common_rule)
        by_person = self.by_person.at(self.rules(policy)) if self.by_person else None
        return Counts(
            people, weight, squared, by_person, self.surveyed, self._decisions_by_case(policy), estimates
        )

    def _decisions_by_case(self, policy: Policy) -> CaseAnswers | None:
        if (scored := self.by_case) is None:
            return None
        chances = chances_under(self.rules(policy), scored.groups, scored.values)
        return replace(scored, values=chances, are_shares=True)


def chances_under(rules: Sequence[Rule], groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each row's chance of a positive decision under its group's rule."""
    chance = np.zeros(len(scores))
    for code, rule in enumerate(rules):
        rows = groups == code
        met = scores[rows, None] >= np.array(rule.thresholds)
        chance[rows] = np.where(met.all(axis=1), 1.0, met @ rule.chances)
    return chance


def cumulative_by_cell(
    cells: np.ndarray, groups: int, scores: np.ndarray, amounts: Sequence[np.ndarray]
) -> tuple[tuple[CumulativeCounts, CumulativeCounts], ...]:
    """Cumulative counts for each cell, where a row's cell is twice its group plus its outcome."""
    # A stable sort of 8- or 16-bit keys is a radix sort, which takes linear time.
    cells = cells.astype(np.min_scalar_type(2 * groups))
    order = np.argsort(cells, kind="stable")
    ends = cells.searchsorted(np.arange(1, 2 * groups, dtype=cells.dtype), sorter=order)
    steps = [
        CumulativeCounts.of(*(values.take(rows) for values in (scores, *amounts)))
        for rows in (order[start:end] for start, end in pairwise([0, *ends.tolist(), len(order)]))
    ]
    return tuple(zip(steps[::2], steps[1::2], strict=True))


def _shared_steps(
    data: Dataset, estimators: Estimators
) -> tuple[tuple[CumulativeCounts, CumulativeCounts], ...]:
    """Each person counts in each group by their probability of being in it."""
    assert data.scores is not None
    labels = np.zeros(len(data), dtype=bool) if data.labels is None else data.labels
    amounts = (
        [data.heads]
        if data.weights is None and data.units is None
        else [data.heads, data.mass, data.squared_mass]
    )
    by_outcome = []
    for rows in map(np.flatnonzero, (~labels, labels)):
        scores, places = np.unique(data.scores[rows], return_inverse=True)
        own = [amount[rows] for amount in amounts]
        by_outcome.append(
            [
                CumulativeCounts.at_scores(
                    scores, *(np.bincount(places, chance[rows] * amount) for amount in own)
                )
                for chance in estimators.design.T[: estimators.groups]
            ]
        )
    return tuple(zip(*by_outcome, strict=True))


def rules_for(policy: Policy, columns: Sequence[str], keys: Sequence[GroupKey]) -> tuple[Rule, ...]:
    """The policy's rule for each of these groups, however they are spelled."""
    if (common := policy.common_rule) is not None:
        return (common,) * len(keys)

    def folded(key: GroupKey) -> GroupKey:
        return tuple(value and fold(value) for value in key)

    rules = {folded(key): rule for key, rule in policy.rules}
    if unseen := [key for key in keys if folded(key) not in rules]:
        raise InputError(
            f"These thresholds were set without the group {listed(group_names(columns, unseen))}. Set them "
            "again on data that includes it, or leave its rows out."
        )
    return tuple(rules[folded(key)] for key in keys)
