"""What a document says of why there is a gap."""

from collections.abc import Iterator

from fairdash.analysis.publishing.published import Published
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.causes.waterfall import can_be_split, waterfall_of
from fairdash.errors import InputError
from fairdash.reports.blocks import Block, Text
from fairdash.reports.causes import causes_view
from fairdash.reports.findings import leading_criterion


def causes_blocks(published: Published) -> Iterator[Block]:
    """Nothing without a model or controls, or where either group's figure is withheld."""
    if not can_be_split(published):
        return
    audit = published.audit
    try:
        subject = GapSubject.of(audit, leading_criterion(audit))
        if audit.suppressed(subject.rate)[[subject.group, subject.reference]].any():
            return
        found = waterfall_of(published, subject)
    except InputError as error:
        yield Text(f"The gap could not be split into parts. {error.message}", "note")
        return
    yield from causes_view(found, audit.standard.words)
