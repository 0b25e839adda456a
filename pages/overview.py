import streamlit as st

from fairdash.metrics.cautions import cautions_of
from fairdash.ui import criteria, elements, overview
from fairdash.ui.header import header

overview.welcome()
analysis = header("Overview")
audit = overview.finding(analysis)
criteria.criteria_row(audit)
# In a container of their own, so that a caution that comes or goes closes no open menu below.
with st.container():
    elements.cautions(cautions_of(audit))
overview.next_steps(analysis)
criteria.criteria_in_full(audit)
