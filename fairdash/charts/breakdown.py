"""Charts of the rates and the gap by period, and of the pass rates by stage."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from fairdash.charts.groups import rate_hover
from fairdash.charts.theme import NEUTRAL, bar_look, colour, figure, plain, symbol
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.funnel import Funnel
from fairdash.metrics.breakdown.timeline import Timeline
from fairdash.metrics.rates import Estimate, Rate

_NOBODY = Rate(None, None, None, 0, 0)
_SHADE = "rgba(128,128,128,0.15)"
_CHANGED = "#D55E00"


def _whiskers(figures: Sequence[Estimate], **style: Any) -> dict[str, Any]:
    return {
        "y": [one.value for one in figures],
        "error_y": {
            "array": [(one.high or 0) - (one.value or 0) for one in figures],
            "arrayminus": [(one.value or 0) - (one.low or 0) for one in figures],
            "thickness": 1,
            **style,
        },
    }


def _group_trace(audits: Sequence[Audit], name: str, rate: str, **style: Any) -> dict[str, Any]:
    rates = [next((g.rates[rate] for g in audit.groups if g.name == name), _NOBODY) for audit in audits]
    hover = [rate_hover(name, one) for one in rates]
    return {"name": plain(name), "hovertext": hover, "hoverinfo": "text", **_whiskers(rates, **style)}


def _by_period(timeline: Timeline, title: str) -> go.Figure:
    """With the periods that are not judged shaded."""
    chart = figure(y=title, height=290, xaxis_type="category", xaxis_nticks=9, xaxis_showgrid=False)
    for at, part in enumerate(timeline.parts):
        if part.withholds(timeline.criterion):
            chart.add_vrect(at - 0.5, at + 0.5, fillcolor=_SHADE, line_width=0, exclude_empty_subplots=False)
    return chart


def rates_over_time(
    timeline: Timeline, rate: str, groups: Sequence[int], names: Sequence[str] = ()
) -> go.Figure:
    """`groups` are positions among the `names`, by default the timeline's own. A stage may lack some groups."""
    chart = _by_period(timeline, plain(timeline.whole.standard.words.title(rate)))
    audits, names = [part.audit for part in timeline.parts], names or timeline.whole.tally.names
    for at in groups:
        trace = _group_trace(audits, names[at], rate, width=0, color=colour(at))
        marker = {"color": colour(at), "symbol": symbol(at)}
        chart.add_scatter(x=list(timeline.periods), mode="lines+markers", marker=marker, **trace)
    units = timeline.whole.task.units
    axis = {"tickformat": units.tick_format, "rangemode": units.range_mode}
    return chart.update_layout(yaxis=axis, showlegend=True)


def gap_over_time(timeline: Timeline) -> go.Figure:
    units = timeline.whole.task.units
    chart, scale = _by_period(timeline, f"Gap{units.in_units}"), units.scale
    gaps = [part.gap(timeline.criterion) for part in timeline.parts]
    points = [Estimate(*(n and scale * n for n in (gap.gap, gap.low, gap.high))) for gap in gaps]
    chart.add_scatter(
        x=list(timeline.periods),
        name="Gap",
        mode="lines+markers",
        marker_color=NEUTRAL,
        hovertemplate="%{x}: %{y:,.3~g}<extra></extra>",
        **_whiskers(points, width=0, color=NEUTRAL),
    )
    heights = {period: one.value for period, one in zip(timeline.periods, points, strict=True)}
    marks = (
        ("Changed", list(timeline.changed), {"symbol": "diamond", "size": 11}),
        (
            "Alarm",
            [one.period for one in timeline.changes],
            {"symbol": "circle-open", "size": 21, "line_width": 2},
        ),
    )
    for name, periods, marker in marks:
        chart.add_scatter(
            x=periods,
            y=[heights[period] for period in periods],
            name=name,
            mode="markers",
            marker={**marker, "color": _CHANGED},
            hoverinfo="skip",
        )
    line = {"color": NEUTRAL, "dash": "dot", "width": 1}
    chart.add_hline(scale * timeline.whole.tolerance, line=line, name="Your tolerance", showlegend=True)
    return chart.update_layout(yaxis_rangemode="tozero", showlegend=True)


def pass_rates(funnel: Funnel, groups: Mapping[int, str]) -> go.Figure:
    """`groups` gives the name of each position to draw."""
    parts = [*funnel.parts, funnel.whole]
    chart = figure(y="Share who passed", height=250, xaxis_type="category")
    for at, name in groups.items():
        trace = _group_trace([part.audit for part in parts], name, "selection_rate", color=NEUTRAL)
        chart.add_bar(x=[plain(part.name) for part in parts], marker=bar_look(at), opacity=0.85, **trace)
    chart.add_vline(len(parts) - 1.5, line={"color": NEUTRAL, "dash": "dot", "width": 1})
    return chart.update_layout(yaxis_tickformat=".0%", showlegend=True)
