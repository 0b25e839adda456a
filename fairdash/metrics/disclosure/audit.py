"""An audit as a document may give it. Its suppressed figures are None before any word or chart is made of them."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, compress
from math import nan
from typing import Any

import numpy as np

from fairdash.criteria import Criterion
from fairdash.data.membership import WITH_PROBABILITIES
from fairdash.metrics.amounts import Means
from fairdash.metrics.audit import Audit
from fairdash.metrics.controls import Controlled
from fairdash.metrics.criteria import Gap
from fairdash.metrics.eligibility import too_few
from fairdash.metrics.impact_ratios import ImpactRatios
from fairdash.metrics.measures import GroupMeans, Sums
from fairdash.metrics.ranking import Along
from fairdash.metrics.rates import Estimate, GroupRates, Rate
from fairdash.metrics.reference import EstimateWithVerdict, Roster, Versus
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Counts, CumulativeCounts, Tally
from fairdash.policy import GroupKey
from fairdash.rates import RATES
from fairdash.task import AMOUNTS

_NOBODY = CumulativeCounts.of(np.empty(0))
_NO_FIGURE = Estimate(None, None, None, suppressed=True)
_NO_COMPARISON = EstimateWithVerdict(None, None, None, suppressed=True)


@dataclass(frozen=True)
class Suppression:
    """The groups of one table that have no figures of their `decisions`, and none that need their `outcomes`.

    The second set includes the first. Figures over everyone go too, unless that kind of total is safe.
    At a stage of a funnel a group's size tells who passed the one before, so there it `hides_sizes` as well.
    """

    min_cell: int = 1
    decisions: frozenset[GroupKey] = frozenset()
    outcomes: frozenset[GroupKey] = frozenset()
    decisions_total_is_safe: bool = False
    outcomes_total_is_safe: bool = False
    hides_sizes: bool = False

    def of(self, audit: Audit) -> Audit:
        """The audit without these figures."""
        if audit.is_estimated and self.min_cell > 1:
            return self._for_estimated(audit)._applied_to(audit)
        return self._applied_to(audit)

    def _applied_to(self, audit: Audit) -> Audit:
        gone = _marks(audit, self.outcomes)
        if not gone.any():
            return audit
        with_unknown = audit.with_unknown and self.of_decisions(audit.with_unknown)
        tally = replace(
            _emptied(audit.tally, gone), with_unknown=with_unknown.tally if with_unknown else None
        )
        if self.hides_sizes:
            tally = replace(tally, rows=round(tally.totals[0].sum()))
        if same := audit.same_prediction:
            # Without the reference nothing is compared, and a tolerance in per cent would tell its mean.
            lacks_reference = audit.roster.reference is not None and gone[audit.roster.reference]
            same = (
                None if lacks_reference else replace(same, data=same.data.take(~gone[same.data.groups.codes]))
            )
        parts: dict[str, Any] = {one.name: getattr(audit, one.name) for one in fields(Audit)} | {
            "tally": tally,
            "counts": _emptied_counts(audit.counts, gone),
            "with_unknown": with_unknown,
            "same_prediction": same if same and len(same.data) else None,
        }
        return SuppressedAudit(**parts, source=audit, suppression=self)

    def _for_estimated(self, audit: Audit) -> "Suppression":
        """Cells know only who has probabilities. With them go all groups, and so does any that rests on a few."""

        estimators = audit.of_everyone.tally.estimators
        assert estimators is not None
        rests_on_few = too_few(estimators.people_behind, self.min_cell)

        def groups(keys: frozenset[GroupKey], *rates: str) -> frozenset[GroupKey]:
            people = np.array([audit.measure(rate).denominator for rate in rates])
            gone = np.asarray(too_few(people, self.min_cell).any(axis=0)) | ((WITH_PROBABILITIES,) in keys)
            return keys.union(compress(audit.tally.keys, (gone | rests_on_few).tolist()))

        decisions, outcomes = (
            groups(self.decisions, audit.task.parity_rate),
            groups(self.outcomes, *audit.measured),
        )
        return replace(
            self,
            decisions=decisions,
            outcomes=outcomes | decisions,
            decisions_total_is_safe=self.decisions_total_is_safe and decisions == self.decisions,
            outcomes_total_is_safe=self.outcomes_total_is_safe and outcomes == self.outcomes,
        )

    def of_decisions(self, audit: Audit) -> Audit:
        """For an audit that is asked only about decisions."""
        return replace(self, outcomes=self.decisions).of(audit)


@dataclass(frozen=True, eq=False, kw_only=True)
class SuppressedAudit(Audit):
    """An audit as a document may give it.

    The suppressed groups are empty in its tally, so whatever pools the groups leaves them out.

    The other groups' figures, the verdicts, and any gap that tells nothing of a suppressed group are the `source`'s.
    """

    source: Audit = field(repr=False)
    suppression: Suppression

    def suppressed(self, rate: str) -> np.ndarray:
        own = self.suppression
        if rate == self.task.parity_rate or rate not in self.measured:
            return _marks(self, own.decisions)
        return _marks(self, own.outcomes)

    @property
    def people(self) -> float:
        return self.overall[self.task.parity_rate].of

    def _total_is_suppressed(self, rate: str) -> bool:
        own = self.suppression
        if rate == self.task.parity_rate:
            safe = own.decisions_total_is_safe or (self.treats_all_alike and self._has_enough_people)
        else:
            safe = own.outcomes_total_is_safe
        return not safe and bool(self.suppressed(rate).any())

    @property
    def _has_enough_people(self) -> bool:
        return bool(self.of_everyone.tally.totals[0].sum() > 0)

    @property
    def _repeats_source(self) -> bool:
        """Not where the source's limits would tell something: a mean's use every group's spread."""
        return self.task != AMOUNTS and not self.suppression.hides_sizes

    @cached_property
    def of_everyone(self) -> Audit:
        if self.with_unknown or self.suppression.decisions == self.suppression.outcomes:
            return self.with_unknown or self
        return self.suppression.of_decisions(self.source)

    @cached_property
    def roster(self) -> Roster:
        true = Roster.of(self.tally, self.standard) if self.suppression.hides_sizes else self.source.roster
        return replace(true, eligibility=replace(true.eligibility, min_cell=self.suppression.min_cell))

    @property
    def treats_all_alike(self) -> bool:
        return self.source.treats_all_alike and self._has_enough_people

    @property
    def bad_result_is_rare(self) -> bool:
        return self.source.bad_result_is_rare and self._has_enough_people

    @cached_property
    def _rates(self) -> GroupRates:
        gone = np.array([[*self.suppressed(rate), self._total_is_suppressed(rate)] for rate in RATES])
        true = self.source._rates
        return GroupRates(
            *(np.where(gone, nan, part) for part in (true.rate, true.effective_size)),
            *(np.where(gone, 0, part) for part in (true.numerator, true.denominator)),
        )

    @cached_property
    def _shown(self) -> list[dict[str, Rate]]:
        shown, true = self._work_out_shown(), self.source._shown
        for rate in self.source.overall:
            gone = [*self.suppressed(rate), self._total_is_suppressed(rate)]
            if not gone[-1]:
                shown[-1][rate] = true[-1][rate]
            for at in np.flatnonzero(gone) if rate in self.measured else ():
                people = true[at][rate].of if rate == self.task.parity_rate else nan
                shown[at][rate] = type(true[at][rate])(None, None, None, nan, people, suppressed=True)
        if self.suppression.hides_sizes:
            sizes = np.where(
                self.suppressed(self.task.parity_rate), nan, self.measure(self.task.parity_rate).denominator
            )
            for rates, people in zip(shown, [*sizes, np.nansum(sizes)], strict=True):
                rates[self.task.parity_rate] = replace(rates[self.task.parity_rate], of=float(people))
        return shown

    def _names(self, *rates: str) -> set[str]:
        return {self.tally.names[at] for rate in rates for at in np.flatnonzero(self.suppressed(rate))}

    def _work_out_gap(self, criterion: Criterion) -> Gap:
        """A rate on too few people sets no gap and no verdict here, since either would tell what it is."""
        if not self.judges(criterion):
            return Gap()
        source, least = self.source, self.suppression.min_cell
        rates = ("base_rate",) if criterion.needs_scores else criterion.rates(adverse=self.adverse)
        gone, true = self._names(*rates), source.criteria[criterion]
        # The limits allow for the number of groups with a rate, which would tell who has any positive outcome.
        if criterion.definition.needs_outcomes or gone.intersection(chain(*true.compared.values())):
            true = source.gap_among(criterion, replace(source.roster.eligibility, min_cell=least))
        if gone & true.rests_on or (gone and true.gap is None):
            return Gap(true.verdict, tolerance=self.tolerance, suppressed=True)
        if self._repeats_source and not criterion.needs_scores:
            return true
        own = self.gap_among(criterion, self.roster.eligibility)
        return (
            replace(own, verdict=true.verdict) if gone.intersection(chain(*true.compared.values())) else own
        )

    def impact(self, excluded: np.ndarray, standard: Standard) -> ImpactRatios:
        """Against the true benchmark, unless that has too few people. If it is suppressed, so is every ratio."""
        gone, true = self.suppressed(self.task.parity_rate), self.source.impact(excluded, standard)
        if gone[list(true.bases)].any() or self.suppression.hides_sizes:
            tiny = too_few(self.source.measure(self.task.parity_rate).denominator, self.suppression.min_cell)
            benchmark = self.source.impact(excluded | tiny, standard).benchmark
            true = super().impact(excluded, standard)
            if benchmark is None or benchmark != true.benchmark:
                return ImpactRatios((_NO_FIGURE,) * len(gone), None)
        return replace(true, ratios=_without(true.ratios, gone, _NO_FIGURE))

    def _versus(self, rate: str, reference: int) -> tuple[Versus, ...]:
        gone = self.suppressed(rate)
        found = Audit._versus(self.source if self._repeats_source else self, rate, reference)
        return _without(found, gone | gone[reference], Versus(_NO_COMPARISON, _NO_COMPARISON))

    @property
    def score_differences(self) -> list[Estimate]:
        found, gone = super().score_differences, self.suppressed(self.task.parity_rate)
        return list(_without(tuple(found), gone, _NO_FIGURE))

    @cached_property
    def exposure(self) -> list[Estimate]:
        found = tuple(super().exposure)
        return list(_without(found, self.suppressed(self.task.parity_rate), _NO_FIGURE)) if found else []

    def along(self, tops: np.ndarray) -> Along:
        true, gone = self.source.along(tops), self.suppressed(self.task.parity_rate)[:, None]
        return replace(true, people=np.where(gone, nan, true.people), share=np.where(gone, nan, true.share))

    @cached_property
    def controlled(self) -> Controlled | None:
        if (true := self.source.controlled) is None:
            return None
        gone = self._names(self.task.parity_rate)
        groups = tuple(group for group in true.groups if not gone & {group.name, true.reference})
        return replace(true, groups=groups)

    def judged_by(self, standard: Standard) -> Audit:
        return self.suppression.of(self.source.judged_by(standard))


def _marks(audit: Audit, keys: frozenset[GroupKey]) -> np.ndarray:
    return np.array([key in keys for key in audit.tally.keys])


def _without(figures: tuple[Any, ...], gone: np.ndarray, blank: Any) -> tuple[Any, ...]:
    return tuple(blank if is_gone else figure for figure, is_gone in zip(figures, gone, strict=True))


def _emptied(tally: Tally, gone: np.ndarray) -> Tally:
    """With nobody in these groups."""

    def means(found: GroupMeans) -> GroupMeans:
        return replace(found, sums=Sums(found.sums.moments * ~gone))

    changes: dict[str, Any] = {
        name: _emptied(inner, gone) for name, inner in vars(tally).items() if isinstance(inner, Tally)
    }
    if persons := tally.by_person:
        steps = tuple(own * (not is_gone) for own, is_gone in zip(persons.steps, gone, strict=True))
        changes["by_person"] = replace(persons, steps=steps, persons=persons.persons * ~gone[:, None])
    if tally.means:
        by_group = {name: means(found) for name, found in tally.means.by_group.items()}
        overall = {name: replace(found, sums=found.sums.pooled()) for name, found in by_group.items()}
        changes["means"] = Means(by_group, overall)
    if tally.by_case:
        changes["by_case"] = tally.by_case.take(~gone[tally.by_case.groups])
    if tally.exposure:
        changes["exposure"] = means(tally.exposure)
    return replace(tally, steps=_without(tally.steps, gone, (_NOBODY, _NOBODY)), **changes)


def _emptied_counts(counts: Counts, gone: np.ndarray) -> Counts:
    def emptied(amounts: np.ndarray) -> np.ndarray:
        return (amounts.T * ~gone).T

    if persons := counts.by_person:
        persons = replace(
            persons,
            persons=emptied(persons.persons),
            cells=emptied(persons.cells),
            products=emptied(persons.products),
        )
    by_case = counts.by_case and counts.by_case.take(~gone[counts.by_case.groups])
    amounts = {name: emptied(getattr(counts, name)) for name in ("people", "weight", "squared")}
    return replace(counts, **amounts, by_person=persons, by_case=by_case)  # type: ignore[arg-type]
