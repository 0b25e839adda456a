"""Proposing subgroups on the searched people. Nothing here is trusted until other people confirm it.

Each round takes the rule with the most evidence of harm, less the cost of its conditions, and then raises
what is expected of its people to what they got. So the next round looks for something else.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from math import prod

import numpy as np
from scipy.special import expit, logit

from fairdash.data.dataset import Dataset
from fairdash.diagnosis.levels import Levels
from fairdash.diagnosis.subgroups.clauses import Clause, Clauses, coarse_clauses, nearby_clauses
from fairdash.diagnosis.subgroups.harms import Harm, follows_outcomes, notable
from fairdash.jobs.progress import Progress
from fairdash.settings import Condition

MOST_CONDITIONS = 3
LEAST_PEOPLE = 20
_BEAM = 6
_MOST_PAIRS, _KEPT_PAIRS = 400, 120


class _Focus(Enum):
    """Which rules one phase of the search looks for."""

    ANY = auto()
    PROTECTED = auto()
    SURPRISING = auto()


# Each phase's rounds, and its long shots: rules with less evidence than cost, still worth a test on other
# people. A model's own inputs can fill any number of rounds, so later ones are kept for rules that the
# outcomes do not account for, and for those that name a protected attribute.
_PHASES = {_Focus.ANY: (5, 2), _Focus.SURPRISING: (4, 2), _Focus.PROTECTED: (3, 0)}


@dataclass(frozen=True)
class SubgroupCandidate:
    """A subgroup that looks harmed and has yet to be confirmed."""

    harm: Harm
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class _Rule:
    """Conditions on a few columns, as the search extends them."""

    clauses: tuple[Clause, ...]
    harm: int = 0
    worth: float = -np.inf


class SubgroupSearch:
    """A beam search for harmed subgroups.

    `data.scores` are the decisions, or under a lottery the chances of a positive one.
    """

    def __init__(
        self,
        data: Dataset,
        levels: Sequence[Levels],
        harms: Sequence[Harm],
        *,
        adverse: bool,
        tolerance: float,
    ) -> None:
        assert data.scores is not None
        self._levels, self._harms, self._tolerance = levels, harms, tolerance
        self._signs = np.array([harm.signs(adverse=adverse) for harm in harms], dtype=float)
        self._focus, self._labelled = _Focus.ANY, data.labels is not None
        self._protected = {place for place, each in enumerate(levels) if each.column in data.groups.columns}
        self._outcome = np.zeros(len(data), np.intp) if data.labels is None else data.labels.astype(np.intp)
        # Weights are scaled to add up to the effective number of people.
        mass = data.mass * data.mass.sum() / data.squared_mass.sum()
        self._amounts = np.array([mass, mass * data.scores, mass])
        people, selected = (np.bincount(self._outcome, amount, 2) for amount in self._amounts[:2])
        self._usual = (selected + 0.5) / (people + 1)
        self._mix = people / people.sum()
        self._amounts[2] *= self._usual[self._outcome]
        self._cells = [self._outcome * len(each) + each.codes for each in levels]
        self._coarse = [
            coarse_clauses(column, each, data.heads, least=LEAST_PEOPLE, columns=len(levels))
            for column, each in enumerate(levels)
        ]
        self._codes = [each.codes.astype(np.min_scalar_type(len(each))) for each in levels]
        self._pair_sums: dict[tuple[int, int], np.ndarray] = {}
        self._nearby: dict[Clause, Clauses] = {}
        self._usable = [column for column, clauses in enumerate(self._coarse) if clauses.each]

    def candidates(self, progress: Progress) -> Iterator[SubgroupCandidate]:
        done = 0
        for focus, (rounds, long_shots) in _PHASES.items():
            self._focus = focus
            for _ in range(rounds):
                progress(0.1 + 0.065 * done, "Searching for subgroups")
                rule, done = self._best_rule(), done + 1
                if rule.worth == -np.inf or (rule.worth <= 0 and not long_shots):
                    break
                yield self._candidate(rule)
                self._absorb(self._rows(rule.clauses))
                long_shots -= rule.worth <= 0
                if rule.worth <= 0 and not long_shots:
                    break
            # Nothing was crowded out if the unrestricted rounds ran out of evidence.
            if focus == _Focus.ANY and rule.worth <= 0:
                return

    def _candidate(self, rule: _Rule) -> SubgroupCandidate:
        clauses = sorted(rule.clauses, key=lambda clause: clause.column)
        return SubgroupCandidate(
            self._harms[rule.harm], tuple(c.condition(self._levels[c.column]) for c in clauses)
        )

    def _best_rule(self) -> _Rule:
        """Try every pair of columns, or in a wide table those of its most telling columns, then improve."""
        singles = sorted(self._extensions(()), key=_worth, reverse=True)
        order = [rule.clauses[0].column for rule in singles]
        pairs = list(filter(self._in_focus, combinations(order, 2)))[: max(_MOST_PAIRS, len(order))]
        singles = [rule for rule, column in zip(singles, order, strict=True) if self._in_focus([column])]
        doubles = sorted((self._best_pair(*pair) for pair in pairs), key=_worth, reverse=True)
        starts = [rule for rule in (*singles[:1], *doubles[:_BEAM]) if rule.worth > -np.inf]
        tried: set[frozenset[Clause]] = set()
        return max((self._improved(rule, tried) for rule in starts), key=_worth, default=_Rule(()))

    def _in_focus(self, columns: Sequence[int]) -> bool:
        return self._focus != _Focus.PROTECTED or not self._protected.isdisjoint(columns)

    def _improved(self, rule: _Rule, tried: set[frozenset[Clause]]) -> _Rule:
        """Several starts often lead to one rule, which is extended only once."""
        while len(rule.clauses) < MOST_CONDITIONS:
            rule = self._tuned(rule)
            if frozenset(rule.clauses) in tried:
                return rule
            tried.add(frozenset(rule.clauses))
            longer = max(self._extensions(rule.clauses), key=_worth, default=rule)
            if longer.worth <= rule.worth:
                return rule
            rule = longer
        return self._tuned(rule)

    def _tuned(self, rule: _Rule) -> _Rule:
        """Move each condition's cuts to where they do best, or drop it if the rest do better without."""
        for column in [clause.column for clause in rule.clauses]:
            (clause,) = (c for c in rule.clauses if c.column == column)
            rest = tuple(c for c in rule.clauses if c is not clause)
            rows = np.flatnonzero(self._rows(rest))
            if clause not in self._nearby:
                self._nearby[clause] = nearby_clauses(clause, self._levels[column], columns=len(self._levels))
            histogram = self._histogram(rows, self._amounts.take(rows, axis=1), column)
            options = [rule, self._best_of(rest, self._nearby[clause], histogram)]
            if rest and self._in_focus([c.column for c in rest]):
                harm, _, worth = self._best(histogram.sum(axis=-1), np.array([_cost(rest)]))
                options.append(_Rule(rest, harm, worth))
            rule = max(options, key=_worth)
        return rule

    def _extensions(self, clauses: tuple[Clause, ...]) -> Iterator[_Rule]:
        """For each further column, the best rule with one more condition, on that column."""
        rows = np.flatnonzero(self._rows(clauses))
        amounts, used = self._amounts.take(rows, axis=1), {clause.column for clause in clauses}
        for column in self._usable:
            if column not in used:
                yield self._best_of(clauses, self._coarse[column], self._histogram(rows, amounts, column))

    def _best_of(self, clauses: tuple[Clause, ...], options: Clauses, histogram: np.ndarray) -> _Rule:
        harm, place, worth = self._best(options.sums(histogram), options.costs + _cost(clauses))
        return _Rule((*clauses, options.each[place]), harm, worth)

    def _best_pair(self, first: int, second: int) -> _Rule:
        first, second = sorted((first, second))
        down, across = self._levels[first], self._levels[second]
        one, other = self._coarse[first], self._coarse[second]
        cells = self._cells[first] * len(across) + across.codes

        def summed(amounts: np.ndarray) -> np.ndarray:
            return one.sums(other.sums(_summed(cells, amounts, (2, len(down), len(across)))).swapaxes(-1, -2))

        # Only the expected selections change from round to round.
        if (fixed := self._pair_sums.get((first, second))) is None:
            fixed = summed(self._amounts[:2])
            if len(self._pair_sums) < _KEPT_PAIRS:
                self._pair_sums[first, second] = fixed
        sums = np.concatenate([fixed, summed(self._amounts[2:])])
        harm, place, worth = self._best(sums, np.add.outer(other.costs, one.costs).ravel())
        row, column = divmod(place, len(one.each))
        return _Rule((one.each[column], other.each[row]), harm, worth)

    def _best(self, sums: np.ndarray, costs: np.ndarray) -> tuple[int, int, float]:
        """The harm and the rule with the highest log-likelihood ratio less cost, and that worth.

        `sums` holds people, selected people and expected selections, by outcome and rule.
        """
        people, selected, expected = np.maximum(sums.reshape(3, 2, -1), 1e-9)
        passed, expected_passed = np.maximum(people - selected, 1e-9), np.maximum(people - expected, 1e-9)
        ratio = selected * np.log(selected / expected) + passed * np.log(passed / expected_passed)
        variance = expected * expected_passed / people
        # Each outcome's signed root of the ratio counts by its standard deviation, as in a stratified test.
        surplus = np.copysign(np.sqrt(np.abs(ratio) * variance), selected - expected)
        signs, among = self._signs, np.abs(self._signs)
        lean, size = signs @ surplus, among @ people
        if self._labelled:
            # Rightly rejecting people is no harm, so right rejections count no more than wrong ones.
            lean = np.minimum(lean, 2 * (signs * (signs == (1, -1))) @ surplus)
        harmed = ((signs < 0) @ people + signs @ selected) / size
        usual = ((signs < 0) + signs * self._usual) @ people / size
        allowed = (lean > 0) & (size >= LEAST_PEOPLE) & notable(harmed, usual, self._tolerance)
        if self._focus == _Focus.SURPRISING and self._labelled:
            outcomes, selection = np.array([people[1], selected.sum(axis=0)]) / people.sum(axis=0)
            by_outcome = selected / people - self._usual[:, None]
            allowed &= ~follows_outcomes(
                outcomes - self._mix[1], selection - self._mix @ self._usual, by_outcome
            )
        worth = np.where(allowed, lean**2 / (among @ variance) - costs, -np.inf)
        harm, place = divmod(int(worth.argmax()), worth.shape[1])
        return harm, place, float(worth[harm, place])

    def _histogram(self, rows: np.ndarray, amounts: np.ndarray, column: int) -> np.ndarray:
        return _summed(self._cells[column].take(rows), amounts, (2, len(self._levels[column])))

    def _rows(self, clauses: tuple[Clause, ...]) -> np.ndarray:
        rows = np.ones(len(self._outcome), dtype=bool)
        for clause in clauses:
            rows &= clause.holds(self._codes[clause.column])
        return rows

    def _absorb(self, inside: np.ndarray) -> None:
        """Shift the expected odds of selection, inside and outside and by outcome, to what happened."""
        cells, mass = self._outcome * 2 + inside, self._amounts[0]
        log_odds = logit(self._amounts[2] / mass)
        for _ in range(4):
            people, selected, expected = _summed(cells, self._amounts, (4,))
            shift = logit((selected + 0.5) / (people + 1)) - logit((expected + 0.5) / (people + 1))
            log_odds += shift[cells]
            self._amounts[2] = mass * expit(log_odds)


def _summed(cells: np.ndarray, amounts: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.array([np.bincount(cells, amount, prod(shape)).reshape(shape) for amount in amounts])


def _cost(clauses: tuple[Clause, ...]) -> float:
    return sum(clause.cost for clause in clauses)


def _worth(rule: _Rule) -> float:
    return rule.worth
