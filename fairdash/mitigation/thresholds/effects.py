"""Who pays: what a change of thresholds does to each group, to the gaps and to profit, on the same people."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.outcomes import Outcome
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import compared_rates
from fairdash.metrics.intervals import ALPHA, SMALL_GROUP
from fairdash.metrics.tally import Tally
from fairdash.mitigation.comparison import Change, Word, compare
from fairdash.mitigation.thresholds.costs import Measure
from fairdash.mitigation.thresholds.optimizer import measure_of, single_threshold
from fairdash.policy import Policy
from fairdash.settings import Criterion

# A gap has closed if it narrowed by a point or more. It closed from above if the worst-off group's rise
# made up under a tenth of that.
_CLOSED, _FROM_BELOW = 0.01, 0.1


@dataclass(frozen=True)
class GroupEffect:
    """People who newly get the beneficial decision and who no longer do; under a lottery, on average.

    The qualified among them are those whose outcome merits it; None without outcomes.
    """

    group: str
    people: float
    gained: float
    lost: float
    gained_qualified: float | None
    lost_qualified: float | None


@dataclass(frozen=True)
class LevellingDown:
    """The gap in `criterion` narrowed because `lowered` is worse off, while `unhelped` hardly gained.

    `floor` would level up instead: it is the share of the qualified who got the beneficial decision in
    `lowered` before. It is None where there are no outcomes to tell who is qualified.
    """

    criterion: Criterion
    lowered: str
    unhelped: str
    floor: float | None


@dataclass(frozen=True, eq=False)
class Effect:
    """`values` are the measure before and after. `change` and the gaps have paired 95% intervals.

    `large_gaps` is as in `Comparison`.
    """

    before: Audit
    after: Audit
    measure: Measure
    values: tuple[float, float]
    change: Change
    gaps: dict[Criterion, Change]
    large_gaps: dict[Criterion, Change]
    groups: tuple[GroupEffect, ...]
    levelling_down: LevellingDown | None
    in_lottery: float

    @property
    def gained(self) -> float:
        return sum(group.gained for group in self.groups)

    @property
    def lost(self) -> float:
        return sum(group.lost for group in self.groups)

    def to_dict(self) -> dict[str, Any]:
        before, after = self.values
        return {
            "measure": {"name": self.measure.name, "before": before, "after": after, **self.change.to_dict()},
            "gaps": {criterion.value: change.to_dict() for criterion, change in self.gaps.items()},
            "groups": [vars(group) for group in self.groups],
            "in_lottery": self.in_lottery,
        }


def effect_of(before: Audit, after: Audit, measure: Measure) -> Effect:
    """Compare two audits of the same tally."""
    tally, adverse = after.tally, after.adverse
    policies = before.policy, after.policy
    cells, was, now = _cells(measure.outcomes(tally), *policies)
    compared = compare(cells, was, now, adverse=adverse)
    gaps, large = compared.gaps, compared.large_gaps
    if not tally.labelled:
        undefined = Change(None, None, None, Word.UNDEFINED)
        gaps |= {Criterion.EQUAL_OPPORTUNITY: undefined, Criterion.EQUALIZED_ODDS: undefined}
        large = {name: change for name, change in large.items() if name == Criterion.DEMOGRAPHIC_PARITY}
    return Effect(
        before,
        after,
        measure,
        (measure.value(tally, before.policy), measure.value(tally, after.policy)),
        _mean_change(cells, 100 * (now - was) * measure.selecting[np.array(cells.labels, dtype=int)]),
        gaps,
        large,
        _groups(tally, cells, (was - now) if adverse else (now - was), adverse=adverse),
        _levelling_down(before, after),
        in_lottery(tally, after.policy),
    )


def compare_scenarios(
    analysis: Analysis, scenarios: Mapping[str, Policy], *, baseline: Policy | None = None
) -> dict[str, Effect]:
    """Each scenario against `baseline` (by default the single threshold), all on the same people.

    If any of them was fitted, those are the held-out people. Every audit's `basis` says who they are.
    """
    baseline = Policy.single(single_threshold(analysis)) if baseline is None else baseline
    fitted = [one for one in (baseline, *scenarios.values()) if one.fitted]
    people = analysis.with_settings(policy=fitted[0] if fitted else None).audit
    before, measure = people.at(baseline), measure_of(analysis)
    return {name: effect_of(before, people.at(policy), measure) for name, policy in scenarios.items()}


def in_lottery(tally: Tally, policy: Policy) -> float:
    """How many people's decision depends on a draw."""
    return float(
        sum(
            steps.above(min(rule.thresholds))[0] - steps.above(max(rule.thresholds))[0]
            for pair, rule in zip(tally.steps, tally.rules(policy), strict=True)
            for steps in pair
        )
    )


def _cells(tally: Tally, before: Policy, after: Policy) -> tuple[Dataset, np.ndarray, np.ndarray]:
    """A row for all who share a group, an outcome and both chances of selection, with those two chances."""
    rows = []
    for group, rules in enumerate(zip(tally.rules(before), tally.rules(after), strict=True)):
        edges = np.unique([-np.inf, *rules[0].thresholds, *rules[1].thresholds, np.inf])
        chances = [(edges[:-1, None] >= np.array(rule.thresholds)) @ rule.chances for rule in rules]
        for outcome, steps in enumerate(tally.steps[group]):
            place = np.full((2, len(edges) - 1), [[group], [outcome]])
            rows.append(np.vstack([place, -np.diff(steps.above(edges)), *chances]))
    table = np.hstack(rows)
    groups, outcomes, people, weight, squared, was, now = table[:, (table[2:5] > 0).all(axis=0)]
    data = Dataset(
        frame=pd.DataFrame({"people": people}),
        groups=Groups(tally.columns, tally.keys, groups.astype(int)),
        outcome=Outcome(outcomes.astype(int), ("0", "1"), ("1",)),
        # So many people of one weight have the same total and the same effective size as the real ones.
        counts=weight**2 / squared,
        weights=squared / weight,
    )
    return data, was, now


def _mean_change(cells: Dataset, changes: np.ndarray) -> Change:
    share = cells.mass / cells.mass.sum()
    mean = float(share @ changes)
    variance = (share * cells.weights) @ (changes - mean) ** 2 / cells.mass.sum()
    # One more changed person is imagined, so that a handful of lucky ones cannot seem a sure gain.
    variance += (np.abs(changes).max() * (share @ cells.weights) / cells.mass.sum()) ** 2
    half = float(NormalDist().inv_cdf(1 - ALPHA / 2) * variance**0.5)
    word = Word.BETTER if mean > half else Word.WORSE if mean < -half else Word.UNCLEAR
    return Change(mean, mean - half, mean + half, word)


def _groups(tally: Tally, cells: Dataset, benefit: np.ndarray, *, adverse: bool) -> tuple[GroupEffect, ...]:
    gains, losses = np.maximum(benefit, 0), np.maximum(-benefit, 0)
    qualified, people = cells.labels != adverse, cells.frame["people"].to_numpy()
    shares = (1, gains, losses, gains * qualified, losses * qualified)
    columns = [np.bincount(cells.groups.codes, people * share, len(tally.keys)).tolist() for share in shares]
    if not tally.labelled:
        columns[3:] = [[None] * len(tally.keys)] * 2
    return tuple(GroupEffect(*row) for row in zip(tally.names, *columns, strict=True))


def _levelling_down(before: Audit, after: Audit) -> LevellingDown | None:
    """Small groups are ignored, since one person's luck would set the gap."""
    for criterion in (Criterion.DEMOGRAPHIC_PARITY, Criterion.EQUAL_OPPORTUNITY):
        (name,) = compared_rates(criterion, adverse=after.adverse)
        large = [index for index, group in enumerate(after.groups) if group.rates[name].of >= SMALL_GROUP]
        if len(large) < 2:
            continue
        rates = np.array(
            [[audit.groups[index].rates[name].value for index in large] for audit in (before, after)]
        )
        was, now = 1 - rates if after.adverse else rates
        closed = np.ptp(was) - np.ptp(now)
        if closed >= _CLOSED and (now - was)[was.argmin()] < _FROM_BELOW * closed:
            lowered, unhelped = (after.groups[large[at]].name for at in (was.argmax(), was.argmin()))
            merit = "true_negative_rate" if after.adverse else "true_positive_rate"
            return LevellingDown(criterion, lowered, unhelped, before.group(lowered).rates[merit].value)
    return None
