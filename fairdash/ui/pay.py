"""The Metrics tab for recorded amounts such as pay, and the columns that a pay audit can use."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.pay import PayAudit
from fairdash.charts.amounts import band_bars
from fairdash.data.values import is_numeric
from fairdash.reports import pay as views
from fairdash.ui import controls, elements, state
from fairdash.ui.rendering import render


def pay_columns(analysis: Analysis) -> None:
    settings, frame = analysis.settings, analysis.usable_rows.frame
    others = controls.other_columns(analysis, but=settings.protected)
    left, middle, right = st.columns([3, 4, 2])
    with left:
        categories = list(dict.fromkeys([*others, *settings.by]))
        controls.setting(
            st.multiselect, "Category of worker", categories, name="by", start=settings.by, stored=tuple
        )
    with middle:
        controls.controls_picker(analysis, "Adjust for")
    with right:
        numbers = list(
            dict.fromkeys(
                filter(None, [*(name for name in others if is_numeric(frame[name])), settings.bonus])
            )
        )
        controls.setting(st.selectbox, "Bonus", numbers, name="bonus", start=settings.bonus, index=None)


def gaps_in_per_cent(analysis: Analysis) -> None:
    found = state.cached("pay", analysis.view, lambda: PayAudit.of(analysis))
    _, table = views.gaps_view(found)
    render([table])
    if found.bands:
        bars = band_bars(views.BAND_NAMES, found.bands, found.data.groups.names)
        elements.chart(
            bars, alt="Each group's share of four equal bands, from the lowest amounts to the highest"
        )
    pay_columns(analysis)
    if not (analysis.settings.controls or analysis.settings.by):
        st.info(
            "Choose what may rightly affect the amount, such as the job, to see the gap among like people."
        )
    with st.spinner("Adjusting for the controls"):
        render(views.adjusted_view(found))
    render(views.categories_view(found))
    render(views.bonus_view(found))
    with st.expander("The bands as a table"):
        render(views.bands_view(found))
    elements.link("report", "Write the pay report", tab="Pay report")
