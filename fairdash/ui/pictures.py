"""The pictures and cards that documents have, on a page. Streamlit's own HTML element would drop their SVG."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from fairdash.reports.drawing.assets import BLOCKS_STYLE, read

_HERE = Path(__file__).parent
_SCRIPT, _STYLE = read(_HERE, "pictures.js"), "\n".join([BLOCKS_STYLE, read(_HERE, "pictures.css")])


def show(markup: str, *, key: str) -> None:
    """`markup` comes from `reports.drawing.markup`, which escapes all text."""
    st.components.v2.component("fairdash_picture", js=_SCRIPT, css=_STYLE)(
        key=key, data={"frames": [markup], "at": 0}
    )


def slider(
    frames: Sequence[str],
    stops: Sequence[str],
    at: int,
    *,
    label: str,
    key: str,
    on_change: Callable[[int], None],
) -> None:
    """The frame follows the pointer without the server. `on_change` is told the stop at which it is let go."""

    def let_go() -> None:
        if (stop := st.session_state[key].get("stop")) is not None:
            on_change(int(stop))

    data = {"frames": list(frames), "stops": list(stops), "at": at, "label": label}
    st.components.v2.component("fairdash_picture", js=_SCRIPT, css=_STYLE)(
        key=key, data=data, on_stop_change=let_go
    )
