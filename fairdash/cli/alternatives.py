"""`fairdash alternatives`: search for a less discriminatory alternative to the system in use."""

from pathlib import Path
from typing import Annotated

import typer

from fairdash.cli.deciding import check_folder
from fairdash.cli.options import Force, Json, Request, with_request
from fairdash.criteria import Criterion


@with_request
def command(
    request: Request,
    criterion: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="demographic_parity, equal_opportunity, equalized_odds or four_fifths."
        ),
    ],
    max_gap: Annotated[
        float | None,
        typer.Option(metavar="G", help="The allowed gap (default: half the tolerance; 0.2 for four fifths)."),
    ] = None,
    same_rate: Annotated[
        bool | None,
        typer.Option(
            "--same-rate/--any-rate",
            help="Select as many as today (the default), or not.",
            show_default=False,
        ),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="neither|infers|reads", help="Try only what does this with the attribute; repeat it."
        ),
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="COL", help="A feature that no refit may drop; repeat it.")
    ] = None,
    rival: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Another model; repeat it.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the chosen model, predictions and results here.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Search for the best alternative that meets a gap without reading the protected attribute."""
    from fairdash.api.alternatives import AlternativesResult, with_rivals
    from fairdash.api.remedied import search_goal
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_result, print_warnings, progress_bar
    from fairdash.mitigation.remedies.result import find_alternatives
    from fairdash.storage.models import load_model

    wanted = Criterion.named(criterion, purpose="alternatives")
    if output is not None:
        check_folder(output, *request.inputs, request.config, *(rival or ()), force=force)
    rivals = [load_model(path, trust=request.trust) for path in rival or ()]
    analysis = with_rivals(open_analysis(request), rivals)
    goal = search_goal(
        analysis, wanted, max_gap=max_gap, same_rate=same_rate, allow=allow or None, keep=keep or None
    )
    with progress_bar() as progress:
        found = AlternativesResult(find_alternatives(analysis, goal, progress=progress))
    if output is not None:
        print_warnings(found.write(output))
    print_result(found, as_json=as_json)
