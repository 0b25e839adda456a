"""Doing slow work on an upload once, not on every rerun. The results belong to one browser session."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from fairdash.errors import InputError

T = TypeVar("T")


def once(name: str, key: object, compute: Callable[[], T]) -> T:
    """The result, or the refusal, that `compute` gave for this `key`."""
    kept = st.session_state.setdefault("uploads", {})
    if name not in kept or kept[name][0] != key:
        forget(name)
        try:
            kept[name] = key, compute()
        except InputError as error:
            # Its traceback would keep the whole file in memory.
            error.__cause__ = error.__context__ = None
            kept[name] = key, error.with_traceback(None)
    if isinstance(result := kept[name][1], InputError):
        raise result.with_traceback(None)
    return result


def forget(*names: str) -> None:
    for name in names:
        st.session_state.get("uploads", {}).pop(name, None)
