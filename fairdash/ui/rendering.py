"""Laying out a view's blocks on a page."""

from collections.abc import Iterable

import streamlit as st

from fairdash.reports.blocks import Block, Bullets, Cards, Facts, Table, Text, with_pictures, without_pictures
from fairdash.reports.drawing.markup import block_html
from fairdash.reports.picture import Picture
from fairdash.ui import elements, pictures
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
                elements.cautions(block.lines)
            case Table():
                elements.table(block.shown)
                numbers = numbers if block.numbers is None else block.numbers
    if download and numbers is not None:
        download_csv(numbers, download)


def render_slide(blocks: Iterable[Block], *, key: str) -> None:
    """With its pictures and cards, for which other pages have charts of their own."""
    for at, block in enumerate(with_pictures(blocks)):
        if isinstance(block, Picture | Cards):
            pictures.show(block_html(block), key=f"{key}-{at}")
        else:
            render([block])
