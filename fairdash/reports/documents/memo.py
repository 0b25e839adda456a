"""A review for a risk committee. The figures are computed, and the conclusion is its author's."""

from collections.abc import Iterator

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.saved import Saved
from fairdash.reports import audit_views as views
from fairdash.reports.blocks import Block, Bullets, Facts, Text
from fairdash.reports.breakdown.summary import breakdown_view
from fairdash.reports.cases.verdict import rule_of
from fairdash.reports.cases.views import flips_view
from fairdash.reports.documents.causes import causes_blocks
from fairdash.reports.documents.caveats import caveats
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.options import options_data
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
from fairdash.reports.findings import meaning_of_positive, which_analysis
from fairdash.reports.main_finding import main_finding


def memo(analysis: Analysis) -> Document:
    """It reviews the system in use. Whatever is being tried is among the alternatives."""
    today, card = Published.of(analysis), analysis.card
    audit, full, options = today.audit, today.full_audit, today.comparison
    asked = memo_questions(controls=bool(audit.controls))
    tried = tuple(remedy_blocks(today, options))
    versus = (*views.reference_view(audit), *views.percent_view(audit), *views.same_prediction_view(audit))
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
            *(tuple(views.controls_view(audit)) or [Text("No figure was adjusted for a control.")]),
            *written("Controls", asked, card),
        ),
        "Parts of the gap": tuple(causes_blocks(today)),
        "Segments, periods and stages": tuple(breakdown_view(full.breakdown)) if full.breakdown else (),
        "Alternatives tried": tried or (Text("No alternative was tried.", "unanswered"),),
        "Limits of this review": (Bullets(caveats(today)),),
        "The author's conclusion": (
            *written("Conclusion", asked, card),
            signature("Author", card.get("author", "")),
        ),
    }
    results = {
        "audit": full.to_dict(),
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
    limits = f"A gap of {audit.task.units.tolerance_text(audit.tolerance)}"
    if audit.task.has_ratios:
        limits += f", and a ratio of {audit.standard.min_ratio:g}"
    found = main_finding(analysis.full_audit)
    yield Text(found.lead, "lead")
    yield Text(found.context)
    yield Facts(
        {
            "System in use": analysis.baseline.title,
            "Measured on": audit.basis,
            "Meaning": meaning_of_positive(analysis),
            "Limits": rule_of(audit) if audit.paired else limits,
        }
    )
    yield views.finding_picture(found.pictured, whose=found.whose_picture)
    yield from views.attributes_view(analysis.full_audit)
    yield from views.figures_view(audit)
    yield from flips_view(audit)
    yield from views.ranking_view(audit, analysis.settings.list_by, least_top=analysis.settings.min_cell)
