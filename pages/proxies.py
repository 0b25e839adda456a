import streamlit as st

from fairdash.diagnosis.features import proxy_candidates
from fairdash.glossary import define
from fairdash.reports.diagnosis_proxies import proxies_cautions, proxies_detail, proxies_headline
from fairdash.ui import elements, tab_bar
from fairdash.ui.diagnosis.proxies import TABS, drop_control, findings
from fairdash.ui.header import header
from fairdash.ui.text import lead, md

analysis = header("Proxies")
if not proxy_candidates(analysis):
    elements.needs("Looking for proxies needs features, but this analysis has only scores and groups.")
else:
    found = findings(analysis)
    lead(proxies_headline(found))
    st.markdown(md(proxies_detail(found)), help=md(f"Proxy: {define('proxy')}"))
    elements.cautions(analysis.reference_notes)
    drop_control(analysis, found)
    tab_bar.tabs(TABS, analysis, found, key="proxies-tab")
    elements.cautions(proxies_cautions(found))
