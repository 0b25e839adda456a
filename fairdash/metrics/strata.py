"""Conditional parity: selection rates among people who are alike in a factor that may rightly matter."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.breakdown.pooling import Pooled
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.persons import overlap
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED


@dataclass(frozen=True, eq=False)
class Stratified:
    """Parity within each stratum, and `pooled` over them as segments are.

    The strata's intervals hold together. `column` joins the names of the columns that were crossed.
    """

    column: str
    pooled: Pooled

    @property
    def overall(self) -> Audit:
        return self.pooled.whole

    @property
    def within(self) -> dict[str, Audit]:
        return {part.name: part.audit for part in self.pooled.parts}

    @cached_property
    def gap(self) -> Gap:
        """Among like people."""
        return self.pooled.gap(self.overall.task.parity)

    @property
    def failing(self) -> tuple[str, ...]:
        """The strata inside which parity fails. Opposite gaps can cancel in `gap`."""
        parity = self.overall.task.parity
        return tuple(part.name for part in self.pooled.parts if part.gap(parity).verdict == Verdict.FAILS)

    @property
    def uncovered(self) -> float:
        """The people whose stratum has no other group to compare them with."""
        alone = (audit for audit in self.within.values() if sum(group.n > 0 for group in audit.groups) < 2)
        return sum(audit.people for audit in alone)

    def to_dict(self) -> dict[str, Any]:
        parity = self.overall.task.parity
        return {
            "column": self.column,
            "adjusted": self.gap.to_dict(),
            "within": {part.name: part.gap(parity).to_dict() for part in self.pooled.parts},
        }


def stratify(
    decisions: Dataset,
    strata: Groups,
    standard: Standard,
    suppression: Callable[[int | None], Suppression] = lambda _: Suppression(),
) -> Stratified:
    """Compare the groups inside each stratum. `decisions` has amounts, or 0 and 1, and `strata` the same rows.

    For a document, `suppression` gives that of each stratum by its position, and with None that of everyone.
    """
    decisions = decisions.without_columns()
    overall = suppression(None).of_decisions(Audit.of(Tally.of(decisions), AS_DECIDED, standard))
    parts = []
    for code, (key, name) in enumerate(zip(strata.keys, strata.names, strict=True)):
        tally = Tally.of(decisions.take(strata.codes == code))
        audit = Audit.of(tally, AS_DECIDED, standard.shared_among(len(strata)))
        parts.append(Part(key, name, suppression(code).of_decisions(audit)))
    return Stratified(" · ".join(strata.columns), Pooled(overall, parts, overlap(decisions, strata.codes)))
