"""Testing proposed subgroups on people who played no part in finding them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.data.conditions import rows_meeting
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.subgroups.harms import Harm, notable
from fairdash.diagnosis.subgroups.search import SubgroupCandidate
from fairdash.diagnosis.subgroups.significance import exact_p, holm, stratified_z
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.intervals import ALPHA, wilson
from fairdash.metrics.rates import Estimate, Rate

# One-sided, to match the lower end of a 95% interval.
LEVEL = ALPHA / 2
_SAME_PEOPLE = 0.6
_ADDS_SOMETHING = 2.5


@dataclass(frozen=True, eq=False)
class Confirmed:
    """A subgroup's excess of harm on the confirming people.

    `rate` is the share harmed inside, and `usual` that of other people with the same outcomes.
    """

    candidate: SubgroupCandidate
    rows: np.ndarray
    rate: Rate
    usual: Estimate
    p_value: float


@dataclass(frozen=True, eq=False)
class SubgroupTest:
    """One candidate on the confirming people. `strata` is each row's outcome, or -1 if it cannot be harmed."""

    data: Dataset
    inside: np.ndarray
    strata: np.ndarray
    harmed: np.ndarray

    @classmethod
    def of(cls, data: Dataset, harm: Harm, inside: np.ndarray, *, adverse: bool) -> "SubgroupTest":
        assert data.scores is not None
        outcome = np.zeros(len(data), np.intp) if data.labels is None else data.labels.astype(np.intp)
        sign = np.array(harm.signs(adverse=adverse))[outcome]
        return cls(
            data, inside, np.where(sign, outcome, -1), np.where(sign > 0, data.scores, 1 - data.scores)
        )

    def table(self, earlier: Sequence[np.ndarray] = ()) -> tuple[np.ndarray, np.ndarray]:
        """Rates and effective sizes, outside and inside, by outcome and by being in each earlier subgroup."""
        cells = self.strata
        for rows in (*earlier, self.inside):
            cells = cells * 2 + rows
        found = shares_by(self.data, np.maximum(cells, -1), 4 << len(earlier), self.harmed)
        return found.rate.reshape(-1, 2), np.nan_to_num(found.effective_size).reshape(-1, 2)

    def rate(self, alpha: float) -> Rate:
        return shares_by(self.data, np.where(self.inside & (self.strata >= 0), 0, -1), 1, self.harmed).rates(
            alpha
        )[0]

    def usual(self) -> Estimate:
        """Other people's rate, at the subgroup's mix of outcomes. NaN if nobody else has one of its outcomes."""
        own = self.inside & (self.strata >= 0)
        mix = np.bincount(self.strata[own], self.data.mass[own], 2) / self.data.mass[own].sum()
        rates, sizes = (side[mix > 0, 0] for side in self.table())
        with np.errstate(divide="ignore"):
            value, size = np.minimum(mix[mix > 0] @ rates, 1), 1 / (mix[mix > 0] ** 2 @ (1 / sizes))
        return Estimate(float(value), *map(float, wilson(value, size)))


def confirm(
    data: Dataset, candidates: Sequence[SubgroupCandidate], *, adverse: bool, tolerance: float
) -> tuple[list[Confirmed], int]:
    """The candidates that hold up, and how many more did but only repeat an earlier one.

    `data.scores` are the decisions. The correction covers every candidate, whatever its kind of harm.
    """
    if not candidates:
        return [], 0
    trials = [
        SubgroupTest.of(data, c.harm, rows_meeting(data.frame, c.conditions), adverse=adverse)
        for c in candidates
    ]
    corrected = holm([exact_p(*trial.table()) for trial in trials])
    kept: list[Confirmed] = []
    merged = 0
    for candidate, trial, p in zip(candidates, trials, corrected.tolist(), strict=True):
        if p > LEVEL:
            continue
        rate, usual = trial.rate(ALPHA / len(candidates)), trial.usual()
        if not notable(np.array(rate.value), np.array(usual.value), tolerance):
            continue
        if kept and _repeats(trial, [earlier.rows for earlier in kept]):
            merged += 1
        else:
            kept.append(Confirmed(candidate, trial.inside, rate, usual, p))
    return kept, merged


def _repeats(trial: SubgroupTest, earlier: list[np.ndarray]) -> bool:
    """Whether it is mostly the same people as an earlier subgroup, or harmed only where it overlaps them."""
    mass, inside = trial.data.mass, trial.inside
    same = any(mass @ (inside & rows) >= _SAME_PEOPLE * (mass @ (inside | rows)) for rows in earlier)
    return same or stratified_z(*trial.table(earlier)) < _ADDS_SOMETHING
