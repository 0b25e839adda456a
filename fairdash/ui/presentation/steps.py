"""The four steps. Each fits a 1280 by 720 screen with up to six groups."""

from collections.abc import Callable
from dataclasses import astuple, replace

import plotly.graph_objects as go
import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, compare, effect_of
from fairdash.analysis.views import strata_of
from fairdash.charts.amounts import outcome_by_prediction, spreads
from fairdash.charts.effects import gains_and_losses, options_on_curve
from fairdash.charts.groups import rate_by_group
from fairdash.reports import comparison as changes
from fairdash.reports import story
from fairdash.reports.amounts import same_prediction_finding
from fairdash.reports.documents.trade_off import trade_off_chart
from fairdash.reports.findings import in_people, leading_rate
from fairdash.reports.main_finding import main_finding
from fairdash.reports.price import named
from fairdash.reports.ranking import top_finding
from fairdash.reports.reference import MOST_GROUPS, the_largest
from fairdash.reports.thresholds import LEGAL_NOTE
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
    finding = main_finding(today.audit, strata_of(today))
    audit = finding.audit
    lead(finding.lead)
    st.markdown(md(finding.context))
    _chart(
        rate_by_group(audit, leading_rate(audit)),
        "The rate behind the finding, by group",
        400,
    )
    _small_print(f"In use: {analysis.baseline.title}. Measured on {audit.basis}.", more=audit.cautions)


def try_it(analysis: Analysis) -> None:
    if analysis.ranking:
        lead(top_finding(analysis.audit))
        top_control(analysis, key="present-top")
    elif analysis.has_scores:
        preset_bar(analysis)
        drag_control(analysis, key="present")
    else:
        lead("This table holds decisions and not scores, so there is no threshold to try.")
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if (tried := analysis.tried) is not None:
            st.button("Keep as an option", icon=":material/push_pin:", on_click=candidates.pin, args=(tried,))
        candidates.trial_controls(analysis)
        legal = (LEGAL_NOTE,) if analysis.policy.uses_groups else ()
        showing = named(effect_of(analysis, tried)) if tried else analysis.current.title
        _small_print(f"Showing: {showing}.", more=(*legal, *analysis.audit.cautions))


def _options(analysis: Analysis) -> tuple[Comparison, str]:
    """The comparison that the last two steps share, and what to say about where its options came from."""
    chosen = analysis.options
    if not chosen:
        key = analysis.settings, analysis.baseline
        presets = state.cached("suggestions", key, lambda: story.suggestions(analysis))
        return compare(analysis, presets), "Nothing is pinned, so these are presets."
    comparison = compare(analysis, chosen)
    more = len(comparison.effects) > MOST_OPTIONS
    shown = replace(comparison, effects=comparison.effects[:MOST_OPTIONS])
    return shown, f"These are the first {MOST_OPTIONS} of {len(comparison.effects)} options." * more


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
        figure = options_on_curve(
            trade.curve,
            list(map(astuple, trade.marks)),
            tolerance=trade.tolerance,
            title=trade.title.replace(" against", "<br>against"),
        )
        with picture:
            _chart(figure.update_layout(margin_t=60), trade.title, 420)
    with table:
        elements.table(story.options_summary(comparison, criterion))
    legal = [LEGAL_NOTE] * any(effect.candidate.policy.uses_groups for effect in comparison.effects)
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
    lead(in_people(today.audit, today.audit.parity))
    _chart(
        spreads(today.audited, today.audit.largest_groups(MOST_GROUPS), today.standard.words),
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
        outcome_by_prediction(same, today.audit.largest_groups(MOST_GROUPS), today.standard.words, own=own),
        "Outcomes by prediction",
        420,
    )
    _small_print(
        "If an amount means the same in every group, the lines coincide.",
        _which_are_drawn(today),
    )


def steps_for(analysis: Analysis) -> dict[str, Callable[[Analysis], None]]:
    """Amounts have no threshold to try."""
    if not analysis.numeric:
        return STEPS
    last: dict[str, Callable[[Analysis], None]] = (
        {"At the same prediction": same_prediction} if analysis.audit.same_prediction else {}
    )
    return {"What we found": found, "How the amounts are spread": spread, **last}


STEPS: dict[str, Callable[[Analysis], None]] = {
    "What we found": found,
    "Try it": try_it,
    "The options": options,
    "Who gains and pays": who_pays,
}
