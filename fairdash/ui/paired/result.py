"""What a paired test found: the flips, the names, and the pairs that show it best."""

from html import escape

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.names import names_by_group
from fairdash.metrics.audit import Audit
from fairdash.metrics.cautions import cautions_of, only_scores_differ
from fairdash.reports.cases import views
from fairdash.reports.cases.telling import telling_pairs
from fairdash.reports.figures import gap_text
from fairdash.reports.main_finding import main_finding
from fairdash.ui import controls, elements, overview, state
from fairdash.ui.downloads import download_csv
from fairdash.ui.paired.marks import marked_html, side_by_side
from fairdash.ui.rendering import render, render_slide
from fairdash.ui.text import lead, md


def result() -> None:
    analysis = state.analysis()
    full = analysis.full_audit
    audit = overview.chosen_grouping(full)
    found, gap = main_finding(full, audit), audit.criteria[audit.task.parity]
    lead(found.lead)
    st.markdown(f"{elements.badge(gap.verdict)} {md(f'Difference: {gap_text(gap)}. {found.context}')}")
    if only_scores_differ(audit):
        as_amounts = {"numeric": True, "threshold": None}
        st.button(
            "Compare the scores behind it instead", type="primary", on_click=state.change, kwargs=as_amounts
        )
    flips, names = st.columns(2, gap="medium")
    with flips:
        render_slide(views.flips_picture(audit), key="flips")
        render(views.survival_view(full, audit))
    with names:
        _names(audit)
    _telling_pairs(analysis, audit)
    st.subheader("Each group", anchor=False)
    render([*views.answers_view(audit), *views.flips_view(audit)])
    if views.name_results(audit):
        with st.expander("Each name as a table"):
            render([views.names_table(audit)], download="names")
    elements.cautions(cautions_of(audit))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        elements.link("report", "Write a brief")
        download_csv(analysis.source.frame, "answers", "Download the answers")
        controls.limits(with_reference=True, width="content")


def _names(audit: Audit) -> None:
    if results := views.name_results(audit):
        elements.chart(names_by_group(audit, results), alt="Each name's result, in a row for each group")
        st.caption(
            "Each mark is a name. Names differ by chance and by their own quirks, so judge the group, not one mark."
        )


def _telling_pairs(analysis: Analysis, audit: Audit) -> None:
    pairs = state.cached(
        "telling pairs", (analysis.view, audit.tally.columns), lambda: telling_pairs(analysis, audit)
    )
    if not pairs:
        return
    st.subheader("The most telling pairs", anchor=False)
    st.caption(
        "These cases differ most in the direction of the finding. They illustrate it, and are not typical."
    )
    for pair in pairs:
        st.markdown(f"**Case {md(pair.case)}**")
        sides = {
            group: "".join(
                f"<p><small>{escape(audit.standard.words.column(name))}:</small> {marked_html(both[at])}</p>"
                for name, both in pair.columns.items()
            )
            for at, group in enumerate(pair.groups)
        }
        side_by_side(sides)
