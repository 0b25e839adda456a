"""The tabs under the chart."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, Effect
from fairdash.analysis.rivals import borrowed_columns
from fairdash.reports import alternatives as words
from fairdash.reports.comparison import (
    candidates_table,
    changes_table,
    comparison_cautions,
    effect_sentence,
    who_pays_table,
)
from fairdash.reports.price import named
from fairdash.ui import candidates, elements, state, tab_bar
from fairdash.ui.alternatives import rivals
from fairdash.ui.downloads import download_csv
from fairdash.ui.new_rows import score_new_rows
from fairdash.ui.text import md


def evidence(analysis: Analysis, comparison: Comparison, shown: Effect | None) -> None:
    views: dict[str, Callable[[], None]] = {}
    if shown is not None:
        views = {"Who gains and pays": partial(_moves, shown), "Side by side": partial(_table, comparison)}
    if analysis.searches:
        views["Search log"] = partial(_logs, analysis)
    if not state.presenting():
        views["Rivals and pinned options"] = partial(_rivals, analysis)
        views["Score new rows"] = partial(score_new_rows, analysis, [e.candidate for e in comparison.effects])
    elements.cautions((*borrowed_columns(analysis), *comparison_cautions(comparison)))
    if views:
        tab_bar.tabs(views, key="alternatives-view")


def _moves(effect: Effect) -> None:
    st.markdown(md(f"{named(effect)} against the system in use. {effect_sentence(effect)}"))
    elements.table(who_pays_table(effect))
    elements.table(changes_table(effect))


def _table(comparison: Comparison) -> None:
    table = candidates_table(comparison)
    elements.table(table)
    download_csv(table, "models")


def _logs(analysis: Analysis) -> None:
    for number, log in reversed(list(enumerate(analysis.searches, 1))):
        with st.expander(
            md(f"{log.kind.capitalize()} {number}: {words.aim(log)}"),
            expanded=number == len(analysis.searches),
        ):
            st.markdown(md(words.log_summary(log)))
            table = words.log_table(log, analysis.standard.words)
            elements.table(table)
            for note in log.notes:
                st.caption(md(note))
            download_csv(table, f"search-{number}")


def _rivals(analysis: Analysis) -> None:
    st.markdown(
        "A rival joins the chart. One that you load or have as a column also competes in the next search."
    )
    listed, uploaded = st.columns(2, gap="medium")
    with listed:
        rivals.rival_adder(analysis)
    with uploaded:
        rivals.model_adder(analysis)
    candidates.pinned_controls(analysis)
