"""The thresholds that earn the most while meeting a goal. The optimizer needs a tally and no rows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import starting_point
from fairdash.analysis.judging import judge, scoring_for
from fairdash.analysis.without_outcome import policy_tallies
from fairdash.errors import InputError
from fairdash.goal import Aim, Goal
from fairdash.metrics.cautions import why_outcomes_cannot_judge
from fairdash.metrics.costs import FOUND, Utility
from fairdash.metrics.decisions import threshold_selecting
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.mitigation.thresholds.cuts import cut_limit
from fairdash.mitigation.thresholds.problem import ConstrainedProblem, ThresholdProblem
from fairdash.mitigation.thresholds.search import BestCuts
from fairdash.mitigation.thresholds.volume import Places, Volume, share_selected
from fairdash.policy import Policy, ThresholdPolicy
from fairdash.prose import counted
from fairdash.settings import Costs

if TYPE_CHECKING:
    from fairdash.mitigation.thresholds.lottery import Drawn

# The closest plain thresholds must keep this share of what the lottery gains over treating everyone alike.
KEPT_GAIN = 0.9
_ALMOST_NOBODY = 0.02
_TO_MEET, _TO_COME_CLOSE = 0.5, 0.1
"""How far ties may move the volume, as a share of those who get the rarer decision: to meet a gap, or to near it."""


@dataclass(frozen=True)
class Fit:
    """A fitted policy. Its figures describe the people it was fitted on, so they flatter it.

    `gap` is among the groups that are not `exempt`, and `met` says whether it is within the allowed gap. With
    fewer than two such groups there is no gap, and nothing is met. `standard` says which groups are too small.
    `lottery_value` is set where plain thresholds fall short: it is what a lottery that meets the goal earns.
    `grid` is the most cuts tried for a group, if some had more scores than that. With limited places, other
    thresholds might earn up to `doubt` more. `reference` names the group that four fifths compared the
    others with, if any. `value` is in the `measure` that the fit maximized. Where ties kept it from today's
    volume, `shares` has the share that it selects and today's.
    """

    goal: Goal
    policy: Policy
    value: float
    measure: Utility
    gap: float | None = None
    met: bool = True
    exempt: tuple[str, ...] = ()
    without_floor: tuple[str, ...] = ()
    lottery_value: float | None = None
    grid: int | None = None
    doubt: float = 0.0
    standard: Standard = field(default_factory=Standard)
    reference: str | None = None
    shares: tuple[float, float] | None = None

    def candidate(self, analysis: Analysis) -> Candidate:
        """For a fit by `Optimizer.of(analysis)`."""
        return analysis.rethresholded(self.policy, tuned_on=analysis.scoring.policy_key, goal=self.goal)


def by_group(tally: Tally, policy: Policy) -> Policy:
    """The policy with a rule for exactly this tally's groups, in their order."""
    return ThresholdPolicy(tuple(zip(tally.keys, tally.rules(policy), strict=True)), policy.name)


def share_in_use(analysis: Analysis) -> float:
    """The share of everyone that the system in use selects."""
    baseline = analysis.baseline
    return share_selected(scoring_for(analysis.people, baseline).all_rows_tally, baseline.policy)


class Optimizer:
    """Fits goals on one tally, sharing the work between them.

    `start` is the policy that a fit would replace. Without outcomes, as few as possible of its decisions change.
    A capacity is filled among `everyone`, by their scores alone; by default, among the tally's people.
    A goal at the same rate selects this `share` of them; by default, the share that `start` does.
    """

    def __init__(
        self,
        tally: Tally,
        costs: Costs | None = None,
        *,
        standard: Standard | None = None,
        start: Policy | None = None,
        everyone: Tally | None = None,
        share: float | None = None,
    ) -> None:
        if not tally.totals.any():
            raise InputError("Nobody is left to fit thresholds on. Hold out a smaller share, or add rows.")
        standard = standard or Standard()
        # The reason why the outcomes in the table can judge no error rates, if there is one.
        self.obstacle = why_outcomes_cannot_judge(standard) if tally.labelled else None
        if standard.selective_outcomes:
            tally = tally.with_unknown or tally
        self.costs, self.labelled, self.start = costs or Costs(), tally.labelled, start
        reference = None if tally.labelled else start or ThresholdPolicy.single(tally.default_threshold)
        self.measure = Utility.of(self.costs, reference=reference)
        outcomes = self.measure.outcomes(tally)
        self._everyone = everyone or outcomes.with_unknown or outcomes
        self._share = share
        # Without a capacity, a threshold has to tell apart only the people whom it is fitted on.
        counted = self._everyone if self.costs.capacity else outcomes.with_unknown or outcomes
        self.unconstrained = ThresholdProblem(
            outcomes, self.measure, standard, Places.up_to(self.costs.capacity), counted
        )
        self._problems: dict[tuple[Aim, float, bool], ConstrainedProblem] = {}

    @cached_property
    def volume(self) -> Volume:
        """That of the system in use."""
        if self._share is not None:
            return Volume(self._everyone, self._share)
        assert self.start is not None, "a volume is kept only where there is one"
        return Volume(self._everyone, share_selected(self._everyone, self.start))

    @cached_property
    def _at_volume(self) -> ThresholdProblem:
        """With the volume fixed, costs no longer matter: the best thresholds find the most who have the outcome."""
        volume, free = self.volume, self.unconstrained
        single = self.start.cut if self.start else None
        if (
            single is None
            or abs(share_selected(volume.people, ThresholdPolicy.single(single)) - volume.share) > 1e-12
        ):
            single = threshold_selecting(volume.people.pooled, volume.share)
        measure = FOUND if self.labelled and free.tally.totals[0, :, 1].any() else self.measure
        return ThresholdProblem(free.tally, measure, free.standard, volume.places, volume.by_weight, single)

    @classmethod
    def of(cls, analysis: Analysis) -> "Optimizer":
        """An optimizer on the analysis's fitting part. Its policies are then audited on the other part."""
        analysis.settings.require_people_in_groups("Fitting thresholds")
        analysis.task.require_threshold("Fitting thresholds")
        if not analysis.has_scores:
            raise InputError(
                "The table holds yes-or-no decisions, which no threshold can change. Choose a score column "
                "or a model instead.",
                option="score",
            )
        (fitting, held), settings = policy_tallies(analysis.scoring), analysis.settings
        if not held.totals.any():
            raise InputError("Nobody is held out to judge thresholds on. Hold out a larger share, or 0.")
        start = starting_point(analysis).policy
        standard = judge(analysis.people, [analysis.baseline, analysis.current], analysis.standard)[
            1
        ].standard
        return cls(
            fitting,
            settings.costs,
            standard=standard,
            start=start,
            everyone=analysis.scoring.all_rows_tally,
            share=share_in_use(analysis),
        )

    def problem(self, goal: Goal) -> ConstrainedProblem:
        if (self.obstacle or not self.labelled) and (goal.aim.needs_outcomes or goal.floor):
            what = goal.aim.label if goal.aim.needs_outcomes else "A floor"
            remedy = self.obstacle or "Name their column."
            raise InputError(
                f"{what} needs the true outcomes. {remedy} Without them, demographic parity and four fifths can "
                "be reached.",
                option=() if self.obstacle else "label",
            )
        people = self._at_volume if goal.same_rate else self.unconstrained
        key = goal.aim, goal.floor, goal.same_rate
        return self._problems.setdefault(key, ConstrainedProblem(people, goal.aim, goal.floor))

    def value(self, policy: Policy) -> float:
        return self.measure.value(self.unconstrained.tally, policy)

    def rounded(self, threshold: float) -> float:
        """The shortest single threshold that selects the same people, of everyone."""
        return self._at_volume.rounded(threshold, slice(None))

    def fit(self, goal: Goal) -> Fit:
        """The best policy. Where plain thresholds meet the goal only by treating almost everyone alike, or
        not at all, the closest useful ones. Raises InputError, with what can be reached, if nothing meets it.
        """
        problem = self.problem(goal)
        if goal.aim == Aim.SINGLE_THRESHOLD:
            return self._single(goal)
        if not len(problem.constrained):
            return self.described(goal, None) if self._possible(goal) else self._impossible(goal)
        if goal.randomize:
            return self.described(goal, problem.lottery(goal.max_gap) or self._impossible(goal))
        found = problem.plain(goal.max_gap)
        if goal.same_rate:
            return self.described(goal, found) if found else self._near_volume(goal)
        # No lottery beats each group's own best cut, which spares most fits the linear program.
        ceiling = np.maximum.reduceat(problem.candidates.value, problem.candidates.starts).sum()
        if found and not _gains_little(problem, found, ceiling):
            return self.described(goal, found)
        drawn = problem.lottery(goal.max_gap) or self._impossible(goal)
        if found and not _is_degenerate(problem, found, drawn):
            return self.described(goal, found)
        closest = _closest(problem, goal.max_gap, drawn) or self._impossible(goal)
        fit, limit = self.described(goal, closest), max(self._starting_gap(problem), goal.max_gap)
        if (fit.gap or 0) > limit:
            narrower = problem.plain(limit + 1e-9)
            if narrower and not _is_degenerate(problem, narrower, drawn):
                fit = self.described(goal, narrower)
            else:
                fit = self._unchanged(fit)
        return replace(fit, lottery_value=self.described(goal, drawn).value)

    def _near_volume(self, goal: Goal) -> Fit:
        """Where no plain thresholds meet the goal at today's volume.

        If ties are the cause, the nearest volume at which some do. Otherwise the smallest gap near today's volume.
        """
        problem = self.problem(goal)
        drawn = problem.lottery(goal.max_gap) or self._impossible(goal)
        gap = goal.max_gap
        miss = problem.least_miss(gap, min(problem.largest_ties, _TO_MEET * self.volume.rarer))
        if miss is None:
            unavoidable = problem.least_miss(1, self.volume.total) or 0.0
            most = max(unavoidable, min(problem.largest_ties, _TO_COME_CLOSE * self.volume.rarer))
            gap = _least_gap(lambda gap: problem.plain(gap, miss=most, rough=True) is not None, gap)
            miss = problem.least_miss(gap, most) or 0.0
        found = problem.plain(gap, miss=miss) or problem.plain(gap, miss=miss, rough=True)
        fit = self.described(goal, found or self._impossible(goal))
        if (fit.gap or 0) > max(self._starting_gap(problem), goal.max_gap):
            fit = self._unchanged(fit)
        return replace(fit, lottery_value=self.described(goal, drawn).value)

    def _unchanged(self, fit: Fit) -> Fit:
        """The starting policy in place of a fit with a wider gap, unless a floor or a capacity may rule it out."""
        goal, start = fit.goal, self.start
        if start is None or goal.floor or self.costs.capacity is not None:
            return fit
        problem = self.problem(goal)
        kept = start if start.approximate else by_group(self.unconstrained.tally, start)
        policy = replace(kept, name=f"{goal.aim.label} (unchanged)")
        gap = problem.gap(policy) or 0.0
        return Fit(
            goal,
            policy,
            fit.measure.value(self.unconstrained.tally, policy),
            fit.measure,
            gap,
            met=gap <= goal.max_gap,
            grid=fit.grid,
            reference=fit.reference,
            shares=self._missed_volume(goal, policy),
        )

    def _missed_volume(self, goal: Goal, policy: Policy) -> tuple[float, float] | None:
        if not goal.same_rate:
            return None
        volume = self.volume
        share, places = share_selected(volume.people, policy), volume.places
        missed = abs(share * volume.total - places.most) > 3 * (places.most - places.least)
        return (share, volume.share) if missed else None

    def _starting_gap(self, problem: ConstrainedProblem) -> float:
        """The gap that a remedy must not widen: that at the start, unless almost everyone is treated alike."""
        if self.start is None:
            return 1.0
        people = self.unconstrained.decided.counts(self.start).people
        selected = people[..., 1].sum() / people.sum()
        return (problem.gap(self.start) or 0.0) if min(selected, 1 - selected) >= _ALMOST_NOBODY else 1.0

    def described(self, goal: Goal, solution: "BestCuts | Drawn | None") -> Fit:
        """A solver's answer as a fit."""
        problem, names = self.problem(goal), self.unconstrained.tally.names
        policy = problem.policy(solution, goal.aim.label)
        gap = problem.gap(policy)
        met = not problem.compared if gap is None else gap <= goal.max_gap + 1e-7
        suffix = "" if met or gap is None else " (closest)"
        if policy.randomized:
            suffix = " (lottery)"
        measure, people = problem.unconstrained.measure, problem.unconstrained
        exact = all(people.curves[group].exact for group in problem.constrained)
        doubt = solution.doubt if isinstance(solution, BestCuts) else 0.0
        return Fit(
            goal,
            replace(policy, name=policy.name + suffix),
            measure.value(people.tally, policy),
            measure,
            gap,
            met,
            exempt=tuple(names[group] for group in problem.exempt),
            without_floor=self._without_floor(problem),
            grid=None if exact else cut_limit(len(names)),
            doubt=100 * doubt * people.scale / people.averaged_over,
            standard=self.unconstrained.standard,
            reference=None if problem.reference is None else names[problem.constrained[problem.reference]],
            shares=self._missed_volume(goal, policy),
        )

    def _without_floor(self, problem: ConstrainedProblem) -> tuple[str, ...]:
        names = self.unconstrained.tally.names
        return tuple(names[group] for group in np.flatnonzero(~problem.floored)) if problem.floor else ()

    def _single_threshold(self, goal: Goal) -> float | None:
        problem = ConstrainedProblem(self.unconstrained, goal.aim, goal.floor)
        lows, highs = np.array([problem.floor_limits(group) for group in range(len(problem.floored))]).T
        return self.unconstrained.best_single(lows.max(), highs.min())

    def _single(self, goal: Goal) -> Fit:
        threshold = self._single_threshold(goal)
        if threshold is None:
            self._impossible(goal)
        policy = replace(
            by_group(self.unconstrained.tally, ThresholdPolicy.single(threshold)), name=goal.aim.label
        )
        uncovered = self._without_floor(self.problem(goal))
        return Fit(
            goal,
            policy,
            self.value(policy),
            self.measure,
            without_floor=uncovered,
            standard=self.unconstrained.standard,
        )

    def _possible(self, goal: Goal) -> bool:
        if goal.aim == Aim.SINGLE_THRESHOLD:
            return self._single_threshold(goal) is not None
        problem = ConstrainedProblem(self.problem(replace(goal, floor=0)).unconstrained, goal.aim, goal.floor)
        if not len(problem.constrained):
            return problem.exempt_places <= self.unconstrained.places.most
        if goal.randomize or goal.same_rate:
            return bool(problem.lottery(goal.max_gap))
        return bool(problem.plain(goal.max_gap, rough=True))

    def _impossible(self, goal: Goal) -> NoReturn:
        """Only a floor can clash with the places: giving everyone the same chance meets the rest."""
        lowered = _least(lambda less: self._possible(replace(goal, floor=goal.floor - less)), 0, goal.floor)
        remedies = [f"lower the floor to {np.floor(1000 * (goal.floor - lowered)) / 10:g}%"]
        if self._possible(replace(goal, max_gap=1)):
            gap = _least(lambda gap: self._possible(replace(goal, max_gap=gap)), goal.max_gap, 1)
            remedies.append(f"allow a gap of {np.ceil(1000 * gap) / 10:g} points")
        if goal.same_rate:
            places = f"as many {self.unconstrained.standard.words.selected} as today"
            remedies.append("let that number change")
        else:
            places = f"only {counted(self.costs.capacity or 0, 'place')}"
            remedies.append("raise the capacity")
        raise InputError(
            f"{goal.aim.label} cannot be reached with a floor of {100 * goal.floor:g}% and {places}. "
            f"To reach it, {', or '.join(remedies)}.",
            option="any_rate" if goal.same_rate else (),
        )


def _least(works: Callable[[float], bool], low: float, high: float, *, halvings: int = 12) -> float:
    """About where `works` starts to hold, given that it holds at `high`."""
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high


def _alike(problem: ConstrainedProblem) -> float:
    """What selecting nobody or everybody earns, whichever is allowed and better."""
    candidates = problem.candidates
    first, last = candidates.allowed
    nobody = (first == candidates.starts).all()
    everybody = (last == candidates.ends).all() and candidates.people[last].sum() <= candidates.places.most
    return max(0.0 if nobody else -np.inf, candidates.value[last].sum() if everybody else -np.inf)


def _gains_little(problem: ConstrainedProblem, found: BestCuts, rival: float) -> bool:
    """Whether these cuts gain under half as much as a rival does over treating everyone alike."""
    alike = _alike(problem)
    return alike > -np.inf and found.value - alike < (rival - alike) / 2 - 1e-9


def _is_degenerate(problem: ConstrainedProblem, found: BestCuts, rival: "Drawn") -> bool:
    """Whether these cuts gain little because, unlike the lottery, they treat almost everyone alike."""
    if not _gains_little(problem, found, rival.value):
        return False
    candidates = problem.candidates
    everyone = candidates.people[candidates.ends].sum()
    drawn = sum(
        c.people[at] @ chances for c, (at, chances) in zip(candidates.curves, rival.mixtures, strict=True)
    )
    plain = candidates.people[found.picks].sum()
    return bool(min(plain, everyone - plain) < min(drawn, everyone - drawn) / 4)


def _closest(problem: ConstrainedProblem, gap: float, drawn: "Drawn") -> BestCuts | None:
    """The plain thresholds with the smallest gap among those that earn nearly what the lottery does."""
    widest, alike = problem.plain(1, rough=True), _alike(problem)
    if widest is None:
        return None
    best = min(drawn.value, widest.value)
    wanted = alike if alike == -np.inf else alike + KEPT_GAIN * (best - alike)

    def useful(gap: float) -> bool:
        found = problem.plain(gap, rough=True)
        return found is not None and found.value >= wanted - 1e-12

    return problem.plain(_least_gap(useful, gap))


def _least_gap(works: Callable[[float], bool], gap: float) -> float:
    """About the smallest gap above this one at which `works` holds, to within a few per cent of itself."""
    return 10 ** _least(lambda exponent: works(10**exponent), np.log10(max(gap, 1e-4)), 0, halvings=8)
