"""An audit: every group's rates, the criteria and the cautions, at one threshold or policy."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import inf, isnan

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.calibration import judge_calibration
from fairdash.metrics.case_verdicts import PairedTest
from fairdash.metrics.controls import Controlled, Controls
from fairdash.metrics.criteria import Gap, Verdict, judge, judge_harm, judge_ratio
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.impact_ratios import NO_RATIO, ImpactRatios, impact_ratios
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.ranged import RangedRates
from fairdash.metrics.ranking import Along
from fairdash.metrics.rates import Estimate, GroupRates, Rate, defined, rate_sums, shown_means
from fairdash.metrics.reference import Roster, Versus, differences, ratios, standardized_differences
from fairdash.metrics.same_prediction import SamePrediction
from fairdash.metrics.selective_outcomes import has_selective_outcomes
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Counts, Tally
from fairdash.metrics.unscored import for_groups
from fairdash.metrics.worst_case import allowing_for_unscored
from fairdash.policy import AS_DECIDED, GroupKey, Policy
from fairdash.rates import MEANS, MEASURES, RATES, Who
from fairdash.task import AMOUNTS, Task, task_of

_BY_NAME = {criterion.value: criterion for criterion in Criterion}
RARE_HARM = 0.2
"""Where a smaller share gets the bad result, a gap in points or in the good result hides a large harm ratio."""


@dataclass(frozen=True)
class GroupResult:
    """One group's figures. `n` counts people.

    `impact_ratio` is the group's rate of beneficial decisions over the benchmark's.
    `counted` says whether the group is known and large enough to set a gap, and not `too_vague` in its probabilities.
    """

    key: GroupKey
    name: str
    n: float
    rates: dict[str, Rate]
    impact_ratio: Estimate
    counted: bool
    too_vague: bool = False


@dataclass(frozen=True, eq=False)
class Audit:
    """The figures of one set of people under one policy: each group's rates or means, and the criteria.

    `basis` says which people they are, and `notes` what to know beside the figures, which are worked out on first
    use. Where some people have no outcome, `with_unknown` audits the decisions with them included. Group sizes,
    selection and the mean prediction come from it, while `tally` and `counts` hold those with an outcome.
    Only the `controls` and `same_prediction` read rows.
    """

    policy: Policy
    standard: Standard
    tally: Tally = field(repr=False)
    counts: Counts = field(repr=False)
    with_unknown: "Audit | None" = field(default=None, repr=False)
    basis: str = ""
    notes: tuple[str, ...] = ()
    controls: Controls | None = field(default=None, repr=False)
    same_prediction: SamePrediction | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        tally: Tally,
        policy: Policy,
        standard: Standard,
        *,
        decided: bool = False,
        basis: str = "",
        notes: Iterable[str] = (),
        controls: Controls | None = None,
        same_prediction: SamePrediction | None = None,
    ) -> "Audit":
        """With `decided`, the tally holds the policy's decisions in place of the scores."""
        applied = AS_DECIDED if decided else policy
        if not standard.selective_outcomes and has_selective_outcomes(tally, applied):
            standard = replace(standard, selective_outcomes=True)
        with_unknown = cls.of(tally.with_unknown, applied, standard) if tally.with_unknown else None
        counts = tally.counts(applied)
        audit = cls(
            policy, standard, tally, counts, with_unknown, basis, tuple(notes), controls, same_prediction
        )
        _ = audit.roster  # A reference that is not among the groups is refused now.
        return audit

    def under(self, policy: Policy, notes: Iterable[str] = ()) -> "Audit":
        """The same people under another policy."""
        self.task.require_decisions("A threshold")
        return Audit.of(
            self.tally, policy, self.standard, basis=self.basis, notes=notes, controls=self.controls
        )

    def judged_by(self, standard: Standard) -> "Audit":
        """The same decisions under another standard."""
        return replace(
            self, standard=standard, with_unknown=self.with_unknown and self.with_unknown.judged_by(standard)
        )

    @property
    def tolerance(self) -> float:
        """The widest gap that holds. A percentage is of the reference's mean among these people, if it has one."""
        percent, reference = self.standard.percent_tolerance, self.roster.reference
        if percent is None or reference is None:
            return self.standard.tolerance
        mean = float(self.measure(self.task.parity_rate).value[reference])
        return self.standard.tolerance if isnan(mean) else percent / 100 * abs(mean)

    @property
    def adverse(self) -> bool:
        return self.standard.adverse

    @property
    def task(self) -> Task:
        return self.tally.task

    @property
    def measured(self) -> tuple[str, ...]:
        """The names of the rates or means that these people have."""
        return self.task.measures if self.tally.labelled else (self.task.parity_rate,)

    @property
    def of_everyone(self) -> "Audit":
        """The audit of all who got a decision, whether or not their outcome is known."""
        return self.with_unknown or self

    @cached_property
    def roster(self) -> Roster:
        key = ("roster", self.standard.reference, self.standard.min_group)
        if key not in self.tally.memo:
            self.tally.memo[key] = Roster.of(self.tally, self.standard)
        return self.tally.memo[key]

    @property
    def counted(self) -> np.ndarray:
        """Whether each group enters the criteria."""
        return self.roster.counted

    @cached_property
    def _rates(self) -> GroupRates:
        """By rate and group, with everyone as one more group: the cost lies in the number of NumPy calls."""
        self.task.require_decisions("A rate")
        rates = GroupRates.of(rate_sums(self.counts, labelled=self.tally.labelled).with_pooled())
        if by_case := self.counts.by_case:
            return replace(rates, effective_size=rates.denominator / by_case.design_effects)
        if self.with_unknown is None and not self.standard.selective_outcomes:
            return rates
        # Without outcomes, every rate but selection is undefined.
        unlabelled = GroupRates.of(rate_sums(self.of_everyone.counts, labelled=False).with_pooled())
        from_outcomes = np.array(
            [[row.needs_outcomes and self._is_knowable(name)] for name, row in RATES.items()]
        )
        return GroupRates(
            *(
                np.where(from_outcomes, *(getattr(one, part.name) for one in (rates, unlabelled)))
                for part in fields(GroupRates)
            )
        )

    def _is_knowable(self, rate: str) -> bool:
        """With selective outcomes, a rate can be known only if it needs none or is among the selected."""
        if not self.standard.selective_outcomes:
            return True
        return not RATES[rate].needs_outcomes or RATES[rate].among == Who.SELECTED

    @cached_property
    def _shown(self) -> list[dict[str, Rate]]:
        return self._work_out_shown()

    def _work_out_shown(self) -> list[dict[str, Rate]]:
        if self.task == AMOUNTS:
            alpha, each = self.standard.alpha, []
            for name in MEANS:
                means = self._people_for(name).means
                assert means is not None
                each.append(
                    shown_means(means.by_group[name], alpha) + shown_means(means.overall[name], alpha)
                )
            return [dict(zip(MEANS, column, strict=True)) for column in zip(*each, strict=True)]
        every, columns = self._rates.rates(self.standard.alpha), len(self.tally.keys) + 1
        shown = [dict(zip(RATES, every[column::columns], strict=True)) for column in range(columns)]
        for name in self.measured if self.is_estimated else ():
            for rates, ranged in zip(shown, self.by_group[name].rates(self.standard.alpha), strict=False):
                rates[name] = ranged
        return shown

    @cached_property
    def by_group(self) -> dict[str, GroupRates]:
        rates = {name: self._rates[index, :-1] for index, name in enumerate(RATES)}
        for name in self.measured:
            counts = (self.with_unknown or self).counts if name == self.task.parity_rate else self.counts
            if counts.estimates is not None:
                rates[name] = RangedRates.around(rates[name], *counts.estimates.rate(name))
        return rates

    @property
    def is_estimated(self) -> bool:
        """Whether the groups are known only as probabilities. Every interval then spans several estimators."""
        return self.tally.estimators is not None

    def measure(self, name: str) -> GroupRates | GroupMeans:
        """A rate or a mean, by group."""
        means = self._people_for(name).means
        return means.by_group[name] if means is not None and name in MEANS else self.by_group[name]

    @cached_property
    def paired(self) -> PairedTest | None:
        """Where the rows are versions of cases, what takes the differences between the groups."""
        if self.counts.by_case is None:
            return None
        measure, unanswered = (
            self.measure(self.task.parity_rate),
            for_groups(self.standard.unscored, self.tally.keys),
        )
        return PairedTest(
            self.counts.by_case, self.tally.names, measure, unanswered, self.standard, self.tolerance
        )

    def suppressed(self, rate: str) -> np.ndarray:
        """Whether a document withholds each group's figure."""
        return np.zeros(len(self.tally.keys), dtype=bool)

    def _people_for(self, name: str) -> Tally:
        return self.of_everyone.tally if name == self.task.parity_rate else self.tally

    @property
    def overall(self) -> dict[str, Rate]:
        return self._shown[-1]

    @cached_property
    def groups(self) -> tuple[GroupResult, ...]:
        impact = (NO_RATIO,) * len(self.tally.keys)
        if self.task.has_ratios:
            impact = self.impact(np.zeros(len(impact), dtype=bool), self.standard).ratios
        columns = self.tally.keys, self.tally.names, self._shown[:-1], impact, self.counted.tolist()
        vague = np.broadcast_to(self.roster.eligibility.vague, len(impact)).tolist()
        return tuple(
            GroupResult(key, name, rates[self.task.parity_rate].of, rates, ratio, counted, too_vague)
            for key, name, rates, ratio, counted, too_vague in zip(*columns, vague, strict=True)
        )

    def impact(self, excluded: np.ndarray, standard: Standard) -> ImpactRatios:
        """The impact ratios of the groups that are not `excluded`."""
        benefit = self.by_group["selection_rate"].beneficial(adverse=self.adverse)
        benefit = replace(benefit, rate=np.where(excluded, np.nan, benefit.rate))
        return impact_ratios(benefit, self.tally.names, self.roster.eligibility, standard)

    @property
    def left_out(self) -> tuple[GroupResult, ...]:
        return tuple(group for group in self.groups if not group.counted)

    @property
    def reference(self) -> GroupResult | None:
        return None if self.roster.reference is None else self.groups[self.roster.reference]

    @property
    def chosen_position(self) -> int | None:
        """The position of the reference among the groups, if the user chose it."""
        return None if self.standard.reference is None else self.roster.reference

    @property
    def chosen_reference(self) -> str | None:
        """The name of the reference, if the user chose it."""
        position = self.chosen_position
        return None if position is None else self.tally.names[position]

    @property
    def people(self) -> float:
        return self.of_everyone.tally.people

    @property
    def people_with_outcome(self) -> float:
        return float(self.tally.totals[0].sum()) if self.tally.labelled else 0.0

    @property
    def treats_all_alike(self) -> bool:
        """Whether everybody or nobody is selected, or all get one amount, which would meet any criterion."""
        if self.task == AMOUNTS:
            lowest, highest = self.of_everyone.tally.score_range
            return lowest == highest
        return self.overall["selection_rate"].value in (0, 1)

    def group(self, name: str | None) -> GroupResult:
        return next(group for group in self.groups if group.name == name)

    @property
    def criteria(self) -> Mapping[Criterion, Gap]:
        return _Criteria(self._gap, self.task.criteria)

    @property
    def parity_hides_ratio(self) -> bool:
        """Whether demographic parity holds although four fifths fails, as it can where the good result is rare."""
        return (
            self.criteria[Criterion.DEMOGRAPHIC_PARITY].verdict == Verdict.HOLDS
            and self.criteria[Criterion.FOUR_FIFTHS].verdict == Verdict.FAILS
        )

    @property
    def bad_result_is_rare(self) -> bool:
        selection = self.overall.get("selection_rate")
        if selection is None or selection.value is None:
            return False
        return (selection.value if self.adverse else 1 - selection.value) < RARE_HARM

    def lacks(self, criterion: Criterion) -> str | None:
        """What the table would need for this criterion: "outcomes", "scores", or another kind of result."""
        if criterion not in self.task.criteria:
            return f"{task_of(criterion).result}s"
        if criterion.definition.needs_outcomes and not self.tally.labelled:
            return "outcomes"
        if criterion.needs_scores and self.is_estimated:
            return "each person's group"
        return "scores" if criterion.needs_scores and self.tally.decisions_only else None

    @property
    def has_usable_outcomes(self) -> bool:
        """Whether there are outcomes that can show how often the decisions are wrong."""
        return self.tally.labelled and not (
            self.standard.seen_in_training or self.standard.selective_outcomes
        )

    def withholds(self, criterion: Criterion) -> bool:
        """Whether the criterion needs outcomes, and those in the table cannot judge it."""
        if self.lacks(criterion) or not criterion.definition.needs_outcomes:
            return False
        return self.standard.seen_in_training or not all(
            map(self._is_knowable, criterion.rates(adverse=self.adverse))
        )

    def judges(self, criterion: Criterion) -> bool:
        if self.paired:
            return criterion == self.task.parity
        return not (self.lacks(criterion) or self.withholds(criterion))

    @cached_property
    def _gaps(self) -> dict[Criterion, Gap]:
        return {}

    def _gap(self, criterion: Criterion) -> Gap:
        if criterion not in self._gaps:
            self._gaps[criterion] = self._work_out_gap(criterion)
        return self._gaps[criterion]

    def _work_out_gap(self, criterion: Criterion) -> Gap:
        return self.gap_among(criterion, self.roster.eligibility)

    def gap_among(self, criterion: Criterion, eligibility: Eligibility) -> Gap:
        """The criterion, judged on the groups that are eligible."""
        if self.paired:
            return self._paired_gap(self.paired, criterion, eligibility)
        gap = self.scaled_gap(criterion, eligibility) if self.judges(criterion) else Gap()
        if not criterion.needs_scores and self.treats_all_alike:
            gap = replace(gap, verdict=Verdict.UNDEFINED)
        if self.is_estimated:
            return gap.unsettled()
        return allowing_for_unscored(gap, criterion, self.tally, self.standard, self.roster, self.measure)

    def _paired_gap(self, test: PairedTest, criterion: Criterion, eligibility: Eligibility) -> Gap:
        """A ratio is not taken within the cases, so it has its figure and no verdict."""
        if self.lacks(criterion):
            return Gap()
        if not self.judges(criterion):
            return replace(self.scaled_gap(criterion, eligibility), verdict=Verdict.UNDEFINED)
        gap = test.gap(self.task.parity_rate, eligibility, self.chosen_position)
        return replace(gap, verdict=Verdict.UNDEFINED) if self.treats_all_alike else gap

    def scaled_gap(self, criterion: Criterion, eligibility: Eligibility, scale: float = 1.0) -> Gap:
        """The criterion as it would be judged on `scale` times the people, at the same rates."""
        standard, rates = self.standard, criterion.rates(adverse=self.adverse)
        match criterion.definition.compared_by:
            case "difference":
                return judge(
                    {rate: self.measure(rate).scaled(scale) for rate in rates},
                    self.tally.names,
                    tolerance=self.tolerance,
                    alpha=standard.alpha,
                    eligibility=eligibility,
                    reference=self.chosen_position,
                )
            case "ratio":
                (rate,), harm = rates, criterion.definition.of_bad_result
                return (judge_harm if harm else judge_ratio)(
                    rate,
                    self.by_group[rate].beneficial(adverse=self.adverse != harm).scaled(scale),
                    self.tally.names,
                    min_ratio=standard.min_ratio,
                    alpha=standard.alpha,
                    eligibility=eligibility,
                    reference=self.chosen_position,
                )
            case "difference at the same score":
                return judge_calibration(
                    self.tally,
                    eligibility=eligibility,
                    tolerance=self.tolerance,
                    alpha=standard.alpha,
                    scale=scale,
                )

    def versus_reference(self, rate: str | None = None) -> tuple[Versus, ...]:
        """Each group against the reference, by default in what it gets.

        A ratio of beneficial decisions holds from `min_ratio` up, and any other up to the inverse of that.
        Amounts have no ratio.
        """
        rate, reference = rate or self.task.parity_rate, self.roster.reference
        if reference is None:
            return (Versus(),) * len(self.groups)
        found = self._versus(rate, reference)
        if self.is_estimated:
            found = tuple(one.unsettled() for one in found)
        memorized = self.standard.seen_in_training and MEASURES[rate].weighs_errors
        return tuple(one.without_verdicts() for one in found) if memorized or self.treats_all_alike else found

    def _versus(self, rate: str, reference: int) -> tuple[Versus, ...]:
        standard, selecting = self.standard, rate == self.task.parity_rate
        rates = self.measure(rate)
        if self.paired and selecting:
            apart = self.paired.versus(reference)
        else:
            apart = differences(rates, reference, tolerance=self.tolerance, alpha=standard.alpha)
        if isinstance(rates, GroupMeans):
            return tuple(map(Versus, apart))
        over = ratios(
            rates.beneficial(adverse=selecting and self.adverse),
            reference,
            least=standard.min_ratio,
            most=inf if selecting else 1 / standard.min_ratio,
            alpha=standard.alpha,
        )
        if self.paired:
            over = [replace(ratio, verdict=Verdict.UNDEFINED) for ratio in over]
        return tuple(map(Versus, apart, over))

    @property
    def score_differences(self) -> list[Estimate]:
        """Each group's standardized mean difference of scores from the reference, among all who have a score."""
        tally, reference = self.of_everyone.tally, self.roster.reference
        if reference is None or self.is_estimated:
            return [Estimate(None, None, None)] * len(self.groups)
        key = ("score differences", reference, self.standard.alpha)
        if key not in tally.memo:
            tally.memo[key] = standardized_differences(tally, reference, alpha=self.standard.alpha)
        return tally.memo[key]

    @cached_property
    def exposure(self) -> list[Estimate]:
        """In a ranking each group's mean exposure, with or without an outcome. Otherwise nothing."""
        if (means := self.of_everyone.tally.exposure) is None:
            return []
        figures = np.clip([means.value, *means.limits(self.standard.alpha)], 0, 1)
        return [Estimate(*map(defined, group)) for group in figures.T]

    def along(self, tops: np.ndarray) -> Along:
        """In a ranking, each group's part of these tops."""
        return Along.at(self.of_everyone.tally, tops)

    @cached_property
    def controlled(self) -> Controlled | None:
        return self.controls.adjust(self.policy, self.roster.reference) if self.controls else None


class _Criteria(Mapping[Criterion, Gap]):
    """The criteria for this kind of result, each judged when it is first looked up. Any other is undefined."""

    def __init__(self, gap: Callable[[Criterion], Gap], own: tuple[Criterion, ...]) -> None:
        self._gap, self._own = gap, own

    def __getitem__(self, name: Criterion) -> Gap:
        if name not in _BY_NAME:
            raise KeyError(name)
        return self._gap(_BY_NAME[name])

    def __iter__(self) -> Iterator[Criterion]:
        return iter(self._own)

    def __len__(self) -> int:
        return len(self._own)

    def __repr__(self) -> str:
        return repr(dict(self))
