"""Each kind of breakdown as a finding with its tables."""

from collections.abc import Iterator

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.listing import largest_groups
from fairdash.prose import sentences
from fairdash.reports.blocks import Block, Bullets, Table, Text
from fairdash.reports.breakdown import funnel as stages
from fairdash.reports.breakdown import over_time, segments
from fairdash.reports.reference import MOST_GROUPS, the_largest


def segments_finding(breakdown: Breakdown, criterion: Criterion) -> tuple[str, str]:
    """The finding, and what qualifies it."""
    parts, by = breakdown.segments, breakdown.division.funnels_by
    assert breakdown.pooled is not None
    assert by is not None
    pooled = segments.pooled_finding(breakdown.pooled, criterion, by.columns)
    return segments.verdicts_finding(parts, criterion, "segment"), sentences(
        segments.worst_in_people(parts, criterion), segments.other_failures(parts, criterion), pooled
    )


def time_finding(breakdown: Breakdown, criterion: Criterion, shown: int | None = None) -> tuple[str, str]:
    """For one of the timelines, by default that of the surest lasting change. It also tells of the others."""
    timelines = breakdown.timelines(criterion)
    shown = over_time.leading(timelines) if shown is None else shown
    timeline, period = timelines[shown], breakdown.segmenting.period if breakdown.segmenting else ""
    return over_time.change_finding(timeline, period), sentences(
        *over_time.latest_change_finding(timeline),
        over_time.elsewhere_finding(timelines, shown),
        over_time.drift_finding(timeline),
        over_time.few_outcomes_finding(timeline),
    )


def funnel_finding(breakdown: Breakdown, criterion: Criterion) -> tuple[str, str]:
    funnel = breakdown.funnel
    assert funnel is not None
    return sentences(stages.start_to_end_finding(funnel), stages.contribution_finding(funnel)), sentences(
        segments.verdicts_finding(funnel.parts, criterion, "stage"),
        stages.apart_finding(funnel),
    )


def breakdown_view(breakdown: Breakdown) -> Iterator[Block]:
    """Each kind of breakdown under its heading: a finding, a table, and how to read it."""
    whole, criterion = breakdown.whole, segments.first_criterion(breakdown.whole)
    names = [whole.groups[at].name for at in largest_groups(whole, MOST_GROUPS)]
    some = f"Only {the_largest(whole, MOST_GROUPS)} have a column." if len(names) < len(whole.groups) else ""
    by = " and ".join(breakdown.division.funnels_by.columns) if breakdown.division.funnels_by else ""
    if breakdown.segments:
        parts = segments.worst_first(breakdown.segments, criterion)
        yield from _section(
            f"By {by}",
            sentences(*segments_finding(breakdown, criterion)),
            segments.parts_table(parts, criterion, names, by),
            segments.parts_numbers(parts, criterion, "segment"),
            sentences(segments.how_to_read(parts, criterion, "segment"), some),
        )
    if breakdown.segmenting and breakdown.periods and (timeline := breakdown.timelines()[0]).parts:
        period, watched = breakdown.segmenting.period, timeline.criterion
        if breakdown.changes:
            yield from _changes(breakdown)
        yield from _section(
            f"By {period}",
            sentences(*time_finding(breakdown, watched, 0)),
            over_time.periods_table(timeline, names, period.capitalize()),
            over_time.periods_numbers(timeline, period),
            sentences(segments.how_to_read(breakdown.periods, watched, period), some),
        )
    if breakdown.funnel:
        criterion = funnel_criterion(criterion)
        yield from _section(
            "By stage",
            sentences(*funnel_finding(breakdown, criterion)),
            stages.funnel_table(breakdown.funnel, criterion, names),
            stages.funnel_numbers(breakdown.funnel, criterion),
            sentences(segments.how_to_read(breakdown.funnel.parts, criterion, "stage"), some),
        )
    if breakdown.funnels:
        note = "A stage's verdict allows for every stage of every segment."
        yield from _section(
            f"Stages by {by}", "", stages.funnels_table(breakdown.funnels, criterion, by), None, note
        )
    if breakdown.notes:
        yield Bullets(breakdown.notes)


def _section(
    title: str, finding: str, shown: pd.DataFrame, numbers: pd.DataFrame | None, note: str
) -> Iterator[Block]:
    yield Text(title, "heading")
    if finding:
        yield Text(finding)
    yield Table(f"{title}: gaps and verdicts", shown, numbers)
    yield Text(note, "note")


def _changes(breakdown: Breakdown) -> Iterator[Block]:
    """The section by period tells of everyone's change, so this one has a finding only for another's."""
    timelines = breakdown.timelines()
    finding = sentences(*time_finding(breakdown, breakdown.watched)) if over_time.leading(timelines) else ""
    return _section(
        "Changes over time", finding, over_time.changes_table(timelines), None, over_time.CHANGES_NOTE
    )


def funnel_criterion(criterion: Criterion) -> Criterion:
    """A funnel is about who passes, which needs no outcomes."""
    return Criterion.DEMOGRAPHIC_PARITY if criterion.definition.needs_outcomes else criterion
