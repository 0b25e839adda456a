"""Which groups count in a verdict, which one is the reference, and how each compares with it."""

from dataclasses import dataclass, replace
from math import isfinite
from typing import Any

import numpy as np

from fairdash.data.groups import Groups
from fairdash.data.unknown import says_unknown
from fairdash.data.values import fold
from fairdash.errors import InputError
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.eligibility import Eligibility, known_groups
from fairdash.metrics.measures import GroupMeans, Measure
from fairdash.metrics.rates import Estimate, GroupRates
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.prose import listed


def unknown_as_missing(tally: Tally, recode: dict[str, dict[str, str]]) -> dict[str, dict[str, str]] | None:
    """`recode`, extended to make every value that says "unknown" missing. None if no group has such a value."""
    extended = dict(recode)
    for column, values in zip(tally.columns, zip(*tally.keys, strict=True), strict=True):
        if unknown := [value for value in values if value and says_unknown(value)]:
            renamed = recode.get(column, {}) | dict.fromkeys(unknown, "")
            extended[column] = {old: "" if new in unknown else new for old, new in renamed.items()}
    return None if extended == recode else extended


@dataclass(frozen=True, eq=False)
class Roster:
    """The standing of each group under a standard: whether it is `known`, whether it is `counted` in the gaps, and
    which is the `reference`, if any.
    """

    eligibility: Eligibility
    known: np.ndarray
    counted: np.ndarray
    reference: int | None

    @classmethod
    def of(cls, tally: Tally, standard: Standard) -> "Roster":
        people, known = tally.group_sizes, known_groups(tally.keys)
        vague = False if tally.estimators is None else tally.estimators.vague
        eligibility = Eligibility(standard.min_group, known, vague=vague)
        reference = int(np.where(known, people, -1).argmax()) if known.any() else None
        if standard.reference is not None:
            reference = find_group(tally, standard.reference)
        return cls(eligibility, known, eligibility.counted(people), reference)


def group_position(groups: Tally | Groups, name: str | None) -> int | None:
    """The group with this name, or with these values, whatever their case. None if there is none."""
    if name is None:
        return None
    if name in groups.names:
        return groups.names.index(name)
    for index, (shown, key) in enumerate(zip(groups.names, groups.keys, strict=True)):
        values = (joint.join(map(str, key)) for joint in (" · ", ",", ", ") if None not in key)
        if fold(name) in map(fold, (shown, *values)):
            return index
    return None


def find_group(tally: Tally, name: str) -> int:
    """As `group_position`, for a group that must be there."""
    if (position := group_position(tally, name)) is not None:
        return position
    raise InputError(
        f'There is no group "{name}" to take as the reference. Choose one of {listed(tally.names, limit=20)}.',
        option="reference",
    )


@dataclass(frozen=True)
class EstimateWithVerdict(Estimate):
    """An estimate with the verdict of its interval."""

    verdict: Verdict = Verdict.UNDEFINED

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "verdict": self.verdict.value}


UNJUDGED = EstimateWithVerdict(None, None, None)


@dataclass(frozen=True)
class Versus:
    """One group's rate less the reference group's, and over it. A ratio of selection is of beneficial decisions."""

    difference: EstimateWithVerdict = UNJUDGED
    ratio: EstimateWithVerdict = UNJUDGED

    def unsettled(self) -> "Versus":
        """The same, where nothing can be said to hold."""
        both = self.difference, self.ratio
        return Versus(
            *(
                replace(one, verdict=Verdict.INCONCLUSIVE) if one.verdict == Verdict.HOLDS else one
                for one in both
            )
        )

    def without_verdicts(self) -> "Versus":
        return Versus(*(replace(one, verdict=Verdict.UNDEFINED) for one in (self.difference, self.ratio)))


def differences(
    measure: Measure, reference: int, *, tolerance: float, alpha: float
) -> list[EstimateWithVerdict]:
    """Each group less the reference. The intervals hold together, and one holds within ± `tolerance`."""
    found = measure.differences(_shared_level(measure, alpha))[:, :, reference]
    return _judged(found, reference, -tolerance, tolerance)


def ratios(
    measure: GroupRates, reference: int, *, least: float, most: float, alpha: float
) -> list[EstimateWithVerdict]:
    """Each group over the reference. The intervals hold together, and one holds from `least` to `most`."""
    return _judged(measure.ratios(_shared_level(measure, alpha))[:, :, reference], reference, least, most)


def standardized_differences(tally: Tally, reference: int, *, alpha: float) -> list[Estimate]:
    """Each group's mean score less the reference group's, in standard deviations of everyone's scores."""
    sums = tally.score_sums
    deviation = float(sums.pooled().variance[0]) ** 0.5
    if tally.decisions_only or not deviation > 0:
        return [Estimate(None, None, None)] * len(tally.keys)
    return [
        Estimate(*(part and part / deviation for part in (found.value, found.low, found.high)))
        for found in differences(GroupMeans(sums), reference, tolerance=0, alpha=alpha)
    ]


def _shared_level(measure: Measure, alpha: float) -> float:
    return alpha / max(int((~np.isnan(measure.value)).sum()) - 1, 1)


def _judged(found: np.ndarray, reference: int, least: float, most: float) -> list[EstimateWithVerdict]:
    # The reference equals itself exactly.
    found[1:, reference] = found[0, reference]
    return [
        EstimateWithVerdict(value, low, high, Verdict.of(low, high, least=least, most=most))
        if isfinite(value + low + high)
        else UNJUDGED
        for value, low, high in found.T.tolist()
    ]
