"""People as dots. They are plain HTML, so they appear at once, follow the theme and fit a phone."""

from html import escape
from pathlib import Path

import streamlit as st

from fairdash.charts.theme import colour
from fairdash.lessons.lesson import Dots, Row
from fairdash.metrics.rates import Estimate, Rate
from fairdash.reports.drawing.pictures import hundred_dots
from fairdash.units import percent

STYLE = Path(__file__).with_name("lessons.css")


def draw_dots(dots: Dots) -> None:
    head = "".join(f'<b aria-hidden="true">{escape(name)}</b>' for name in dots.groups)
    rows = "".join(_row(row, dots.groups) for row in dots.rows)
    st.html(
        f'<div class="fd-dots fd-rows-{len(dots.rows)}" style="--groups: {len(dots.groups)}">'
        f'<div class="fd-line">{head}</div>{rows}</div>'
    )


def _row(row: Row, groups: tuple[str, ...]) -> str:
    tag = f" <mark>{escape(row.tag)}</mark>" if row.tag else ""
    cells = "".join(map(_cell, groups, row.shares, map(colour, range(len(groups)))))
    return f'<p>{escape(row.title)}{tag}</p><div class="fd-line">{cells}</div>'


def _cell(group: str, share: Estimate, ink: str) -> str:
    filled = round(100 * (share.value or 0))
    figure = percent(share.value, 0).removesuffix("%")
    interval = (
        ""
        if share.low is None or share.high is None
        else f"({100 * share.low:.0f} to {100 * share.high:.0f})"
    )
    counts = f' title="{share.hits:,.0f} of {share.of:,.0f} people"' if isinstance(share, Rate) else ""
    return (
        f'<div role="img" aria-label="{escape(group)}: {figure} of 100 {interval}"{counts}>'
        f"{hundred_dots(filled, ink)}<span><b>{figure}</b> <small>{interval}</small></span></div>"
    )
