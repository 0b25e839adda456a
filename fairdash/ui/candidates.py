"""Trying, pinning, removing and adopting candidates. Every page does it through these."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.ui import state
from fairdash.ui.text import md

_REMOVED = "removed candidate"


def try_out(candidate: Candidate | None) -> None:
    state.update(lambda analysis: analysis.trying(candidate))


def pin(candidate: Candidate) -> None:
    state.update(lambda analysis: analysis.pinning(candidate))


def adopt(candidate: Candidate) -> None:
    state.update(lambda analysis: analysis.adopting(candidate))


def try_button(candidate: Candidate, label: str = "Try it on every page", *, disabled: bool = False) -> None:
    shown = state.analysis().current.decides_as(candidate)
    label = "Shown on every page" if shown else label
    st.button(
        label, icon=":material/visibility:", disabled=disabled or shown, on_click=try_out, args=(candidate,)
    )


def trial_controls(analysis: Analysis) -> None:
    """While something is being tried: the way back, and the one way to change the baseline."""
    if (tried := analysis.tried) is None:
        return
    in_use = md(f"In use: {analysis.baseline.title}.")
    st.button(
        "Back to the system in use", icon=":material/undo:", help=in_use, on_click=try_out, args=(None,)
    )
    if not state.presenting():
        tip = (
            f"{in_use} Every before, gain and loss will count from this instead. The former one stays pinned."
        )
        st.button("Make this the system in use", help=tip, on_click=adopt, args=(tried,))


def pinned_controls(analysis: Analysis) -> None:
    """Pick a pinned candidate, to try it or to remove it."""
    kept, pinned = state.workspace().of_table, {one.name: one for one in analysis.pinned}
    removed: Candidate | None = kept.get(_REMOVED)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if pinned or removed:
            # After a removal nothing is picked, so the second half of a double click finds nothing to remove.
            key, first = f"pinned-{[*pinned]}", None if removed else 0
            chosen = pinned.get(st.selectbox("Pinned option", list(pinned), first, key=key, width=360) or "")
            stale = chosen and analysis.out_of_date(chosen)
            st.button("Try it", disabled=not chosen or bool(stale), on_click=try_out, args=(chosen,))
            st.button("Remove it", disabled=not chosen, on_click=_remove, args=(chosen,))
        if removed:
            st.button(md(f"Undo: bring back “{removed.name}”"), type="tertiary", on_click=_bring_back)


def _remove(candidate: Candidate | None) -> None:
    if candidate in state.analysis().pinned:
        state.update(lambda analysis: analysis.unpinning(candidate.name))
        state.workspace().of_table[_REMOVED] = candidate


def _bring_back() -> None:
    if removed := state.workspace().of_table.pop(_REMOVED, None):
        pin(removed)
