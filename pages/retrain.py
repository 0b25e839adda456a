import streamlit as st

from fairdash.mitigation.remedies.retraining import retrain_obstacle
from fairdash.ui import elements, jobs
from fairdash.ui.header import header
from fairdash.ui.retrain import results, session
from fairdash.ui.retrain.form import retrain_form
from fairdash.ui.retrain.learning import learning, watch
from fairdash.ui.text import md

analysis = header("Retrain")
analysis.settings.require_people_in_groups("Retraining")
analysis.task.require_threshold("Retraining")

if obstacle := retrain_obstacle(analysis):
    elements.needs(obstacle.message, demo="adult")
else:
    retrain_form(analysis)
    with st.container():
        jobs.follow(session.JOB, live=watch)
    result = session.latest()
    if result is not None and not result.out_of_date:
        results.finding(result)
        results.actions(result)
        results.evidence(result)
    elif not jobs.running(session.JOB):
        if result is not None:
            st.info(
                md(f"The last retrain is out of date. {result.out_of_date} Retrain to see this analysis.")
            )
        st.markdown(
            "This trains a new network on the features. Your own model or scores are left as they are."
        )
        learning([], key="idle")
