"""`fairdash retrain`: train networks against an adversary, and compare before and after."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fairdash.cli.deciding import check_folder
from fairdash.cli.options import AnyRate, Force, Json, Request, with_request
from fairdash.criteria import CORE_CRITERIA
from fairdash.settings import Criterion


def _expert(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Expert", show_default=False)


@with_request
def command(
    request: Request,
    criterion: Annotated[
        str,
        typer.Option(
            metavar="CRITERION", help=f"The gap to reduce: {', '.join(CORE_CRITERIA)} or four_fifths."
        ),
    ],
    max_gap: Annotated[
        float | None, typer.Option(metavar="G", help="The allowed gap (default: half the tolerance).")
    ] = None,
    any_rate: AnyRate = False,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the model, predictions and results here.")
    ] = None,
    strength: Annotated[list[float] | None, _expert("An adversary strength to try; repeat it.", "S")] = None,
    steps: Annotated[int | None, _expert("Training steps.", "N")] = None,
    adversary_rows: Annotated[int | None, _expert("How many people the adversary sees.", "N")] = None,
    unbalanced: Annotated[bool, _expert("Show it groups at their own sizes.", None, "--unbalanced")] = False,
    adversary_outcomes: Annotated[
        str | None, _expert("Whose rows it sees (default: by criterion).", "all|positive|negative|each")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a new network on the features, against an adversary that tries to tell the group."""
    from fairdash.analysis.setup.defaults import for_training
    from fairdash.api.retrain import RetrainResult
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_result, print_warnings, progress_bar

    aim = Criterion.named(criterion, purpose="retraining")
    if output is not None:
        check_folder(output, *request.inputs, request.config, force=force)
    analysis = open_analysis(request, for_training)
    with progress_bar() as progress:
        result = RetrainResult.of(
            analysis,
            aim,
            max_gap=max_gap,
            any_rate=any_rate,
            strength=strength,
            steps=steps,
            adversary_rows=adversary_rows,
            unbalanced=unbalanced,
            adversary_outcomes=adversary_outcomes,
            progress=progress,
        )
    if output is not None:
        print_warnings(result.write(output))
    print_result(result, as_json=as_json)
