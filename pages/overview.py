import streamlit as st

from fairdash.charts.groups import rate_by_group
from fairdash.reports.findings import headline, how_sure, main_criterion, meaning_of_positive, why_this_pair
from fairdash.ui import blocks, controls, state
from fairdash.ui.text import lead, md

analysis = blocks.header("Overview")
audit = analysis.audit
criterion = main_criterion(audit)

lead(headline(audit))
context = why_this_pair(audit), how_sure(audit, criterion), meaning_of_positive(analysis)
st.markdown(md(f"{' '.join(context)} Measured on {audit.basis}."))
blocks.criteria_cards(audit)
blocks.cautions(audit.warnings)

picture, side = (st.container(), None) if state.presenting() else st.columns([3, 1], gap="medium")
with picture:
    rate = audit.criteria[criterion].clearest_rate
    blocks.chart(rate_by_group(audit, rate), alt="The rate behind the main finding, for each group")
if side is not None:
    with side.container(gap="xsmall"):
        st.markdown("**What next?**")
        blocks.link("data", "Audit your own data")
        blocks.link("thresholds", "Try other thresholds")
        blocks.link("proxies", "See why there is a gap")
        blocks.link("learn", "Learn the three criteria")
        controls.tolerance_input()
