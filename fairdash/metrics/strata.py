"""Conditional parity: selection rates among people who are alike in a factor that may rightly matter."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, Verdict, gap_of
from fairdash.metrics.intervals import ALPHA, pairs, spread
from fairdash.metrics.measures import Measure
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


def stratify(decisions: Dataset, strata: Groups, standard: Standard) -> Stratified:
    """Compare the groups inside each stratum. `decisions` has amounts, or 0 and 1, and `strata` the same rows."""
    decisions, factor = decisions.without_columns(), " · ".join(strata.columns)
    overall = Audit.of(Tally.of(decisions), AS_DECIDED, standard)
    within = {
        name: Audit.of(
            Tally.of(decisions.take(strata.codes == code)), AS_DECIDED, standard.shared_among(len(strata))
        )
        for code, name in enumerate(strata.names)
    }
    measures = [audit.measure(overall.parity_rate) for audit in within.values()]
    rate = np.array([measure.value for measure in measures])
    present = overall.counted & [group.n > 0 for group in overall.groups]
    covered = ~np.isnan(rate[:, present]).any(axis=1)
    mix = np.array([audit.counts.weight.sum() for audit in within.values()])[covered]
    uncovered = sum(audit.people for audit, used in zip(within.values(), covered, strict=True) if not used)
    if not covered.any() or present.sum() < 2:
        return Stratified(factor, overall, within, (), Gap(), uncovered, reversed=False)

    widening = overlap(decisions, strata.codes)

    def standardized(alpha: float) -> np.ndarray:
        found = _standardize(list(compress(measures, covered)), mix / mix.sum(), alpha, widening)
        return found if overall.numeric else found.clip(0, 1)

    names = overall.tally.names
    widest = spread(
        *np.where(present, standardized(ALPHA / pairs(int(present.sum()))), np.nan), span=measures[0].span
    )
    absent = tuple(compress(names, overall.counted & ~present))
    gap = gap_of({overall.parity_rate: widest}, names, tolerance=standard.tolerance, unmeasured=absent)
    adjusted = standardized(ALPHA)
    _, above, below = overall.criteria[overall.parity].clearest or ("", "", "")
    flipped = bool(adjusted[0, names.index(above)] < adjusted[0, names.index(below)] - 1e-12)
    estimates = tuple(Estimate(*map(defined, column)) for column in adjusted.T)
    result = Stratified(factor, overall, within, estimates, gap, uncovered, flipped)
    # A mean can hide gaps that cancel, and says nothing of the people it leaves out.
    doubtful = gap.verdict == Verdict.HOLDS and (result.failing or uncovered)
    return replace(result, gap=replace(gap, verdict=Verdict.INCONCLUSIVE)) if doubtful else result


def _standardize(measures: list[Measure], mix: np.ndarray, alpha: float, widening: float) -> np.ndarray:
    """Each group's mean rate over the strata, with limits combined from the strata's own.

    `widening` multiplies the variance, where the same people are in several strata.
    """
    rate, low, high = np.array([(m.value, *m.limits(alpha)) for m in measures]).swapaxes(0, 1)
    mean = mix @ rate
    down, up = (np.sqrt(widening * mix**2 @ (limit - rate) ** 2) for limit in (low, high))
    return np.array([mean, mean - down, mean + up])
