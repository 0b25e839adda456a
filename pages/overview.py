import streamlit as st

from fairdash.charts.groups import rate_by_group
from fairdash.metrics.cautions import cautions_of
from fairdash.reports.findings import (
    leading_rate,
    meaning_of_positive,
)
from fairdash.ui import controls, criteria, elements, overview, state
from fairdash.ui.header import header
from fairdash.ui.text import md

with st.container(key="fd-tagline"):
    st.markdown(
        "**fairdash** shows whether decisions about people treat groups unequally, and what a remedy would cost."
    )
analysis = header("Overview")
audit = overview.finding(analysis)
criteria.criteria_cards(audit)
# In a container of their own, so that a caution that comes or goes closes no open menu below.
with st.container():
    elements.cautions(cautions_of(audit))

picture, side = (st.container(), None) if state.presenting() else st.columns([3, 1], gap="medium")
with picture:
    elements.chart(
        rate_by_group(audit, leading_rate(audit)), alt="The rate behind the main finding, for each group"
    )
    st.caption(md(meaning_of_positive(analysis)))
if side is not None:
    with side.container(gap="xsmall"):
        overview.next_steps(analysis)
        criteria.guide(analysis)
        controls.limits(with_reference=True)
