"""Results for each protected attribute and for their intersection."""

from collections.abc import Iterator

from fairdash.analysis.analysis import Analysis
from fairdash.glossary import GLOSSARY, define
from fairdash.metrics.audit import Audit
from fairdash.reports.amounts import same_prediction_finding, same_prediction_numbers, same_prediction_table
from fairdash.reports.documents.parts import Block, Chart, Table, Text
from fairdash.reports.findings import explanation, headline, leading_rate, two_ratios
from fairdash.reports.main_finding import attributes_table
from fairdash.reports.ranking import along_table, ranking_rule, top_finding, top_numbers, top_table
from fairdash.reports.reference import (
    controls_finding,
    controls_numbers,
    controls_table,
    reference_finding,
    reference_numbers,
    reference_table,
)
from fairdash.reports.tables import MAIN_RATES, criteria_table, groups_table, numbers_table


def finding_chart(audit: Audit) -> Chart:
    """The rate behind the main finding."""
    rate = leading_rate(audit)
    meaning = audit.standard.words.share(rate)
    return Chart.of(
        f"{GLOSSARY[rate].title}: {meaning}",
        audit.tally.names,
        [group.rates[rate] for group in audit.groups],
    )


def attributes_blocks(audit: Audit) -> Iterator[Block]:
    if audit.attributes:
        yield Table("Each attribute alone, and their crossing", attributes_table(audit))


def results_blocks(audit: Audit) -> Iterator[Block]:
    by = f"by {' and '.join(audit.tally.columns)}"
    yield Text(f"Results {by}", "heading")
    yield Text(f"{headline(audit)} {explanation(audit)}")
    yield finding_chart(audit)
    yield Table(f"Criteria {by}", criteria_table(audit))
    yield Table(
        f"{'Means' if audit.numeric else 'Rates'} {by}", groups_table(audit, MAIN_RATES), numbers_table(audit)
    )
    if note := two_ratios(audit):
        yield Text(note)
    yield from reference_blocks(audit)
    yield from controls_blocks(audit)


def reference_blocks(audit: Audit) -> Iterator[Block]:
    """Each group's selection against the reference group's."""
    if audit.reference is not None and len(audit.groups) > 1:
        yield Text(reference_finding(audit))
        title = f"{'Mean prediction' if audit.numeric else 'Selection'} against {audit.reference.name}"
        yield Table(title, reference_table(audit), reference_numbers(audit))
        if audit.same_prediction:
            yield Text(same_prediction_finding(audit))
            yield Table(
                "Outcome at the same prediction", same_prediction_table(audit), same_prediction_numbers(audit)
            )


def ranking_blocks(analysis: Analysis) -> Iterator[Block]:
    if analysis.ranking:
        audit = analysis.audit
        yield Text(f"{ranking_rule(audit, analysis.settings.list_by)} {top_finding(audit)}")
        yield Table("The top of the list, and exposure", top_table(audit), top_numbers(audit))
        yield Text(f"Exposure: {define('exposure')} Brackets hold 95% intervals.", "note")
        yield Table("Shares along the list", along_table(audit, least=analysis.settings.min_cell))


def controls_blocks(audit: Audit) -> Iterator[Block]:
    if (adjusted := audit.controlled) is None:
        return
    yield Text(" ".join([controls_finding(adjusted), *adjusted.notes]))
    if adjusted.groups:
        yield Table(
            f"Adjusted for {', '.join(adjusted.columns)}",
            controls_table(adjusted),
            controls_numbers(adjusted),
        )
