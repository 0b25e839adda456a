"""The Metrics tab that follows the groups through a funnel's stages."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.breakdown import pass_rates
from fairdash.criteria import Criterion
from fairdash.data.stages import EVERY_STAGE
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.reports.breakdown.funnel import funnel_numbers, funnel_table, funnels_table
from fairdash.reports.breakdown.segments import first_criterion, how_to_read
from fairdash.reports.breakdown.summary import funnel_criterion, funnel_finding
from fairdash.ui import controls, elements, state
from fairdash.ui.breakdown.choosing import breakdown_of, criterion_picker, divided, tell
from fairdash.ui.data.form import SetupForm
from fairdash.ui.data.stages import stages_form
from fairdash.ui.downloads import download_csv
from fairdash.ui.text import md

_CRITERIA = [criterion for criterion in Criterion if not criterion.definition.needs_outcomes]


def funnel(analysis: Analysis) -> None:
    if not analysis.settings.stages:
        st.info(
            "Where people go through several steps, such as a screen, a test and an interview, name them here."
        )
        _choose(analysis)
        return
    results = st.container()
    with st.expander("Change the stages"):
        _choose(analysis)
    with results:
        with st.spinner("Auditing each stage"):
            breakdown = breakdown_of(analysis)
        assert breakdown is not None
        _show(analysis, breakdown)


def _choose(analysis: Analysis) -> None:
    settings = analysis.settings
    form = SetupForm(
        analysis.source, settings, hash(("funnel", analysis.source.name, settings.stages, settings.stage_log))
    )
    chosen = stages_form(form, settings)
    changes = {name: value for name, value in vars(chosen).items() if value != getattr(settings, name)}
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Show the funnel", type="primary", disabled=bool(form.unsettled) or not changes):
            state.update(lambda now: divided(now, **changes))
            st.rerun()
        if settings.stages and settings.prediction != EVERY_STAGE:
            none = {"stages": (), "passed": (), "stage_log": None, "stage_result": None}
            st.button("Remove the funnel", on_click=state.change, kwargs=none)
        st.caption(md(" ".join(dict.fromkeys(form.unsettled))))


def _show(analysis: Analysis, breakdown: Breakdown) -> None:
    found = breakdown.funnel
    assert found is not None
    words, (picture, side) = st.container(), st.columns([3, 1], gap="medium")
    with side:
        start = funnel_criterion(first_criterion(analysis.audit))
        criterion = criterion_picker(analysis, _CRITERIA, start, key="funnel")
        groups = controls.group_picker(analysis.audit, key="funnel", most=6)
    with words:
        tell(*funnel_finding(breakdown, criterion))
    with picture:
        shown = {at: analysis.tally.names[at] for at in groups}
        elements.chart(
            pass_rates(found, shown), alt="Each group's pass rate at each stage and from start to end"
        )
    elements.table(funnel_table(found, criterion, list(shown.values())))
    st.caption(md(how_to_read(found.parts, criterion, "stage")))
    elements.cautions(breakdown.notes)
    download_csv(lambda: funnel_numbers(found, criterion), "funnel")
    if by := breakdown.division.funnels_by:
        title = " and ".join(by.columns)
        fold = st.expander(md(f"The stages by {title}"), key="funnels", on_change="rerun")
        if fold.open:
            with fold:
                elements.table(funnels_table(breakdown.funnels, criterion, title))
