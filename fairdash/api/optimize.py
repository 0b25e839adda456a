"""`fairdash.optimize` and `fairdash.load_policy`."""

import os
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any, Unpack

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.api.audit import analysis_of
from fairdash.api.options import Options
from fairdash.errors import InputError, listed
from fairdash.files import read_bytes
from fairdash.goal import Aim
from fairdash.metrics.audit import Audit
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.reports.comparison import effect_cautions
from fairdash.reports.thresholds import LEGAL_NOTE, fit_notes, policy_notes
from fairdash.settings import Costs, Settings


@dataclass(frozen=True, eq=False)
class Optimized:
    """A fitted policy, and audits of the same people without it and with it."""

    policy: PolicyFile
    before: Audit
    after: Audit
    fit: Fit = field(repr=False)
    effect: Effect = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, ready for JSON. `fit` describes the people who fitted the policy."""
        fit = self.fit
        return {
            "policy": self.policy.to_dict(),
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
            "change": self.effect.to_dict(),
            "fit": {
                "criterion": fit.goal.aim.value,
                "max_gap": fit.goal.max_gap if fit.goal.aim.criterion else None,
                "gap": fit.gap,
                "met": fit.met,
                "exempt": list(fit.exempt),
                "grid": fit.grid,
            },
        }


def optimize(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    cost_ratio: float | None = None,
    capacity: float | None = None,
    floor: float = 0.0,
    randomize: bool = False,
    holdout: float = 0.5,
    **options: Unpack[Options],
) -> Optimized:
    """Find the thresholds, one for each group, that cost the least while keeping a gap within `max_gap`.

    `criterion` is "demographic_parity", "equal_opportunity", "equalized_odds", "four_fifths", "none" or
    "single_threshold". `max_gap` is by default half the tolerance, and 1 - `min_ratio` for four fifths.
    `cost_ratio` is the cost of a false positive over that of a false negative. At most `capacity` of all the people
    are selected, and in every group at least the share `floor` of those who merit the beneficial decision get it.
    `randomize` allows a lottery among thresholds. The other options are those of `audit`.

    The share `holdout` of the people play no part in the fit, and `.before` and `.after` audit them; with 0,
    everyone does both. `.policy` has `.apply(frame)` and `.save(path)`.
    """
    if criterion not in list(Aim):
        raise InputError(f'There is no criterion "{criterion}". Choose {listed(Aim)}.')
    analysis = analysis_of(frame, Settings(policy_holdout=holdout), **options)
    asked = {"max_gap": max_gap, "cost_ratio": cost_ratio, "capacity": capacity}
    return optimized(analysis, Aim(criterion), floor=floor, randomize=randomize, **asked)


def optimized(
    analysis: Analysis,
    aim: Aim,
    *,
    max_gap: float | None,
    cost_ratio: float | None,
    capacity: float | None,
    floor: float | None,
    randomize: bool,
) -> Optimized:
    """Fit on an analysis. Whatever is None is taken from its settings."""
    costs = analysis.settings.costs
    if cost_ratio is not None:
        if not (isfinite(cost_ratio) and cost_ratio > 0):
            raise InputError(f"The cost ratio is {cost_ratio:g}. Give a number above 0, such as 1 or 4.5.")
        costs = Costs(false_positive_cost=cost_ratio, capacity=costs.capacity)
    if capacity is not None:
        costs = replace(costs, capacity=capacity)
    analysis = analysis.with_settings(costs=costs)
    given = {"max_gap": max_gap, "floor": floor, "randomize": randomize or None}
    goal = analysis.settings.limits.goal(aim, analysis.settings.tolerance, analysis.settings.min_ratio)
    optimizer = Optimizer.of(analysis)
    fit = optimizer.fit(replace(goal, **{name: value for name, value in given.items() if value is not None}))  # type: ignore[arg-type]
    fitted = analysis.trying(fit.candidate(analysis))
    effect = effect_of(analysis, fitted.current)
    notes = (
        *fit_notes(fit, optimizer.measure),
        *effect_cautions(effect),
        *policy_notes(fitted),
        *effect.after.notes,
        *([LEGAL_NOTE] if fit.policy.uses_groups else []),
    )
    return Optimized(PolicyFile.of(fitted), effect.before, replace(effect.after, notes=notes), fit, effect)


def load_policy(path: str | os.PathLike[str]) -> PolicyFile:
    """Read a policy that the dashboard, `fairdash optimize --output` or `.policy.save` wrote.

    Its `.apply(frame)` gives each row's decision, and raises `InputError` for a group it has not seen.
    """
    return PolicyFile.from_json(read_bytes(path))
