"""`fairdash audit`: the rates, the gaps, and a gate for automated checks."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from fairdash.cli.options import Json, Request, with_request
from fairdash.errors import InputError
from fairdash.settings import Criterion

if TYPE_CHECKING:
    from fairdash.metrics.audit import Audit


@with_request
def command(
    request: Request,
    fail_on: Annotated[
        list[Criterion] | None,
        typer.Option(metavar="CRITERION", help="Exit with status 1 if this criterion fails; repeat it."),
    ] = None,
    within: Annotated[
        str | None, typer.Option(metavar="COL", help="Also compare people who are alike in this column.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="With --fail-on, also fail if it is inconclusive or undefined.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure each group's rates and the gaps between groups."""
    from fairdash.analysis.views import by_class, within_strata
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_json, print_table, say
    from fairdash.reports.findings import meaning_of_positive
    from fairdash.reports.views import classes_table, strata_findings, strata_table

    if strict and not fail_on:
        raise InputError("--strict has nothing to check. Name a criterion with --fail-on.")
    analysis = open_analysis(request, **({"strata": within} if within else {}))
    audit = analysis.audit
    if not audit.tally.labelled and set(fail_on or ()) - {Criterion.DEMOGRAPHIC_PARITY}:
        raise InputError(
            "That --fail-on criterion compares error rates. Name the outcome column with --label."
        )
    column = analysis.settings.strata
    strata, classes = within_strata(analysis, column) if column else None, by_class(analysis)
    if as_json:
        views: dict[str, Any] = {"strata": strata.to_dict()} if strata else {}
        if classes:
            views["classes"] = [{"class": name, **result.to_dict()} for name, result in classes.items()]
        print_json(audit.to_dict() | views)
    else:
        say(f"{analysis.source.name} · {analysis.model_name}. {meaning_of_positive(analysis)}")
        print_audit(audit, with_threshold=analysis.has_scores)
        if classes:
            print_table(classes_table(classes))
        if strata:
            say(" ".join(strata_findings(strata)))
            print_table(strata_table(strata))
    passed = [_passes(audit, criterion, strict=strict) for criterion in fail_on or ()]
    if not all(passed):
        raise typer.Exit(1)


def _passes(audit: "Audit", criterion: Criterion, *, strict: bool) -> bool:
    from fairdash.cli.output import say

    verdict, remark = audit.criteria[criterion].verdict, ""
    if criterion == Criterion.DEMOGRAPHIC_PARITY and audit.parity_of_all:
        verdict, remark = audit.parity_of_all.verdict, ", counting people with no outcome too"
    passed = verdict == "holds" if strict else verdict != "fails"
    if strict and audit.treats_all_alike and not remark:
        passed, remark = False, ", but everyone gets the same decision"
    say(f"Gate {'passed' if passed else 'failed'}: {criterion} {verdict}{remark}", stderr=True)
    return passed


def print_audit(audit: "Audit", *, with_threshold: bool = True) -> None:
    from fairdash.cli.output import print_table, print_warnings, say
    from fairdash.reports.findings import headline, how_sure, main_criterion
    from fairdash.reports.tables import MAIN_RATES, criteria_table, groups_table

    rule = f"{audit.policy.text}. " if with_threshold else ""
    say(f"{rule}Measured on {audit.basis}. Brackets hold 95% intervals.\n")
    say(headline(audit), bold=True)
    say(how_sure(audit, main_criterion(audit)))
    print_table(criteria_table(audit))
    print_table(groups_table(audit, MAIN_RATES))
    print_warnings(audit.warnings)
