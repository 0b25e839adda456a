"""The three screens of set-up. The first two are always drawn, so that their answers reach the last."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from fairdash.ui import inputs
from fairdash.ui.data.form import ANSWERS

TABLE_STEP, COLUMNS_STEP, CHECK_STEP = "1\\. Table and purpose", "2\\. Columns", "3\\. Check and run"
_STEP = f"{ANSWERS}-step"


def steps() -> Sequence[Any]:
    key = inputs.showing(_STEP, inputs.value(_STEP, TABLE_STEP))
    titles = [TABLE_STEP, COLUMNS_STEP, CHECK_STEP]
    return st.tabs(titles, key=key, on_change=lambda: go_to(st.session_state[key]))


def go_to(step: str) -> None:
    inputs.put(_STEP, step)
