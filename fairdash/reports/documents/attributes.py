"""Results for each protected attribute and for their intersection."""

from collections.abc import Iterator

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.views import audit_by
from fairdash.glossary import GLOSSARY, define
from fairdash.metrics.audit import Audit
from fairdash.reports.documents.parts import Block, Chart, Table, Text
from fairdash.reports.findings import four_fifths_finding, headline, how_sure, main_criterion
from fairdash.reports.tables import MAIN_RATES, criteria_table, groups_table, numbers_table


def audits_by_attribute(analysis: Analysis) -> tuple[Audit, ...]:
    """The same people and decisions by each attribute alone, then by all together. With one, only that."""
    columns = analysis.tally.columns
    alone = [audit_by(analysis, [column]) for column in columns] if len(columns) > 1 else []
    return (*alone, analysis.audit)


def finding_chart(audit: Audit) -> Chart:
    """The rate behind the main finding."""
    rate = audit.criteria[main_criterion(audit)].clearest_rate
    return Chart.of(
        f"{GLOSSARY[rate].title}: {define(rate).lower().rstrip('.')}",
        audit.tally.names,
        [group.rates[rate] for group in audit.groups],
    )


def results_blocks(audit: Audit) -> Iterator[Block]:
    by = f"by {' and '.join(audit.tally.columns)}"
    yield Text(f"Results {by}", "heading")
    yield Text(f"{headline(audit)} {how_sure(audit, main_criterion(audit))} {four_fifths_finding(audit)}")
    yield finding_chart(audit)
    yield Table(f"Criteria {by}", criteria_table(audit))
    yield Table(f"Rates {by}", groups_table(audit, MAIN_RATES), numbers_table(audit))
