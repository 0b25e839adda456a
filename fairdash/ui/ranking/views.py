"""Who is at the top of a ranking, and along it."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.scores import along_the_list
from fairdash.glossary import define
from fairdash.metrics.cautions import cautions_of
from fairdash.reports.audit_views import ranking_view
from fairdash.reports.ranking import ranking_rule, top_finding
from fairdash.ui import controls, elements, tab_bar
from fairdash.ui.ranking.control import top_control
from fairdash.ui.rendering import render
from fairdash.ui.text import lead, md
from fairdash.ui.thresholds import views


def along(analysis: Analysis) -> None:
    audit = analysis.audit
    st.caption("A group whose line lies below its dotted one has less of the top than of the pool.")
    shown = controls.group_picker(audit, key="curves")
    elements.chart(along_the_list(audit, shown), alt="Each group's share of the top, as the top grows")
    _, *tables = ranking_view(audit, analysis.settings.list_by)
    render(tables, download="ranking")


def who_is_on_top(analysis: Analysis) -> None:
    """What the Thresholds page shows of a ranking."""
    lead(top_finding(analysis.audit))
    st.markdown(md(ranking_rule(analysis.audit, analysis.settings.list_by)), help=md(define("top_k")))
    top_control(analysis, key="thresholds-top")
    with st.container():
        elements.cautions(cautions_of(analysis.audit), shown=1)
    tabs = {"Along the list": along, "Who pays": views.who_pays, "Scenarios and export": views.scenarios}
    tab_bar.tabs(tabs, analysis, key="ranking-view")
