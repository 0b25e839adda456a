import streamlit as st

from fairdash.ui import state, tab_bar
from fairdash.ui.header import header
from fairdash.ui.paired import form, result, session

session.open_finished()
if state.analysis().audit.paired:
    header("Paired tests", with_bar=False)
    tab_bar.tabs({session.RESULT_TAB: result.result, "New test": form.new_test}, key="paired-tab")
else:
    st.title("Paired tests", anchor=False)
    form.new_test()
