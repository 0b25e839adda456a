"""Small controls that change the open analysis."""

from collections.abc import Callable
from typing import Any, Literal

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.glossary import define
from fairdash.metrics.audit import Audit
from fairdash.metrics.listing import largest_groups
from fairdash.metrics.reference import unknown_as_missing
from fairdash.ui import state
from fairdash.ui.text import md
from fairdash.units import OWN_UNITS, SHARES, amount

_LARGEST = ""


def setting(
    widget: Callable[..., Any],
    label: str,
    *arguments: Any,
    name: str,
    start: Any,
    stored: Callable[[Any], Any] = lambda entered: entered,
    **more: Any,
) -> None:
    """A widget for the field `name` of the settings, which gets `stored` of what is entered.

    It always shows `start`, so it goes back to the value in force if a change is refused.
    """
    key = f"setting-{name}"
    st.session_state[key] = list(start) if isinstance(start, tuple) else start
    widget(
        label,
        *arguments,
        key=key,
        on_change=lambda: state.change(**{name: stored(st.session_state[key])}),
        **more,
    )


def _amount_tolerance_input(analysis: Analysis) -> None:
    """In units or in per cent. Entering one clears the other."""
    boxes = {
        "amount_tolerance": (
            f"Tolerance, in the units of {analysis.standard.words.outcome}",
            amount(analysis.audit.tolerance),
        ),
        "percent_tolerance": ("Or in per cent", ""),
    }

    def enter(name: str) -> None:
        state.change(**dict.fromkeys(boxes) | {name: st.session_state[f"setting-{name}"]})

    for name, (label, placeholder) in boxes.items():
        st.session_state[f"setting-{name}"] = getattr(analysis.settings, name)
        st.number_input(
            md(label),
            0.0,
            value=None,
            step=1.0,
            format="%g",
            placeholder=placeholder,
            key=f"setting-{name}",
            on_change=enter,
            args=(name,),
            help=f"{define('tolerance')} A percentage is of the reference group's mean. With both boxes empty, it is "
            "a tenth of the standard deviation.",
        )


def tolerance_input() -> None:
    setting(
        st.number_input,
        "Tolerance, in points",
        0.0,
        99.0,
        name="tolerance",
        start=min(round(100.0 * state.analysis().settings.tolerance, 6), 99.0),
        stored=lambda entered: round(entered / 100, 8),
        step=1.0,
        format="%g",
        help=define("tolerance"),
    )


def reference_picker() -> None:
    audit = state.analysis().audit
    chosen = audit.chosen_reference or _LARGEST
    setting(
        st.selectbox,
        "Reference group",
        [_LARGEST, *audit.tally.names],
        name="reference",
        start=chosen,
        stored=lambda name: name or None,
        format_func=lambda name: name or "The largest known group",
        help=define("reference_group"),
    )


def _paired_tolerance_input(analysis: Analysis) -> None:
    stated = analysis.settings.paired_tolerance
    setting(
        st.number_input,
        "Tolerance, in points",
        0.0,
        99.0,
        name="paired_tolerance",
        start=None if stated is None else min(round(100.0 * stated, 6), 99.0),
        stored=lambda entered: None if entered is None else round(entered / 100, 8),
        value=None,
        placeholder="Any clear difference fails",
        step=1.0,
        format="%g",
        help=define("tolerance"),
    )


def _share_limit_inputs(analysis: Analysis) -> None:
    if analysis.audit.paired:
        _paired_tolerance_input(analysis)
        return
    tolerance_input()
    setting(
        st.number_input,
        "Lowest ratio",
        0.01,
        1.0,
        name="min_ratio",
        start=max(float(analysis.settings.min_ratio), 0.01),
        stored=lambda entered: round(entered, 8),
        step=0.05,
        format="%g",
        help=define("four_fifths"),
    )


_LIMIT_INPUTS = {SHARES: _share_limit_inputs, OWN_UNITS: _amount_tolerance_input}


def limits(*, with_reference: bool = False, width: Literal["content", "stretch"] = "stretch") -> None:
    """What the verdicts are judged by, folded away."""
    analysis = state.analysis()
    settings = analysis.settings
    with st.popover("Limits and groups", width=width):
        _LIMIT_INPUTS[analysis.task.units](analysis)
        setting(
            st.number_input,
            "Minimum group size",
            1,
            name="min_group",
            start=settings.min_group,
            step=10,
            help=define("minimum_group_size"),
        )
        if with_reference:
            reference_picker()
        if recode := unknown_as_missing(analysis.tally, settings.recode):
            st.button("Count unknown groups as missing", on_click=state.change, kwargs={"recode": recode})


def other_columns(analysis: Analysis, *, but: tuple[str, ...]) -> list[str]:
    """The columns that have no role."""
    settings = analysis.settings
    taken = {settings.label, settings.score, settings.prediction, settings.count, settings.weight, *but}
    return [name for name in analysis.usable_rows.frame if name not in taken]


def controls_picker(analysis: Analysis, label: str) -> None:
    settings = analysis.settings
    offered = dict.fromkeys([*other_columns(analysis, but=settings.protected), *settings.controls])
    tip = md(define("control"))
    setting(
        st.multiselect,
        label,
        list(offered),
        name="controls",
        start=settings.controls,
        stored=tuple,
        wrap=True,
        help=tip,
    )


def rate_picker(audit: Audit, *, key: str, default: str | None = None) -> str:
    rates, label = audit.measured, f"{audit.task.units.noun.capitalize()} to show"
    return st.selectbox(
        label,
        rates,
        rates.index(default or audit.task.parity_rate),
        format_func=audit.standard.words.title,
        key=key,
    )


def group_picker(audit: Audit, *, key: str, most: int = 8) -> list[int]:
    """The positions of the groups to draw: all, or where some are small or there are many, the user's choice."""
    positions = list(range(len(audit.groups)))
    counted = [position for position in positions if audit.counted[position]] or positions
    if len(positions) <= most and counted == positions:
        return positions
    largest = largest_groups(audit, most, counted)
    return st.multiselect(
        "Groups to draw (at first, the largest)",
        positions,
        largest,
        format_func=lambda position: audit.groups[position].name,
        key=f"{key}-{state.workspace().revision}-{audit.standard.min_group}",
    )
