"""The gap between two groups in some periods, adjusted for the controls by the audit's own regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdash.data.groups import Groups
from fairdash.errors import InputError
from fairdash.metrics.breakdown.division import Division
from fairdash.metrics.breakdown.parts import in_order_of
from fairdash.metrics.controls import Controls
from fairdash.metrics.rates import Estimate
from fairdash.policy import AS_DECIDED, Policy

_UNDEFINED = Estimate(None, None, None)


@dataclass(frozen=True, eq=False)
class PeriodControls:
    """The controls of one timeline.

    `codes` gives, by the name of each period, its part in `by`. With a `stage`, the decision is passing it.
    """

    controls: Controls
    policy: Policy
    division: Division
    by: Groups
    codes: dict[str, int]
    stage: int | None

    def gap(self, periods: Sequence[str], first: str, second: str) -> Estimate:
        """The first group's selection less the second's among like people. Undefined if the regression fails."""
        data, division, policy = self.controls.data, self.division, self.policy
        names = data.groups.names
        if first not in names or second not in names:
            return _UNDEFINED
        parts = in_order_of(data, division.all_rows, self.by.codes)
        rows = np.isin(parts, [self.codes[period] for period in periods])
        rows &= np.isin(data.groups.codes, [names.index(first), names.index(second)])
        if division.stages and self.stage is not None:
            passed = in_order_of(data, division.all_rows, division.stages.passed(self.stage))
            data, policy, rows = data.with_scores(passed), AS_DECIDED, rows & ~np.isnan(passed)
        try:
            found = replace(self.controls, data=data.take(rows)).adjust(policy, names.index(second))
        except InputError:  # Nobody in these periods has a number for every control.
            return _UNDEFINED
        return next(group.adjusted.difference for group in found.groups if group.name == first)
