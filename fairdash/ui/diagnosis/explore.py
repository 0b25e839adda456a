"""The Causes tabs that explore the data."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.charts.diagnosis import distribution_bars
from fairdash.charts.groups import rate_bars
from fairdash.diagnosis import representation
from fairdash.diagnosis.intersections import cross
from fairdash.diagnosis.subgroups.plan import searchable_columns
from fairdash.glossary import GLOSSARY, define
from fairdash.prose import capital
from fairdash.reports import diagnosis_data as words
from fairdash.reports.findings import meaning_of_positive
from fairdash.ui import controls, elements, state
from fairdash.ui.guard import guard
from fairdash.ui.text import lead, md


def _groups(analysis: Analysis) -> None:
    data, names = analysis.usable_rows, analysis.usable_rows.groups.names
    shares = representation.group_shares(data)
    base = representation.base_rates(data, analysis.standard)
    lead(words.data_headline(data, shares, base, analysis.standard.words))
    st.markdown(md(f"{words.base_rate_finding(base, analysis.task)} {meaning_of_positive(analysis)}"))
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Who is in the data", anchor=False)
        elements.chart(
            rate_bars(names, shares, title="Share of the data"), alt="Each group's share of the data"
        )
        st.caption(md(words.sizes_finding(names, shares)))
    with right:
        rate = analysis.task.outcome_measure
        name = f"{GLOSSARY[rate].title}s"
        st.subheader(name, anchor=False, help=md(define(rate)))
        if base is None:
            elements.needs(f"{name} need an outcome column.")
        else:
            title = capital(analysis.standard.words.share(rate))
            elements.chart(rate_bars(names, base.rates, title=title), alt=f"{name} by group")
    elements.cautions(data.notes)


def _population(analysis: Analysis) -> None:
    groups = analysis.usable_rows.groups
    kept = (
        state.workspace().results.setdefault("population", {}).setdefault((groups.columns, groups.keys), {})
    )
    form, result = st.columns([1, 2], gap="medium")
    with form.container(height=340 if len(groups) > 4 else "content", border=False):
        for name in (name for name, key in zip(groups.names, groups.keys, strict=True) if None not in key):
            key = f"population-{groups.columns}-{name}"
            st.session_state.setdefault(key, kept.get(name))
            kept[name] = st.number_input(f"{md(name)}, in per cent", 0.0, 100.0, None, 1.0, "%g", key=key)
    with result, guard():
        entered = {name: share / 100 for name, share in kept.items() if share}
        if not entered:
            st.info(
                "Enter each group's share of the people that the model is meant for, such as from a census."
            )
            return
        compared = representation.against_population(analysis.usable_rows, entered)
        st.markdown(md(words.population_finding(compared)))
        elements.table(words.population_table(compared))


def _missing(analysis: Analysis) -> None:
    data = analysis.usable_rows
    missing = state.cached(
        "missing", analysis.standard, lambda: representation.missing_values(data, analysis.standard)
    )
    st.markdown(md(words.missing_finding(data.groups.names, missing)))
    if missing:
        st.caption("The share of each group with no value, and its 95% interval.")
        elements.table(words.missing_table(data.groups.names, missing))


def _distribution(analysis: Analysis) -> None:
    data = analysis.usable_rows
    others = [name for name in data.frame if name not in (*data.features, analysis.settings.count)]
    column = st.selectbox("Column", [*data.features, *others], width=360)
    shown = controls.group_picker(analysis.audit, key="explore", most=6)
    spread = state.cached("distribution", column, lambda: representation.distribution(data, column))
    elements.chart(
        distribution_bars(spread, data.groups.names, shown, analysis.standard.words),
        alt="How each group is spread over the column",
    )


def _intersections(analysis: Analysis) -> None:
    settings = analysis.settings
    others = [name for name in searchable_columns(analysis) if name not in settings.protected]
    label = f"Cross {md(' and '.join(settings.protected))} with"
    column = st.selectbox(
        label, others, None, placeholder="Nothing else", width=360, help=md(define("intersection"))
    )
    crossing = state.cached("crossing", (analysis.view, column), lambda: cross(analysis, column))
    st.markdown(md(words.crossing_finding(crossing, analysis.audit)))
    elements.table(words.crossing_table(crossing))


TABS = {
    "Sizes and base rates": _groups,
    "Against the population": _population,
    "Missing values": _missing,
    "Any column by group": _distribution,
    "Thin intersections": _intersections,
}
