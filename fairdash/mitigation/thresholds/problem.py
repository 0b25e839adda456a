"""One aim and floor on one tally: who is constrained, and the solvers' picks as policies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fairdash.goal import Aim
from fairdash.metrics.costs import Utility
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.rates import GroupRates, shares
from fairdash.metrics.reference import group_position
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.mitigation.thresholds.candidate_thresholds import SLACK, Band, CandidateThresholds
from fairdash.mitigation.thresholds.cuts import Curve, cut_limit, rounded
from fairdash.mitigation.thresholds.search import BestCuts, CutSearch
from fairdash.mitigation.thresholds.volume import Places
from fairdash.policy import Policy, Rule, ThresholdPolicy

if TYPE_CHECKING:
    from fairdash.mitigation.thresholds.lottery import Drawn, Program


@dataclass(frozen=True, eq=False)
class ThresholdProblem:
    """The people to fit on, what decisions about them are worth, and how many of `everyone` to select.

    `single` is the threshold for groups that get none of their own; by default, the best one for all.
    """

    tally: Tally
    measure: Utility
    standard: Standard
    places: Places
    everyone: Tally
    single: float | None = None

    @property
    def adverse(self) -> bool:
        return self.standard.adverse

    @property
    def decided(self) -> Tally:
        """The people to fit on, with those who have no outcome. Selection rates count them all."""
        return self.tally.with_unknown or self.tally

    @cached_property
    def eligibility(self) -> Eligibility:
        return Eligibility.of(self.tally.keys, self.standard.min_group)

    def rates(self, policy: Policy) -> dict[str, GroupRates]:
        rates = shares(self.tally.counts(policy))
        if self.decided is not self.tally:
            rates["selection_rate"] = shares(self.decided.counts(policy))["selection_rate"]
        return rates

    @cached_property
    def curves(self) -> list[Curve]:
        limit = cut_limit(len(self.tally.keys))
        top = self.places.most * self.tally.totals[0].sum() / self.everyone.totals[0].sum()
        groups = zip(self.tally.steps, self.decided.steps, self.everyone.steps, strict=True)
        return [
            Curve.of(pair, everyone, decided=decided, limit=limit, top=top)
            for pair, decided, everyone in groups
        ]

    def rounded(self, cut: float, groups: slice) -> float:
        """The shortest threshold that selects the same people of these groups as `cut`."""
        pairs = {*self.tally.steps[groups], *self.decided.steps[groups], *self.everyone.steps[groups]}
        return rounded(cut, [steps for pair in pairs for steps in pair])

    @cached_property
    def scale(self) -> float:
        """The solvers' values are divided by this, so that their tolerances suit any costs and weights."""
        return float(np.abs(self.measure.selecting).sum() * self.tally.totals[1].sum())

    @property
    def averaged_over(self) -> float:
        """The weight of the people whom the measure is an average over."""
        weight = self.tally.totals[1]
        return float(weight[:, 1].sum() if self.measure.of_positives else weight.sum())

    @cached_property
    def pooled(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every threshold for all groups together, from nobody to everybody, with its value and the places it takes."""
        parts = [
            (s, gain)
            for pair in self.tally.steps
            for s, gain in zip(pair, self.measure.selecting, strict=True)
        ]
        scores = np.concatenate([steps.scores for steps, _ in parts])
        order = scores.argsort(kind="stable")[::-1]
        value = np.concatenate([-gain * np.diff(steps.weight) for steps, gain in parts])[order].cumsum()
        last = np.flatnonzero(np.r_[np.diff(scores[order]) != 0, True])
        cuts = np.r_[np.inf, scores[order[last[:-1]]], -np.inf]
        people = np.zeros(len(cuts)) if self.places.most == np.inf else self.everyone.pooled.above(cuts)[0]
        return cuts, np.r_[0, value[last]], people

    def best_single(self, low: float = -np.inf, high: float = np.inf) -> float | None:
        """The best threshold from `low` to `high` for all groups, or None if none fits the capacity."""
        cuts, value, people = self.pooled
        usable = np.flatnonzero((cuts >= low) & (cuts <= high) & (people <= self.places.most))
        if not len(usable):
            return None
        return self.rounded(cuts[usable[value[usable].argmax()]], slice(None))


@dataclass(frozen=True, eq=False)
class ConstrainedProblem:
    """The choice of thresholds under one criterion and floor."""

    unconstrained: ThresholdProblem
    aim: Aim
    floor: float

    @cached_property
    def compared(self) -> tuple[str, ...]:
        criterion = self.aim.rates_of
        return criterion.rates(adverse=self.unconstrained.adverse) if criterion else ()

    @cached_property
    def constrained(self) -> np.ndarray:
        """The groups with enough people in the denominator of every compared rate."""
        rates = self.unconstrained.rates(ThresholdPolicy.single(np.inf))
        sizes = [rates[name].denominator for name in ("selection_rate", *self.compared)]
        return np.flatnonzero(self.unconstrained.eligibility.large(np.min(sizes, axis=0)))

    @cached_property
    def reference(self) -> int | None:
        """The place among the constrained groups of a chosen reference. Only four fifths compares with one."""
        chosen = group_position(self.unconstrained.tally, self.unconstrained.standard.reference)
        groups = self.constrained.tolist()
        return groups.index(chosen) if self.aim == Aim.FOUR_FIFTHS and chosen in groups else None

    @cached_property
    def floored(self) -> np.ndarray:
        """Whether each group has enough people who merit the beneficial decision for a floor to apply."""
        problem = self.unconstrained
        return problem.eligibility.enough(problem.tally.totals[0, :, int(not problem.adverse)])

    def floor_limits(self, group: int) -> tuple[float, float]:
        """The lowest and highest threshold at which this group meets the floor."""
        if not self.floor or not self.floored[group]:
            return -np.inf, np.inf
        merit = self.unconstrained.tally.steps[group][not self.unconstrained.adverse]
        selected = merit.weight / merit.weight[0]
        if not self.unconstrained.adverse:
            return -np.inf, merit.scores[np.flatnonzero(selected >= self.floor - SLACK)[-1]]
        spared = np.flatnonzero(1 - selected >= self.floor - SLACK)[0]
        return (np.nextafter(merit.scores[spared - 1], np.inf) if spared else -np.inf), np.inf

    @cached_property
    def exempt(self) -> dict[int, float]:
        """The other groups' threshold: the single one, moved only as far as a floor demands."""
        groups = np.setdiff1d(np.arange(len(self.unconstrained.tally.keys)), self.constrained).tolist()
        if not groups:
            return {}
        single = self.unconstrained.single
        if single is None:
            single = self.unconstrained.best_single()
        assert single is not None, "selecting nobody fits any capacity"
        return {group: float(np.clip(single, *self.floor_limits(group))) for group in groups}

    @cached_property
    def exempt_places(self) -> float:
        steps = self.unconstrained.everyone.steps
        return float(sum(part.above(cut)[0] for group, cut in self.exempt.items() for part in steps[group]))

    @cached_property
    def candidates(self) -> CandidateThresholds:
        unconstrained = self.unconstrained
        curves = [unconstrained.curves[group] for group in self.constrained]
        earned = np.concatenate([unconstrained.measure.selecting @ curve.weight for curve in curves])
        value = earned / unconstrained.scale

        def rate(name: str) -> np.ndarray:
            return np.concatenate([curve.rate(name) for curve in curves])

        return CandidateThresholds(
            curves=curves,
            value=value,
            people=np.concatenate([curve.people for curve in curves]),
            rates=np.array([rate(name) for name in self.compared]).reshape(-1, len(value)),
            merited=1 - rate("false_positive_rate") if unconstrained.adverse else rate("true_positive_rate"),
            floors=self.floor * self.floored[self.constrained],
            places=unconstrained.places.less(self.exempt_places),
            grain=1 / unconstrained.scale if (earned == earned.round()).all() else 0.0,
        )

    @cached_property
    def _search(self) -> CutSearch:
        return CutSearch(self.candidates)

    @cached_property
    def _program(self) -> "Program":
        from fairdash.mitigation.thresholds.lottery import Program

        return Program(self.candidates)

    def _band(self, gap: float) -> Band:
        return Band.of(
            gap,
            len(self.constrained),
            ratio=self.aim == Aim.FOUR_FIFTHS,
            adverse=self.unconstrained.adverse,
            reference=self.reference,
        )

    def plain(self, gap: float, *, miss: float = 0.0, rough: bool = False) -> BestCuts | None:
        return self._search.best(self._band(gap), miss=miss, rough=rough)

    def least_miss(self, gap: float, within: float) -> float | None:
        return self._search.least_miss(self._band(gap), within)

    @property
    def largest_ties(self) -> float:
        """The places that the largest tie of each constrained group takes, together."""
        return float(sum(np.diff(curve.people).max() for curve in self.candidates.curves))

    def lottery(self, gap: float) -> "Drawn | None":
        return self._program.best(self._band(gap))

    def policy(self, solution: "BestCuts | Drawn | None", name: str) -> Policy:
        """The solution's rules, with the exempt groups' threshold. None serves where all are exempt."""
        tally = self.unconstrained.tally
        rules = {group: Rule((cut,)) for group, cut in self.exempt.items()}
        for group, (positions, chances) in zip(self.constrained, self._mixtures(solution), strict=True):
            cuts = [
                self.unconstrained.rounded(cut, slice(group, group + 1))
                for cut in self.unconstrained.curves[group].cuts[positions]
            ]
            rules[group] = Rule(tuple(cuts[::-1]), tuple(chances[::-1].tolist()))
        return ThresholdPolicy(tuple((key, rules[group]) for group, key in enumerate(tally.keys)), name)

    def _mixtures(self, solution: "BestCuts | Drawn | None") -> Sequence[tuple[np.ndarray, np.ndarray]]:
        if solution is None:
            return []
        if isinstance(solution, BestCuts):
            return [(position, np.ones(1)) for position in (solution.picks - self.candidates.starts)[:, None]]
        from fairdash.mitigation.thresholds.lottery import narrowed

        pairs = zip(self.candidates.curves, solution.mixtures, strict=True)
        return [
            narrowed(curve, mixture, keep_places=self.candidates.places.most < np.inf)
            for curve, mixture in pairs
        ]

    def gap(self, policy: Policy) -> float | None:
        """The gap among the constrained groups; for four fifths, 1 minus the lowest ratio that it compares."""
        if not self.compared or len(self.constrained) < 2:
            return None
        by_group = self.unconstrained.rates(policy)
        rates = np.array([by_group[name].rate[self.constrained] for name in self.compared])
        if self.aim != Aim.FOUR_FIFTHS:
            return float(np.ptp(rates, axis=1).max())
        (benefit,) = 1 - rates if self.unconstrained.adverse else rates
        against = benefit.max() if self.reference is None else benefit[self.reference]
        lower, higher = np.minimum(benefit, against), np.maximum(benefit, against)
        return float(1 - np.min(lower[higher > 0] / higher[higher > 0], initial=1))
