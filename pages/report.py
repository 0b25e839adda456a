import streamlit as st

from fairdash.ui import blocks
from fairdash.ui.report import documents, saving

blocks.header("Report and save")
brief, card, impact, keep = st.tabs(
    ["One-page brief", "Model card", "Adverse impact", "Save or open"], key="report", on_change="rerun"
)

if brief.open:
    with brief:
        documents.show_brief()
if card.open:
    with card:
        documents.show_card()
if impact.open:
    with impact:
        documents.show_impact()
if keep.open:
    save, reopen = keep.columns(2, border=True)
    with save:
        saving.save_analysis()
    with reopen:
        saving.open_saved_analysis()
