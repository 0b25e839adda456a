"""A page's tabs."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from fairdash.ui import state
from fairdash.ui.guard import guard
from fairdash.ui.navigation import page_path

NEXT_TAB = "next tab"


def tabs(views: Mapping[str, Callable[..., None]], *arguments: Any, key: str) -> None:
    """Tabs of which only the open one is worked out. Its function is given `arguments`.

    A link opens one by its title, as `?tab=`, and so does a title left in the results under `NEXT_TAB`.
    """
    if (title := state.workspace().results.pop(NEXT_TAB, None)) in views:
        st.session_state[key] = title
    if st.query_params.get("tab") in views:
        st.session_state[key] = st.query_params.pop("tab")
    for title, tab in zip(views, st.tabs(list(views), key=key, on_change="rerun"), strict=True):
        if tab.open:
            st.session_state[state.OPEN_TAB] = {key: title}
            with tab, guard():
                views[title](*arguments)


def go_to(page: str, title: str) -> None:
    """Open a page on this tab."""
    state.workspace().results[NEXT_TAB] = title
    st.switch_page(page_path(page))
