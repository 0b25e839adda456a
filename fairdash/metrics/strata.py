"""Conditional parity: selection rates among people who are alike in a factor that may rightly matter."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, SizedMeasure, Verdict, judge
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.persons import overlap
from fairdash.metrics.rates import Estimate, defined
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED


@dataclass(frozen=True)
class Stratified:
    """`adjusted` is each group's selection rate, or mean prediction, if all groups were spread alike over the strata.

    Only strata with people from every group that counts enter it; `uncovered` counts the people in the others.
    `reversed` says that the overall gap's two groups change places once adjusted. The intervals in `within`
    hold across all strata together. `column` joins the names of the columns that were crossed.
    """

    column: str
    overall: Audit
    within: dict[str, Audit]
    adjusted: tuple[Estimate, ...]
    gap: Gap
    uncovered: float
    reversed: bool

    @property
    def failing(self) -> tuple[str, ...]:
        """The strata inside which parity fails. Opposite gaps can cancel in `gap`."""
        verdicts = {name: audit.criteria[audit.parity].verdict for name, audit in self.within.items()}
        return tuple(name for name, verdict in verdicts.items() if verdict == Verdict.FAILS)

    def to_dict(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "adjusted": self.gap.to_dict(),
            "within": {name: a.criteria[a.parity].to_dict() for name, a in self.within.items()},
        }


def stratify(
    decisions: Dataset,
    strata: Groups,
    standard: Standard,
    suppression: Callable[[int | None], Suppression] = lambda _: Suppression(),
) -> Stratified:
    """Compare the groups inside each stratum. `decisions` has amounts, or 0 and 1, and `strata` the same rows.

    For a document, `suppression` gives that of each stratum by its position, and with None that of everyone.
    """
    decisions, factor = decisions.without_columns(), " · ".join(strata.columns)
    overall = suppression(None).of_decisions(Audit.of(Tally.of(decisions), AS_DECIDED, standard))
    within = {
        name: suppression(code).of_decisions(
            Audit.of(
                Tally.of(decisions.take(strata.codes == code)), AS_DECIDED, standard.shared_among(len(strata))
            )
        )
        for code, name in enumerate(strata.names)
    }
    measures = [audit.measure(overall.parity_rate) for audit in within.values()]
    rate = np.array([measure.value for measure in measures])
    present = (
        overall.counted & [group.n > 0 for group in overall.groups] & ~overall.suppressed(overall.parity_rate)
    )
    covered = ~np.isnan(rate[:, present]).any(axis=1)
    mix = np.array([audit.counts.weight.sum() for audit in within.values()])[covered]
    uncovered = sum(audit.people for audit, used in zip(within.values(), covered, strict=True) if not used)
    if not covered.any() or present.sum() < 2:
        return Stratified(factor, overall, within, (), Gap(), uncovered, reversed=False)

    standardized = _Standardized(
        list(compress(measures, covered)), mix / mix.sum(), overlap(decisions, strata.codes)
    )
    names = overall.tally.names
    gap = judge(
        {overall.parity_rate: standardized},
        names,
        tolerance=standard.tolerance,
        eligibility=overall.roster.eligibility,
    )
    if overall.treats_all_alike:
        gap = replace(gap, verdict=Verdict.UNDEFINED)
    adjusted = np.array([standardized.value, *standardized.limits(ALPHA)])
    _, above, below = overall.criteria[overall.parity].clearest or ("", names[0], names[0])
    flipped = bool(adjusted[0, names.index(above)] < adjusted[0, names.index(below)] - 1e-12)
    gone = np.any(
        [audit.suppressed(overall.parity_rate) for audit in compress(within.values(), covered)], axis=0
    )
    estimates = tuple(
        Estimate(*map(defined, column), suppressed=bool(is_gone))
        for column, is_gone in zip(adjusted.T, gone, strict=True)
    )
    result = Stratified(factor, overall, within, estimates, gap, uncovered, flipped)
    # A mean can hide gaps that cancel, and says nothing of the people it leaves out.
    return replace(result, gap=gap.unsettled()) if result.failing or uncovered else result


@dataclass(frozen=True, eq=False)
class _Standardized:
    """Each group's mean rate over the strata, with limits combined from the strata's own.

    `widening` multiplies the variance, where the same people are in several strata.
    """

    strata: list[SizedMeasure]
    mix: np.ndarray
    widening: float

    @property
    def span(self) -> float:
        return self.strata[0].span

    @property
    def value(self) -> np.ndarray:
        return self.mix @ np.array([stratum.value for stratum in self.strata])

    @property
    def denominator(self) -> np.ndarray:
        return np.sum([stratum.denominator for stratum in self.strata], axis=0)

    def limits(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        rate, *ends = np.array([(one.value, *one.limits(alpha)) for one in self.strata]).swapaxes(0, 1)
        down, up = (np.sqrt(self.widening * self.mix**2 @ (end - rate) ** 2) for end in ends)
        low, high = self.value - down, self.value + up
        return (low.clip(0, 1), high.clip(0, 1)) if self.span == 1 else (low, high)
