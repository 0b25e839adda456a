"""Connect a Streamlit session to its browser tab's workspace, and keep a copy of its analyses in the browser."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fairdash.analysis.saved import Saved
from fairdash.ui import memory, state
from fairdash.ui.workspace import Workspace
from fairdash.ui.workspaces import WORKSPACES

COPIES, FORGOTTEN, DROPPED = "tab copies", "tab forgotten", "tab dropped"
"""Where the session holds the browser's copies by key, the keys to delete, and whether this tab's work was dropped."""
_TOKEN, _TEXTS = "tab token", "tab texts"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_CLOSING_SECONDS = 5


@dataclass(frozen=True)
class _Session:
    """A Streamlit session, as its workspace knows it."""

    id: str

    @property
    def connected(self) -> bool:
        return runtime.get_instance().is_active_session(self.id)

    def close(self) -> None:
        """Streamlit would hold its state and files for some minutes more. Only its own thread may close one."""
        server = runtime.get_instance()

        async def close() -> None:
            server.close_session(self.id)

        loop = cast(asyncio.Future[None], server.stopped).get_loop()
        asyncio.run_coroutine_threadsafe(close(), loop).result(_CLOSING_SECONDS)


def _browser(**arguments: Any) -> Any:
    return st.components.v2.component("fairdash_tab", js=_SCRIPT)(**arguments)


def attach_workspace() -> bool:
    """Put the tab's workspace in the session. False while the browser has yet to say which tab it is."""
    session = st.session_state
    if "workspace" in session:
        _keep()
        return True
    tab = _browser(key="tab", on_tab_change=lambda: None).tab
    # Done before the reply comes, so that the two overlap.
    fresh = state.new_workspace()
    if not tab:
        return False
    token, original = str(tab["token"]), WORKSPACES.find(str(tab["original"]))
    found = WORKSPACES.find(token) or (original and original.duplicate())
    session[_TOKEN], session["workspace"] = token, found or fresh
    session[COPIES] = {str(copy["key"]): str(copy.get("text")) for copy in tab["copies"]}
    session[DROPPED] = not found and WORKSPACES.was_dropped(token)
    _keep()
    memory.make_room()
    return True


def switch_to(workspace: Workspace) -> None:
    """Make a closed tab's workspace this tab's. What widgets showed of the former one goes with it."""
    session = st.session_state
    kept = {key: session[key] for key in (_TOKEN, COPIES, FORGOTTEN) if key in session}
    session.clear()
    st.query_params.clear()
    session.update(kept, workspace=workspace)
    _keep()


def _keep() -> None:
    session, context = st.session_state, get_script_run_ctx()
    if _TOKEN in session and context is not None:
        WORKSPACES.keep(session[_TOKEN], session["workspace"], _Session(context.session_id))


def copy_to_browser() -> None:
    """Have the browser keep each analysis without rows or models, and ask before it closes on unsaved ones."""
    session, space = st.session_state, state.workspace()
    if _TOKEN not in session:
        return
    works = [work for work in space.works if work.analysis is not state.starting_analysis() or work.unsaved]
    known = session.get(_TEXTS, {})
    texts = {work.analysis: known.get(work.analysis) or Saved.of(work.analysis).to_json() for work in works}
    session[_TEXTS] = texts
    data = {
        "workspace": space.id,
        "copies": [{"text": texts[work.analysis], "unsaved": work.unsaved} for work in works],
        "forgotten": session.get(FORGOTTEN, []),
        "warns": space.awaits_result or any(work.unsaved and work.has_rows_or_models for work in works),
    }
    with st.container(key="fd-unseen-copy"):
        _browser(key="tab-copy", data=data)
