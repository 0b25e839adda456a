"""Judging the differences of a paired test."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.special import ndtri

from fairdash.metrics.case_answers import CaseAnswers, CaseDifference
from fairdash.metrics.criteria import Gap, Verdict, judge_pairs
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.rates import GroupRates
from fairdash.metrics.reference import UNJUDGED, EstimateWithVerdict
from fairdash.metrics.standard import Standard
from fairdash.metrics.unscored import Unscored


@dataclass(frozen=True, eq=False)
class PairedTest:
    """The `answers` under a standard. `measure` has each group's own figure, and `unanswered` what it lacks."""

    answers: CaseAnswers
    names: tuple[str, ...]
    measure: GroupRates | GroupMeans
    unanswered: list[Unscored]
    standard: Standard
    tolerance: float

    @property
    def _fails_above(self) -> float:
        return 0.0 if self.standard.any_difference_fails else self.tolerance

    @cached_property
    def _differences(self) -> list[list[CaseDifference]]:
        groups = range(len(self.names))
        return [[self.answers.difference(first, second) for second in groups] for first in groups]

    def _figures(self, alpha: float) -> np.ndarray:
        """`[:, i, j]` is group i less group j, with its low and high limit."""
        rows = [[(one.value, *one.limits(alpha)) for one in row] for row in self._differences]
        return np.array(rows).transpose(2, 0, 1)

    def gap(self, rate: str, eligibility: Eligibility, reference: int | None) -> Gap:
        """The largest difference between two groups. A `reference` changes only the `clearest` pair."""
        cases = np.array([[one.cases for one in row] for row in self._differences])
        pairs = eligibility.pairs(np.where(cases > 0, 0.0, np.nan), cases)
        # A pair's cases are the fewer of its two groups', so a large group must not count as small beside a small one.
        own = self.answers.cases_by_group
        is_to_blame = ~eligibility.enough(own)[:, None] | eligibility.enough(own)
        pairs = replace(pairs, few=pairs.few & is_to_blame)
        alpha = self.standard.alpha
        gap = judge_pairs(
            {rate: pairs},
            lambda _name, level, _wanted: self._figures(level),
            self.names,
            eligibility.known,
            self._fails_above,
            alpha,
            reference,
        )
        if gap.gap is None:
            return gap
        gap = replace(gap, tolerance=self.tolerance, units=self.measure.units)
        gap = replace(gap, verdict=self._verdict(*gap.measured[1:]))
        if gap.verdict != Verdict.HOLDS:
            return gap
        rows = np.array([one.people for one in self.unanswered])
        matter = eligibility.large(np.maximum(own, rows * own.max() / max(rows.max(), 1)))
        both = np.outer(matter, matter) & ~np.eye(len(own), dtype=bool)
        if (both & self._open_to_unanswered(alpha / (pairs.counted.sum() / 2))).any():
            lacking = matter & np.array([one.share > 0 for one in self.unanswered])
            return replace(gap.unsettled(), unscored=tuple(compress(self.names, lacking)))
        if (apart := both & ~pairs.large).any():
            return replace(gap.unsettled(), unmeasured=tuple(compress(self.names, apart.any(axis=1))))
        return gap if gap.two_large else gap.unsettled()

    def _verdict(self, low: float, high: float) -> Verdict:
        if max(low, -high) > self._fails_above:
            return Verdict.FAILS
        return Verdict.HOLDS if max(high, -low) <= self.tolerance else Verdict.INCONCLUSIVE

    def _open_to_unanswered(self, alpha: float) -> np.ndarray:
        """`[i, j]` says that the pair would not hold if i's missing answers were all high and j's all low."""
        share, rows = np.array([(one.share, one.people) for one in self.unanswered]).T
        (down, up), own = self.measure.reach(share), self.measure.value
        value, _, high = self._figures(alpha)
        worst = (own + up)[:, None] - (own - down)
        missing = np.maximum.outer(share * rows, share * rows)
        # The answers that are filled in add their own variance.
        added = ndtri(1 - alpha / 2) * (worst - value) / np.sqrt(np.maximum(missing, 1))
        reach = np.hypot(high - value, added)
        still_holds = (worst + reach <= self.tolerance) & (worst - reach <= self._fails_above)
        return (missing > 0) & ~still_holds

    def versus(self, reference: int) -> list[EstimateWithVerdict]:
        """Each group less the reference. The intervals hold together."""
        differences = [row[reference] for row in self._differences]
        alpha = self.standard.alpha / max(sum(one.cases > 0 for one in differences) - 1, 1)
        is_open = self._open_to_unanswered(alpha)

        def judged(group: int, one: CaseDifference) -> EstimateWithVerdict:
            if not one.cases:
                return UNJUDGED
            if group == reference:
                return EstimateWithVerdict(0.0, 0.0, 0.0, Verdict.HOLDS)
            verdict = self._verdict(*one.limits(alpha))
            if verdict == Verdict.HOLDS and (is_open[group, reference] or is_open[reference, group]):
                verdict = Verdict.INCONCLUSIVE
            return EstimateWithVerdict(one.value, *one.limits(alpha), verdict)

        return [judged(group, one) for group, one in enumerate(differences)]
