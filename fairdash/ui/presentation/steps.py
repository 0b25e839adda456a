"""The four steps. Each fits a 1280 by 720 screen with up to six groups."""

from collections.abc import Callable
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, compare, effect_of
from fairdash.charts.amounts import outcome_by_prediction, spreads
from fairdash.charts.effects import gains_and_losses
from fairdash.charts.groups import rate_by_group
from fairdash.charts.theme import plain
from fairdash.charts.trade_off import TradeOffPoint, trade_off
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.listing import largest_groups
from fairdash.prose import capital
from fairdash.reports import comparison as changes
from fairdash.reports import story
from fairdash.reports.amounts import same_prediction_finding
from fairdash.reports.documents.trade_off import trade_off_chart
from fairdash.reports.findings import in_people, leading_rate
from fairdash.reports.main_finding import main_finding
from fairdash.reports.price import named
from fairdash.reports.ranking import top_finding
from fairdash.reports.reference import MOST_GROUPS, the_largest
from fairdash.reports.thresholds import legal_notes
from fairdash.task import AMOUNTS, DECISIONS, RANKING, Task
from fairdash.ui import candidates, elements, inputs, state
from fairdash.ui.ranking.control import top_control
from fairdash.ui.text import lead, md
from fairdash.ui.thresholds.drag import drag_control
from fairdash.ui.thresholds.presets import preset_bar

MOST_OPTIONS = 5
_NO_OPTIONS = (
    "There is no other option to show. Leave the presentation, and pin one on Thresholds or Alternatives."
)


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
    today = analysis.trying(None)
    finding = main_finding(today.full_audit)
    audit = finding.audit
    lead(finding.lead)
    st.markdown(md(finding.context))
    _chart(
        rate_by_group(audit, leading_rate(audit)),
        "The rate behind the finding, by group",
        400,
    )
    _small_print(f"In use: {analysis.baseline.title}. Measured on {audit.basis}.", more=cautions_of(audit))


def try_top(analysis: Analysis) -> None:
    lead(top_finding(analysis.audit))
    top_control(analysis, key="present-top")
    _trial(analysis)


def try_thresholds(analysis: Analysis) -> None:
    if not analysis.has_scores:
        lead("This table holds decisions and not scores, so there is no threshold to try.")
        return
    preset_bar(analysis)
    drag_control(analysis, key="present")
    _trial(analysis)


def _trial(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if (tried := analysis.tried) is not None:
            st.button("Keep as an option", icon=":material/push_pin:", on_click=candidates.pin, args=(tried,))
        candidates.trial_controls(analysis)
        legal = legal_notes([analysis.policy])
        showing = named(effect_of(analysis, tried)) if tried else analysis.current.title
        _small_print(f"Showing: {showing}.", more=(*legal, *cautions_of(analysis.audit)))


def _options(analysis: Analysis) -> tuple[Comparison, str]:
    """The comparison that the last two steps share, and what to say about where its options came from."""
    chosen = analysis.options
    if not chosen:
        key = analysis.settings, analysis.baseline
        presets = state.cached("suggestions", key, lambda: story.suggestions(analysis))
        return compare(analysis, presets), "Nothing is pinned, so these are presets."
    comparison = compare(analysis, chosen)
    if len(comparison.effects) <= MOST_OPTIONS:
        return comparison, ""
    shown = replace(comparison, effects=comparison.effects[:MOST_OPTIONS])
    return shown, f"These are the first {MOST_OPTIONS} of {len(comparison.effects)} options."


def options(analysis: Analysis) -> None:
    (comparison, origin), criterion = _options(analysis), story.story_criterion(analysis)
    if not comparison.effects:
        lead(_NO_OPTIONS)
        return
    lead(story.options_finding(comparison, criterion))
    key = analysis.settings, analysis.baseline, analysis.options
    trade = state.cached("story chart", key, lambda: trade_off_chart(analysis, comparison, criterion))
    picture, table = st.columns([4, 6], vertical_alignment="center")
    if trade is not None:
        points = [
            TradeOffPoint(**vars(mark), hover=plain(mark.name), label=str(at), size=14)
            for at, mark in enumerate(trade.marks)
        ]
        figure = trade_off(
            points,
            x=capital(trade.of_gap),
            y=plain(trade.of_value),
            limit=trade.tolerance,
            limit_name="Tolerance",
            curve=trade.curve,
            tick_format=",~g",
        )
        with picture:
            _chart(figure, trade.title, 420)
    with table:
        elements.table(story.options_summary(comparison, criterion))
    legal = legal_notes(effect.candidate.policy for effect in comparison.effects)
    _small_print(
        origin,
        f"Measured on {comparison.basis}.",
        _about_the_line(analysis),
        more=(*legal, *changes.comparison_cautions(comparison)),
    )


def _about_the_line(analysis: Analysis) -> str:
    if not analysis.has_scores:
        return ""
    volume = " at today's volume" if analysis.settings.keeps_volume else ""
    return f"The line is the best that thresholds by group can do{volume}, with hindsight."


def who_pays(analysis: Analysis) -> None:
    (comparison, origin), criterion = _options(analysis), story.story_criterion(analysis)
    if not comparison.effects:
        lead(_NO_OPTIONS)
        return
    effects = {effect.candidate.name: effect for effect in comparison.effects}
    first = story.narrowest(comparison.effects, criterion).candidate.name
    name = inputs.kept(
        st.pills,
        "Option",
        list(effects),
        key=f"present-{[*effects]}",
        start=first,
        format_func=md,
        label_visibility="collapsed",
    )
    effect = effects[name or first]
    lead(changes.moves_sentence(effect))
    st.markdown(md(f"{named(effect)}. {changes.change_sentence(effect, criterion)}"))
    _chart(gains_and_losses(effect), "How many in each group gain and lose", 330)
    _small_print(origin, changes.basis_sentence(effect), more=tuple(changes.effect_cautions(effect)))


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


Steps = dict[str, Callable[[Analysis], None]]
_DECISION_STEPS: Steps = {
    "What we found": found,
    "Try it": try_thresholds,
    "The options": options,
    "Who gains and pays": who_pays,
}
_STEPS: dict[Task, Steps] = {
    DECISIONS: _DECISION_STEPS,
    RANKING: _DECISION_STEPS | {"Try it": try_top},
    AMOUNTS: {"What we found": found, "How the amounts are spread": spread},
}


def steps_for(analysis: Analysis) -> Steps:
    last = {"At the same prediction": same_prediction} if analysis.audit.same_prediction else {}
    return {**_STEPS[analysis.task], **last}
