"""`fairdash audit`: the rates, the gaps, and a gate for automated checks."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fairdash.cli.options import CHANGE, Json, Request, with_request
from fairdash.criteria import Criterion
from fairdash.errors import InputError

if TYPE_CHECKING:
    from fairdash.metrics.audit import Audit

Gate = StrEnum("Gate", {name.upper(): str(name) for name in (*Criterion, CHANGE)})  # type: ignore[misc]


@with_request
def command(
    request: Request,
    fail_on: Annotated[
        list[Gate] | None,
        typer.Option(
            metavar="CRITERION",
            help=f"Exit with status 1 if this fails; repeat it. One of {', '.join(Gate)}.",
        ),
    ] = None,
    within: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COL", help="Also compare people who are alike in this column; several are crossed."
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="With --fail-on, also fail if it is inconclusive or undefined.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure each group's rates and the gaps between groups."""
    from fairdash.analysis.views import by_class, within_strata
    from fairdash.cli.gate import check_gates, passes
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_json, print_table, say
    from fairdash.reports.findings import meaning_of_positive
    from fairdash.reports.views import classes_table, strata_findings, strata_table

    if strict and not fail_on:
        raise InputError("--strict has nothing to check. Name a criterion with --fail-on.")
    analysis = open_analysis(request, **({"strata": tuple(within)} if within else {}))
    audit = analysis.audit
    check_gates(audit, fail_on or ())
    columns = analysis.settings.strata_columns
    strata, classes = within_strata(analysis, *columns) if columns else None, by_class(analysis)
    if as_json:
        views: dict[str, Any] = {"strata": strata.to_dict()} if strata else {}
        if classes:
            views["classes"] = [{"class": name, **result.to_dict()} for name, result in classes.items()]
        print_json(audit.to_dict() | views)
    else:
        say(f"{analysis.source.name} · {analysis.model_name}. {meaning_of_positive(analysis)}")
        print_audit(audit, with_threshold=analysis.current.has_rule)
        if classes:
            print_table(classes_table(classes))
        if strata:
            say(" ".join(strata_findings(strata)))
            print_table(strata_table(strata))
        print_breakdown(audit)
    passed = [passes(audit, gate, strict=strict) for gate in fail_on or ()]
    if not all(passed):
        raise typer.Exit(1)


def print_audit(audit: "Audit", *, with_threshold: bool = True) -> None:
    from fairdash.cli.output import print_table, print_warnings, say
    from fairdash.reports.amounts import same_prediction_finding, same_prediction_table
    from fairdash.reports.findings import explanation, headline
    from fairdash.reports.ranking import top_finding, top_table
    from fairdash.reports.reference import (
        controls_finding,
        controls_table,
        reference_finding,
        reference_table,
    )
    from fairdash.reports.tables import MAIN_RATES, criteria_table, groups_table

    rule = f"{audit.policy.text}. " if with_threshold else ""
    say(f"{rule}Measured on {audit.basis}. Brackets hold 95% intervals.\n")
    say(headline(audit), bold=True)
    say(explanation(audit))
    print_table(criteria_table(audit))
    print_table(groups_table(audit, MAIN_RATES))
    if audit.policy.ranked:
        say(top_finding(audit))
        print_table(top_table(audit))
    if audit.reference is not None and len(audit.groups) > 1:
        say(reference_finding(audit))
        print_table(reference_table(audit))
    if audit.controlled and audit.controlled.groups:
        say(controls_finding(audit.controlled))
        print_table(controls_table(audit.controlled))
    if audit.same_prediction and len(audit.groups) > 1:
        say(same_prediction_finding(audit))
        print_table(same_prediction_table(audit))
    print_warnings(audit.warnings)


def print_breakdown(audit: "Audit") -> None:
    from fairdash.cli.output import print_table, print_warnings, say
    from fairdash.notes import with_flags
    from fairdash.reports.breakdown.summary import sentences, views

    if audit.breakdown is None:
        return
    for view in views(audit.breakdown):
        say(f"\n{view.title}", bold=True)
        say(sentences(view.finding, view.note))
        print_table(view.shown)
    print_warnings(with_flags(audit.breakdown.notes))
