"""`fairdash report`: a document, an explorer or a saved analysis."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.api.request import ReportKind
from fairdash.cli.options import Force, Request, with_request
from fairdash.errors import InputError


@with_request
def command(
    request: Request,
    output: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="Its ending picks the format: .pdf, .html, .docx, .md, .json, .xlsx or .pptx.",
        ),
    ],
    kind: Annotated[
        ReportKind,
        typer.Option(
            help="A model card, a one-page brief, adverse-impact tables, a Local Law 144 summary, a memo for a "
            "risk committee, a pay report, slides, an analysis for --config, or an interactive explorer."
        ),
    ] = ReportKind.CARD,
    scoring_rate: Annotated[
        bool | None,
        typer.Option(help="With --kind impact or ll144, count scores above the median."),
    ] = None,
    exclude_small: Annotated[
        bool | None,
        typer.Option(help="With those kinds, give no ratio to categories under 2%."),
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=TEXT", help='Fill in a field, as in --answer "author=Risk team"; repeat it.'
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Write a report that holds no individual rows."""
    from fairdash.api.report import Order
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_warnings, say

    order = Order(kind, scoring_rate, exclude_small, dict(map(_field, answer or ())))
    order.check_output(output, *request.inputs, config=request.config, force=force)
    report = order.of(open_analysis(request, order.adjust))
    report.save(output)
    print_warnings(report.warnings)
    say(f"Wrote {output}")


def _field(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not equals:
        raise InputError(f'--answer "{text}" names no field. Write it like this: --answer "author=Risk team"')
    return field.strip(), value
