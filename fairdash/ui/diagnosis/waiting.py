"""Work that takes seconds on a small table and a background job on a large one."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from fairdash.ui import jobs, state

T = TypeVar("T")
QUICK_CELLS = 1_500_000


def result_of(
    name: str, key: object, work: Callable[..., T], plan: Callable[[], Any], *, doing: str, height: int
) -> T | None:
    """`work(plan())`, kept for as long as `key` is equal. None while a job runs, or if it was cancelled.

    The rest of the page is drawn around a placeholder of this `height`.
    """
    if state.analysis().usable_rows.frame.size <= QUICK_CELLS:
        with st.skeleton(height=height), st.spinner(doing, show_time=True):
            return state.cached(name, key, lambda: work(plan()))
    kept: dict[str, T | None] = state.cached(name, key, dict)
    if not kept:
        with st.spinner(doing):
            jobs.start(name, work, plan())
        kept["result"] = None
    if kept["result"] is None:
        kept["result"] = jobs.follow(name)
    if kept["result"] is None and not jobs.running(name):
        st.button("Start again", key=f"again-{name}", on_click=kept.clear)
    return kept["result"]
