import streamlit as st

from fairdash.reports.findings import headline, meaning_of_positive
from fairdash.ui import blocks, state
from fairdash.ui.metrics import tabs_for
from fairdash.ui.text import lead, md

analysis = blocks.header("Metrics")
lead(headline(analysis.audit))
st.markdown(md(f"{meaning_of_positive(analysis)} Measured on {analysis.audit.basis}."))

views = tabs_for(analysis)
for draw, tab in zip(views.values(), st.tabs(list(views), key="metrics-tab", on_change="rerun"), strict=True):
    if tab.open:
        with tab, state.guard():
            draw(analysis)
blocks.cautions(analysis.audit.warnings)
