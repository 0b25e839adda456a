"""A funnel: each stage audited among those who reached it, and the whole from start to end."""

from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import Any

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.reference import differences


@dataclass(frozen=True, eq=False)
class Stage:
    """The audit of one stage of a funnel.

    `in_progress` and `withdrew` count, by group name, those who reached the stage and are not in its rates.
    """

    part: Part
    in_progress: dict[str, float]
    withdrew: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        apart = {"in_progress": self.in_progress, "withdrew": self.withdrew}
        return {
            "stage": self.part.name,
            **self.part.to_dict(),
            **{name: round(sum(people.values())) for name, people in apart.items()},
            **{f"{name}_by_group": people for name, people in apart.items()},
        }


@dataclass(frozen=True)
class Contribution:
    """The `stage` at which the group `behind` loses most ground to the group `ahead`.

    `ratio` is of their pass rates there. Such ratios multiply along the funnel, so `share` is this one's part of
    the sum of their logarithms; None where that is not a part of a whole. `clear` says that chance does not explain it.
    """

    stage: str
    ahead: str
    behind: str
    ratio: float
    share: float | None
    clear: bool


@dataclass(frozen=True, eq=False)
class Funnel:
    """The audits of a funnel's stages.

    `whole` audits passing every stage, among those who did or who failed one.
    """

    stages: tuple[Stage, ...]
    whole: Part

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(stage.part for stage in self.stages)

    @cached_property
    def contribution(self) -> Contribution | None:
        """For the two groups that differ most surely from start to end, of which a chosen reference is one."""
        clearest = self.whole.gap(Criterion.DEMOGRAPHIC_PARITY).clearest
        if clearest is None:
            return None
        _, ahead, behind = clearest
        found = {part.name: both for part in self.parts if (both := _pair(part.audit, ahead, behind))}
        stage = min(found, key=lambda name: found[name][0], default=None)
        if stage is None or not found[stage][0] < 1:
            return None
        (ratio, clear), product = found[stage], float(np.prod([ratio for ratio, _ in found.values()]))
        share = log(ratio) / log(product) if 0 < product <= ratio else None
        return Contribution(stage, ahead, behind, ratio, share, clear)

    def to_dict(self) -> dict[str, Any]:
        return {
            "stages": [stage.to_dict() for stage in self.stages],
            "start_to_end": self.whole.to_dict(),
            "contributes_most": self.contribution and vars(self.contribution),
        }


def _pair(audit: Audit, ahead: str, behind: str) -> tuple[float, bool] | None:
    """The second group's pass rate over the first's, and whether it is clearly lower. None if there is no ratio."""
    names = audit.tally.names
    if ahead not in names or behind not in names:
        return None
    rates = audit.by_group["selection_rate"][[names.index(behind), names.index(ahead)]]
    if not (rates.value[1] > 0 and rates.value[0] >= 0):
        return None
    apart = differences(rates, 1, tolerance=0, alpha=audit.standard.alpha / max(len(names) - 1, 1))[0]
    return float(rates.value[0] / rates.value[1]), apart.high is not None and apart.high < 0
