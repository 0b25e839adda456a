"""`fairdash audit`: the rates, the gaps, and a gate for automated checks."""

from enum import StrEnum
from typing import Annotated

import typer

from fairdash.cli.options import CHANGE, Json, Request, with_request
from fairdash.criteria import Criterion

Gate = StrEnum("Gate", {name.upper(): str(name) for name in (*Criterion, CHANGE)})  # type: ignore[misc]


@with_request
def command(
    request: Request,
    fail_on: Annotated[
        list[Gate] | None,
        typer.Option(
            metavar="CRITERION",
            help=f"Exit with status 1 unless this holds; repeat it. One of {', '.join(Gate)}.",
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="With --fail-on, every segment must hold too.")
    ] = False,
    allow_inconclusive: Annotated[
        bool,
        typer.Option("--allow-inconclusive", help="With --fail-on, pass unless something clearly fails."),
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure each group's rates and the gaps between groups."""
    from fairdash.api.audit import AuditResult
    from fairdash.cli.gate import Demand, check_gates, check_kind, passes
    from fairdash.cli.opening import opened, opening_of
    from fairdash.cli.output import print_result

    demand = Demand.of(fail_on or (), strict=strict, allow_inconclusive=allow_inconclusive)
    opening = opening_of(request)
    check_kind(opening.stated, fail_on or ())
    analysis = opened(opening)
    if fail_on and analysis.settings.explore:
        analysis.require_cut_off("A gate")
    audit = AuditResult.whole(analysis)
    check_gates(audit, fail_on or ())
    print_result(audit, as_json=as_json)
    passed = [passes(audit, gate, demand) for gate in fail_on or ()]
    if not all(passed):
        raise typer.Exit(1)
