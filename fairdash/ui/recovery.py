"""Offering back the work of a closed tab, or what the browser kept of work that the server no longer has."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analysis.saved import Saved
from fairdash.errors import InputError
from fairdash.ui import state, tab
from fairdash.ui.navigation import page_path
from fairdash.ui.report import saving
from fairdash.ui.text import md
from fairdash.ui.workspaces import WORKSPACES

_DROPPED = "The server needed the memory, so it dropped"


def offer_work_back() -> None:
    """One offer at a time. Work that is open in another tab is not offered."""
    session, space = st.session_state, state.workspace()
    if space.presenting or space.visit or saving.is_restoring():
        return
    for key, text in session.get(tab.COPIES, {}).items():
        if key in session.get(tab.FORGOTTEN, ()):
            continue
        try:
            saved = Saved.from_json(text)
        except InputError:
            # Another version of fairdash wrote it, and may still read it.
            continue
        if not WORKSPACES.holds(_workspace_of(key)):
            _offer_copy(key, saved)
            return
        if WORKSPACES.is_closed(_workspace_of(key)) and not (_has_work() or space.uploads):
            _offer_closed_tab(key, saved)
            return
    if session.get(tab.DROPPED):
        with _notice(f"{_DROPPED} what this tab held while it was closed. Upload any files again."):
            st.button("Close this notice", on_click=_not_now)


def _has_work() -> bool:
    return any(work.analysis is not state.starting_analysis() for work in state.workspace().works)


def _workspace_of(key: str) -> str:
    return key.partition(":")[0]


def _notice(text: str) -> DeltaGenerator:
    """Returns the row for its buttons."""
    with st.container(border=True, key="fd-recovery"):
        st.markdown(f":material/history: {md(text)}")
        return st.container(horizontal=True)


def _offer_closed_tab(key: str, saved: Saved) -> None:
    with _notice(f"A tab that is now closed has unsaved work on {saved.data_name}."):
        st.button("Reopen it here", type="primary", on_click=_reopen, args=(key,))
        _other_answers(key)


def _offer_copy(key: str, saved: Saved) -> None:
    cause = (
        f"{_DROPPED} your work on {saved.data_name} while its tab was closed."
        if WORKSPACES.was_dropped(_workspace_of(key))
        else f"The server was restarted, and no longer has your work on {saved.data_name}."
    )
    needs_table = saved.demo is None and saving.source_at_hand(saved) is None
    with _notice(f"{cause} This browser kept your choices, without rows or models."):
        if st.button("Upload the table again" if needs_table else "Bring them back", type="primary"):
            st.session_state[tab.DROPPED] = False
            saving.restore(saved, then=lambda: _forget_copy(key))
            st.switch_page(page_path("report"), query_params={"tab": "Save or open"})
        _other_answers(key)


def _other_answers(key: str) -> None:
    st.button("Not now", on_click=_not_now, help="It is offered again when you reload, or open another tab.")
    st.button("Forget it", on_click=_forget, args=(key,), help="Delete it from this browser, for good.")


def _reopen(key: str) -> None:
    if workspace := WORKSPACES.take(_workspace_of(key)):
        tab.switch_to(workspace)


def _not_now() -> None:
    st.session_state.update({tab.COPIES: {}, tab.DROPPED: False})
    saving.stop_waiting()


def _forget_copy(key: str) -> None:
    """With it goes the same copy of any duplicated tab that the server has lost too."""
    copies = st.session_state[tab.COPIES]
    same = [other for other, text in copies.items() if text == copies.get(key)]
    lost = [other for other in same if other != key and not WORKSPACES.holds(_workspace_of(other))]
    st.session_state.setdefault(tab.FORGOTTEN, []).extend([key, *lost])


def _forget(key: str) -> None:
    """A closed tab's workspace goes with the last of its copies."""
    session, workspace = st.session_state, _workspace_of(key)
    _forget_copy(key)
    session[tab.DROPPED] = False
    saving.stop_waiting()
    if all(
        other in session[tab.FORGOTTEN] for other in session[tab.COPIES] if _workspace_of(other) == workspace
    ):
        WORKSPACES.take(workspace)
