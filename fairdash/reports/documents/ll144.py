"""The summary of results that New York City's Local Law 144 has employers publish (6 RCNY 5-301 and 5-303)."""

from collections.abc import Iterator
from itertools import groupby
from math import isnan

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.bias_audit import BiasAudit, bias_audit
from fairdash.analysis.publishing.categories import HISPANIC
from fairdash.analysis.publishing.impact_tables import Entry
from fairdash.analysis.publishing.stage_tables import Results
from fairdash.analysis.saved import Saved, is_about_trials
from fairdash.data.conditions import conditions_text
from fairdash.data.dates import holds_dates, known_dates
from fairdash.notes import Kind, Note, kind_of
from fairdash.prose import counted, listed
from fairdash.reports.blocks import Block, Bullets, Facts, Table, Text
from fairdash.reports.documents.document import Document, Section
from fairdash.reports.documents.impact import (
    category_numbers,
    category_row,
    meaning,
    rate_names,
    subtitle,
    table_notes,
    withheld_rates,
)
from fairdash.reports.documents.questions import (
    ll144_questions,
    open_questions,
    short_answers,
    signature,
    unanswered,
    written,
)
from fairdash.reports.documents.record import own_settings
from fairdash.reports.figures import head_count, text_table

EVERYONE = "Everyone"
_SETTINGS = (
    *("by", "stage", "passed", "stage_log", "stage_result", "tool_stage"),
    *("sex_column", "race_column", "ethnicity_column"),
)
_LACKS_RATES = Note(
    Kind.LEFT_OUT,
    "The law asks for every category's rate, and some are withheld. To print them, set the smallest cell to 1.",
    "min_cell",
)
_METHOD = (
    "An impact ratio divides a category's rate of the beneficial result by that of the category with the highest "
    "rate in the same table.",
    "Brackets hold 95% intervals, each for its own table. Among many tables, some ratios will be low by chance.",
    "The categories are those in the data. The rules name the categories of the federal EEO-1 report.",
    "A ratio does not say why rates differ, or whether that is justified.",
)


def ll144_summary(analysis: Analysis, *, scoring_rate: bool = False, exclude_small: bool = False) -> Document:
    """Of the system in use, or in a funnel of the tool's stage: for everyone and for each segment."""
    analysis.settings.require_people_in_groups("The Local Law 144 summary")
    analysis.task.require_decisions("The Local Law 144 summary")
    if not scoring_rate:
        analysis.require_cut_off("The Local Law 144 summary")
    analysis = analysis.trying(None)
    found, card = bias_audit(analysis, scoring_rate=scoring_rate, exclude_small=exclude_small), analysis.card
    entries = [entry for results in found.results for entry in results.entries]
    excluded = list(dict.fromkeys(c.name for entry in entries for c in entry.impact.categories if c.excluded))
    asked = ll144_questions(exclusions=bool(excluded))
    withheld = list(withheld_rates(entries, analysis.settings.min_cell))
    opening: list[Block] = [
        Text(
            "This summary has the contents that New York City's Local Law 144 asks an employer to publish, as of "
            "2026. Only an independent auditor's work is a bias audit under that law, and nothing here shows that any "
            "law is met."
        ),
        *open_questions(asked, card),
        *(
            Text(f"Missing: no column is named as {what}, which the law asks for.", "unanswered")
            for what in found.categories.lacking
        ),
        *withheld,
        short_answers(asked, card),
    ]
    sections = [
        Section("The audit", tuple(opening)),
        Section("The data", (*_data(analysis, found), *written("The data", asked, card))),
        Section(
            "Exclusions",
            (*_left_out(analysis, found), _exclusions(excluded), *written("Exclusions", asked, card)),
        ),
        Section("How to read the tables", (Bullets(_METHOD),)),
        *_sections(analysis, found),
        Section("Signature", (signature("Auditor", card.get("auditor", "")),)),
    ]
    results = {
        "rate": "scoring_rate" if scoring_rate else "selection_rate",
        "exclude_small": exclude_small,
        "unanswered": unanswered(asked, card),
        "tables": [
            {"segment": entry.segment, "stage": one.stage, "class": one.assessed.class_name}
            | entry.impact.to_dict()
            for one in found.results
            for entry in one.entries
        ],
    }
    about = subtitle(analysis, scoring_rate=scoring_rate, with_groups=False)
    if stage := found.tool.stage:
        about = f"{analysis.source.name} · The tool's stage: {stage}"
    return Document(
        "ll144",
        "Summary of bias audit results",
        about,
        tuple(sections),
        Saved.of(analysis),
        results,
        recorded=own_settings(analysis, *_SETTINGS, uses_rule=not (scoring_rate or stage)),
        warnings=(_LACKS_RATES,) if withheld else (),
    )


def _data(analysis: Analysis, found: BiasAudit) -> Iterator[Block]:
    frame, tool = analysis.people.all_rows.frame, found.tool
    facts = {"Table": analysis.source.name, "People assessed": head_count(found.people)}
    if tool.stage:
        facts["The tool's stage"] = tool.stage
    tables = (entry.impact for entry in tool.entries if entry.segment is None)
    facts |= {f"Unknown {' or '.join(table.columns)}": head_count(table.unknown) for table in tables}
    # Any other date might be one of birth, which is not for publishing.
    for name in analysis.settings.by:
        if holds_dates(frame[name]):
            facts[f"Dates in {name}"] = " to ".join(
                known_dates(frame[name]).agg(["min", "max"]).astype(str).str[:10]
            )
    yield Facts(facts)
    yield Text(meaning(analysis, tool.assessed, found.median_leaves_out))
    if joined := found.categories.joined:
        yield Text(
            f"As in the EEO-1 report, whoever is {HISPANIC} in “{joined[1]}” is counted as that, and anyone else "
            f"under their “{joined[0]}”."
        )


def _left_out(analysis: Analysis, found: BiasAudit) -> Iterator[Block]:
    """Whoever is in the data and in no table."""
    people, notes = analysis.people, found.tool.assessed.people.notes
    lines = [str(note) for note in notes if kind_of(note) == Kind.LEFT_OUT and not is_about_trials(note)]
    if people.unfocused is not None:
        others = counted(people.unfocused.all_rows.people - people.all_rows.people, "person", "people")
        lines.append(f"Left out: {others}, to keep those where {conditions_text(analysis.settings.focus)}.")
    if found.waiting:
        number = "those" if isnan(found.waiting) else counted(found.waiting, "person", "people")
        lines.append(f"Left out: {number} in progress or withdrawn at the tool's stage.")
    yield Bullets(tuple(lines)) if lines else Text("No row of the table is left out.")


def _exclusions(excluded: list[str]) -> Text:
    if not excluded:
        return Text("No category is left out of the impact ratios.")
    return Text(
        f"Left out of the ratios wherever they are under 2% of a table's people: {listed(excluded, limit=30)}. "
        "Their numbers and rates are still shown."
    )


def _sections(analysis: Analysis, found: BiasAudit) -> Iterator[Section]:
    names = rate_names(analysis, scoring_rate=found.tool.assessed.median is not None)
    for segment, own in groupby(found.tool.entries, lambda entry: entry.segment):
        blocks = (block for entry in own for block in _table(entry, found.tool.stage, names))
        yield Section(f"Results: {segment or EVERYONE.lower()}", tuple(blocks))
    for one in found.classes:
        name = f"class {one.assessed.class_name}"
        about = Text(
            "A ratio here compares how often people are put in this class, whether that helps or harms.",
            "note",
        )
        yield Section(f"Results: {name}", (about, *_tables(one, name, ("Selection rate", "In the class"))))
    if found.other_stages:
        about = Text("Each is measured among those who reached it and have a result.", "note")
        blocks = (b for one in found.other_stages for b in _tables(one, one.stage, rate_names(analysis)))
        yield Section(f"The {'other ' if found.tool.stage else ''}stages", (about, *blocks))


def _tables(results: Results, what: str | None, names: tuple[str, str]) -> Iterator[Block]:
    for entry in results.entries:
        yield from _table(entry, what, names)


def _table(entry: Entry, what: str | None, names: tuple[str, str]) -> Iterator[Block]:
    table = entry.impact
    categories = [category for category in table.categories if category.rate.of]
    title = ", ".join(filter(None, [entry.segment or EVERYONE, what, f"by {' and '.join(table.columns)}"]))
    if categories:
        shown = text_table(category_row(category, table, *names) for category in categories)
        yield Table(title, shown, pd.DataFrame(category_numbers(category, *names) for category in categories))
    else:
        yield Text(f"{title}: nobody of a known category was assessed.")
    unknown = (
        [f"Of unknown category: {counted(table.unknown, 'person', 'people')}."] if table.unknown > 0 else []
    )
    if notes := [*unknown, *table_notes(entry)]:
        yield Text(" ".join(notes), "note")
