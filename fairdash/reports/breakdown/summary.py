"""Each kind of breakdown as a finding with its tables, for the terminal and for documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.prose import sentences
from fairdash.reports.breakdown import funnel as stages
from fairdash.reports.breakdown import over_time, segments
from fairdash.reports.reference import MOST_GROUPS, the_largest


@dataclass(frozen=True, eq=False)
class View:
    title: str
    finding: str
    shown: pd.DataFrame
    numbers: pd.DataFrame | None
    note: str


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


def views(breakdown: Breakdown) -> Iterator[View]:
    whole, criterion = breakdown.whole, segments.first_criterion(breakdown.whole)
    names = [whole.groups[at].name for at in whole.largest_groups(MOST_GROUPS)]
    some = f"Only {the_largest(whole, MOST_GROUPS)} have a column." * (len(names) < len(whole.groups))
    by = " and ".join(breakdown.division.funnels_by.columns) if breakdown.division.funnels_by else ""
    if breakdown.segments:
        parts = segments.worst_first(breakdown.segments, criterion)
        yield View(
            f"By {by}",
            sentences(*segments_finding(breakdown, criterion)),
            segments.parts_table(parts, criterion, names, by),
            segments.parts_numbers(parts, criterion, "segment"),
            sentences(segments.how_to_read(parts, criterion, "segment"), some),
        )
    if breakdown.segmenting and breakdown.periods and (timeline := breakdown.timelines()[0]).parts:
        period, watched = breakdown.segmenting.period, timeline.criterion
        if breakdown.changes:
            yield _changes_view(breakdown)
        yield View(
            f"By {period}",
            sentences(*time_finding(breakdown, watched, 0)),
            over_time.periods_table(timeline, names, period.capitalize()),
            over_time.periods_numbers(timeline, period),
            sentences(segments.how_to_read(breakdown.periods, watched, period), some),
        )
    if breakdown.funnel:
        criterion = funnel_criterion(criterion)
        yield View(
            "By stage",
            sentences(*funnel_finding(breakdown, criterion)),
            stages.funnel_table(breakdown.funnel, criterion, names),
            stages.funnel_numbers(breakdown.funnel, criterion),
            sentences(segments.how_to_read(breakdown.funnel.parts, criterion, "stage"), some),
        )
    if breakdown.funnels:
        note = "A stage's verdict allows for every stage of every segment."
        yield View(f"Stages by {by}", "", stages.funnels_table(breakdown.funnels, criterion, by), None, note)


def _changes_view(breakdown: Breakdown) -> View:
    """The view by period tells of everyone's change, so this one has a finding only for another's."""
    timelines = breakdown.timelines()
    finding = sentences(*time_finding(breakdown, breakdown.watched)) if over_time.leading(timelines) else ""
    return View(
        "Changes over time", finding, over_time.changes_table(timelines), None, over_time.CHANGES_NOTE
    )


def funnel_criterion(criterion: Criterion) -> Criterion:
    """A funnel is about who passes, which needs no outcomes."""
    return Criterion.DEMOGRAPHIC_PARITY if criterion.definition.needs_outcomes else criterion
