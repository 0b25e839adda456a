"""The Causes page's tabs, and the first of them: the parts of the gap."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.charts.causes import span_of, steps_of, waterfall_chart
from fairdash.charts.diagnosis import distribution_bars
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.causes.waterfall import (
    PartOf,
    Waterfall,
    before_and_after,
    can_be_split,
    waterfall_of,
)
from fairdash.diagnosis.representation import distribution
from fairdash.glossary import define
from fairdash.prose import capital
from fairdash.reports import causes as words
from fairdash.reports.findings import headline, leading_criterion
from fairdash.task import AMOUNTS
from fairdash.ui import controls, elements, inputs, state
from fairdash.ui.diagnosis import dropping, explore
from fairdash.ui.diagnosis.proxies import proxies
from fairdash.ui.guard import guard
from fairdash.ui.rendering import render
from fairdash.ui.text import lead, md


def parts_of_the_gap(analysis: Analysis) -> None:
    finding = st.container(gap="xsmall")
    subject = _chosen_subject(analysis)
    if analysis.tried is not None:
        both = _side_by_side(analysis, analysis.tried, subject)
        with finding:
            lead(words.change_headline(*both, analysis.tried.name))
        finding = st.container()
    with finding:
        found = _led_with(analysis, subject)
    if found is None:
        st.info(
            "There is no model to ask. Choose the columns that may rightly affect the result, such as the job or the "
            "income. The gap is then split among them, with the unexplained part last."
        )
        return
    picture, side = st.columns([5, 3], gap="medium")
    with picture:
        _draw(analysis, found, key="waterfall", clickable=True)
        st.caption(
            md(f"{words.causes_caution(found)} Measured on {found.basis}."), help=md(define("part_of_a_gap"))
        )
    with side:
        column = _one_column(analysis, found)
    remedy = dropping.refitted(analysis, column) if column else None
    if remedy and analysis.tried is None:
        with guard():
            _side_by_side(analysis, remedy, subject)
    with st.expander("Every part as a table"):
        render([words.parts_table(found)], download="parts-of-the-gap")


def _led_with(analysis: Analysis, subject: GapSubject) -> Waterfall | None:
    """Draw the headline. Returns None if there is nothing to split the gap among."""
    if not can_be_split(analysis):
        lead(headline(analysis.audit))
        return None
    with st.spinner("Splitting the gap", show_time=True):
        found = waterfall_of(analysis, subject)
    lead(words.causes_headline(found, analysis.standard.words))
    return found


def _chosen_subject(analysis: Analysis) -> GapSubject:
    """It starts from the main finding of the system in use, so that a remedy is judged on the gap that it was for."""
    audit, key = analysis.trying(None).audit, f"causes-{state.workspace().revision}"
    leading = leading_criterion(audit)
    criteria = list(dict.fromkeys([leading, *filter(audit.judges, audit.task.core)]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        criterion = leading
        if len(criteria) > 1:
            title = audit.standard.words.title
            criterion = inputs.kept(
                st.selectbox,
                "Gap in",
                criteria,
                key=f"{key}-{criteria}",
                start=leading,
                format_func=title,
                width=200,
            )
        start = audit.tally.names[GapSubject.of(audit, criterion).group]
        names = [name for name in audit.tally.names if name != audit.chosen_reference]
        group = inputs.kept(st.selectbox, "Group", names, key=f"{key}-{names}", start=start, width=200)
        if analysis.model is None or not GapSubject.of(audit, criterion).is_of_results:
            controls.controls_picker(analysis, "Split it among")
        log = analysis.task == AMOUNTS and inputs.kept(
            st.toggle,
            "Logarithm",
            key=f"{key}-log",
            start=False,
            help="As is usual for pay. A part of 0.05 is about 5%.",
        )
    return GapSubject.of(audit, criterion, group, log=log)


def _column_key() -> str:
    return f"causes-{state.workspace().revision}-column"


def _draw(
    analysis: Analysis,
    found: Waterfall,
    *,
    key: str,
    span: tuple[float, float] | None = None,
    clickable: bool = False,
) -> None:
    def pick() -> None:
        for point in st.session_state[key].selection.points:
            if point["customdata"][0] in _columns(found):
                inputs.put(_column_key(), point["customdata"][0])

    title = capital(words.figure_name(found, analysis.standard.words))
    chart = waterfall_chart(steps_of(found), found.units, title, span=span)
    alt = "A waterfall from the reference group's figure, through each part of the gap, to the group's"
    elements.chart(
        chart, alt=alt, key=key, on_select=pick if clickable else "ignore", selection_mode="points"
    )


def _columns(found: Waterfall) -> list[str]:
    return [part.name for part in found.parts if part.of == PartOf.COLUMN]


def _one_column(analysis: Analysis, found: Waterfall) -> str | None:
    """How the two groups differ in one column, with the offer to drop it."""
    if not (columns := _columns(found)):
        return None
    if inputs.value(_column_key()) not in columns:
        inputs.forget(_column_key())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = inputs.kept(
            st.selectbox,
            "Click a bar, or choose",
            columns,
            format_func=analysis.standard.words.column,
            key=_column_key(),
            start=columns[0],
        )
        if found.of_model and analysis.settings.label not in (None, column):
            dropping.drop_button(column)
    subject = found.subject
    people = subject.people(analysis.result).data
    chart = distribution_bars(
        distribution(people, column, most=6),
        people.groups.names,
        [subject.reference, subject.group],
        analysis.standard.words,
    )
    elements.chart(
        chart.update_layout(height=280), alt="How each of the two groups is spread over the column"
    )
    return column


def _side_by_side(analysis: Analysis, remedy: Candidate, subject: GapSubject) -> tuple[Waterfall, Waterfall]:
    with st.spinner("Splitting both gaps", show_time=True):
        key = analysis.view, remedy, subject
        both = state.cached("before and after", key, lambda: before_and_after(analysis, remedy, subject))
    span = span_of([step for found in both for step in steps_of(found)])
    for when, found, place in zip(("Before", "After"), both, st.columns(2, gap="medium"), strict=True):
        with place:
            st.markdown(f"**{when}:** a gap of {md(found.units.difference_text(found.gap))}")
            _draw(analysis, found, key=f"waterfall-{when}", span=span)
    st.caption(md(f"{words.causes_caution(both[1])} Both are measured on {both[1].basis}."))
    return both


TABS = {"Parts of the gap": parts_of_the_gap, "Proxies": proxies, **explore.TABS}
