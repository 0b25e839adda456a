import streamlit as st

from fairdash.diagnosis.representation import base_rates, group_shares
from fairdash.reports.diagnosis_data import base_rate_finding, data_headline
from fairdash.reports.findings import meaning_of_positive
from fairdash.ui import elements, tab_bar
from fairdash.ui.diagnosis.explore import TABS
from fairdash.ui.header import header
from fairdash.ui.text import lead, md

analysis = header("Explore the data")
data = analysis.usable_rows
base = base_rates(data, analysis.standard)

lead(data_headline(data, group_shares(data), base, analysis.standard.words))
st.markdown(md(f"{base_rate_finding(base, analysis.task)} {meaning_of_positive(analysis)}"))
elements.cautions(analysis.reference_notes)
tab_bar.tabs(TABS, analysis, key="explore-tab")
elements.cautions(data.notes)
