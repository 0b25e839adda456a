import streamlit as st

from fairdash.ui import blocks
from fairdash.ui.data.actions import demo_buttons, demo_credit, run_button
from fairdash.ui.data.decisions import decisions_form
from fairdash.ui.data.form import Form
from fairdash.ui.data.roles import roles_form
from fairdash.ui.data.upload import preview, table_uploader
from fairdash.ui.text import md

blocks.header("Data and model")

st.header("1. Choose the data", anchor=False)
demo_buttons()
upload = table_uploader(
    "Or upload your own table: CSV, Excel, Parquet or JSON Lines, with one row per person"
)
form = Form.of(upload)
if upload is None:
    with st.expander(f"The first rows of {md(form.source.name)}"):
        preview(form.frame)
    demo_credit(form)

st.header("2. Say what the columns mean", anchor=False)
settings = roles_form(form)

st.header("3. Choose the model", anchor=False)
settings, model = decisions_form(form, settings)
run_button(form, settings, model)
