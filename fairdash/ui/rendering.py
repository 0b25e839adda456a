"""Laying out a view's blocks on a page."""

from collections.abc import Iterable

import streamlit as st

from fairdash.reports.blocks import Block, Bullets, Facts, Table, Text, without_pictures
from fairdash.ui import elements
from fairdash.ui.downloads import download_csv
from fairdash.ui.text import lead, md


def render(blocks: Iterable[Block], *, download: str | None = None) -> None:
    """A table's numbers are offered last, as a CSV file that is named by `download`."""
    numbers = None
    for block in without_pictures(blocks):
        match block:
            case Text(tone="lead"):
                lead(block.text)
            case Text(tone="heading"):
                st.subheader(md(block.text), anchor=False)
            case Text(tone="note"):
                st.caption(md(block.text))
            case Text():
                st.markdown(md(block.text))
            case Bullets() | Facts():
                elements.cautions(block.lines, shown=3)
            case Table():
                elements.table(block.shown)
                numbers = numbers if block.numbers is None else block.numbers
    if download and numbers is not None:
        download_csv(numbers, download)
