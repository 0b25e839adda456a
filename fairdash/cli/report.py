"""`fairdash report`: a document, an explorer or a saved analysis."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from fairdash.cli.options import Request, with_request
from fairdash.errors import InputError
from fairdash.files import check_output


class Kind(StrEnum):
    CARD = "card"
    BRIEF = "brief"
    IMPACT = "impact"
    LL144 = "ll144"
    MEMO = "memo"
    ANALYSIS = "analysis"
    EXPLORER = "explorer"


@with_request
def command(
    request: Request,
    output: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Its ending picks the format: .html, .docx, .md, .json or .xlsx."),
    ],
    kind: Annotated[
        Kind,
        typer.Option(
            help="A model card, a one-page brief, adverse-impact tables, a Local Law 144 summary, a memo for a "
            "risk committee, an analysis for --config, or an interactive explorer."
        ),
    ] = Kind.CARD,
    scoring_rate: Annotated[
        bool,
        typer.Option("--scoring-rate", help="With --kind impact or ll144, count scores above the median."),
    ] = False,
    exclude_small: Annotated[
        bool,
        typer.Option("--exclude-small", help="With those kinds, give no ratio to categories under 2%."),
    ] = False,
    answer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=TEXT", help='Fill in a field, as in --answer "author=Risk team"; repeat it.'
        ),
    ] = None,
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
    from fairdash.reports.documents.ll144 import ll144_summary
    from fairdash.reports.documents.memo import memo
    from fairdash.reports.documents.questions import ALL_QUESTIONS, answers
    from fairdash.reports.explorer import disclosure, file
    from fairdash.reports.explorer.contents import Contents

    if (scoring_rate or exclude_small) and kind not in (Kind.IMPACT, Kind.LL144):
        raise InputError(
            "--scoring-rate and --exclude-small shape the adverse-impact tables. Add --kind impact or ll144."
        )
    _check_output(request, output, kind)
    write = format_of(output).write
    given = answers(dict(map(_field, answer or ())))
    analysis = open_analysis(request)
    # Blank answers show, in a saved analysis, where the documents' text goes.
    analysis = replace(analysis, card={**dict.fromkeys(ALL_QUESTIONS, ""), **analysis.card, **given})
    if kind == Kind.ANALYSIS:
        content: str | bytes = Saved.of(analysis).to_json()
    elif kind == Kind.EXPLORER:
        content = file.to_html(Contents(analysis))
        print_warnings([disclosure.WARNING])
    else:
        tables: dict[str, Any] = {"scoring_rate": scoring_rate, "exclude_small": exclude_small}
        makers: dict[Kind, Callable[..., Any]] = {
            Kind.CARD: model_card,
            Kind.BRIEF: brief,
            Kind.MEMO: memo,
            Kind.IMPACT: partial(impact_report, **tables),
            Kind.LL144: partial(ll144_summary, **tables),
        }
        document = makers[kind](analysis)
        content = write(document)
        if fields := document.results.get("unanswered"):
            print_warnings([f"It is a draft. Give --answer FIELD=TEXT for {', '.join(fields)}."])
    write_atomically(output, content)
    print_warnings(analysis.audit.warnings)
    say(f"Wrote {output}")


def _field(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not equals:
        raise InputError(f'--answer "{text}" names no field. Write it like this: --answer "author=Risk team"')
    return field.strip(), value


def _check_output(request: Request, output: Path, kind: Kind) -> None:
    if kind == Kind.ANALYSIS and output.suffix.lower() != ".json":
        raise InputError(
            f'A saved analysis is a JSON file, and "{output.name}" is not. End its name in .json.'
        )
    if kind == Kind.EXPLORER and output.suffix.lower() != ".html":
        raise InputError(f'An explorer is an HTML file, and "{output.name}" is not. End its name in .html.')
    check_output(output, *request.inputs, None if kind == Kind.ANALYSIS else request.config)
