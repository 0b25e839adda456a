"""The presentation as a document, with a section for each slide."""

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved
from fairdash.reports.amounts import same_prediction_finding
from fairdash.reports.blocks import Block, Bullets, Text
from fairdash.reports.documents.causes import why_in_short
from fairdash.reports.documents.caveats import cautions, limits
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.options import options_data
from fairdash.reports.documents.questions import PROPOSAL, answers, unanswered, written
from fairdash.reports.documents.story import Story
from fairdash.reports.documents.withheld import hidden_failures
from fairdash.reports.findings import which_analysis
from fairdash.task import AMOUNTS

FOUND, WHY, OPTIONS, WHO_PAYS, RECOMMENDATION = (
    "What we found",
    "Why",
    "What we could do",
    "Who gains and pays",
    PROPOSAL["proposal"].section,
)
_NOTES_ON_A_SLIDE = 7


def slides(analysis: Analysis) -> Document:
    story = Story.of(analysis)
    today = story.today
    contents: list[tuple[str, tuple[Block, ...]]] = [
        (FOUND, tuple(story.found())),
        (WHY, tuple(why_in_short(today))),
    ]
    if today.task != AMOUNTS and today.settings.has_people_in_groups:
        contents.append((OPTIONS, tuple(story.options())))
    elif today.audit.same_prediction and len(today.audit.groups) > 1:
        contents.append(("At the same prediction", (Text(same_prediction_finding(today.audit), "lead"),)))
    contents += [(WHO_PAYS, tuple(story.who_pays(effect))) for effect in story.effects]
    contents.append((RECOMMENDATION, tuple(written(RECOMMENDATION, PROPOSAL, analysis.card))))
    notes = tuple(dict.fromkeys([*story.option_cautions, *cautions(today)]))
    contents.append(("What the data cannot tell", (Bullets(limits(today)),)))
    for start in range(0, len(notes), _NOTES_ON_A_SLIDE):
        contents.append(("Keep in mind", (Bullets(notes[start : start + _NOTES_ON_A_SLIDE]),)))
    results = {
        "audit": today.full_audit.to_dict(),
        "options": options_data(today.comparison),
        "unanswered": unanswered(PROPOSAL, analysis.card),
    }
    return Document(
        "slides",
        answers(analysis.card).get("name", f"How the {analysis.task.result}s differ between groups"),
        which_analysis(today),
        tuple(Section(*content) for content in contents),
        Saved.of(analysis),
        results,
        warnings=hidden_failures(today),
    )
