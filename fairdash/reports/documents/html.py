"""One HTML file with no script and no link to anything else. Its charts are SVG, which prints sharply."""

from functools import cache
from math import ceil, sqrt

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from fairdash.reports.documents.markdown import to_markdown
from fairdash.reports.documents.parts import Chart, Document, split_interval
from fairdash.reports.documents.record import all_settings, record_facts

_POINTS, _FULL_PAGE, _CHART = 9.2, 3_400, 500


def to_html(document: Document) -> str:
    record, size = record_facts(document.saved, with_settings=document.with_settings), _print_size(document)
    return _template().render(
        document=document, record=record, settings=all_settings(document.saved), size=size
    )


def _print_size(document: Document) -> float:
    """The size of printed text, in points. A full brief is set smaller, so that it stays on one page."""
    if document.kind != "brief":
        return _POINTS
    characters = len(to_markdown(document)) + _CHART
    return round(_POINTS * min(1, sqrt(_FULL_PAGE / characters)), 1)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("fairdash.reports.documents"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "axis_end": _axis_end,
        "split": split_interval,
    }
    return environment.get_template("report.html")


def _axis_end(chart: Chart) -> float:
    """The next tenth above every interval."""
    return max(ceil(10 * max((bar.rate.high or 0 for bar in chart.bars), default=0)), 1) / 10
