"""The bar on every analysis page: the protected attributes, their bands, a row filter and the threshold."""

from dataclasses import replace
from math import isfinite

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.regrouping import attributes_read, possible_attributes, regrouped
from fairdash.data.recoding import without_bands
from fairdash.data.values import as_text, is_numeric
from fairdash.options.forms import parse_cuts
from fairdash.policy import ThresholdPolicy, top_of
from fairdash.prose import listed
from fairdash.task import DECISIONS, RANKING
from fairdash.ui import cutting, elements, inputs, state
from fairdash.ui.data.filters import filters_form
from fairdash.ui.data.form import SetupForm
from fairdash.ui.guard import guard
from fairdash.ui.names import rename_button
from fairdash.ui.ranking.control import try_top
from fairdash.ui.scan import scan_button
from fairdash.ui.text import md

_FILTER = "bar filter"


def bar(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="fd-bar"):
        if attribute := analysis.settings.estimated_attribute:
            st.markdown(
                f"Groups by **{md(analysis.standard.words.column(attribute))}**, estimated", width="content"
            )
        else:
            _attributes(analysis)
            _bands(analysis)
            scan_button()
        _filter(analysis)
        rename_button()
        if analysis.current.has_rule:
            _RULE_INPUTS[analysis.task](analysis)
        cutting.way_back(analysis)
    elements.cautions(analysis.reference_notes, shown=1)
    if read := attributes_read(analysis):
        st.caption(
            md(f"The model reads {listed(read)}. It stays the same model whichever groups you look at.")
        )


def _labelled(label: str) -> DeltaGenerator:
    """A place for an input beside its label. On a narrow screen the two move to the next line together."""
    pair = st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", wrap=False
    )
    pair.markdown(label, width="content")
    return pair


def _attributes(analysis: Analysis) -> None:
    key = inputs.showing("bar-attributes", list(analysis.settings.protected))
    named = analysis.standard.words.column
    _labelled("Groups by").multiselect(
        "Groups by",
        possible_attributes(analysis),
        key=key,
        on_change=lambda: state.update(lambda now: regrouped(now, st.session_state[key])),
        label_visibility="collapsed",
        select_all=False,
        format_func=named,
        width=min(130 + sum(45 + 7 * len(named(name)) for name in analysis.settings.protected), 380),
    )


def _bands(analysis: Analysis) -> None:
    frame, banded = analysis.usable_rows.frame, analysis.usable_rows.groups.bins
    numbers = {name for name in frame if is_numeric(frame[name])}
    bandable = [name for name in analysis.settings.protected if name in banded or name in numbers]
    if not bandable:
        return

    def recut(name: str, key: str) -> None:
        def change(now: Analysis) -> Analysis:
            # Merged bands are named after the old cuts.
            recode = now.settings.recode | {name: without_bands(now.settings.recode.get(name, {}))}
            bins = now.settings.bins | {name: parse_cuts(st.session_state[key])}
            return regrouped(now, now.settings.protected, bins=bins, recode=recode)

        state.update(change)

    with st.popover("Bands", key="bar-bands"):
        for name in bandable:
            key = inputs.showing(
                f"bar-cuts-{name}", ", ".join(map(as_text, analysis.usable_rows.groups.bins.get(name, ())))
            )
            st.text_input(
                md(f"Cut {name} into bands at"),
                key=key,
                on_change=recut,
                args=(name, key),
                placeholder="No bands: each value is a group",
            )


def _filter(analysis: Analysis) -> None:
    focus = analysis.settings.focus
    # The widgets start afresh whenever something other than they changed the focus.
    turn, shown = inputs.value(_FILTER, (0, ()))
    turn += shown != focus
    inputs.put(_FILTER, (turn, focus))
    form = SetupForm(
        analysis.source,
        replace(analysis.settings, filters=focus),
        hash((_FILTER, analysis.source.name, turn)),
    )
    with st.popover("Filter rows", icon=":material/filter_list:", key="bar-filter"), st.container(width=560):
        st.caption("This narrows who is shown. The model, and who was held out of it, stay the same.")
        if (chosen := filters_form(form)) != focus:
            with guard():
                state.open_analysis(analysis.with_settings(focus=chosen))
                inputs.put(_FILTER, (turn, chosen))
                st.rerun()
    if focus:
        st.button("Show everyone", icon=":material/close:", on_click=state.change, kwargs={"focus": ()})


def _top(analysis: Analysis) -> None:
    key = inputs.showing("bar-top", round(top_of(analysis.policy)) or None)
    _labelled("Top").number_input(
        "Top",
        value=None,
        step=1,
        key=key,
        on_change=lambda: try_top(st.session_state[key]),
        label_visibility="collapsed",
        width=150,
    )


def _threshold(analysis: Analysis) -> None:
    rule, (low, high) = analysis.policy.common_rule, analysis.scoring.tally.score_range
    single = rule is not None and not rule.randomized and isfinite(rule.thresholds[0])
    key = inputs.showing("bar-threshold", float(f"{rule.thresholds[0]:.12g}") if rule and single else None)

    def move() -> None:
        typed = st.session_state[key]
        state.update(
            lambda now: now.trying(None) if typed is None else now.with_policy(ThresholdPolicy.single(typed))
        )

    _labelled("Threshold").number_input(
        "Threshold",
        value=None,
        step=0.05 if high - low <= 1 else 1.0,
        format="%g",
        key=key,
        on_change=move,
        placeholder="by group" if analysis.policy.uses_groups else "none",
        label_visibility="collapsed",
        width=150,
    )


_RULE_INPUTS = {DECISIONS: _threshold, RANKING: _top}
