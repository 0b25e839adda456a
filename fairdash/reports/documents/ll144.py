"""The summary of results that New York City's Local Law 144 has employers publish (6 RCNY 5-301 and 5-303)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved
from fairdash.analysis.views import breakdowns_by
from fairdash.data.bins import MAX_CODES
from fairdash.data.dates import as_dates, holds_dates
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.vocabulary import words_in
from fairdash.errors import InputError, counted, listed
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.breakdown import START_TO_END, Breakdown
from fairdash.metrics.breakdown.funnel import Funnel
from fairdash.metrics.impact import Impact, impact_table
from fairdash.policy import Policy
from fairdash.reports.documents.caveats import IDENTIFIABLE
from fairdash.reports.documents.impact import (
    RATE_NAMES,
    above_median,
    category_numbers,
    category_row,
    meaning,
    too_small_to_lead,
)
from fairdash.reports.documents.parts import Block, Bullets, Document, Facts, Section, Table, Text
from fairdash.reports.documents.questions import (
    ll144_questions,
    open_questions,
    short_answers,
    signature,
    unanswered,
    written,
)
from fairdash.reports.findings import which_analysis

MAX_TABLES = 1_500
EVERYONE = "Everyone"
_NAMES = {"sex": ("sex", "gender"), "race or ethnicity": ("race", "ethnicity", "ethnic")}
_METHOD = (
    "An impact ratio divides a category's rate of the beneficial result by that of the category with the highest "
    "rate in the same table.",
    "Brackets hold 95% intervals, each for its own table. Among many tables, some ratios will be low by chance.",
    "The categories are those in the data. The rules name the categories of the federal EEO-1 report.",
    "A ratio does not say why rates differ, or whether that is justified.",
)


@dataclass(frozen=True, eq=False)
class _Entry:
    """One table: of a `segment` or everyone, and of a `stage` or the tool's own decisions."""

    segment: str | None
    stage: str | None
    impact: Impact
    apart: float = 0


def ll144_summary(analysis: Analysis, *, scoring_rate: bool = False, exclude_small: bool = False) -> Document:
    """Of the system in use, for everyone and each segment, and for its decisions and each stage."""
    analysis.require_decisions("The Local Law 144 summary")
    if not scoring_rate:
        analysis.require_cut_off("The Local Law 144 summary")
    saved, analysis = Saved.of(analysis), analysis.trying(None)
    policy = above_median(analysis) if scoring_rate else analysis.policy
    attributes, lacking = _attributes(analysis)
    entries = _entries(analysis, attributes, policy, exclude_small)
    excluded = list(dict.fromkeys(c.name for entry in entries for c in entry.impact.categories if c.excluded))
    asked = ll144_questions(exclusions=bool(excluded))
    opening: list[Block] = [
        Text(
            "This summary has the contents that New York City's Local Law 144 asks an employer to publish. Only an "
            "independent auditor's work is a bias audit under that law, and nothing here shows that any law is met."
        ),
        *open_questions(asked, analysis.card),
        *(
            Text(f"Missing: no column is named as {what}, which the law asks for.", "unanswered")
            for what in lacking
        ),
        short_answers(asked, analysis.card),
    ]
    sections = [
        Section("The audit", tuple(opening)),
        Section(
            "The data", (*_data(analysis, entries, scoring_rate), *written("The data", asked, analysis.card))
        ),
        Section("Exclusions", (_exclusions(excluded), *written("Exclusions", asked, analysis.card))),
        Section("How to read the tables", (Bullets(_METHOD),)),
        *(
            Section(f"Results: {segment or EVERYONE.lower()}", tuple(_results(list(own), scoring_rate)))
            for segment, own in groupby(entries, lambda entry: entry.segment)
        ),
        Section("Signature", (signature("Auditor", analysis.card.get("auditor", "")),)),
    ]
    results = {
        "rate": "scoring_rate" if scoring_rate else "selection_rate",
        "exclude_small": exclude_small,
        "unanswered": unanswered(asked, analysis.card),
        "tables": [{"segment": one.segment, "stage": one.stage, **one.impact.to_dict()} for one in entries],
    }
    about = which_analysis(analysis, rule="Scores above the median" if scoring_rate else None)
    about = about.replace(f" · Groups by {' and '.join(analysis.settings.protected)}", "")
    return Document("ll144", "Summary of bias audit results", about, tuple(sections), saved, results)


def _attributes(analysis: Analysis) -> tuple[list[tuple[str, ...]], list[str]]:
    """Sex, race, both, and any other protected attribute; and which of the first two no column is named as.

    Without those names every pair is crossed, so that the table of sex by race is among them.
    """
    protected, frame = analysis.tally.columns, analysis.data.frame
    columns = [
        *protected,
        *(name for name in frame if frame[name].head(1_000).astype("str").nunique() <= MAX_CODES),
    ]
    ranked = {
        what: sorted(
            (name for name in columns if set(words) & set(words_in(name))),
            key=lambda name: (name not in protected, words[0] not in words_in(name), len(name)),
        )
        for what, words in _NAMES.items()
    }
    named = list(dict.fromkeys(found[0] for found in ranked.values() if found))
    alone = list(dict.fromkeys([*named, *protected]))
    crossed = [tuple(named)] if len(named) == 2 else list(combinations(alone, 2))
    singles = [(name,) for name in alone]
    return [*singles[:2], *crossed, *singles[2:]], [what for what, found in ranked.items() if not found]


def _entries(
    analysis: Analysis, attributes: list[tuple[str, ...]], policy: Policy, small: bool
) -> list[_Entry]:
    breakdowns = breakdowns_by(analysis, attributes, policy)
    first = breakdowns[0]
    tables = len(attributes) * (1 + len(first.segments)) * (1 + len(analysis.settings.stages))
    if tables > MAX_TABLES:
        raise InputError(
            f"The summary would have {tables:,} tables, and the limit is {MAX_TABLES:,}. Choose fewer segments (--by)."
        )
    whole = START_TO_END if analysis.settings.prediction == EVERY_STAGE else None
    found = (list(_entries_of(breakdown, whole, small)) for breakdown in breakdowns)
    return [entry for same_people in zip(*found, strict=True) for entry in same_people]


def _entries_of(breakdown: Breakdown, whole: str | None, exclude_small: bool) -> Iterator[_Entry]:
    scopes: list[tuple[str | None, Audit, Funnel | None]] = [(None, breakdown.whole, breakdown.funnel)]
    scopes += [(part.name, part.audit, breakdown.funnels.get(part.name)) for part in breakdown.segments]
    for segment, audit, funnel in scopes:
        yield _Entry(segment, whole, impact_table(audit, exclude_small=exclude_small))
        for stage in funnel.stages if funnel else ():
            apart = sum(stage.in_progress.values()) + sum(stage.withdrew.values())
            yield _Entry(
                segment, stage.part.name, impact_table(stage.part.audit, exclude_small=exclude_small), apart
            )


def _data(analysis: Analysis, entries: list[_Entry], scoring_rate: bool) -> Iterator[Block]:
    everyone, first = (
        analysis.people.everyone,
        [e for e in entries if (e.segment, e.stage) == (None, entries[0].stage)],
    )
    assessed = first[0].impact.unknown + sum(category.rate.of for category in first[0].impact.categories)
    basis = "" if analysis.audit.with_unknown else f" ({analysis.audit.basis})"
    facts = {"Table": analysis.source.name, "People assessed": f"{assessed:,.0f}{basis}"}
    facts |= {f"Unknown {' or '.join(e.impact.columns)}": f"{e.impact.unknown:,.0f}" for e in first}
    # Any other date might be one of birth, which is not for publishing.
    for name in analysis.settings.by:
        if holds_dates(everyone.frame[name]):
            facts[f"Dates in {name}"] = " to ".join(
                as_dates(everyone.frame[name]).agg(["min", "max"]).astype(str).str[:10]
            )
    yield Facts(facts)
    yield Text(meaning(analysis, scoring_rate))
    if any(0 < category.rate.of < IDENTIFIABLE for entry in entries for category in entry.impact.categories):
        yield Text(
            f"Some categories have under {IDENTIFIABLE} people, whose results a reader might work out.",
            "note",
        )


def _exclusions(excluded: list[str]) -> Text:
    if not excluded:
        return Text("No category is left out of the impact ratios.")
    return Text(
        f"Left out of the ratios wherever they are under 2% of a table's people: {listed(excluded, limit=30)}. "
        "Their numbers and rates are still shown."
    )


def _results(entries: list[_Entry], scoring_rate: bool) -> Iterator[Block]:
    for at, (stage, group) in enumerate(groupby(entries, lambda entry: entry.stage)):
        own, names = list(group), RATE_NAMES[scoring_rate and not at]
        if stage is not None:
            yield Text(f"Stage: {stage}" if at else stage, "heading")
        if own[0].apart:
            apart = counted(own[0].apart, "person", "people")
            yield Text(f"Not counted at this stage: {apart} in progress or withdrawn.", "note")
        for entry in own:
            table, by = entry.impact, " and ".join(entry.impact.columns)
            categories = [category for category in table.categories if category.rate.of]
            title = ", ".join(filter(None, [entry.segment or EVERYONE, stage, f"by {by}"]))
            if categories:
                shown = pd.DataFrame(category_row(category, table, *names) for category in categories)
                yield Table(
                    title, shown, pd.DataFrame(category_numbers(category, *names) for category in categories)
                )
            else:
                yield Text(f"{title}: nobody of a known category was assessed.")
            if above := table.above_benchmark:
                yield Text(too_small_to_lead(above), "note")
            if table.unknown:
                yield Text(f"Of unknown category: {counted(table.unknown, 'person', 'people')}.", "note")
