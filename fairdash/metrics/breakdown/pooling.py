"""One figure for many segments: groups are compared inside each, and the segments averaged (Mantel-Haenszel)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import Part, side_by_side
from fairdash.metrics.criteria import Gap, Verdict, judge, requiring_pairs
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.rates import Estimate, GroupRates, measure_type
from fairdash.metrics.reference import Versus, differences, ratios

POOLED = tuple(c for c in Criterion if c.definition.compared_by == "difference")


@dataclass(frozen=True, eq=False)
class Pooled:
    """The groups compared over several parts of the people, with the weights of Mantel and Haenszel (1959).

    For two groups of effective sizes m and n in a part, that part weighs m n / (m + n).
    `overlap` multiplies the variance, where the same persons are in several of the parts.
    """

    whole: Audit
    parts: Sequence[Part]
    overlap: float

    @cached_property
    def _by_rate(self) -> dict[str, GroupRates | GroupMeans]:
        return {}

    def measure(self, rate: str) -> GroupRates | GroupMeans:
        """`[i, j]` is group i's rate in the segments that it shares with j."""
        if rate not in self._by_rate:
            sums = side_by_side(self.parts, self.whole.tally.keys, rate)
            kind = measure_type(rate)
            self._by_rate[rate] = kind.of(kind.matched(sums).widened(self.overlap))
        return self._by_rate[rate]

    def gap(self, criterion: Criterion) -> Gap:
        """Opposite gaps cancel in an average, so it holds only if every segment with a verdict does."""
        if not self.whole.judges(criterion) or self.whole.is_estimated:
            return Gap()
        gap, verdicts = self._average_gap(criterion), {part.gap(criterion).verdict for part in self.parts}
        if verdicts == {Verdict.UNDEFINED}:
            return replace(gap, verdict=Verdict.UNDEFINED)
        return gap if verdicts <= {Verdict.HOLDS, Verdict.UNDEFINED} else gap.unsettled()

    def _average_gap(self, criterion: Criterion) -> Gap:
        whole = self.whole
        if whole.paired:
            # Each case is compared with itself already.
            return whole.criteria[criterion]
        names, eligibility = whole.tally.names, whole.roster.eligibility
        measures = {rate: self.measure(rate) for rate in criterion.rates(adverse=whole.adverse)}
        gap = judge(
            measures, names, tolerance=whole.tolerance, alpha=whole.standard.alpha, eligibility=eligibility
        )
        for rate, measure in measures.items():
            large = eligibility.large(whole.measure(rate).denominator)
            gap = requiring_pairs(gap, ~np.isnan(measure.value), large, names)
        return gap

    def reverses(self, criterion: Criterion) -> bool:
        """Whether the two groups that differ most clearly overall change places among like people."""
        if (clearest := self.whole.criteria[criterion].clearest) is None or self.whole.paired:
            return False
        rate, *names = clearest
        above, below = map(self.whole.tally.names.index, names)
        value = self.measure(rate).value
        return bool(value[above, below] < value[below, above] - 1e-12)

    def versus_reference(self) -> dict[int, Versus]:
        """Each other group's selection against the reference's."""
        whole, reference = self.whole, self.whole.roster.reference
        others = [group for group in range(len(whole.groups)) if reference not in (None, group)]
        if whole.is_estimated:
            return {}
        if whole.paired:
            return {group: whole.versus_reference()[group] for group in others}
        alpha, found = whole.standard.alpha / max(len(others), 1), {}
        for group in others:
            pair = self.measure(whole.task.parity_rate)[[group, reference], [reference, group]]
            found[group] = Versus(differences(pair, 1, tolerance=whole.tolerance, alpha=alpha)[0])
            if isinstance(pair, GroupRates):
                benefit, least = pair.beneficial(adverse=whole.adverse), whole.standard.min_ratio
                found[group] = replace(
                    found[group], ratio=ratios(benefit, 1, least=least, most=inf, alpha=alpha)[0]
                )
        return found

    def to_dict(self) -> dict[str, Any]:
        tally = self.whole.tally
        return {
            "criteria": {c.value: self.gap(c).to_dict() for c in self.whole.criteria if c in POOLED},
            "versus_reference": [
                {
                    "group": dict(zip(tally.columns, tally.keys[group], strict=True)),
                    **{name: Estimate.to_dict(figure) for name, figure in vars(found).items()},
                }
                for group, found in self.versus_reference().items()
            ],
        }
