"""`fairdash.optimize` and `fairdash.load_policy`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import isfinite
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.analysis.setup.defaults import without_cut_off
from fairdash.api.audit import AuditResult
from fairdash.api.opening import analysis_of
from fairdash.api.results import Result, about, on_white, unused
from fairdash.api.signatures import with_options
from fairdash.data.groups import group_names
from fairdash.errors import InputError
from fairdash.files import read_bytes
from fairdash.goal import Aim, Goal
from fairdash.metrics.audit_data import audit_dict
from fairdash.metrics.cautions import notes_of
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.mitigation.thresholds.single_cut_off import moved_cut_off_effect
from fairdash.prose import counted, listed
from fairdash.reports import comparison as words
from fairdash.reports.blocks import Block, Bullets, Table, Text
from fairdash.reports.price import named
from fairdash.reports.thresholds import fit_notes, legal_notes, policy_notes, rules_table
from fairdash.settings import Costs, Settings

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, kw_only=True, repr=False)
class Thresholds(PolicyFile, Result):
    """A policy that can show itself."""

    __repr__ = Result.__repr__

    def to_frame(self) -> pd.DataFrame:
        """A row for each group's threshold, or under a lottery for each of them, with its chance."""
        rows = (
            (*key, threshold, chance)
            for key, rule in self.policy.rules
            for threshold, chance in zip(rule.thresholds, rule.chances, strict=True)
        )
        return pd.DataFrame(rows, columns=[*self.protected, "threshold", "chance"])

    def plot(self) -> "go.Figure":
        """Each group's thresholds."""
        from fairdash.charts.effects import thresholds_by_group

        keys, rules = zip(*self.policy.rules, strict=True)
        return on_white(thresholds_by_group(dict(zip(group_names(self.protected, keys), rules, strict=True))))

    def _gist(self) -> str:
        return f"{self.name}, for {counted(len(self.rules), 'group')} by {' and '.join(self.protected)}"

    def blocks(self) -> Iterator[Block]:
        yield Table(self._gist(), self.to_frame())


@dataclass(frozen=True, eq=False, repr=False)
class OptimizeResult(Result):
    """A fitted policy, and audits of the same people without it and with it."""

    policy: Thresholds
    before: AuditResult
    after: AuditResult
    fit: Fit
    effect: Effect
    about: str
    single_cut_off: Effect | None

    def plot(self) -> "go.Figure":
        """How many people in each group gain and lose."""
        from fairdash.charts.effects import gains_and_losses

        return on_white(gains_and_losses(self.effect))

    def _gist(self) -> str:
        criterion = self.fit.goal.aim.criterion
        found = (
            words.change_sentence(self.effect, criterion) if criterion else words.effect_sentence(self.effect)
        )
        return f"{self.policy.name}. {found}"

    def blocks(self) -> Iterator[Block]:
        effect, criterion = self.effect, self.fit.goal.aim.criterion
        yield Text(self.about)
        yield Text(f"Before: {effect.old.candidate.name}.")
        yield Text(f"After: {named(effect)}. {words.basis_sentence(effect)} Brackets hold 95% intervals.")
        if criterion:
            yield Text(words.change_sentence(effect, criterion), "lead")
            yield Text(words.moves_sentence(effect))
            yield Text(words.single_cut_off_sentence(self.single_cut_off, criterion, self.fit.goal.max_gap))
        else:
            yield Text(words.effect_sentence(effect), "lead")
        yield Table(
            "Thresholds, and who pays",
            rules_table(self.after).merge(words.who_pays_table(effect), on="Group"),
        )
        yield Table("Before and after", words.changes_table(effect))
        yield Bullets(notes_of(self.after))

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, ready for JSON. `fit` describes the people who fitted the policy."""
        fit, single = self.fit, self.single_cut_off
        return {
            "policy": self.policy.to_dict(),
            "baseline": self.effect.old.candidate.name,
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
            "change": self.effect.to_dict(),
            "single_cut_off": single and {"after": audit_dict(single.after), "change": single.to_dict()},
            "fit": {
                "same_rate": fit.goal.same_rate,
                "criterion": fit.goal.aim.value,
                "max_gap": fit.goal.max_gap if fit.goal.aim.criterion else None,
                "gap": fit.gap,
                "met": fit.met,
                "exempt": list(fit.exempt),
                "grid": fit.grid,
            },
        }


@with_options
def optimize(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    cost_ratio: float | None = None,
    capacity: float | None = None,
    floor: float | None = None,
    randomize: bool = False,
    any_rate: bool = False,
    holdout: float | None = None,
    **options: Any,
) -> OptimizeResult:
    """Find the thresholds, one for each group, that cost the least while keeping a gap within `max_gap`.

    They select as many people as the system in use, unless `cost_ratio`, `capacity` or `any_rate` is given.

    Parameters
    ----------
    frame
        A pandas, Polars, DuckDB or Spark frame.
    criterion
        "demographic_parity", "equal_opportunity", "equalized_odds", "four_fifths", "none" or "single_threshold".
    max_gap
        The allowed gap; by default half the tolerance, and 1 - `min_ratio` for four fifths.
    cost_ratio
        The cost of a false positive over that of a false negative.
    capacity
        At most so many of all the people are selected.
    floor
        In every group, at least this share of those who merit the beneficial decision get it.
    randomize
        Allow a lottery among thresholds.
    any_rate
        Let the number selected change, with both errors costing the same.
    holdout
        The share of the people who play no part in the fit and judge it (default: 0.5). With 0, all do both.

    Returns
    -------
    OptimizeResult
        With the audits `.before` and `.after`, `.to_dict()`, `.plot()`, and `.policy`, which has `.apply(frame)`
        and `.save(path)`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> loans = pandas.read_csv("demo_data/fico.csv")
    >>> result = fairdash.optimize(
    ...     loans, criterion="equal_opportunity", protected="race", label="repaid", score="score", count="people"
    ... )
    >>> result.policy.apply(loans).columns.tolist()
    ['decision', 'chance']
    """
    if criterion not in list(Aim):
        raise InputError(f'There is no criterion "{criterion}". Choose {listed(Aim)}.')
    analysis = analysis_of(frame, partial(for_optimizing, holdout=holdout), **options)
    asked = {"max_gap": max_gap, "cost_ratio": cost_ratio, "capacity": capacity}
    return optimized(analysis, Aim(criterion), floor=floor, randomize=randomize, any_rate=any_rate, **asked)


def for_optimizing(settings: Settings, *, holdout: float | None) -> Settings:
    return without_cut_off(settings if holdout is None else replace(settings, policy_holdout=holdout))


def _with_baseline(analysis: Analysis) -> Analysis:
    """Where no cut-off is in use, and none follows from the scores' scale, the best single threshold stands in."""
    analysis.task.require_threshold("Fitting thresholds")
    if not analysis.lacks_cut_off or analysis.scoring.tally.probabilities:
        return replace(analysis, settings=replace(analysis.settings, explore=False))
    if not analysis.tally.labelled:
        analysis.require_cut_off("Without outcomes, fitting thresholds")
    best = Optimizer.of(analysis).fit(Goal(Aim.SINGLE_THRESHOLD)).candidate(analysis)
    return replace(analysis, adopted=best)


def optimized(
    analysis: Analysis,
    aim: Aim,
    *,
    max_gap: float | None,
    cost_ratio: float | None,
    capacity: float | None,
    floor: float | None,
    randomize: bool,
    any_rate: bool,
) -> OptimizeResult:
    """Fit on an analysis. Whatever is None is taken from its settings."""
    costs = analysis.settings.costs
    if cost_ratio is not None:
        if not (isfinite(cost_ratio) and cost_ratio > 0):
            raise InputError(f"The cost ratio is {cost_ratio:g}. Give a number above 0, such as 1 or 4.5.")
        costs = Costs(false_positive_cost=cost_ratio, capacity=costs.capacity)
    if capacity is not None:
        costs = replace(costs, capacity=capacity)
    limits = analysis.settings.limits
    if any_rate or cost_ratio is not None:
        limits = replace(limits, any_rate=True)
    analysis = _with_baseline(analysis.with_settings(costs=costs, limits=limits))
    given = {"max_gap": max_gap, "floor": floor, "randomize": randomize or None}
    goal = analysis.settings.goal(aim)
    optimizer = Optimizer.of(analysis)
    fit = optimizer.fit(replace(goal, **{name: value for name, value in given.items() if value is not None}))  # type: ignore[arg-type]
    fitted = analysis.trying(fit.candidate(analysis))
    effect = effect_of(analysis, fitted.current)
    notes = (
        *fit_notes(fit),
        *words.effect_cautions(effect),
        *policy_notes(fitted),
        *effect.after.notes,
        *unused(analysis),
        *legal_notes([fit.policy]),
    )
    before = AuditResult.showing(effect.before, effect.old.candidate)
    after = AuditResult.showing(replace(effect.after, notes=notes), effect.candidate)
    single = moved_cut_off_effect(analysis, optimizer, fit.goal)
    return OptimizeResult(Thresholds.of(fitted), before, after, fit, effect, about(analysis), single)


def load_policy(path: str | os.PathLike[str]) -> Thresholds:
    """Read a policy that the dashboard, `fairdash optimize` or `.policy.save` wrote.

    Parameters
    ----------
    path
        The policy's JSON file.

    Returns
    -------
    Thresholds
        Its `.apply(frame)` gives each row's decision, and raises `InputError` for rows or scores that it is
        not meant for.

    Examples
    --------
    >>> import fairdash, pandas
    >>> loans = pandas.read_csv("demo_data/fico.csv")
    >>> roles = {"protected": "race", "label": "repaid", "score": "score", "count": "people"}
    >>> fairdash.optimize(loans, criterion="none", **roles).policy.save("policy.json")
    >>> decisions = fairdash.load_policy("policy.json").apply(loans)
    """
    return Thresholds.from_json(read_bytes(path))
