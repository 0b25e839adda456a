"""An audit with its repeats: by each attribute, and within strata, segments, periods and stages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import audit_dict
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.by_method import estimation_dict
from fairdash.metrics.criteria import Gap
from fairdash.metrics.strata import Stratified
from fairdash.notes import with_flags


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


@dataclass(frozen=True, eq=False)
class FullAudit:
    """The audit of the `whole`, and whichever of its repeats the settings ask for.

    Where the groups cross several attributes, `attributes` has the audit by each alone.
    """

    whole: Audit
    attributes: tuple[Audit, ...] = ()
    strata: Stratified | None = None
    breakdown: Breakdown | None = None

    def looks(self) -> Iterator[Look]:
        """Every place in which the criteria are judged. The gate and the main finding both read this list.

        The whole comes first. Each kind of repeat allows for its own number.
        """
        for audit in (self.whole, *self.attributes):
            name = audit.standard.words.columns(audit.tally.columns)
            yield Look(name, Part((), name, audit), regroups=True)
        if self.strata:
            yield from (Look(part.name, part) for part in self.strata.pooled.parts)
        if self.breakdown:
            yield from (Look(place, part) for kind in self.breakdown.looks() for place, part in kind)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. Undefined figures are None."""
        content = audit_dict(self.whole) | estimation_dict(self.whole)
        if self.attributes:
            content["attributes"] = [
                {"attribute": alone.tally.columns[0], **audit_dict(alone)} for alone in self.attributes
            ]
        if self.breakdown:
            content["warnings"] += with_flags(self.breakdown.notes)
            content |= self.breakdown.to_dict()
        if self.strata:
            content["strata"] = self.strata.to_dict()
        return content
