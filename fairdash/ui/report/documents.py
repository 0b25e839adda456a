"""Each report with its options, its downloads and a live preview."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analysis.publishing.assessed import has_real_scores
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.document import Document
from fairdash.reports.documents.formats import formats_for
from fairdash.reports.documents.html import to_html
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.pay import pay_report
from fairdash.reports.documents.questions import (
    PAY,
    PROPOSAL,
    QUESTIONS,
    DocumentField,
    ll144_questions,
    memo_questions,
)
from fairdash.reports.documents.slides import slides
from fairdash.ui import elements, inputs, state
from fairdash.ui.downloads import download
from fairdash.ui.guard import guard
from fairdash.ui.pay import pay_columns
from fairdash.ui.report.card_form import card_form
from fairdash.ui.report.min_cell import min_cell_input

_FILE_NAMES = {
    "card": "model-card",
    "brief": "brief",
    "impact": "adverse-impact",
    "ll144": "ll144-summary",
    "memo": "memo",
    "pay": "pay-report",
    "slides": "slides",
}
_HEIGHT = 520


def show_brief() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        min_cell_input()
        analysis = state.analysis()
        can_pin = analysis.has_scores and analysis.settings.has_people_in_groups
        if can_pin and not (analysis.pinned or state.presenting()):
            elements.link("thresholds", "Pin scenarios on the Thresholds page to put options side by side")
    _publish(brief(state.analysis()))


def show_slides() -> None:
    min_cell_input()
    with _beside_form(PROPOSAL), st.spinner("Making the slides"):
        analysis = state.analysis()
        key = analysis.settings, analysis.baseline, analysis.options, dict(analysis.card)
        _publish(state.cached("slides", key, lambda: slides(analysis)))


def show_card() -> None:
    min_cell_input()
    with _beside_form(QUESTIONS):
        _publish(model_card(state.analysis()))


def show_memo() -> None:
    min_cell_input()
    with _beside_form(memo_questions(controls=bool(state.analysis().settings.controls))):
        _publish(memo(state.analysis()))


def show_pay() -> None:
    if not state.presenting():
        pay_columns(state.analysis())
    min_cell_input()
    with _beside_form(PAY), guard():
        _publish(pay_report(state.analysis()))


def show_ll144() -> None:
    analysis = state.analysis()
    analysis.settings.require_people_in_groups("The Local Law 144 summary")
    analysis.task.require_decisions("The Local Law 144 summary")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        options = _table_options()
        _answers()
        if not (analysis.settings.by or state.presenting()):
            elements.link("metrics", "Add tables for each job or department", tab="Like with like")
    preview = _beside_form(ll144_questions(exclusions=options["exclude_small"]))
    # A question belongs in the document's place. Under the form it would be out of sight.
    with preview, guard(), st.spinner("Making the tables"):
        key = analysis.view, dict(analysis.card), options
        _publish(state.cached("ll144", key, lambda: ll144_summary(analysis, **options)))


def show_impact() -> None:
    analysis = state.analysis()
    analysis.settings.require_people_in_groups("A table of adverse impact")
    analysis.task.require_decisions("A table of adverse impact")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        options = _table_options()
        if len(analysis.settings.protected) == 1 and not state.presenting():
            elements.link("data", "Add a protected attribute for intersections")
    _publish(impact_report(analysis, **options))


def _beside_form(questions: Mapping[str, DocumentField]) -> DeltaGenerator:
    """Draw the form for these questions, and return the place for the document."""
    if state.presenting():
        return st.container()
    form, preview = st.columns([1, 2.4], gap="medium")
    with form.container(height=_HEIGHT + 55, border=False, gap="xsmall"):
        card_form(questions)
    return preview


def _answers() -> None:
    """Once it is answered, a question is no longer put, so these boxes are the way to change an answer."""
    analysis = state.analysis()
    columns = list(analysis.people.all_rows.frame)
    if analysis.settings.stages:
        _answer("tool_stage", "The tool's stage", list(analysis.settings.stages))
    for what in ("sex", "race", "ethnicity"):
        _answer(f"{what}_column", what.title(), columns)


def _answer(setting: str, label: str, choices: list[str]) -> None:
    if (value := getattr(state.analysis().settings, setting)) is None or state.presenting():
        return
    key = inputs.showing(f"document-{setting}", value if value in choices else None)
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.markdown(label, width="content")
        st.selectbox(
            label,
            choices,
            key=key,
            label_visibility="collapsed",
            width=180,
            on_change=lambda: state.change(**{setting: st.session_state[key]}),
        )


def _table_options() -> dict[str, bool]:
    min_cell_input()
    scoring_rate = has_real_scores(state.analysis()) and _switch(
        "scoring_rate", "Scoring rates", "Count the people above the median score, and not those selected."
    )
    exclude_small = _switch(
        "exclude_small", "Leave out categories under 2%", "They keep their count and rate, but get no ratio."
    )
    return {"scoring_rate": scoring_rate, "exclude_small": exclude_small}


def _switch(setting: str, label: str, tip: str) -> bool:
    """A choice that changes a document is a setting, so that it is saved."""
    value: bool = getattr(state.analysis().settings, setting)
    key = inputs.showing(f"document-{setting}", value)
    st.toggle(label, key=key, help=tip, on_change=lambda: state.change(**{setting: st.session_state[key]}))
    return value


def _publish(document: Document) -> None:
    if not state.presenting():
        elements.cautions(document.warnings, shown=1)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for at, (suffix, form) in enumerate(formats_for(document.kind).items()):
            style = "secondary" if at else "primary"
            download(
                form.name, partial(form.write, document), _FILE_NAMES[document.kind] + suffix, type=style
            )
    # The document escapes all users' text, and its own policy forbids scripts.
    st.iframe(to_html(document), height=_HEIGHT, alt=f"Preview of the report: {document.title}")
