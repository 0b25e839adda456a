"""`fairdash discover`: subgroups with an undue share of errors or rejections."""

from fairdash.cli.options import Json, Request, with_request


@with_request
def command(request: Request, as_json: Json = False) -> None:
    """Search for subgroups that fare worse, and confirm them on other people."""
    from fairdash.cli.opening import open_analysis
    from fairdash.cli.output import print_json, print_table, print_warnings, progress_bar, say
    from fairdash.diagnosis.subgroups.discovery import discover, sized
    from fairdash.diagnosis.subgroups.plan import plan_search
    from fairdash.reports import diagnosis_subgroups as words
    from fairdash.reports.findings import meaning_of_positive

    analysis = open_analysis(request)
    with progress_bar() as progress:
        found = sized(discover(plan_search(analysis), progress=progress), analysis.audited)
    warnings = [*words.discovery_cautions(found), *analysis.audit.warnings]
    if as_json:
        subgroups, expected = ([s.to_dict() for s in listed] for listed in (found.subgroups, found.expected))
        print_json(
            {"subgroups": subgroups, "expected": expected, "tested": found.tested, "warnings": warnings}
        )
        return
    rule = f" {analysis.policy.text}." if analysis.current.has_rule else ""
    say(f"{analysis.source.name} · {analysis.model_name}.{rule} {meaning_of_positive(analysis)}\n")
    say(words.discovery_headline(found), bold=True)
    say(words.how_it_was_searched(found))
    if found.subgroups:
        print_table(words.subgroups_table(found.subgroups, found))
    if found.expected:
        say("Also confirmed, but to be expected.", bold=True)
        say(words.why_expected(found))
        print_table(words.subgroups_table(found.expected, found))
    print_warnings(warnings)
