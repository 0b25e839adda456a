"""`fairdash explain`: a gap in parts that add up."""

from typing import Annotated

import typer

from fairdash.cli.options import Json, Request, with_request


@with_request
def command(
    request: Request,
    group: Annotated[
        str | None,
        typer.Option("--group", metavar="GROUP", help="Whose gap to split (default: the worst off)."),
    ] = None,
    log: Annotated[
        bool, typer.Option("--log", help="For amounts, split the gap in their logarithm.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Split a gap among a model's features or, with no model, the controls."""
    from fairdash.api.explain import ExplainResult
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_result

    print_result(ExplainResult.of(open_analysis(request), group, log=log), as_json=as_json)
