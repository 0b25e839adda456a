"""One HTML file with no script and no link to anything else. Its charts are SVG, which prints sharply."""

from math import sqrt

from fairdash.reports.blocks import with_pictures
from fairdash.reports.documents.document import Document
from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.record import all_settings, record_facts
from fairdash.reports.drawing.markup import templates

_POINTS, _FULL_PAGE, _CHART = 9.2, 3_400, 500


def to_html(document: Document) -> str:
    record, size = record_facts(document), _print_size(document)
    return (
        templates()
        .get_template("documents/templates/report.html")
        .render(
            document=document, record=record, settings=all_settings(document), size=size, drawn=with_pictures
        )
    )


def _print_size(document: Document) -> float:
    """The size of printed text, in points. A full brief is set smaller, so that it stays on one page."""
    if document.kind != "brief":
        return _POINTS
    characters = len(to_markdown(document)) + _CHART
    return round(_POINTS * min(1, sqrt(_FULL_PAGE / characters)), 1)
