import streamlit as st

from fairdash.reports.diagnosis_subgroups import discovery_cautions, discovery_headline, how_it_was_searched
from fairdash.ui import elements
from fairdash.ui.diagnosis.subgroups import cards, expected_list, search, search_options, way_back
from fairdash.ui.header import header
from fairdash.ui.text import lead, md

analysis = header("Hidden subgroups")
analysis.settings.require_people_in_groups("The search for subgroups")
analysis.task.require_decisions("The search for subgroups")
way_back(analysis)
results = st.container()
columns, harms = search_options(analysis)

with results:
    if found := search(analysis, columns, harms):
        lead(discovery_headline(found))
        st.markdown(md(how_it_was_searched(found)))
        cards(analysis, found)
        expected_list(found)
        elements.cautions(discovery_cautions(found))
