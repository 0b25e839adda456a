import streamlit as st

from fairdash.analysis.contenders import borrowed_columns
from fairdash.charts.compare import accuracy_against_gap
from fairdash.reports.compare import against_first, contest_table, finding
from fairdash.reports.findings import main_criterion
from fairdash.ui import blocks, state
from fairdash.ui.compare import choosing
from fairdash.ui.text import lead, md

analysis = blocks.header("Compare models")
choice = choosing.current_choice(analysis)
answer = st.container()

picture, controls = st.columns([5, 2], gap="medium")
with controls:
    criterion = choosing.criterion_picker(analysis, choice, main_criterion(analysis.audit))
    rivals = choosing.chosen_rivals(analysis, choice)
    if not state.presenting():
        choosing.model_adder(analysis, choice)
with picture:
    contest = choosing.contest_of(analysis, choice, rivals)
    if contest.people.labels is None:
        blocks.needs(
            "The chart shows accuracy, which needs an outcome column. The gaps are compared without one."
        )
    else:
        blocks.chart(accuracy_against_gap(contest, criterion), alt="Each model's accuracy against its gap")

comparisons = state.cached("contest changes", contest, lambda: against_first(contest))
with answer:
    if comparisons:
        lead(finding(contest, comparisons, criterion))
    else:
        lead("Choose or upload another model or a column of scores, to see if it has a smaller gap.")
    st.markdown(md(f"Measured on {contest.basis}. Up and to the left is better; lines are 95% intervals."))

table = contest_table(contest, comparisons, criterion)
blocks.table(table)
st.caption(
    "Differences are in points. They compare decisions person by person, so one can be clear even where two "
    "intervals overlap. The best of several models is partly lucky: confirm your pick on new people."
)
blocks.cautions((*borrowed_columns(analysis, list(rivals.values())), *contest.cautions))
if comparisons and not state.presenting():
    with st.expander("The other models' thresholds"):
        choosing.threshold_inputs(contest, choice)
    blocks.download_csv(table, "models")
