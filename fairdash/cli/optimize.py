"""`fairdash optimize`: the best thresholds under a criterion, and who pays for them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairdash.api import outputs
from fairdash.cli.options import AnyRate, Force, Json, Request, with_request
from fairdash.files import check_output, check_replaceable
from fairdash.goal import Aim

if TYPE_CHECKING:
    from fairdash.analysis.analysis import Analysis
    from fairdash.api.optimize import OptimizeResult


@with_request
def command(
    request: Request,
    criterion: Annotated[
        Aim, typer.Option("--criterion", metavar="CRITERION", help=f"One of: {', '.join(Aim)}.")
    ],
    max_gap: Annotated[
        float | None,
        typer.Option(metavar="G", help="The allowed gap (default: half the tolerance; 0.2 for four_fifths)."),
    ] = None,
    cost_ratio: Annotated[
        float | None,
        typer.Option(metavar="R", help="A false positive's cost over a false negative's."),
    ] = None,
    capacity: Annotated[float | None, typer.Option(metavar="N", help="Select at most N people.")] = None,
    floor: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", help="In each group, this share of those who merit the benefit get it."
        ),
    ] = None,
    randomize: Annotated[bool, typer.Option("--randomize", help="Allow a lottery among thresholds.")] = False,
    any_rate: AnyRate = False,
    holdout: Annotated[
        float | None,
        typer.Option(metavar="FRACTION", help="The share kept out of the fit to judge it (default: 0.5)."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="POLICY", help="Write the policy as JSON, or with its model as .fairdash."),
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Find the thresholds that cost the least while meeting a criterion."""
    from fairdash.api.optimize import for_optimizing, optimized
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_result
    from fairdash.storage.models import EXTENSION

    if output is not None:
        check_output(output, *request.inputs, request.config)
        kind = outputs.MODEL if output.suffix.lower() == EXTENSION else outputs.POLICY
        check_replaceable(output, kind, force=force)
    analysis = open_analysis(request, partial(for_optimizing, holdout=holdout))
    asked = {"max_gap": max_gap, "cost_ratio": cost_ratio, "capacity": capacity}
    result = optimized(analysis, criterion, floor=floor, randomize=randomize, any_rate=any_rate, **asked)
    if output is not None:
        _write(output, result, analysis)
    print_result(result, as_json=as_json)


def _write(output: Path, result: "OptimizeResult", analysis: "Analysis") -> None:
    from fairdash.cli.output import say
    from fairdash.mitigation.decider import Decider
    from fairdash.storage.models import EXTENSION

    if output.suffix.lower() == EXTENSION:
        Decider.of(analysis, result.effect.candidate).save(output)
        say(f"Wrote the model with its policy to {output}", stderr=True)
        return
    result.policy.save(output)
    say(f"Wrote the policy to {output}", stderr=True)
    if analysis.built_in:
        say(
            "Note: it is for a built-in model, so it cannot decide new rows alone. To save both for fairdash "
            f"score, end the --output in {EXTENSION}.",
            stderr=True,
        )
