"""A review for a risk committee. The figures are computed, and the conclusion is its author's."""

from collections.abc import Iterator

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.saved import Saved
from fairdash.reports.documents.attributes import (
    attributes_blocks,
    controls_blocks,
    finding_chart,
    ranking_blocks,
    reference_blocks,
)
from fairdash.reports.documents.breakdown import breakdown_blocks
from fairdash.reports.documents.caveats import caveats
from fairdash.reports.documents.options import options_data
from fairdash.reports.documents.parts import Block, Bullets, Document, Facts, Section, Table, Text
from fairdash.reports.documents.questions import (
    answers,
    memo_questions,
    open_questions,
    short_answers,
    signature,
    unanswered,
    written,
)
from fairdash.reports.documents.remedies import remedy_blocks
from fairdash.reports.documents.withheld import hidden_failures, withheld_blocks
from fairdash.reports.figures import tolerance_text
from fairdash.reports.findings import meaning_of_positive, two_ratios, which_analysis
from fairdash.reports.main_finding import main_finding
from fairdash.reports.tables import MAIN_RATES, criteria_table, groups_table, numbers_table


def memo(analysis: Analysis) -> Document:
    """It reviews the system in use. Whatever is being tried is among the alternatives."""
    today, card = Published.of(analysis), analysis.card
    audit, options = today.audit, today.comparison
    asked = memo_questions(controls=bool(audit.controls))
    tried = tuple(remedy_blocks(today, options))
    versus = tuple(reference_blocks(audit))
    contents: dict[str, tuple[Block, ...]] = {
        "About this review": (
            short_answers(asked, card),
            *open_questions(asked, card),
            *written("About this review", asked, card),
            Text("The figures inform a judgement. They do not show that any law or policy is met.", "note"),
        ),
        "The baseline": (*_baseline(today), *withheld_blocks(today)),
        "Against the reference group": (*versus, Text(f"Measured on {audit.basis}.", "note"))
        if versus
        else (Text("There is no other known group."),),
        "Controls": (
            *(tuple(controls_blocks(audit)) or [Text("No figure was adjusted for a control.")]),
            *written("Controls", asked, card),
        ),
        "Segments, periods and stages": tuple(breakdown_blocks(audit)),
        "Alternatives tried": tried or (Text("No alternative was tried.", "unanswered"),),
        "Limits of this review": (Bullets(caveats(today)),),
        "The author's conclusion": (
            *written("Conclusion", asked, card),
            signature("Author", card.get("author", "")),
        ),
    }
    results = {
        "audit": audit.to_dict(),
        "options": options_data(options),
        "unanswered": unanswered(asked, card),
    }
    title = f"Fairness review: {answers(card).get('name', today.source.name)}"
    sections = tuple(Section(name, blocks) for name, blocks in contents.items() if blocks)
    return Document(
        "memo",
        title,
        which_analysis(today),
        sections,
        Saved.of(analysis),
        results,
        warnings=hidden_failures(today),
    )


def _baseline(analysis: Published) -> Iterator[Block]:
    audit = analysis.audit
    ratio = "" if audit.numeric else f", and a ratio of {audit.standard.min_ratio:g}"
    found = main_finding(audit, analysis.strata)
    yield Text(found.lead, "lead")
    yield Text(found.context)
    yield Facts(
        {
            "System in use": analysis.baseline.title,
            "Measured on": audit.basis,
            "Meaning": meaning_of_positive(analysis),
            "Limits": f"A gap of {tolerance_text(audit.tolerance, numeric=audit.numeric)}{ratio}",
        }
    )
    yield finding_chart(found.audit)
    yield from attributes_blocks(audit)
    yield Table("Criteria", criteria_table(audit))
    yield Table(
        f"{'Means' if audit.numeric else 'Rates'}, with 95% intervals",
        groups_table(audit, MAIN_RATES),
        numbers_table(audit),
    )
    if note := two_ratios(audit):
        yield Text(note)
    yield from ranking_blocks(analysis)
