"""Pieces that several pages lay out."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from fairdash.data.demos import DEMOS
from fairdash.metrics.criteria import Verdict
from fairdash.notes import by_severity
from fairdash.prose import counted
from fairdash.ui import state
from fairdash.ui.navigation import page_path
from fairdash.ui.text import md

_BADGES = {
    Verdict.FAILS: ":red-badge[:material/close: fails]",
    Verdict.HOLDS: ":green-badge[:material/check: holds]",
    Verdict.INCONCLUSIVE: ":orange-badge[:material/question_mark: inconclusive]",
    Verdict.UNDEFINED: ":gray-badge[:material/remove: undefined]",
}


def chart(figure: go.Figure, *, alt: str, **options: Any) -> Any:
    """A chart with a description for screen readers. `options` go to `st.plotly_chart`."""
    return st.plotly_chart(figure, alt=alt, config={"displayModeBar": False}, **options)


def table(frame: pd.DataFrame) -> None:
    """A small table as real text, which wraps, prints and can be read aloud."""
    cells = frame.map(_as_markup).rename(columns=_as_markup)
    markup = cells.to_html(index=False, border=0, na_rep="", escape=False, justify="left")
    st.html(f'<div class="fd-table" tabindex="0">{markup}</div>')


def _as_markup(cell: Any) -> Any:
    """pandas would spell out a line break or a tab with a backslash. It is left to format numbers and dates."""
    if pd.api.types.is_scalar(cell) and not isinstance(cell, str | bytes):
        return cell
    return "<br>".join(escape(str(cell), quote=False).replace("\t", " ").splitlines())


def link(page: str, label: str, **query: str) -> None:
    st.page_link(page_path(page), label=label, icon=":material/arrow_forward:", query_params=query or None)


def badge(verdict: Verdict) -> str:
    """The verdict as Markdown, with a sign as well as a colour."""
    return _BADGES[verdict]


def cautions(warnings: Sequence[str], *, shown: int = 0) -> None:
    """One line with their number, which opens on them, the most severe first. So many are `shown` above it."""
    warnings = list(by_severity(warnings))
    if warnings[:shown]:
        st.warning("  \n".join(map(md, warnings[:shown])), icon=":material/info:")
    if rest := warnings[shown:]:
        number = f"{len(rest)} more" if shown else counted(len(rest), "thing")
        fold = st.expander(f"{number} to keep in mind", icon=":material/info:")
        fold.markdown("\n".join(f"- {md(text)}" for text in rest))


def needs(message: str, *, demo: str = "hiring") -> None:
    """Say what a view lacks, and offer the way to get it: the set-up page, or a demo that has it."""
    st.info(md(message), icon=":material/info:")
    with st.container(horizontal=True, vertical_alignment="center"):
        link("data", "Change the data or model")
        st.button(f"Open the demo: {DEMOS[demo].title}", on_click=state.open_demo, args=(demo,), key=message)
