"""Each group's rate of beneficial decisions over the highest rate among the groups that may be the benchmark."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.metrics.criteria import judge_ratio
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.rates import Estimate, GroupRates, defined
from fairdash.metrics.standard import Standard

NO_RATIO = Estimate(None, None, None)


@dataclass(frozen=True)
class ImpactRatios:
    """A ratio for each group, and the position of the `benchmark`. One that cannot be that can have a ratio above 1.

    The limits are taken against all the `bases`, any of which may truly be the highest.
    """

    ratios: tuple[Estimate, ...]
    benchmark: int | None
    bases: tuple[int, ...] = ()


def impact_ratios(
    benefit: GroupRates, names: Sequence[str], eligibility: Eligibility, standard: Standard
) -> ImpactRatios:
    """The benchmark is the highest of the groups that four fifths compares when no reference is chosen.

    Which of them is truly the highest is unknown, so each group is set against all of them, at a level that
    makes those comparisons hold together.
    """
    gap = judge_ratio(
        "", benefit, names, min_ratio=standard.min_ratio, alpha=standard.alpha, eligibility=eligibility
    )
    if gap.gap is None:
        return ImpactRatios((NO_RATIO,) * len(names), None)
    rate, bases = benefit.rate, np.array([name in gap.compared[""] for name in names])
    benchmark = max(np.flatnonzero(bases).tolist(), key=lambda at: (rate[at], benefit.effective_size[at]))
    _, *limits = benefit.ratios(standard.alpha / ((~np.isnan(rate)).sum() - 1))
    low, high = np.where(np.eye(len(names), dtype=bool), 1.0, limits)[:, :, bases].min(axis=2)
    figures = np.where(np.isnan(rate) | np.isinf(high), np.nan, [rate / rate[benchmark], low, high])
    ratios = tuple(Estimate(*map(defined, group)) for group in figures.T)
    return ImpactRatios(ratios, benchmark, tuple(np.flatnonzero(bases).tolist()))
