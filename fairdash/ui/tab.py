"""Connect a Streamlit session to its browser tab's workspace."""

import streamlit as st

from fairdash.ui.state import new_workspace
from fairdash.ui.workspace import Workspaces

# The token lives in sessionStorage, which a reload keeps and other tabs cannot read. In the page address it
# would travel with every shared link.
_SCRIPT = """
export default function ({ setStateValue }) {
  let token = crypto.getRandomValues(new Uint32Array(6)).join("-");
  try {
    token = sessionStorage.getItem("fairdash-tab") ?? token;
    sessionStorage.setItem("fairdash-tab", token);
  } catch {
    // Where storage is blocked, the workspace lasts until the next reload.
  }
  setStateValue("token", token);
}
"""
_WORKSPACES = Workspaces()


def attach_workspace() -> bool:
    """Put the tab's workspace in the session. False while the browser has yet to say which tab it is."""
    session = st.session_state
    if "workspace" not in session:
        reply = st.components.v2.component("fairdash_tab", js=_SCRIPT)(
            key="tab", on_token_change=lambda: None
        )
        # Done before the reply comes, so that the two overlap.
        fresh = new_workspace()
        if not reply.token:
            return False
        session["tab_token"] = str(reply.token)
        session["workspace"] = _WORKSPACES.find(session["tab_token"]) or fresh
    if "tab_token" in session:
        _WORKSPACES.keep(session["tab_token"], session["workspace"])
    return True
