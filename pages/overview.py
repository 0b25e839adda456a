import streamlit as st

from fairdash.metrics.cautions import cautions_of
from fairdash.ui import criteria, elements, overview
from fairdash.ui.header import header

overview.welcome()
analysis = header("Overview")
found = overview.finding(analysis)
audit = found.audit
criteria.criteria_row(found)
# In a container of their own, so that a caution that comes or goes closes no open menu below.
with st.container():
    overview.other_attributes(analysis)
    elements.cautions(cautions_of(audit))
overview.next_steps(analysis)
criteria.criteria_in_full(audit)
