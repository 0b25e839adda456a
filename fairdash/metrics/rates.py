"""The rates of a confusion matrix. A rate with no denominator is undefined, never 0."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isnan

import numpy as np

from fairdash.metrics.intervals import ALPHA, wilson
from fairdash.metrics.tally import Counts

# Numerator and denominator, over true negatives, false positives, false negatives, true positives.
_CELLS = {
    "base_rate": ((0, 0, 1, 1), (1, 1, 1, 1)),
    "selection_rate": ((0, 1, 0, 1), (1, 1, 1, 1)),
    "true_positive_rate": ((0, 0, 0, 1), (0, 0, 1, 1)),
    "false_positive_rate": ((0, 1, 0, 0), (1, 1, 0, 0)),
    "true_negative_rate": ((1, 0, 0, 0), (1, 1, 0, 0)),
    "false_negative_rate": ((0, 0, 1, 0), (0, 0, 1, 1)),
    "precision": ((0, 0, 0, 1), (0, 1, 0, 1)),
    "accuracy": ((1, 0, 0, 1), (1, 1, 1, 1)),
}
RATES = tuple(_CELLS)
_HITS, _OF = np.array(list(_CELLS.values()), dtype=float).transpose(1, 0, 2)


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval; None where it is undefined."""

    value: float | None
    low: float | None
    high: float | None

    def to_dict(self) -> dict[str, float | None]:
        return {"value": self.value, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class Rate(Estimate):
    """A share, and the people behind it: `hits` out of `of`. With weights it is not their plain quotient."""

    hits: float
    of: float


def defined(value: float) -> float | None:
    return None if isnan(value) else float(value)


@dataclass(frozen=True, eq=False)
class GroupRates:
    """One rate for each group, NaN where undefined. The numerator and denominator count people."""

    rate: np.ndarray
    effective_size: np.ndarray
    numerator: np.ndarray
    denominator: np.ndarray

    def rates(self, alpha: float = ALPHA) -> list[Rate]:
        limits = wilson(self.rate, self.effective_size, alpha)
        rows = np.array([self.rate, *limits, self.numerator, self.denominator]).T.tolist()
        return [Rate(None, None, None, *row[3:]) if isnan(row[0]) else Rate(*row) for row in rows]

    @classmethod
    def joined(cls, parts: Iterable["GroupRates"]) -> "GroupRates":
        return cls(
            *np.hstack([[part.rate, part.effective_size, part.numerator, part.denominator] for part in parts])
        )


def shares(counts: Counts, *, labelled: bool = True) -> dict[str, GroupRates]:
    """Every rate for every group. Without outcomes only the selection rate is defined."""
    people, weight, squared = (a.reshape(-1, 4).T for a in (counts.people, counts.weight, counts.squared))
    usable = np.array([[labelled or name == "selection_rate"] for name in RATES])
    hits, of = _HITS * usable, _OF * usable
    total = of @ weight
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = (
            np.minimum(hits @ weight / total, 1),
            total**2 / (of @ squared),
            hits @ people,
            of @ people,
        )
    return {name: GroupRates(*row) for name, *row in zip(RATES, *columns, strict=True)}
