import streamlit as st

from fairdash.analysis.comparison import compare
from fairdash.analysis.rivals import borrowed_columns
from fairdash.charts.compare import accuracy_against_gap
from fairdash.reports.compare import finding
from fairdash.reports.comparison import basis_sentence, candidates_table, comparison_cautions
from fairdash.reports.findings import main_criterion
from fairdash.ui import blocks, candidates, state
from fairdash.ui.compare import choosing
from fairdash.ui.text import lead, md

analysis = blocks.header("Compare models")
comparison = compare(analysis, analysis.options)
answer = st.container()

picture, controls = st.columns([5, 2], gap="medium")
with controls:
    criterion = choosing.criterion_picker(analysis, main_criterion(analysis.trying(None).audit))
    if not state.presenting():
        choosing.rival_adder(analysis)
        choosing.model_adder(analysis)
with picture:
    if analysis.tally.labelled:
        blocks.chart(
            accuracy_against_gap(comparison, criterion), alt="Each option's accuracy against its gap"
        )
    else:
        blocks.needs(
            "The chart shows accuracy, which needs an outcome column. The gaps are compared without one."
        )

with answer:
    if comparison.effects:
        lead(finding(comparison, criterion))
    else:
        lead("Add another model or a column of scores, to see if it has a smaller gap.")
    st.markdown(md(f"{basis_sentence(comparison)} Up and to the left is better; lines are 95% intervals."))

if comparison.effects:
    table = candidates_table(comparison)
    blocks.table(table)
    st.caption("The best of several options is partly lucky: confirm your pick on new people.")
blocks.cautions((*borrowed_columns(analysis), *comparison_cautions(comparison)))
if not state.presenting():
    candidates.pinned_controls(analysis)
    if comparison.effects:
        blocks.download_csv(table, "models")
