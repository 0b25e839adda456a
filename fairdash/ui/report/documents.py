"""Each report with its options, its downloads and a live preview."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.formats import FORMATS
from fairdash.reports.documents.html import to_html
from fairdash.reports.documents.impact import impact_report
from fairdash.reports.documents.ll144 import ll144_summary
from fairdash.reports.documents.memo import memo
from fairdash.reports.documents.parts import Document
from fairdash.reports.documents.questions import QUESTIONS, Question, ll144_questions, memo_questions
from fairdash.ui import blocks, inputs, state
from fairdash.ui.downloads import download
from fairdash.ui.language.kept import finished
from fairdash.ui.report.card_form import card_form
from fairdash.ui.retrain import session

_FILE_NAMES = {
    "card": "model-card",
    "brief": "brief",
    "impact": "adverse-impact",
    "ll144": "ll144-summary",
    "memo": "memo",
}
_HEIGHT = 520


def show_brief() -> None:
    document = brief(state.analysis())
    if not state.analysis().pinned and state.analysis().has_scores and not state.presenting():
        blocks.link("thresholds", "Pin scenarios on the Thresholds page to put options side by side")
    _publish(document)


def show_card() -> None:
    with _beside_form(QUESTIONS):
        _publish(model_card(state.analysis(), retraining=session.current(), language=finished()))


def show_memo() -> None:
    with _beside_form(memo_questions(controls=bool(state.analysis().settings.controls))):
        _publish(memo(state.analysis(), retraining=session.current()))


def show_ll144() -> None:
    analysis = state.analysis()
    analysis.require_decisions("The Local Law 144 summary")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        options = _table_options()
        if not (analysis.settings.by or state.presenting()):
            blocks.link("metrics", "Add tables for each job or department", tab="Like with like")
    preview = _beside_form(ll144_questions(exclusions=options["exclude_small"]))
    # A question belongs in the document's place. Under the form it would be out of sight.
    with preview, state.guard(), st.spinner("Making the tables"):
        key = analysis.view, dict(analysis.card), options
        _publish(state.cached("ll144", key, lambda: ll144_summary(analysis, **options)))


def show_impact() -> None:
    analysis = state.analysis()
    analysis.require_decisions("A table of adverse impact")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        options = _table_options()
        if len(analysis.settings.protected) == 1 and not state.presenting():
            blocks.link("data", "Add a protected attribute for intersections")
    _publish(impact_report(analysis, **options))


def _beside_form(questions: Mapping[str, Question]) -> DeltaGenerator:
    """Draw the form for these questions, and return the place for the document."""
    if state.presenting():
        return st.container()
    form, preview = st.columns([1, 2.4], gap="medium")
    with form.container(height=_HEIGHT + 55, border=False, gap="xsmall"):
        card_form(questions)
    return preview


def _table_options() -> dict[str, bool]:
    scoring_rate = state.analysis().has_scores and inputs.kept(
        st.toggle,
        "Scoring rates",
        key="impact-scoring-rate",
        start=False,
        help="Count the people above the median score, and not those selected.",
    )
    exclude_small = inputs.kept(
        st.toggle,
        "Leave out categories under 2%",
        key="impact-exclude-small",
        start=False,
        help="They keep their count and rate, but get no ratio.",
    )
    return {"scoring_rate": scoring_rate, "exclude_small": exclude_small}


def _publish(document: Document) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for suffix, form in FORMATS.items():
            style = "primary" if suffix == ".html" else "secondary"
            download(
                form.name, partial(form.write, document), _FILE_NAMES[document.kind] + suffix, type=style
            )
        st.caption("For a PDF, print the HTML file.")
    # The document escapes all users' text, and its own policy forbids scripts.
    st.iframe(to_html(document), height=_HEIGHT, alt=f"Preview of the report: {document.title}")
