"""The second screen of set-up: the columns that the purpose needs, and no others."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.setup.purposes import Purpose
from fairdash.ui.data.decisions import Origin, ask_source, result_form
from fairdash.ui.data.draft import Draft
from fairdash.ui.data.form import SetupForm
from fairdash.ui.data.roles import controls_form, groups_form, joining_form, outcome_form, rows_form
from fairdash.ui.data.steps import CHECK_STEP, go_to
from fairdash.ui.text import md


def columns_step(form: SetupForm | None) -> Draft | None:
    """What has been stated, or None while there is no table or purpose."""
    if form is None:
        st.info("First choose a table, and what you want to do with it.")
        return None
    st.subheader(md(f"{form.purpose}: {form.source.name}"), anchor=False)
    form, source = ask_source(form)
    wide = st.container()
    result, groups, outcome = st.columns(3, gap="medium")
    if source == Origin.STAGES:
        # The stages have the whole width above, and would leave a hole on the left.
        groups, outcome, result = result, groups, outcome
    folded = st.expander("More: filter rows, join columns, counts, weights, repeated people and paired tests")
    with folded:
        settings = joining_form(form)
    with groups:
        settings = groups_form(form, settings)
    with folded:
        settings = rows_form(form, settings, summary=source == Origin.SUMMARY)
    with outcome:
        settings = (
            controls_form(form, settings) if form.purpose == Purpose.AMOUNTS else outcome_form(form, settings)
        )
    with result:
        settings, model = result_form(form, settings, source, wide)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Next", type="primary", disabled=bool(form.unsettled), on_click=go_to, args=(CHECK_STEP,))
        st.caption(md(" ".join(dict.fromkeys(form.unsettled))))
    source_of_rows = form.source if form.source.model is model else form.with_model(model)
    return Draft(replace(form, source=source_of_rows), form.without_stale_answers(settings, model))
