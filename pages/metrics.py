import streamlit as st

from fairdash.reports.findings import headline, meaning_of_positive
from fairdash.ui import blocks
from fairdash.ui.header import header
from fairdash.ui.metrics import tabs_for
from fairdash.ui.text import lead, md

analysis = header("Metrics")
lead(headline(analysis.audit))
st.markdown(md(f"{meaning_of_positive(analysis)} Measured on {analysis.audit.basis}."))

blocks.tabs(tabs_for(analysis), analysis, key="metrics-tab")
blocks.cautions(analysis.audit.cautions)
