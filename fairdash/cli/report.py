"""`fairdash report`: a model card, a brief, adverse-impact tables, an explorer or a saved analysis."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.options import Request, with_request
from fairdash.errors import InputError
from fairdash.files import check_output


class Kind(StrEnum):
    CARD = "card"
    BRIEF = "brief"
    IMPACT = "impact"
    ANALYSIS = "analysis"
    EXPLORER = "explorer"


@with_request
def command(
    request: Request,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="Its ending picks the format: .html, .md, .json or .xlsx.")
    ],
    kind: Annotated[
        Kind,
        typer.Option(
            help="A model card, a one-page brief, adverse-impact tables, an analysis for --config, or an "
            "interactive explorer."
        ),
    ] = Kind.CARD,
    scoring_rate: Annotated[
        bool, typer.Option("--scoring-rate", help="With --kind impact, count scores above the median.")
    ] = False,
    exclude_small: Annotated[
        bool,
        typer.Option("--exclude-small", help="With --kind impact, give no ratio to categories under 2%."),
    ] = False,
) -> None:
    """Write a report that holds no individual rows."""
    from fairdash.analysis.saved import Saved
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_warnings, say
    from fairdash.files import write_atomically
    from fairdash.reports.documents.brief import brief
    from fairdash.reports.documents.card import model_card
    from fairdash.reports.documents.formats import format_of
    from fairdash.reports.documents.impact import impact_report
    from fairdash.reports.documents.questions import QUESTIONS
    from fairdash.reports.explorer import disclosure, file
    from fairdash.reports.explorer.contents import Contents

    if (scoring_rate or exclude_small) and kind != Kind.IMPACT:
        raise InputError(
            "--scoring-rate and --exclude-small shape the adverse-impact tables. Add --kind impact."
        )
    _check_output(request, output, kind)
    write = format_of(output).write
    analysis = open_analysis(request)
    # Blank answers show, in a saved analysis, where the model card's text goes.
    analysis = replace(analysis, card={**dict.fromkeys(QUESTIONS, ""), **analysis.card})
    if kind == Kind.ANALYSIS:
        content: str | bytes = Saved.of(analysis).to_json()
    elif kind == Kind.EXPLORER:
        content = file.to_html(Contents(analysis))
        print_warnings([disclosure.WARNING])
    elif kind == Kind.IMPACT:
        content = write(impact_report(analysis, scoring_rate=scoring_rate, exclude_small=exclude_small))
    else:
        content = write((model_card if kind == Kind.CARD else brief)(analysis))
    write_atomically(output, content)
    print_warnings(analysis.audit.warnings)
    say(f"Wrote {output}")


def _check_output(request: Request, output: Path, kind: Kind) -> None:
    if kind == Kind.ANALYSIS and output.suffix.lower() != ".json":
        raise InputError(
            f'A saved analysis is a JSON file, and "{output.name}" is not. End its name in .json.'
        )
    if kind == Kind.EXPLORER and output.suffix.lower() != ".html":
        raise InputError(f'An explorer is an HTML file, and "{output.name}" is not. End its name in .html.')
    check_output(output, *request.inputs, None if kind == Kind.ANALYSIS else request.config)
