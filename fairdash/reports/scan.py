"""A scan of several protected attributes, in words."""

from collections.abc import Iterator
from dataclasses import replace

from fairdash.analysis.regrouping import Scan, ScannedGrouping
from fairdash.metrics.criteria import Verdict
from fairdash.prose import counted
from fairdash.reports.figures import gap_ends, gap_text
from fairdash.reports.findings import in_people


def look_name(look: ScannedGrouping) -> str:
    return look.audit.standard.words.columns(look.columns)


def look_finding(look: ScannedGrouping) -> str:
    if look.gap.gap is None:
        return "Fewer than two groups can be measured."
    least = (
        f"is at least {gap_text(replace(look.gap, gap=look.gap.low)).figure}"
        if look.gap.low
        else "could be none"
    )
    gap = f"the gap in {look.audit.standard.words.name(look.criterion)}{gap_ends(look.gap)}"
    return f"{in_people(look.audit, look.criterion)} Allowing for chance, {gap} {least}."


def scan_finding(scan: Scan) -> str:
    failed = [look for look in scan.looks if look.gap.verdict == Verdict.FAILS]
    ways = counted(len(scan.looks), "way")
    if not failed:
        return f"Of {ways} to form groups, none has a gap that is clearly wider than your tolerance."
    verb = "has" if len(failed) == 1 else "have"
    return (
        f"Of {ways} to form groups, {len(failed)} {verb} a gap that is clearly wider than your tolerance. "
        f"The clearest is by {look_name(failed[0])}."
    )


def scan_notes(scan: Scan) -> Iterator[str]:
    yield (
        "Looking in many places turns up gaps by luck, so these intervals are widened to hold across all the rows "
        "together. A row that you open has narrower ones, which do not allow for your having picked it."
    )
    for columns, reason in scan.skipped.items():
        yield f"Not looked at: {' and '.join(columns)}. {reason}"
