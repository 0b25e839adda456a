"""A grid of segments or periods by group, in which a click on a name opens those people on every page."""

import html
from collections.abc import Callable, Mapping, Sequence
from math import ceil

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.rates import Rate
from fairdash.reports.breakdown.segments import NOBODY, rates_in, shown_rate, verdict_text
from fairdash.reports.figures import gap_text, rate_text
from fairdash.settings import Condition
from fairdash.ui import state
from fairdash.ui.navigation import page_path
from fairdash.ui.text import md
from fairdash.units import EstimateText

ROWS_PER_PAGE = 12
_NAME_WIDTH = 170
_SIGNS = {"fails": "✕", "holds": "✓", "inconclusive": "?"}


def grid(
    analysis: Analysis,
    parts: Sequence[Part],
    criterion: Criterion,
    names: Sequence[str],
    *,
    conditions: Callable[[Part], tuple[Condition, ...]],
    key: str,
    remarks: Mapping[str, str] | None = None,
) -> None:
    """`names` are the groups to show, and `remarks` go beside the verdicts, by the part's name."""
    rate, rows = shown_rate(parts, criterion), st.container(gap=None, key=f"fd-grid-{key}")
    pages = ceil(len(parts) / ROWS_PER_PAGE)
    start = ROWS_PER_PAGE * (st.pagination(pages, key=f"{key}-page-{pages}") - 1) if pages > 1 else 0
    with rows:
        with _row():
            st.container(width=_NAME_WIDTH).caption(
                state.analysis().standard.words.title(rate),
                help="Click a name to see those people on every page.",
            )
            _cells([*(f"<b>{html.escape(name)}</b>" for name in names), "<b>Gap</b>", "<b>Verdict</b>"])
        for at, part in enumerate(parts[start : start + ROWS_PER_PAGE]):
            with _row():
                if st.button(md(part.name), key=f"{key}-{start + at}", type="tertiary", width=_NAME_WIDTH):
                    _open(conditions(part))
                rates, small = rates_in(part, criterion, rate), analysis.standard.min_group
                verdict = verdict_text(part, criterion)
                remark = html.escape((remarks or {}).get(part.name, ""))
                _cells(
                    [
                        *(_rate(name, rates.get(name), small) for name in names),
                        f"<span>{_two_lines(gap_text(part.gap(criterion)))}</span>",
                        f'<span class="fd-{verdict.split()[0]}">{_SIGNS.get(verdict, "")} {verdict}</span>'
                        f"<small>{remark}</small>",
                    ]
                )


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap=None, wrap=False)


def _cells(cells: Sequence[str]) -> None:
    st.html(f'<div class="fd-cells">{"".join(f"<div>{cell}</div>" for cell in cells)}</div>')


def _two_lines(text: EstimateText, remark: str = "") -> str:
    interval = f"({text.interval})" if text.interval else ""
    return f"{text.figure}{remark} <small>{interval}</small>"


def _rate(group: str, rate: Rate | None, small: int) -> str:
    """A share is shaded by its value, unless few people are behind it."""
    if rate is None:
        return f"<small>{NOBODY}</small>"
    shade = 0.6 * abs(rate.value) / rate.units.span if rate.value is not None and rate.of >= small else 0
    few = f", only {rate.of:,.0f}" if 0 < rate.of < small else ""
    counts, text = html.escape(f"{group}: {rate.people_text}"), _two_lines(rate_text(rate), few)
    return f'<span title="{counts}" style="background: rgb(0 114 178 / {shade:.0%})">{text}</span>'


def _open(conditions: tuple[Condition, ...]) -> None:
    columns = {condition.column for condition in conditions}
    others = tuple(one for one in state.analysis().settings.focus if one.column not in columns)
    state.update(lambda now: now.with_settings(focus=(*others, *conditions)))
    if not state.refused():
        st.switch_page(page_path("overview"))
    st.rerun()
