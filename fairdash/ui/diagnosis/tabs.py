"""Tabs of which only the open one is worked out."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from fairdash.ui import state


def show_tabs(views: Mapping[str, Callable[..., None]], *arguments: Any, key: str) -> None:
    for draw, tab in zip(views.values(), st.tabs(list(views), key=key, on_change="rerun"), strict=True):
        if tab.open:
            with tab, state.guard():
                draw(*arguments)
