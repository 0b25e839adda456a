import streamlit as st

from fairdash.language.findings import ABOUT
from fairdash.ui import state
from fairdash.ui.language import findings, kept, picker, setup, try_it
from fairdash.ui.text import md

st.title("Language models", anchor=False)
test = picker.choose_test()

if test == picker.TRY_IT:
    st.markdown("Write sentences that differ in one word, and see which a language model finds likelier.")
    if comparisons := kept.follow(test, try_it.form()):
        try_it.show(comparisons)
else:
    st.markdown(md(ABOUT[test].question))
    if results := kept.follow(test, None if state.presenting() else setup.form(test)):
        findings.show(results)
    findings.about(test)
