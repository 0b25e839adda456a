"""The Overview: the main finding and its picture, and where to go next."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.regrouping import likely_attributes, regrouped
from fairdash.charts.groups import rate_by_group
from fairdash.data.demos import DEMOS
from fairdash.metrics.audit import Audit
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.listing import largest_groups
from fairdash.prose import sentences
from fairdash.reports.documents.story import MOST_BARS
from fairdash.reports.drawing.pictures import dots_by_group
from fairdash.reports.estimated import range_picture
from fairdash.reports.findings import leading_rate, meaning_of_positive, named_groups, why_this_pair
from fairdash.reports.main_finding import MainFinding, first_shown, groupings, main_finding, worst_verdict
from fairdash.task import AMOUNTS, DECISIONS, RANKING
from fairdash.ui import controls, criteria, elements, inputs, state
from fairdash.ui.navigation import page_path
from fairdash.ui.rendering import render_slide
from fairdash.ui.text import lead, md

_MOST_OFFERED = 4
_WHY = partial(elements.link, "causes", "See why there is a gap")
_LEARN = partial(elements.link, "learn", "Learn the three criteria")
_THRESHOLDS = partial(elements.link, "thresholds", "Try other thresholds")
_ALIKE = partial(elements.link, "metrics", "Compare like with like", tab="Like with like")
_OTHER_OUTCOME = partial(elements.link, "metrics", "Try another outcome", tab="At the same prediction")
_PER_CENT = partial(elements.link, "metrics", "See the gaps in per cent")
_FLIPS = partial(elements.link, "paired", "See the flips and the names", tab="Result")
_METHODS = partial(elements.link, "metrics", "See what each estimate assumes", tab="Estimates")
_STAGES = partial(elements.link, "metrics", "See each stage", tab="Funnel")
_NEXT = {
    (DECISIONS, True): (_THRESHOLDS, _WHY, _LEARN),
    (DECISIONS, False): (_ALIKE, _WHY, _LEARN),
    (RANKING, True): (_THRESHOLDS, _WHY, _LEARN),
    (AMOUNTS, False): (_OTHER_OUTCOME, _WHY),
}
"""The links, by the kind of result and whether there is a cut-off to move."""


def welcome() -> None:
    """What the product is for, and the two ways to begin."""
    with st.container(key="fd-tagline", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(
            "**fairdash** shows whether decisions about people treat groups unequally, and what a remedy would cost."
        )
        if st.button(
            "Use your own data",
            icon=":material/upload_file:",
            type="primary" if state.analysis().source.demo else "secondary",
        ):
            st.switch_page(page_path("data"))
        # The key closes the menu once a demo is open.
        with st.popover("Demos", key=f"demos-{state.workspace().revision}"):
            for key, demo in DEMOS.items():
                st.button(
                    demo.title, help=md(demo.summary), on_click=state.open_demo, args=(key,), width="stretch"
                )


def finding(analysis: Analysis) -> MainFinding:
    """The rest of the page shows its `audit`."""
    full = analysis.full_audit
    shown = chosen_grouping(full)
    found = main_finding(full, shown)
    lead(found.lead)
    _who_gets_what(found.pictured, found.whose_picture)
    more = why_this_pair(shown), found.context, meaning_of_positive(analysis), f"Measured on {shown.basis}."
    st.caption(md(sentences(*more)))
    return found


def _who_gets_what(audit: Audit, whose: str) -> None:
    if audit.is_estimated:
        render_slide([range_picture(audit, leading_rate(audit), whose)], key="ranges")
        return
    if dots := dots_by_group(audit, whose):
        st.html(dots)
        return
    drawn = largest_groups(audit, MOST_BARS, first=named_groups(audit))
    chart = rate_by_group(audit, leading_rate(audit), drawn, whose)
    elements.chart(
        chart.update_layout(height=min(chart.layout.height, 290)),
        alt="The rate behind the main finding, for each group",
    )


def chosen_grouping(full: FullAudit) -> Audit:
    """With several attributes, a choice among each alone and their crossing."""
    if not full.attributes:
        return full.whole
    audits, first = groupings(full), first_shown(full)
    labels = {name: f"{md(name)} {elements.badge(worst_verdict(audit))}" for name, audit in audits.items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Worst verdict by", width="content")
        name = inputs.kept(
            st.segmented_control,
            "Show the groups by",
            list(audits),
            format_func=labels.__getitem__,
            required=True,
            label_visibility="collapsed",
            key=f"overview-{[*labels.values()]}",
            start=next(name for name, audit in audits.items() if audit is first),
        )
    return audits[name]


def other_attributes(analysis: Analysis) -> None:
    """A finding by one attribute says nothing of the others in a user's table."""
    settings, named = analysis.settings, analysis.standard.words.column
    if analysis.source.demo or settings.estimated_attribute or state.presenting():
        return
    if others := [name for name in likely_attributes(analysis) if name not in settings.protected]:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("**Not in this audit:**", width="content")
            for name in others[:_MOST_OFFERED]:
                st.button(
                    f"Audit by {md(named(name))}",
                    key=f"audit by {name}",
                    on_click=state.update,
                    args=(partial(regrouped, protected=[name]),),
                )


def _links(analysis: Analysis) -> tuple[Callable[[], None], ...]:
    if analysis.audit.paired:
        return (_FLIPS,)
    if analysis.audit.is_estimated:
        return (_METHODS, _THRESHOLDS) if analysis.current.has_rule else (_METHODS,)
    if analysis.settings.has_recorded_amounts:
        return _PER_CENT, _WHY
    if analysis.settings.stages and not analysis.current.has_rule:
        return _STAGES, _ALIKE, _WHY
    return _NEXT[analysis.task, analysis.current.has_rule]


def next_steps(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for link in _links(analysis):
            link()
        if not analysis.source.demo:
            elements.link("report", "Write a report")
        criteria.guide(analysis)
        controls.limits(with_reference=True, width="content")
