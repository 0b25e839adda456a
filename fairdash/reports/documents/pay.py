"""A pay report, with the figures that Directive (EU) 2023/970 and the UK's SI 2017/172 ask for."""

from collections.abc import Iterable, Iterator

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.pay import PayAudit
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.saved import Saved
from fairdash.notes import Kind, Note
from fairdash.reports import pay as views
from fairdash.reports.blocks import Block, Bullets, Facts, Text
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.questions import PAY, open_questions, short_answers, unanswered, written
from fairdash.reports.documents.record import own_settings
from fairdash.reports.documents.withheld import the_rule, withheld_controls
from fairdash.reports.findings import which_analysis

_NO_CLAIM = (
    "This report has the figures that Article 9 of Directive (EU) 2023/970 and the UK's Gender Pay Gap Information "
    "Regulations 2017 ask for as of 2026, as far as the table allows. Nothing here shows that any law is met. Each "
    "law says who counts, on which date and with which parts of pay, and the UK's asks for hourly pay. The table was "
    "taken as it is."
)
_NO_BONUS = Note(Kind.UNMEASURED, "Missing: no column of bonuses or other variable pay is named.", "bonus")
_NO_CATEGORIES = Note(Kind.UNMEASURED, "Missing: no column of categories of worker is named.", "by")


def pay_report(analysis: Analysis) -> Document:
    published = Published.of(analysis)
    found, card = PayAudit.of(published), analysis.card
    missing = tuple(_missing(found))
    contents: dict[str, Iterable[Block]] = {
        "About this report": (
            Text(_NO_CLAIM),
            *open_questions(PAY, card),
            *(Text(note, "unanswered") for note in missing),
            short_answers(PAY, card),
            Facts({"Pay": f"The column “{analysis.settings.score}”", "Measured on": analysis.audit.basis}),
        ),
        "The gap in pay": views.gaps_view(found),
        "Bonuses and other variable pay": views.bonus_view(found),
        "Pay bands": views.bands_view(found),
        "Categories of worker": views.categories_view(found),
        "The adjusted gap, which neither law asks for": (
            *views.adjusted_view(found),
            *withheld_controls(published),
        ),
        "The employer's explanation": written("The employer's explanation", PAY, card),
        "How to read the figures": (Bullets(_method(found)),),
    }
    sections = (Section(title, tuple(blocks)) for title, blocks in contents.items())
    return Document(
        "pay",
        "Pay gap report",
        which_analysis(published),
        tuple(section for section in sections if section.blocks),
        Saved.of(analysis),
        {**found.to_dict(), "unanswered": unanswered(PAY, card)},
        recorded=own_settings(analysis, "numeric", "reference", "by", "bonus", "control", uses_rule=False),
        warnings=missing,
    )


def _missing(found: PayAudit) -> Iterator[str]:
    if found.men is None:
        yield Note(
            Kind.UNMEASURED,
            f"Both laws compare women with men, but no group is named as men. "
            f"Gaps are from “{found.standard.reference}”.",
            ("protected", "reference"),
        )
    elif found.men != found.reference:
        yield Note(
            Kind.CONTEXT,
            f"Both laws give gaps in per cent of men's pay, but these are from “{found.standard.reference}”.",
            "reference",
        )
    if found.settings.bonus is None:
        yield _NO_BONUS
    if not found.settings.by:
        yield _NO_CATEGORIES


def _method(found: PayAudit) -> tuple[str, ...]:
    reference, least = found.standard.reference, found.standard.min_cell
    return (
        f"A gap is the figure of “{reference}” less the group's, in per cent of the first. "
        "Above 0, the group gets less.",
        "Brackets hold 95% intervals. For a whole workforce the figures are exact, and an interval shows how far they "
        "could differ by chance among others hired and paid in the same way.",
        f"{the_rule(least)} So is a median whose interval would end at one of the "
        f"{least - 1} lowest or highest amounts.",
        *found.data.notes,
    )
