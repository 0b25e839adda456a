import streamlit as st

from fairdash.diagnosis.representation import base_rates, group_shares
from fairdash.reports.diagnosis_data import base_rate_finding, data_headline
from fairdash.reports.findings import meaning_of_positive
from fairdash.ui import blocks
from fairdash.ui.diagnosis.explore import TABS
from fairdash.ui.header import header
from fairdash.ui.text import lead, md

analysis = header("Explore the data")
data = analysis.data
base = base_rates(data, analysis.standard)

lead(data_headline(data, group_shares(data), base, analysis.standard.words))
st.markdown(md(f"{base_rate_finding(base, numeric=analysis.numeric)} {meaning_of_positive(analysis)}"))
blocks.cautions(analysis.reference_notes)
blocks.tabs(TABS, analysis, key="explore-tab")
blocks.cautions(data.notes)
