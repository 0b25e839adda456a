"""An audit: every group's rates, the criteria and the cautions, at one threshold or policy."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import inf, isfinite, isnan
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from fairdash.criteria import AMOUNT_CRITERIA, CORE_CRITERIA, DECISION_CRITERIA, MEANS, Criterion
from fairdash.errors import InputError, NeedsDecisionsError
from fairdash.metrics.calibration import judge_calibration
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.controls import Controlled, Controls
from fairdash.metrics.criteria import Gap, Verdict, judge, judge_harm, judge_ratio
from fairdash.metrics.eligibility import Eligibility, known_groups
from fairdash.metrics.impact_ratios import NO_RATIO, ImpactRatios, impact_ratios
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.ranking import Along
from fairdash.metrics.rates import RATES, Estimate, GroupRates, Rate, defined, rate_sums, shown_means
from fairdash.metrics.reference import Roster, Versus, differences, ratios, standardized_differences
from fairdash.metrics.same_prediction import SamePrediction
from fairdash.metrics.selective_outcomes import has_selective_outcomes
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Counts, Tally
from fairdash.metrics.unscored import allowing_for_unscored
from fairdash.notes import by_severity, with_flags
from fairdash.policy import GroupKey, Policy

if TYPE_CHECKING:
    from fairdash.metrics.breakdown.breakdown import Breakdown
    from fairdash.metrics.breakdown.division import Division

FOUR_FIFTHS = 0.8
_BY_NAME = {criterion.value: criterion for criterion in Criterion}
_NO_ERROR_RATES = ("selection_rate", "base_rate", "mean_prediction", "mean_outcome")
MOST_GROWTH = 10
"""Nobody will gather more than so many times the people, so no larger number is named."""
RARE_HARM = 0.2
"""Where a smaller share gets the bad result, a gap in points or in the good result hides a large harm ratio."""


def below_four_fifths(ratio: float | None) -> bool | None:
    # The margin keeps 32/100 over 40/100, which floats make 0.7999..., at exactly four fifths.
    return None if ratio is None else ratio < FOUR_FIFTHS - 1e-9


@dataclass(frozen=True)
class GroupResult:
    """`n` counts people. `impact_ratio` is the group's rate of beneficial decisions over the benchmark's.

    `counted` says whether the group is known and large enough to set a gap.
    """

    key: GroupKey
    name: str
    n: float
    rates: dict[str, Rate]
    impact_ratio: Estimate
    counted: bool


@dataclass(frozen=True, eq=False)
class Audit:
    """The result of an audit. `basis` says which people it was measured on. Figures are worked out on first use.

    Where some people have no outcome, `with_unknown` audits the decisions with them included. Group sizes,
    selection and the mean prediction come from it, while `tally` and `counts` hold those with an outcome.

    An audit of amounts is `numeric`. It has means where another has rates, and criteria of its own.

    What needs the rows comes as functions: to `divide` the people, to `separate` the attributes, and for the
    `notes_at` another policy.
    """

    policy: Policy
    standard: Standard
    tally: Tally = field(repr=False)
    counts: Counts = field(repr=False)
    with_unknown: "Audit | None" = field(default=None, repr=False)
    controls: Controls | None = field(default=None, repr=False)
    divide: "Callable[[], Division] | None" = field(default=None, repr=False)
    basis: str = ""
    notes: tuple[str, ...] = ()
    same_prediction: SamePrediction | None = field(default=None, repr=False)
    separate: "Callable[[Audit], tuple[Audit, ...]] | None" = field(default=None, repr=False)
    notes_at: Callable[[Policy], tuple[str, ...]] | None = field(default=None, repr=False)

    @classmethod
    def of(cls, tally: Tally, policy: Policy, standard: Standard) -> "Audit":
        if not standard.selective_outcomes and has_selective_outcomes(tally, policy):
            standard = replace(standard, selective_outcomes=True)
        with_unknown = cls.of(tally.with_unknown, policy, standard) if tally.with_unknown else None
        audit = cls(policy, standard, tally, tally.counts(policy), with_unknown)
        _ = audit.roster  # A reference that is not among the groups is refused now.
        return audit

    def at(self, threshold: float | Policy) -> "Audit":
        """The same people audited at another threshold, or in a ranking at another K. Only controls read rows."""
        if self.numeric:
            raise NeedsDecisionsError("A threshold")
        if threshold != threshold:
            raise InputError("The threshold is not a number. Give one on the scale of the scores.")
        if self.policy.at_most is not None and not isinstance(threshold, Policy):
            raise InputError("These scores were turned into places. Audit again with the other `threshold`.")
        rule = Policy.best if self.policy.ranked else Policy.single
        policy = threshold if isinstance(threshold, Policy) else rule(threshold)
        audit = Audit.of(self.tally, policy, self.standard)
        kept = {name: getattr(self, name) for name in ("controls", "divide", "separate", "notes_at", "basis")}
        return replace(audit, notes=self.notes_at(policy) if self.notes_at else (), **kept)

    def judged_by(self, standard: Standard) -> "Audit":
        """The same decisions under another standard."""
        return replace(
            self, standard=standard, with_unknown=self.with_unknown and self.with_unknown.judged_by(standard)
        )

    @property
    def tolerance(self) -> float:
        return self.standard.tolerance

    @property
    def adverse(self) -> bool:
        return self.standard.adverse

    @property
    def numeric(self) -> bool:
        return self.tally.means is not None

    @property
    def core(self) -> tuple[Criterion, ...]:
        """The three criteria that come first."""
        return AMOUNT_CRITERIA if self.numeric else CORE_CRITERIA

    @property
    def parity(self) -> Criterion:
        """The criterion that needs no outcomes: that the groups get alike."""
        return self.core[0]

    @property
    def parity_rate(self) -> str:
        return self.parity.definition.rates[0]

    @property
    def measured(self) -> tuple[str, ...]:
        """The names of the rates or means that these people have."""
        return (MEANS if self.numeric else RATES) if self.tally.labelled else (self.parity_rate,)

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
        if self.numeric:
            raise NeedsDecisionsError("A rate")
        rates = GroupRates.of(rate_sums(self.counts, labelled=self.tally.labelled).with_pooled())
        if self.with_unknown is None and not self.standard.selective_outcomes:
            return rates
        # Without outcomes, every rate but selection is undefined.
        unlabelled = GroupRates.of(rate_sums(self.of_everyone.counts, labelled=False).with_pooled())
        from_outcomes = np.array([[name != "selection_rate" and self._is_knowable(name)] for name in RATES])
        return GroupRates(
            *(
                np.where(from_outcomes, *(getattr(one, part.name) for one in (rates, unlabelled)))
                for part in fields(GroupRates)
            )
        )

    def _is_knowable(self, rate: str) -> bool:
        """Of the rates that need outcomes, only precision needs no more than those of the selected."""
        return rate in ("selection_rate", "precision") or not self.standard.selective_outcomes

    @cached_property
    def _shown(self) -> list[dict[str, Rate]]:
        return self._work_out_shown()

    def _work_out_shown(self) -> list[dict[str, Rate]]:
        if self.numeric:
            alpha, each = self.standard.alpha, []
            for name in MEANS:
                means = self._people_for(name).means
                assert means is not None
                each.append(
                    shown_means(means.by_group[name], alpha) + shown_means(means.overall[name], alpha)
                )
            return [dict(zip(MEANS, column, strict=True)) for column in zip(*each, strict=True)]
        every, columns = self._rates.rates(self.standard.alpha), len(self.tally.keys) + 1
        return [dict(zip(RATES, every[column::columns], strict=True)) for column in range(columns)]

    @cached_property
    def by_group(self) -> dict[str, GroupRates]:
        return {name: self._rates[index, :-1] for index, name in enumerate(RATES)}

    def largest_groups(self, most: int, among: Iterable[int] | None = None) -> list[int]:
        """The positions, in order, of the `most` groups with the most people. A chosen reference is one."""
        positions = range(len(self.groups)) if among is None else among
        groups, chosen = self.groups, self.chosen_reference
        return sorted(sorted(positions, key=lambda at: (groups[at].name != chosen, -groups[at].n))[:most])

    def measure(self, name: str) -> GroupRates | GroupMeans:
        """A rate or a mean, by group."""
        means = self._people_for(name).means
        return means.by_group[name] if means is not None and name in MEANS else self.by_group[name]

    def suppressed(self, rate: str) -> np.ndarray:
        """Whether a document withholds each group's figure."""
        return np.zeros(len(self.tally.keys), dtype=bool)

    def _people_for(self, name: str) -> Tally:
        return self.of_everyone.tally if name == self.parity_rate else self.tally

    @property
    def overall(self) -> dict[str, Rate]:
        return self._shown[-1]

    @cached_property
    def groups(self) -> tuple[GroupResult, ...]:
        impact = (NO_RATIO,) * len(self.tally.keys)
        if not self.numeric:
            impact = self.impact(np.zeros(len(impact), dtype=bool), self.standard).ratios
        columns = self.tally.keys, self.tally.names, self._shown[:-1], impact, self.counted.tolist()
        return tuple(
            GroupResult(key, name, rates[self.parity_rate].of, rates, ratio, counted)
            for key, name, rates, ratio, counted in zip(*columns, strict=True)
        )

    def impact(self, excluded: np.ndarray, standard: Standard) -> ImpactRatios:
        """The impact ratios of the groups that are not `excluded`."""
        benefit = self.by_group["selection_rate"].beneficial(adverse=self.adverse)
        benefit = replace(benefit, rate=np.where(excluded, np.nan, benefit.rate))
        return impact_ratios(benefit, self.tally.names, self.roster.eligibility, standard)

    @property
    def left_out(self) -> tuple[GroupResult, ...]:
        return tuple(group for group in self.groups if not group.counted)

    def standing(self, group: GroupResult) -> str:
        """What follows the name of a group that is left out, in a chart or table."""
        if group.counted:
            return ""
        return " (small group)" if known_groups([group.key])[0] else " (not in the criteria)"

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
        return self.overall[self.parity_rate].of

    @property
    def people_with_outcome(self) -> float:
        return float(self.tally.totals[0].sum()) if self.tally.labelled else 0.0

    @property
    def treats_all_alike(self) -> bool:
        """Whether everybody or nobody is selected, or all get one amount, which would meet any criterion."""
        if self.numeric:
            lowest, highest = self.of_everyone.tally.score_range
            return lowest == highest
        return self.overall["selection_rate"].value in (0, 1)

    def group(self, name: str | None) -> GroupResult:
        return next(group for group in self.groups if group.name == name)

    @property
    def criteria(self) -> Mapping[Criterion, Gap]:
        return _Criteria(self._gap, AMOUNT_CRITERIA if self.numeric else DECISION_CRITERIA)

    @property
    def parity_hides_ratio(self) -> bool:
        """Whether demographic parity holds although four fifths fails, as it can where the good result is rare."""
        return (
            self.criteria[Criterion.DEMOGRAPHIC_PARITY].verdict == Verdict.HOLDS
            and self.criteria[Criterion.FOUR_FIFTHS].verdict == Verdict.FAILS
        )

    @property
    def bad_result_is_rare(self) -> bool:
        selected = None if self.numeric else self.overall["selection_rate"].value
        return selected is not None and (selected if self.adverse else 1 - selected) < RARE_HARM

    def lacks(self, criterion: Criterion) -> Literal["outcomes", "scores", "amounts", "decisions"] | None:
        """What the table would need for this criterion to be measured at all."""
        if criterion.definition.of_amounts != self.numeric:
            return "decisions" if self.numeric else "amounts"
        if criterion.definition.needs_outcomes and not self.tally.labelled:
            return "outcomes"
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
        gap = self._judge(criterion, eligibility) if self.judges(criterion) else Gap()
        if not criterion.needs_scores and self.treats_all_alike:
            gap = replace(gap, verdict=Verdict.UNDEFINED)
        return allowing_for_unscored(gap, self, criterion)

    def _judge(self, criterion: Criterion, eligibility: Eligibility, scale: float = 1.0) -> Gap:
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

    def people_to_settle(self, criterion: Criterion) -> float | None:
        """About how many more people, in the same mix and at the same rates, would end an `inconclusive`.

        None where it would take over ten times the people, or a group cannot be measured.
        """
        gap = self.criteria[criterion]
        compared = np.array(
            [any(name in names for names in gap.compared.values()) for name in self.tally.names]
        )

        def settled(growth: float) -> bool:
            eligibility = Eligibility(self.standard.min_group / (1 + growth), compared)
            return self._judge(criterion, eligibility, 1 + growth).verdict in (Verdict.HOLDS, Verdict.FAILS)

        if gap.verdict != Verdict.INCONCLUSIVE or gap.unscored or not settled(MOST_GROWTH):
            return None
        too_few, enough = 0.01, float(MOST_GROWTH)
        for _ in range(8):
            middle = (too_few * enough) ** 0.5
            too_few, enough = (too_few, middle) if settled(middle) else (middle, enough)
        return enough * self.people

    def versus_reference(self, rate: str | None = None) -> tuple[Versus, ...]:
        """Each group against the reference, by default in what it gets.

        A ratio of beneficial decisions holds from `min_ratio` up, and any other up to the inverse of that.
        Amounts have no ratio.
        """
        rate, reference = rate or self.parity_rate, self.roster.reference
        if reference is None:
            return (Versus(),) * len(self.groups)
        found = self._versus(rate, reference)
        memorized = self.standard.seen_in_training and rate not in _NO_ERROR_RATES
        return tuple(one.without_verdicts() for one in found) if memorized or self.treats_all_alike else found

    def _versus(self, rate: str, reference: int) -> tuple[Versus, ...]:
        standard, selecting = self.standard, rate == self.parity_rate
        rates = self.measure(rate)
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
        return tuple(map(Versus, apart, over))

    @property
    def score_differences(self) -> list[Estimate]:
        """Each group's standardized mean difference of scores from the reference, among all who have a score."""
        tally, reference = self.of_everyone.tally, self.roster.reference
        if reference is None:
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

    @cached_property
    def attributes(self) -> tuple["Audit", ...]:
        """Where the groups cross several attributes, the audit by each alone."""
        return self.separate(self) if self.separate and len(self.tally.columns) > 1 else ()

    @cached_property
    def breakdown(self) -> "Breakdown | None":
        """The same audit by segment, period and stage, where any of those was asked for."""
        return None if self.divide is None else self.divide().breakdown(self)

    @property
    def cautions(self) -> tuple[str, ...]:
        """The warnings for a screen: the most severe first, and without the names of options."""
        return by_severity((*cautions_of(self), *self.notes, *self.tally.notes))

    @property
    def warnings(self) -> tuple[str, ...]:
        return with_flags((*self.cautions, *(self.controlled.notes if self.controlled else ())))

    def to_dict(self) -> dict[str, Any]:
        """The audit as plain data, ready for JSON. Undefined figures are None."""

        def named(group: Any) -> dict[str, Any]:
            return {"group": dict(zip(self.tally.columns, group.key, strict=True)), "name": group.name}

        threshold = self.policy.cut
        compared = zip(self.groups, self.versus_reference(), self.score_differences, strict=True)
        content: dict[str, Any] = {
            "rows": self.of_everyone.tally.rows,
            "people": _whole(self.people),
            "basis": self.basis,
            "threshold": threshold if threshold is not None and isfinite(threshold) else None,
            "tolerance": self.tolerance,
            "min_ratio": self.standard.min_ratio,
            "min_group": self.standard.min_group,
            "adverse": self.adverse,
            "reference": self.reference and self.reference.name,
            "overall": {name: rate.to_dict() for name, rate in self.overall.items()},
            "groups": [
                {
                    **named(group),
                    "n": _whole(group.n),
                    **{name: rate.to_dict() for name, rate in group.rates.items()},
                    "impact_ratio": {
                        **group.impact_ratio.to_dict(),
                        "below_four_fifths": below_four_fifths(group.impact_ratio.value),
                    },
                    "versus_reference": {
                        "difference": versus.difference.to_dict(),
                        "ratio": versus.ratio.to_dict(),
                        "standardized_mean_difference": scores.to_dict(),
                    },
                }
                for group, versus, scores in compared
            ],
            "left_out": [{**named(group), "n": _whole(group.n)} for group in self.left_out],
            "criteria": {criterion.value: gap.to_dict() for criterion, gap in self.criteria.items()},
            "warnings": list(self.warnings),
        }
        if self.policy.top is not None:
            content["top"] = _whole(self.policy.top)
        for entry, exposure in zip(content["groups"], self.exposure, strict=False):
            entry["exposure"] = exposure.to_dict()
        if self.numeric:
            content["numeric"] = True
            for name in AMOUNT_CRITERIA[1:]:
                for entry, found in zip(content["groups"], self.versus_reference(name), strict=True):
                    entry["versus_reference"][name.value] = found.difference.to_dict()
        if same := self.same_prediction:
            apart = zip(self.groups, same.versus(self.roster.reference, self.standard.alpha), strict=True)
            content["at_same_prediction"] = {
                "outcome": same.outcome,
                "tolerance": same.tolerance,
                "groups": [
                    {**named(g), "difference": d.to_dict()} for g, d in apart if g is not self.reference
                ],
            }
        if self.controlled:
            content["controlled"] = [
                {
                    **named(group),
                    "people": _whole(group.people),
                    **group.adjusted.to_dict(),
                    "raw": group.raw.to_dict(),
                }
                for group in self.controlled.groups
            ]
        if self.attributes:
            content["attributes"] = [
                {"attribute": a.tally.columns[0], **a.to_dict()} for a in self.attributes
            ]
        if self.breakdown:
            content["warnings"] += with_flags(self.breakdown.notes)
            content |= self.breakdown.to_dict()
        return content

    def to_frame(self) -> pd.DataFrame:
        """One row per group: `n`, and each figure with its `_low` and `_high` limit."""
        rows = [
            {
                "n": _whole(group.n),
                **flatten(group.rates),
                **flatten({} if self.numeric else {"impact_ratio": group.impact_ratio}),
                **flatten({"exposure": self.exposure[at]} if self.exposure else {}),
            }
            for at, group in enumerate(self.groups)
        ]
        index = pd.MultiIndex.from_tuples(self.tally.keys, names=self.tally.columns)
        return pd.DataFrame(rows, index=index if index.nlevels > 1 else index.get_level_values(0))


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


def flatten(estimates: Mapping[str, Estimate]) -> dict[str, float]:
    """Three numbers per figure: `name`, `name_low` and `name_high`; NaN where undefined."""
    return {
        name + suffix: np.nan if number is None else number
        for name, estimate in estimates.items()
        for suffix, number in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high))
    }


def _whole(people: float) -> float | None:
    if isnan(people):
        return None
    return round(people) if abs(people - round(people)) < 1e-6 else people
