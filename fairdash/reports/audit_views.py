"""The views of an audit. Each yields its blocks once, for the terminal, notebooks, pages and documents alike.

A view that does not apply yields nothing.
"""

from collections.abc import Iterator, Mapping

from fairdash.glossary import define
from fairdash.metrics.audit import Audit
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.listing import largest_groups
from fairdash.metrics.strata import Stratified
from fairdash.prose import sentences
from fairdash.reports.amounts import (
    percent_numbers,
    percent_table,
    same_prediction_finding,
    same_prediction_numbers,
    same_prediction_table,
)
from fairdash.reports.blocks import Block, Bullets, Chart, Table, Text
from fairdash.reports.breakdown.summary import breakdown_view
from fairdash.reports.estimated import estimation_view, range_picture
from fairdash.reports.findings import leading_rate, named_groups, two_ratios
from fairdash.reports.main_finding import attributes_table
from fairdash.reports.picture import Picture
from fairdash.reports.ranking import along_table, ranking_rule, top_finding, top_numbers, top_table
from fairdash.reports.reference import (
    controls_finding,
    controls_numbers,
    controls_table,
    reference_finding,
    reference_numbers,
    reference_table,
)
from fairdash.reports.strata import classes_table, strata_findings, strata_table
from fairdash.reports.tables import criteria_table, groups_table, numbers_table


def finding_chart(
    audit: Audit, *, most: int | None = None, title: str | None = None, whose: str = ""
) -> Chart:
    """The rate behind the main finding. For `most` groups, it has those that the finding names and then the largest."""
    rate, words = leading_rate(audit), audit.standard.words
    title = (title or f"{words.title(rate)}: {words.share(rate)}") + whose
    chart = Chart.of(title, audit.tally.names, [group.rates[rate] for group in audit.groups])
    if most is None:
        return chart
    drawn = largest_groups(audit, most, first=named_groups(audit))
    if len(drawn) < len(chart.bars):
        title += f" (for {len(drawn)} of the {len(chart.bars)} groups)"
    return Chart(title, tuple(chart.bars[at] for at in drawn), repeats=False)


def finding_picture(
    audit: Audit, *, most: int | None = None, title: str | None = None, whose: str = ""
) -> Chart | Picture:
    """As `finding_chart`, but for estimated groups with each method's own figure."""
    if audit.is_estimated:
        return range_picture(audit, leading_rate(audit), whose)
    return finding_chart(audit, most=most, title=title, whose=whose)


def attributes_view(full: FullAudit) -> Iterator[Block]:
    if full.attributes:
        yield Table("Each attribute alone, and their crossing", attributes_table(full))


def figures_view(audit: Audit) -> Iterator[Block]:
    """The criteria, and each group's main figures."""
    by = f"by {audit.standard.words.columns(audit.tally.columns)}"
    yield Table(f"Criteria {by}", criteria_table(audit))
    yield Table(f"{audit.task.units.noun.capitalize()}s {by}", groups_table(audit), numbers_table(audit))
    if note := two_ratios(audit):
        yield Text(note)
    yield from estimation_view(audit)


def reference_view(audit: Audit, rate: str | None = None) -> Iterator[Block]:
    """Each group against the reference group, by default in what it gets."""
    if audit.reference is None or len(audit.groups) < 2:
        return
    title = f"{audit.standard.words.title(rate or audit.task.parity_rate)} against {audit.reference.name}"
    yield Text(reference_finding(audit, rate))
    yield Table(title, reference_table(audit, rate), reference_numbers(audit, rate))


def percent_view(audit: Audit) -> Iterator[Block]:
    """For recorded amounts, the means, the medians and their gaps in per cent."""
    words = audit.standard.words
    if words.are_recorded and audit.reference is not None and len(audit.groups) > 1:
        title = f"Mean and median {words.prediction}"
        yield Table(title, percent_table(audit, words.prediction), percent_numbers(audit))


def same_prediction_view(audit: Audit) -> Iterator[Block]:
    if audit.same_prediction is None or audit.reference is None or len(audit.groups) < 2:
        return
    yield Text(same_prediction_finding(audit))
    yield Table(
        f"Outcome at the same {audit.standard.words.prediction}",
        same_prediction_table(audit),
        same_prediction_numbers(audit),
    )


def controls_view(audit: Audit) -> Iterator[Block]:
    if (adjusted := audit.controlled) is None:
        return
    yield Text(controls_finding(adjusted, audit.standard.words))
    if adjusted.groups:
        title = f"Adjusted for {audit.standard.words.columns(adjusted.columns, ', ')}"
        yield Table(title, controls_table(adjusted), controls_numbers(adjusted))
    yield Bullets(adjusted.notes)


def comparisons_view(audit: Audit) -> Iterator[Block]:
    """All that sets the groups against the reference group."""
    yield from reference_view(audit)
    yield from percent_view(audit)
    yield from same_prediction_view(audit)
    yield from controls_view(audit)


def ranking_view(audit: Audit, list_by: str | None, *, least_top: int = 1) -> Iterator[Block]:
    """Who is at the top, and each group's share of tops with at least so many places."""
    if not audit.exposure:
        return
    yield Text(f"{ranking_rule(audit, list_by)} {top_finding(audit)}")
    yield Table("The top of the list, and exposure", top_table(audit), top_numbers(audit))
    yield Text(f"Exposure: {define('exposure')} Brackets hold 95% intervals.", "note")
    yield Table("Shares along the list", along_table(audit, least=least_top))


def strata_view(strata: Stratified) -> Iterator[Block]:
    rate = strata.overall.standard.words.title(strata.overall.task.parity_rate)
    yield Text(f"Among people alike in {strata.column}", "heading")
    yield Text(sentences(*strata_findings(strata)))
    yield Table(f"{rate} within {strata.column}", strata_table(strata))


def repeats_view(full: FullAudit) -> Iterator[Block]:
    """The strata, segments, periods and stages."""
    if full.strata:
        yield from strata_view(full.strata)
    if full.breakdown:
        yield from breakdown_view(full.breakdown)


def classes_view(audits: Mapping[str, Audit]) -> Iterator[Block]:
    if audits:
        yield Table("Gaps in predicting each class", classes_table(audits))
