import pandas as pd
import streamlit as st

from fairdash.glossary import search
from fairdash.ui import elements

st.title("Glossary", anchor=False)
terms = search(st.text_input("Find a word", placeholder="for example: threshold"))
if terms:
    elements.table(
        pd.DataFrame(
            {"Term": t.title, "Meaning": t.meaning, "Related words": ", ".join(t.synonyms)} for t in terms
        )
    )
else:
    st.info("No term has that word. Try a shorter one.")
