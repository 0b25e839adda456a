"""An audit: every group's rates, the three criteria and the cautions, at one threshold or policy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError, listed
from fairdash.metrics.criteria import Gap, Verdict, compared_rates, judge
from fairdash.metrics.intervals import ALPHA, SMALL_GROUP, ratios_to_highest
from fairdash.metrics.rates import RATES, Estimate, GroupRates, Rate, defined, shares
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Counts, Tally
from fairdash.policy import GroupKey, Policy
from fairdash.settings import Criterion

FOUR_FIFTHS = 0.8


def below_four_fifths(ratio: float | None) -> bool | None:
    # The margin keeps 32/100 over 40/100, which floats make 0.7999..., at exactly four fifths.
    return None if ratio is None else ratio < FOUR_FIFTHS - 1e-9


@dataclass(frozen=True)
class GroupResult:
    """`n` counts people. `impact_ratio` is the group's rate of beneficial decisions over the highest one."""

    key: GroupKey
    name: str
    n: float
    rates: dict[str, Rate]
    impact_ratio: Estimate


@dataclass(frozen=True, eq=False)
class Audit:
    """The result of an audit. `basis` says which people it was measured on.

    Where some people have no outcome, `parity_of_all` is the gap in selection rates with them included.
    """

    groups: tuple[GroupResult, ...]
    overall: dict[str, Rate]
    criteria: dict[Criterion, Gap]
    policy: Policy
    tolerance: float
    adverse: bool
    tally: Tally = field(repr=False)
    counts: Counts = field(repr=False)
    parity_of_all: Gap | None = None
    basis: str = ""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        tally: Tally,
        policy: Policy | None = None,
        standard: Standard | None = None,
        *,
        tolerance: float = 0.05,
        adverse: bool = False,
        alpha: float = ALPHA,
    ) -> "Audit":
        """Audit at a threshold or policy. A smaller `alpha` makes several audits' intervals hold together."""
        if standard is not None:
            tolerance, adverse, alpha = standard.tolerance, standard.adverse, standard.alpha
        policy = policy or Policy.single(tally.default_threshold)
        counts = tally.counts(policy)
        by_group = shares(counts, labelled=tally.labelled)
        pooled = Counts(*(cells.sum(axis=0) for cells in (counts.people, counts.weight, counts.squared)))
        # All intervals in one pass, since the cost lies in the number of NumPy calls.
        every = GroupRates.joined(
            [*by_group.values(), *shares(pooled, labelled=tally.labelled).values()]
        ).rates(alpha)
        size = len(tally.keys)
        selection = by_group["selection_rate"]
        benefit = 1 - selection.rate if adverse else selection.rate
        ratios = ratios_to_highest(benefit, selection.effective_size, alpha).T.tolist()
        groups = tuple(
            GroupResult(
                key=key,
                name=tally.names[index],
                n=float(selection.denominator[index]),
                rates=dict(zip(RATES, every[index : size * len(RATES) : size], strict=True)),
                impact_ratio=Estimate(*map(defined, ratios[index])),
            )
            for index, key in enumerate(tally.keys)
        )
        criteria = {
            criterion: judge(
                {name: by_group[name] for name in compared_rates(criterion, adverse=adverse)},
                tally.names,
                tolerance=tolerance,
                alpha=alpha,
            )
            for criterion in Criterion
        }
        overall = dict(zip(RATES, every[size * len(RATES) :], strict=True))
        parity, of_all = Criterion.DEMOGRAPHIC_PARITY, None
        if tally.with_unknown is not None:
            # Often only those who were selected have an outcome, and among them every group looks alike.
            of_all = cls.of(tally.with_unknown, policy, tolerance=tolerance, alpha=alpha).criteria[parity]
            if criteria[parity].verdict not in (of_all.verdict, Verdict.UNDEFINED):
                criteria[parity] = replace(criteria[parity], verdict=Verdict.INCONCLUSIVE)
        return cls(groups, overall, criteria, policy, tolerance, adverse, tally, counts, of_all)

    def at(self, threshold: float | Policy) -> "Audit":
        """The same people audited at another threshold, without reading their rows again."""
        if threshold != threshold:
            raise InputError("The threshold is not a number. Give one on the scale of the scores.")
        policy = threshold if isinstance(threshold, Policy) else Policy.single(threshold)
        moved = Audit.of(self.tally, policy, tolerance=self.tolerance, adverse=self.adverse)
        return replace(moved, basis=self.basis)

    @property
    def standard(self) -> Standard:
        return Standard(tolerance=self.tolerance, adverse=self.adverse)

    @property
    def people(self) -> float:
        return self.overall["selection_rate"].of

    @property
    def treats_all_alike(self) -> bool:
        """Whether everybody or nobody is selected, which meets any criterion."""
        return self.overall["selection_rate"].value in (0, 1)

    def group(self, name: str | None) -> GroupResult:
        return next(group for group in self.groups if group.name == name)

    def gap_among_large(self, criterion: Criterion) -> float | None:
        """The gap without rates that rest on few people. None unless leaving them out narrows it."""
        spreads = []
        for name in compared_rates(criterion, adverse=self.adverse):
            rates = [
                group.rates[name].value or 0 for group in self.groups if group.rates[name].of >= SMALL_GROUP
            ]
            spreads += [max(rates) - min(rates)] if len(rates) > 1 else []
        return max(spreads) if spreads and max(spreads) < (self.criteria[criterion].gap or 0) else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self._cautions(), *self.notes, *self.tally.notes)

    def _cautions(self) -> Iterator[str]:
        if (of_all := self.parity_of_all) and of_all.gap is not None:
            yield (
                "These figures leave out people with no outcome, which skews them if outcomes are known mainly "
                f"for those selected. With those people, the gap in demographic parity is {100 * of_all.gap:.1f} "
                f'points, with the verdict "{of_all.verdict}". To audit everyone, name no outcome column.'
            )
        if self.treats_all_alike:
            who = "Everybody" if self.overall["selection_rate"].value else "Nobody"
            yield f"{who} is selected, so gaps of 0 say nothing about the model. Try another threshold."
        right, wrong = self.overall["true_positive_rate"].high, self.overall["false_positive_rate"].low
        if right is not None and wrong is not None and right < wrong:
            yield (
                "People with a negative outcome are selected more often than those with a positive one, so these "
                "figures are probably the wrong way round. Check which outcome a high score predicts (--positive)."
            )
        if len(self.groups) < 2:
            yield "There is only one group, so there is nothing to compare."
        if empty := [group.name for group in self.groups if not group.n]:
            yield f"Nobody from {listed(empty)} is among these people, so no criterion can be said to hold."
        for rate, outcome in (("true_positive_rate", "positive"), ("false_positive_rate", "negative")):
            lacking = [group.name for group in self.groups if group.n and not group.rates[rate].of]
            if lacking and self.tally.labelled:
                yield (
                    f"Nobody in {listed(lacking)} has a {outcome} outcome, so their {rate.replace('_', ' ')} "
                    "is undefined. It is left out of the gaps that use it, which then cannot be said to hold."
                )
        if small := [group.name for group in self.groups if 0 < group.n < SMALL_GROUP]:
            yield f"Fewer than {SMALL_GROUP} people are in {listed(small)}, so their rates are uncertain."
        if self.policy.randomized:
            yield "Some decisions are drawn by lottery, so these are the expected rates."

    def to_dict(self) -> dict[str, Any]:
        """The audit as plain data, ready for JSON. Undefined figures are None."""
        threshold = self.policy.threshold
        return {
            "rows": self.tally.rows,
            "people": _whole(self.people),
            "basis": self.basis,
            "threshold": threshold if threshold is not None and isfinite(threshold) else None,
            "tolerance": self.tolerance,
            "adverse": self.adverse,
            "overall": {name: rate.to_dict() for name, rate in self.overall.items()},
            "groups": [
                {
                    "group": dict(zip(self.tally.columns, group.key, strict=True)),
                    "name": group.name,
                    "n": _whole(group.n),
                    **{name: rate.to_dict() for name, rate in group.rates.items()},
                    "impact_ratio": {
                        **group.impact_ratio.to_dict(),
                        "below_four_fifths": below_four_fifths(group.impact_ratio.value),
                    },
                }
                for group in self.groups
            ],
            "criteria": {criterion.value: gap.to_dict() for criterion, gap in self.criteria.items()},
            "warnings": list(self.warnings),
        }

    def to_frame(self) -> pd.DataFrame:
        """One row per group: `n`, and each figure with its `_low` and `_high` limit."""
        rows = [
            {"n": _whole(group.n), **flatten({**group.rates, "impact_ratio": group.impact_ratio})}
            for group in self.groups
        ]
        index = pd.MultiIndex.from_tuples(self.tally.keys, names=self.tally.columns)
        return pd.DataFrame(rows, index=index if index.nlevels > 1 else index.get_level_values(0))


def flatten(estimates: Mapping[str, Estimate]) -> dict[str, float]:
    """Three numbers per figure: `name`, `name_low` and `name_high`; NaN where undefined."""
    return {
        name + suffix: np.nan if number is None else number
        for name, estimate in estimates.items()
        for suffix, number in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high))
    }


def _whole(people: float) -> float:
    return round(people) if abs(people - round(people)) < 1e-6 else people
