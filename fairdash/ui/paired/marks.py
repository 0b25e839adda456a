"""Texts side by side, with their differences marked."""

from collections.abc import Mapping
from html import escape

import streamlit as st

from fairdash.reports.cases.telling import Marked


def marked_html(pieces: Marked) -> str:
    return "".join(f"<mark>{escape(text)}</mark>" if differs else escape(text) for text, differs in pieces)


def side_by_side(sides: Mapping[str, str]) -> None:
    """Each group's name over its markup."""
    cells = "".join(
        f'<div tabindex="0"><b>As {escape(group)}</b>{markup}</div>' for group, markup in sides.items()
    )
    st.html(f'<div class="fd-sides">{cells}</div>')
