"""One page for those who decide: the finding in people, the options, and what the data cannot tell."""

from collections.abc import Iterator
from dataclasses import replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison
from fairdash.analysis.publishing.published import Published
from fairdash.analysis.saved import Saved
from fairdash.criteria import Criterion
from fairdash.glossary import define
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, HarmGap, RatioGap
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.prose import counted, sentences
from fairdash.rates import MEANS
from fairdash.reports import audit_views as views
from fairdash.reports.alternatives import searches_sentence
from fairdash.reports.amounts import same_prediction_finding
from fairdash.reports.blocks import Block, Bullets, Facts, Text
from fairdash.reports.cases.views import flips_finding
from fairdash.reports.comparison import gap_cell
from fairdash.reports.documents.caveats import cautions, limits
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.options import (
    SIDE_BY_SIDE,
    amount_options,
    moves_table,
    options_data,
    options_note,
)
from fairdash.reports.documents.questions import PROPOSAL, answers
from fairdash.reports.documents.story import gap_measured, story_criterion
from fairdash.reports.documents.withheld import hidden_failures, withheld_blocks
from fairdash.reports.findings import (
    leading_criterion,
    meaning_of_positive,
    which_analysis,
)
from fairdash.reports.main_finding import main_finding
from fairdash.reports.option_cards import option_cards
from fairdash.reports.ranking import top_finding
from fairdash.reports.thresholds import LEGAL_NOTE
from fairdash.task import AMOUNTS

# What one page holds. The brief says how many more there are, and the model card has them all.
_BARS, _MOVING_GROUPS, _CAUTIONS = 6, 4, 3


def brief(analysis: Analysis) -> Document:
    # The finding describes the system as it is. Whatever is being tried is among the options.
    today = Published.of(analysis)
    options = today.comparison
    sections: tuple[Section, ...] = (
        Section("What we found", (*_finding(today), *withheld_blocks(today))),
        Section("The options", (*_options(today, options), *_searches(analysis))),
        Section(PROPOSAL["proposal"].section, tuple(_proposal(analysis))),
        Section("What the data cannot tell", tuple(_doubts(today))),
    )
    sections = tuple(section for section in sections if section.blocks)
    what = f"{analysis.task.result}s"
    title = f"Brief: {answers(analysis.card).get('name', f'how the {what} differ between groups')}"
    results = {"audit": today.full_audit.to_dict(), "options": options_data(options)}
    return Document(
        "brief",
        title,
        which_analysis(today),
        sections,
        Saved.of(analysis),
        results,
        warnings=hidden_failures(today),
    )


def _finding(analysis: Published) -> Iterator[Block]:
    found = main_finding(analysis.full_audit)
    audit = found.audit
    yield Text(found.lead, "lead")
    top = top_finding(audit) if audit.exposure else None
    more = flips_finding(audit), meaning_of_positive(analysis), f"Measured on {audit.basis}."
    yield Text(sentences(top, found.context, *more))
    yield views.finding_picture(found.pictured, most=_BARS, whose=found.whose_picture)
    if analysis.full_audit.attributes:
        yield from views.attributes_view(analysis.full_audit)
    else:
        gaps = {c: audit.criteria[c] for c in (*audit.task.core, leading_criterion(audit))}
        shown = (c for c, gap in gaps.items() if gap.gap is not None or gap.suppressed)
        yield Facts(
            {audit.standard.words.title(c) + found.whose_criteria: _criterion(audit, c) for c in shown}
        )
    if analysis.audit.same_prediction and len(analysis.audit.groups) > 1:
        yield Text(same_prediction_finding(analysis.audit))


def _criterion(audit: Audit, criterion: Criterion) -> str:
    gap = audit.criteria[criterion]
    if gap.suppressed:
        return f"Gap {gap_cell(audit, criterion)}."
    which = "Gap of"
    if isinstance(gap, RatioGap):
        which = "Highest" if isinstance(gap, HarmGap) else "Lowest"
    figure = f"{which} {gap_cell(audit, criterion)}"
    if criterion in MEANS:
        return f"{figure}. {_luck(audit, gap)}It compares the {audit.standard.words.share(criterion)}."
    asks = "asks" if criterion.needs_scores else "asks that"
    return f"{figure}. {_luck(audit, gap)}The criterion {asks} {define(criterion).lower()}"


def _luck(audit: Audit, gap: Gap) -> str:
    rate = gap.rate if gap.rate in audit.overall else "base_rate"
    fewest = min(audit.group(name).rates[rate].of for name in (gap.highest, gap.lowest))
    return (
        f"One {gap.units.noun} rests on only {counted(fewest, 'person', 'people')}. "
        if fewest < SMALL_GROUP
        else ""
    )


def _options(analysis: Analysis, options: Comparison) -> Iterator[Block]:
    if not analysis.settings.has_people_in_groups:
        return
    if analysis.task == AMOUNTS:
        yield from amount_options(options)
        return
    shown, criterion = replace(options, effects=options.effects[:SIDE_BY_SIDE]), story_criterion(analysis)
    if not (options.effects or options.out_of_date):
        yield Text("No options have been pinned for comparison.", "unanswered")
        return
    if shown.effects:
        yield option_cards(shown.effects, criterion)
        yield moves_table(shown.effects, most_groups=_MOVING_GROUPS)
    note = f"{gap_measured(criterion, analysis)} {options_note(shown)}"
    if more := len(options.effects) - len(shown.effects):
        note += f" The model card has {counted(more, 'more option')}."
    yield Text(note, "note")


def _searches(analysis: Analysis) -> Iterator[Block]:
    if analysis.searches:
        yield Text(f"{searches_sentence(analysis.searches)} The model card lists them all.", "note")


def _proposal(analysis: Analysis) -> Iterator[Block]:
    lines = answers(analysis.card).get("proposal", "").splitlines()
    return (Text(line.strip()) for line in lines if line.strip())


def _doubts(analysis: Analysis) -> Iterator[Block]:
    yield Bullets(limits(analysis))
    found = [caution for caution in cautions(analysis) if caution != LEGAL_NOTE]
    if more := len(found[_CAUTIONS:]):
        found[_CAUTIONS:] = [f"The model card lists {counted(more, 'more caution')}."]
    if found:
        yield Text(f"Keep in mind: {' '.join(found)}", "note")
