"""`fairdash audit`: the rates, the gaps, and a gate for automated checks."""

from fairdash.cli.options import AllowInconclusive, FailOn, Json, Request, Strict, with_request


@with_request
def command(
    request: Request,
    fail_on: FailOn = None,
    strict: Strict = False,
    allow_inconclusive: AllowInconclusive = False,
    as_json: Json = False,
) -> None:
    """Measure each group's rates and the gaps between groups."""
    from fairdash.api.audit import AuditResult
    from fairdash.cli.gate import Demand, check_kind, print_and_gate
    from fairdash.cli.opening import opened, opening_of

    demand = Demand.of(fail_on or (), strict=strict, allow_inconclusive=allow_inconclusive)
    opening = opening_of(request)
    check_kind(opening.stated, fail_on or ())
    analysis = opened(opening)
    if fail_on and analysis.settings.explore:
        analysis.require_cut_off("A gate")
    print_and_gate(AuditResult.whole(analysis), fail_on or (), demand, as_json=as_json)
