"""Segments, periods and stages in a document."""

from collections.abc import Iterator

from fairdash.metrics.audit import Audit
from fairdash.reports.breakdown.summary import views
from fairdash.reports.documents.parts import Block, Bullets, Table, Text


def breakdown_blocks(audit: Audit) -> Iterator[Block]:
    if audit.breakdown is None:
        return
    for view in views(audit.breakdown):
        yield Text(view.title, "heading")
        if view.finding:
            yield Text(view.finding)
        yield Table(f"{view.title}: gaps and verdicts", view.shown, view.numbers)
        yield Text(view.note, "note")
    if audit.breakdown.notes:
        yield Bullets(tuple(map(str, audit.breakdown.notes)))
