"""Small controls that change the open analysis."""

import streamlit as st

from fairdash.glossary import GLOSSARY, define
from fairdash.metrics.audit import Audit
from fairdash.metrics.rates import RATES
from fairdash.ui import state


def tolerance_input() -> None:
    analysis = state.analysis()
    key = f"tolerance-{analysis.settings.tolerance}"
    st.number_input(
        "Tolerance, in points",
        0.0,
        99.0,
        min(round(100 * analysis.settings.tolerance, 6), 99.0),
        step=1.0,
        format="%g",
        key=key,
        help=define("tolerance"),
        on_change=lambda: state.change(tolerance=round(st.session_state[key] / 100, 8)),
    )


def rate_picker(audit: Audit, *, key: str, default: str = "selection_rate") -> str:
    rates = RATES if audit.tally.labelled else ("selection_rate",)
    return st.selectbox(
        "Rate to show", rates, rates.index(default), format_func=lambda rate: GLOSSARY[rate].title, key=key
    )


def group_picker(audit: Audit, *, key: str, most: int = 8) -> list[int]:
    """The positions of the groups to draw: all of them, or where there are many, the user's choice."""
    positions = list(range(len(audit.groups)))
    if len(positions) <= most:
        return positions
    largest = sorted(sorted(positions, key=lambda position: -audit.groups[position].n)[:most])
    return st.multiselect(
        "Groups to draw (at first, the largest)",
        positions,
        largest,
        format_func=lambda position: audit.groups[position].name,
        key=f"{key}-{state.workspace().revision}",
    )
