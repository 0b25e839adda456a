"""Every place in which an analysis judges the criteria. The gate and the main finding both read this list."""

from collections.abc import Iterator
from dataclasses import dataclass

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.criteria import Gap
from fairdash.metrics.strata import Stratified


@dataclass(frozen=True, eq=False)
class Look:
    """One audit and its `place`. A look that `regroups` has all the people, and any other has some of them."""

    place: str
    part: Part
    regroups: bool = False

    @property
    def audit(self) -> Audit:
        return self.part.audit

    def gap(self, criterion: Criterion) -> Gap:
        return self.part.gap(criterion)

    @property
    def where(self) -> str:
        """`by race`, or `in “Sales”`."""
        return f"by {self.place}" if self.regroups else f"in “{self.place}”"


def looks_at(whole: Audit, strata: Stratified | None = None) -> Iterator[Look]:
    """The whole, then each attribute, stratum, segment, period and stage. Each kind allows for its own number."""
    for audit in (whole, *whole.attributes):
        name = " and ".join(audit.tally.columns)
        yield Look(name, Part((), name, audit), regroups=True)
    for name, audit in strata.within.items() if strata else ():
        yield Look(name, Part((), name, audit))
    for kind in whole.breakdown.looks() if whole.breakdown else ():
        yield from (Look(place, part) for place, part in kind)
