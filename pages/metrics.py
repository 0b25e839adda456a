import streamlit as st

from fairdash.metrics.cautions import cautions_of
from fairdash.reports.findings import headline, meaning_of_positive
from fairdash.ui import elements, tab_bar
from fairdash.ui.header import header
from fairdash.ui.metrics import tabs_for
from fairdash.ui.text import lead, md

analysis = header("Metrics")
lead(headline(analysis.audit))
st.markdown(md(f"{meaning_of_positive(analysis)} Measured on {analysis.audit.basis}."))

tab_bar.tabs(tabs_for(analysis), analysis, key="metrics-tab")
elements.cautions(cautions_of(analysis.audit))
