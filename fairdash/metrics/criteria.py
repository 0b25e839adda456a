"""The three criteria: which rates each compares, the gap, and a verdict that weighs noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from fairdash.metrics.intervals import ALPHA, Spread, exact, pairs, spread
from fairdash.metrics.rates import GroupRates
from fairdash.settings import Criterion


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    UNDEFINED = "undefined"


@dataclass(frozen=True)
class Gap:
    """Highest group minus lowest, with an interval that holds over all pairs of groups at once.

    `rate` names the rate compared, and `highest` and `lowest` the two groups that set the gap. `left_out`
    names the groups for which a compared rate is undefined. `clearest` is the rate and the pair of groups
    with the surest difference.
    """

    verdict: Verdict = Verdict.UNDEFINED
    gap: float | None = None
    low: float | None = None
    high: float | None = None
    rate: str | None = None
    highest: str | None = None
    lowest: str | None = None
    left_out: tuple[str, ...] = ()
    clearest: tuple[str, str, str] | None = None

    @property
    def clearest_rate(self) -> str:
        return self.clearest[0] if self.clearest else "selection_rate"

    def to_dict(self) -> dict[str, Any]:
        figures = {key: getattr(self, key) for key in ("gap", "low", "high", "rate", "highest", "lowest")}
        return {**figures, "verdict": self.verdict.value}


def compared_rates(criterion: Criterion, *, adverse: bool) -> tuple[str, ...]:
    """The rates that must be equal across groups."""
    if criterion == Criterion.DEMOGRAPHIC_PARITY:
        return ("selection_rate",)
    if criterion == Criterion.EQUAL_OPPORTUNITY:
        return ("false_positive_rate",) if adverse else ("true_positive_rate",)
    return "true_positive_rate", "false_positive_rate"


def judge(
    compared: Mapping[str, GroupRates], names: Sequence[str], *, tolerance: float, alpha: float = ALPHA
) -> Gap:
    """The largest gap in any of the `compared` rates. `alpha` is shared among all their pairs of groups."""
    undefined = {rate: np.isnan(share.rate) for rate, share in compared.items()}
    left_out = tuple(
        names[index] for index in np.flatnonzero(np.any(list(undefined.values()), axis=0)).tolist()
    )
    comparisons = {rate: pairs(int((~mask).sum())) for rate, mask in undefined.items()}
    level = alpha / max(sum(comparisons.values()), 1)
    spreads = {
        rate: spread(share.rate, *exact(share.rate, share.effective_size, level))
        for rate, share in compared.items()
        if comparisons[rate]
    }
    return gap_of(spreads, names, tolerance=tolerance, left_out=left_out)


def gap_of(
    spreads: Mapping[str, Spread], names: Sequence[str], *, tolerance: float, left_out: tuple[str, ...]
) -> Gap:
    """The widest of these spreads, with its verdict."""
    if not spreads:
        return Gap(left_out=left_out)
    rate, widest = max(spreads.items(), key=lambda item: item[1].gap)
    surest_rate, surest = max(spreads.items(), key=lambda item: (item[1].low, item[1].gap))
    low, high = surest.low, max(s.high for s in spreads.values())
    if low > tolerance:
        verdict = Verdict.FAILS
    elif high <= tolerance and not left_out:
        verdict = Verdict.HOLDS
    else:
        verdict = Verdict.INCONCLUSIVE
    clearest = surest_rate, names[surest.clearest[0]], names[surest.clearest[1]]
    highest, lowest = names[widest.highest], names[widest.lowest]
    return Gap(verdict, widest.gap, low, high, rate, highest, lowest, left_out, clearest)
