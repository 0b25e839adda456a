import streamlit as st

from fairdash.ui.data.actions import demo_buttons, demo_credit, run_button
from fairdash.ui.data.decisions import decisions_form
from fairdash.ui.data.draft import Draft
from fairdash.ui.data.form import TABLE, Form, follow_open_table
from fairdash.ui.data.result import result_form
from fairdash.ui.data.roles import roles_form
from fairdash.ui.data.upload import preview, table_uploader
from fairdash.ui.data.words import words_form
from fairdash.ui.header import header
from fairdash.ui.report.saving import take_over_project
from fairdash.ui.text import md

header("Data and model", with_bar=False)
follow_open_table()
take_over_project(TABLE)

st.header("1. Choose the data", anchor=False)
demo_buttons()
with st.container():
    upload = table_uploader(
        "Or upload your own table, such as a CSV or Excel file, or a saved project", key=TABLE
    )
    form = Form.of(upload)
    if upload is None:
        with st.expander(f"The first rows of {md(form.source.name)}"):
            preview(form.frame)
        demo_credit(form)

st.header("2. Say what the columns mean", anchor=False)
form = result_form(form)
settings = roles_form(form)

st.header("3. Say who decides", anchor=False)
settings, model = decisions_form(form, settings)

st.header("4. Put it in your words", anchor=False)
run_button(Draft(form, words_form(form, settings), model))
