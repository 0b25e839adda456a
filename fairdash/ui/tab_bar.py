"""A page's tabs."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from fairdash.ui import inputs, state
from fairdash.ui.guard import guard
from fairdash.ui.navigation import page_path

NEXT_TAB = "next tab"


View = Callable[..., None]
Tabs = Mapping[str, View | Mapping[str, View]]
"""Each tab's view by its title, or several views among which buttons switch."""


def titles(views: Tabs) -> list[str]:
    """Of all the views, each of which a link can open."""
    return [name for title, tab in views.items() for name in (tab if isinstance(tab, Mapping) else [title])]


def tabs(views: Tabs, *arguments: Any, key: str) -> None:
    """Tabs of which only the open view is worked out. Its function is given `arguments`.

    A link opens one by its title, as `?tab=`, and so does a title left in the results under `NEXT_TAB`.
    """
    _open(views, state.workspace().results.pop(NEXT_TAB, None), key)
    if _open(views, st.query_params.get("tab"), key):
        del st.query_params["tab"]
    for title, tab in zip(views, st.tabs(list(views), key=key, on_change="rerun"), strict=True):
        if tab.open:
            st.session_state[state.OPEN_TAB] = {key: title}
            with tab, guard():
                _chosen(views[title], f"{key}-{title}")(*arguments)


def _open(views: Tabs, wanted: str | None, key: str) -> bool:
    """Whether there is a tab or a view of that title."""
    for title, tab in views.items():
        is_within = isinstance(tab, Mapping) and wanted in tab
        if is_within:
            inputs.put(f"{key}-{title}", wanted)
        if is_within or wanted == title:
            st.session_state[key] = title
            return True
    return False


def _chosen(tab: View | Mapping[str, View], key: str) -> View:
    if not isinstance(tab, Mapping):
        return tab
    names = list(tab)
    if len(names) == 1:
        return tab[names[0]]
    if inputs.value(key, names[0]) not in names:
        inputs.put(key, names[0])
    return tab[
        inputs.kept(
            st.segmented_control,
            "View",
            names,
            key=key,
            start=names[0],
            required=True,
            label_visibility="collapsed",
        )
    ]


def go_to(page: str, title: str) -> None:
    """Open a page on this tab."""
    state.workspace().results[NEXT_TAB] = title
    st.switch_page(page_path(page))
