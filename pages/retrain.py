import streamlit as st

from fairdash.mitigation.adversarial.task import lacking
from fairdash.ui import blocks, jobs
from fairdash.ui.retrain import results, session
from fairdash.ui.retrain.form import retrain_form
from fairdash.ui.retrain.learning import learning, watch

analysis = blocks.header("Retrain")

if lack := lacking(analysis):
    blocks.needs(lack, demo="adult")
else:
    st.markdown("This trains a new network on the features. Your own model or scores are left as they are.")
    retrain_form(analysis)
    with st.container():
        if finished := jobs.follow(session.JOB, live=watch):
            session.keep(finished)
    result = session.current()
    if result is not None:
        results.finding(result)
    elif not jobs.running(session.JOB):
        if session.outdated():
            st.info("The last retrain was for other data, groups or outcomes. Retrain to see this analysis.")
        learning([], key="idle")
    results.actions(result)
    if result is not None:
        results.evidence(result)
