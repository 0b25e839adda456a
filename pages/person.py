import streamlit as st

from fairdash.reports.diagnosis_person import person_detail, person_headline
from fairdash.ui import tab_bar
from fairdash.ui.diagnosis.person import TABS, chosen, picker
from fairdash.ui.header import header
from fairdash.ui.text import lead, md

analysis = header("One person")
analysis.settings.require_people_in_groups("Looking at one person")
person = chosen(analysis)

lead(person_headline(person, analysis))
st.markdown(md(person_detail(person, analysis)))
people, studies = st.columns([4, 5], gap="medium")
with people:
    picker(analysis, person)
with studies:
    tab_bar.tabs(TABS, analysis, person, key="person-tab")
