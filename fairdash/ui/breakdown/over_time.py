"""The Metrics tab that follows the rates and the gap from period to period."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.repeats import dates_of
from fairdash.charts.breakdown import gap_over_time, rates_over_time
from fairdash.glossary import define
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.metrics.breakdown.pooling import POOLED
from fairdash.reports.breakdown.over_time import (
    CHANGES_NOTE,
    changes_table,
    leading,
    periods_numbers,
    remarks,
    timeline_name,
)
from fairdash.reports.breakdown.segments import how_to_read, shown_rate
from fairdash.reports.breakdown.summary import time_finding
from fairdash.settings import Period
from fairdash.ui import controls, elements, inputs, state
from fairdash.ui.breakdown.choosing import breakdown_of, criterion_picker, divided, tell
from fairdash.ui.breakdown.grid import grid
from fairdash.ui.downloads import download_csv
from fairdash.ui.guard import guard
from fairdash.ui.text import md


def over_time(analysis: Analysis) -> None:
    date, period, criterion_place, segment_place = st.columns(4)
    breakdown = None
    with guard():
        breakdown = breakdown_of(analysis)
    _choose(analysis, breakdown, date, period)
    if breakdown is None or breakdown.segmenting is None or not breakdown.periods:
        st.info("Choose the date to see whether the gap has moved, and what moved with it.")
        return
    with criterion_place:
        criterion = criterion_picker(analysis, POOLED, breakdown.watched, key="time")
    with st.spinner("Auditing each period"):
        timelines = breakdown.timelines(criterion)
    whose, shown = list(map(timeline_name, timelines)), leading(timelines)
    if len(timelines) > 1:
        with segment_place:
            key = f"time-segment-{hash(tuple(whose))}"
            shown = inputs.kept(
                st.selectbox, "For", range(len(whose)), key=key, start=shown, format_func=whose.__getitem__
            )
    timeline, segmenting = timelines[shown], breakdown.segmenting
    tell(*time_finding(breakdown, criterion, shown))
    if not timeline.parts:
        return
    criterion = timeline.criterion
    left, right = st.columns(2)
    groups, rate = (
        controls.group_picker(analysis.audit, key="time", most=6),
        shown_rate(timeline.parts, criterion),
    )
    with left:
        elements.chart(
            rates_over_time(timeline, rate, groups, analysis.tally.names),
            alt="Each group's rate by period, with intervals",
        )
    with right:
        elements.chart(gap_over_time(timeline), alt="The gap by period, with the periods in which it changed")
    st.caption(
        md(how_to_read(timeline.parts, criterion, segmenting.period)), help=md(define("change_over_time"))
    )
    if any(one.changes for one in timelines):
        with st.expander("Every change"):
            elements.table(changes_table(timelines))
            st.caption(md(CHANGES_NOTE))
    columns = segmenting.crossed.columns if timeline.segment else (str(segmenting.date),)
    grid(
        analysis,
        timeline.parts[::-1],
        criterion,
        [analysis.tally.names[at] for at in groups],
        conditions=lambda part: segmenting.conditions(columns, part.key),
        key="period",
        remarks=remarks(timeline),
    )
    download_csv(lambda: periods_numbers(timeline, segmenting.period), "periods")


def _choose(
    analysis: Analysis, breakdown: Breakdown | None, *places: st.delta_generator.DeltaGenerator
) -> None:
    settings, session = analysis.settings, st.session_state
    dates = dates_of(analysis.people, settings)
    chosen = breakdown.segmenting.date if breakdown and breakdown.segmenting else None

    def change() -> None:
        others, date = [name for name in settings.by if name not in dates], session["time-date"]
        by, period = ((*others, date), session["time-period"]) if date else (tuple(others), None)
        state.update(lambda now: divided(now, by=by, period=period))

    session["time-date"], session["time-period"] = chosen, settings.period or Period.MONTH
    places[0].selectbox("Date", dates, None, key="time-date", on_change=change, placeholder="Choose a column")
    places[1].selectbox(
        "Period",
        list(Period),
        key="time-period",
        on_change=change,
        format_func=str.capitalize,
        disabled=not chosen,
    )
