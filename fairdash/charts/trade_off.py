"""Price against gap: the one chart on which options, alternatives and strengths are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, figure, plain
from fairdash.data.wording import Phrases

_WITHIN = "rgba(0,158,115,0.14)"


@dataclass(frozen=True, kw_only=True)
class TradeOffPoint:
    """One way of deciding, at its `gap` in points and its `value`. A click on it gives its `name`.

    `label` stands beside it, and `hover` is its tooltip; both are markup. Neighbours of one `kind` share an entry
    in the legend. The limits, where they are given, are drawn as whiskers.
    """

    name: str
    gap: float
    value: float
    hover: str
    label: str = ""
    kind: str = ""
    colour: str = NEUTRAL
    symbol: str = "circle"
    size: float = 12
    gap_limits: tuple[float, float] | None = None
    value_limits: tuple[float, float] | None = None


def price_axis(words: Phrases, *, same_rate: bool) -> tuple[str, str]:
    """The rate in which a price is drawn, and its title."""
    if same_rate:
        return "true_positive_rate", plain(f"Found, of those {words.who_did}")
    return "accuracy", "Accuracy"


def trade_off(
    points: Sequence[TradeOffPoint],
    *,
    x: str,
    y: str,
    limit: float | None,
    limit_name: str,
    curve: Sequence[tuple[float, float]] = (),
    tick_format: str = ".1%",
) -> go.Figure:
    """The points over a `curve` of gaps and values. Gaps up to the `limit` are shaded."""
    chart = figure(x=f"{x}, in points", y=y, height=340, dragmode=False, clickmode="event+select")
    if curve:
        gaps, values = zip(*curve, strict=True)
        line = {"color": NEUTRAL, "width": 1}
        chart.add_scatter(x=gaps, y=values, mode="lines", line=line, hoverinfo="skip", showlegend=False)
    for kind, some in groupby(points, lambda point: point.kind):
        chart.add_scatter(name=kind, showlegend=bool(kind), **_markers(list(some)))
    for point in points:
        if point.gap_limits and point.value_limits:
            _add_whiskers(chart, point, point.gap_limits, point.value_limits)
        if point.label:
            top = point.value_limits[1] if point.value_limits else point.value
            lift = 10 if point.value_limits else 8 + point.size / 2
            place = {"xanchor": "left", "xshift": -8, "yshift": lift}
            chart.add_annotation(x=point.gap, y=top, text=point.label, showarrow=False, **place)
    ends = [point.gap_limits[1] if point.gap_limits else point.gap for point in points]
    widest = max([1, *ends, *(gap for gap, _ in curve)])
    if limit is not None:
        widest = max(widest, 1.6 * limit)
        chart.add_vrect(0, limit, fillcolor=_WITHIN, line_width=0, layer="below")
        chart.add_annotation(
            x=limit, y=0, yref="paper", text=f" {limit_name}", xanchor="left", showarrow=False
        )
    return chart.update_layout(
        showlegend=any(point.kind for point in points),
        xaxis={"range": [-0.02 * widest, 1.08 * widest]},
        yaxis={"tickformat": tick_format},
    )


def _markers(points: Sequence[TradeOffPoint]) -> dict[str, Any]:
    return {
        "x": [point.gap for point in points],
        "y": [point.value for point in points],
        "customdata": [point.name for point in points],
        "hovertext": [point.hover for point in points],
        "hoverinfo": "text",
        "mode": "markers",
        "cliponaxis": False,
        "marker": {
            "color": [point.colour for point in points],
            "symbol": [point.symbol for point in points],
            "size": [point.size for point in points],
            "opacity": 1,
        },
        "unselected": {"marker": {"opacity": 1}},
    }


def _add_whiskers(
    chart: go.Figure, point: TradeOffPoint, gaps: tuple[float, float], values: tuple[float, float]
) -> None:
    def whisker(centre: float, low: float, high: float) -> dict[str, Any]:
        return {
            "array": [high - centre],
            "arrayminus": [centre - low],
            "thickness": 1.5,
            "color": point.colour,
        }

    chart.add_scatter(
        x=[point.gap],
        y=[point.value],
        mode="markers",
        marker={"size": 0.1, "color": point.colour},
        error_x=whisker(point.gap, *gaps),
        error_y=whisker(point.value, *values),
        hoverinfo="skip",
        showlegend=False,
    )
