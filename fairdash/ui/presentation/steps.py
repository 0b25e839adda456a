"""The steps of the presentation. Each fits a 1366 by 768 screen."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import effect_of
from fairdash.charts.amounts import outcome_by_prediction, spreads
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.listing import largest_groups
from fairdash.reports.amounts import same_prediction_finding
from fairdash.reports.comparison import effect_cautions
from fairdash.reports.documents import slides
from fairdash.reports.documents.causes import why_in_short
from fairdash.reports.documents.questions import PROPOSAL
from fairdash.reports.documents.story import Story
from fairdash.reports.findings import in_people
from fairdash.reports.price import named
from fairdash.reports.ranking import top_finding
from fairdash.reports.reference import MOST_GROUPS, the_largest
from fairdash.reports.thresholds import legal_notes
from fairdash.task import AMOUNTS, RANKING
from fairdash.ui import candidates, elements, inputs, state
from fairdash.ui.ranking.control import top_control
from fairdash.ui.rendering import render_slide
from fairdash.ui.report.card_form import answer_box
from fairdash.ui.text import lead, md
from fairdash.ui.thresholds.drag import drag_control

Steps = dict[str, Callable[[Analysis], None]]


def _story(analysis: Analysis) -> Story:
    key = analysis.settings, analysis.baseline, analysis.options
    with st.spinner("Working out the options"):
        return state.cached("story", key, lambda: Story.of(analysis))


def _chart(figure: go.Figure, alt: str, height: int) -> None:
    sizes = {"tickfont_size": 15, "title_font_size": 15}
    figure.update_layout(height=height, font_size=15, legend_font_size=14).update_xaxes(**sizes).update_yaxes(
        **sizes
    )
    elements.chart(figure, alt=alt)


def _which_are_drawn(analysis: Analysis) -> str:
    audit = analysis.audit
    return f"Only {the_largest(audit, MOST_GROUPS)} are drawn." if len(audit.groups) > MOST_GROUPS else ""


def _small_print(*sentences: str, more: tuple[str, ...] = ()) -> None:
    """Cautions are one click away, so that a step's height does not depend on them."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(" ".join(sentences)))
        if more:
            with st.popover(f"{len(more)} to keep in mind", icon=":material/info:"):
                elements.cautions(more, shown=len(more))


def found(analysis: Analysis) -> None:
    story = _story(analysis)
    render_slide(story.found(), key="found")
    _small_print(f"In use: {analysis.baseline.title}.", more=cautions_of(story.today.audit))


def why(analysis: Analysis) -> None:
    with st.spinner("Splitting the gap"):
        blocks = list(why_in_short(_story(analysis).today))
    render_slide(blocks, key="why")


def try_top(analysis: Analysis) -> None:
    lead(top_finding(analysis.audit))
    top_control(analysis, key="present-top")
    _trial(analysis)


def try_thresholds(analysis: Analysis) -> None:
    lead(f"Drag the line. Everyone to its right is {analysis.standard.words.selected}.")
    drag_control(analysis, key="present", simple=True)
    _trial(analysis)


def _trial(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if (tried := analysis.tried) is not None:
            st.button("Keep as an option", icon=":material/push_pin:", on_click=candidates.pin, args=(tried,))
        candidates.trial_controls(analysis)
        legal = legal_notes([analysis.policy])
        showing = named(effect_of(analysis, tried)) if tried else analysis.current.title
        _small_print(f"Showing: {showing}.", more=(*legal, *cautions_of(analysis.audit)))


def options(analysis: Analysis) -> None:
    story = _story(analysis)
    render_slide(story.options(), key="options")
    _small_print(more=story.option_cautions)


def who_pays(analysis: Analysis) -> None:
    story = _story(analysis)
    if not story.effects:
        lead("There is no other option, so nobody's decision changes.")
        return
    effects = {effect.candidate.name: effect for effect in story.effects}
    titles = {name: story.name_of(effect) for name, effect in effects.items()}
    if len(set(titles.values())) < len(titles):
        titles = {name: name for name in effects}
    name = inputs.kept(
        st.pills,
        "Option",
        list(effects),
        key=f"present-{[*effects]}",
        start=story.leading.candidate.name,
        format_func=lambda name: md(titles[name]),
        required=True,
        label_visibility="collapsed",
    )
    render_slide(story.who_pays(effects[name]), key="who-pays")
    _small_print(more=tuple(effect_cautions(effects[name])))


def recommendation(analysis: Analysis) -> None:
    """The presenter's own words, which the slides and the brief repeat."""
    lines = [line for line in analysis.card.get("proposal", "").splitlines() if line.strip()]
    for line in lines:
        lead(line)
    with st.popover("Edit", icon=":material/edit:") if lines else st.container():
        answer_box("proposal", PROPOSAL["proposal"])
        st.caption(
            "The figures inform this choice, and do not make it. Your words also go into the slides and the brief."
        )


def spread(analysis: Analysis) -> None:
    today = analysis.trying(None)
    lead(in_people(today.audit, today.audit.task.parity))
    _chart(
        spreads(today.audited_rows, largest_groups(today.audit, MOST_GROUPS), today.standard.words),
        "The spread in each group",
        440,
    )
    _small_print(
        "A box holds the middle half of a group, and its whiskers the middle 90%.",
        _which_are_drawn(today),
    )


def same_prediction(analysis: Analysis) -> None:
    today = analysis.trying(None)
    same = today.audit.same_prediction
    assert same is not None
    lead(same_prediction_finding(today.audit))
    own = same.outcome == today.settings.label
    _chart(
        outcome_by_prediction(same, largest_groups(today.audit, MOST_GROUPS), today.standard.words, own=own),
        "Outcomes by prediction",
        420,
    )
    _small_print(
        "If an amount means the same in every group, the lines coincide.",
        _which_are_drawn(today),
    )


def steps_for(analysis: Analysis) -> Steps:
    steps: Steps = {slides.FOUND: found, slides.WHY: why}
    if not analysis.settings.has_people_in_groups:
        return steps | {slides.RECOMMENDATION: recommendation}
    if analysis.task == AMOUNTS:
        steps["How the amounts are spread"] = spread
    elif analysis.baseline.has_rule or analysis.options:
        steps |= {slides.OPTIONS: options, slides.WHO_PAYS: who_pays}
    else:
        steps[slides.OPTIONS] = options
    if analysis.audit.same_prediction:
        steps["At the same prediction"] = same_prediction
    if analysis.current.has_rule:
        steps["Try it"] = try_top if analysis.task == RANKING else try_thresholds
    return steps | {slides.RECOMMENDATION: recommendation}
