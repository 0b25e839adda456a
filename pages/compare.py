import streamlit as st

from fairdash.mitigation.remedies.start import search_obstacle
from fairdash.reports import alternatives as words
from fairdash.ui import elements, jobs, state
from fairdash.ui.alternatives import board, session
from fairdash.ui.alternatives.evidence import evidence
from fairdash.ui.alternatives.form import search_form
from fairdash.ui.header import header
from fairdash.ui.text import lead, md

analysis = header("Alternatives")
analysis.settings.require_people_in_groups("The search for alternatives")
analysis.task.require_threshold("The search for alternatives")
goal = search_form(state.analysis())
with st.container():
    jobs.follow(session.JOB)

analysis = state.analysis()
result = session.latest(analysis)
with st.container():
    if result is not None and result.out_of_date:
        st.info(md(f"The last search is out of date. {result.out_of_date} Search again for this analysis."))
        result = None
    comparison = board.everything(analysis, result)
    if result is not None:
        lead(words.headline(result))
    elif comparison.effects:
        lead(words.finding(comparison, goal.criterion))
    elif obstacle := search_obstacle(analysis):
        lead(obstacle.message)
    else:
        lead("Is there a less discriminatory alternative? Press Search to try about twenty.")

shown = board.before_and_after(analysis, comparison, goal, result)
with st.container():
    if result is not None:
        elements.cautions(words.cautions(result))
        elements.table(words.choice_table(result))
        st.caption(md(words.outcome_sentence(result.log)))
board.chart(comparison, goal, result, shown)
evidence(analysis, comparison, shown)
