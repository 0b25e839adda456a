import streamlit as st

from fairdash.ui import elements, tab_bar
from fairdash.ui.estimated import single_threshold
from fairdash.ui.header import header
from fairdash.ui.ranking.views import who_is_on_top
from fairdash.ui.thresholds import presets, views

VIEWS = {
    "Who pays": views.who_pays,
    "Compare presets": views.presets,
    "Rates with intervals": views.rates,
    "Scenarios and export": views.scenarios,
}

analysis = header("Thresholds")
is_estimated = analysis.audit.is_estimated
if not is_estimated:
    analysis.settings.require_people_in_groups("Setting thresholds")
analysis.task.require_decisions("Setting thresholds")

if analysis.has_scores and is_estimated:
    single_threshold(analysis)
elif analysis.has_scores:
    with st.container(gap="xsmall"):
        views.finding(analysis)
        presets.preset_bar(analysis)
        views.live_control(analysis)
        presets.notes(analysis)
    tab_bar.tabs(VIEWS, analysis, key="thresholds-view")
elif analysis.current.has_rule:
    who_is_on_top(analysis)
else:
    elements.needs(
        "This table holds yes-or-no decisions. Thresholds need a score column or a model.", demo="fico"
    )
