"""Charts of the data's make-up, of proxies, of subgroups and of single people."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from fairdash.charts.theme import MARK, NEUTRAL, bar_look, colour, figure, plain, symbol
from fairdash.data.dataset import Dataset
from fairdash.data.wording import Phrases
from fairdash.diagnosis.features import FeatureRole
from fairdash.diagnosis.representation import Distribution
from fairdash.diagnosis.subgroups.discovery import Subgroup
from fairdash.metrics.rates import Estimate, Rate
from fairdash.units import OWN_UNITS, SHARES, percent


def _whiskers(estimates: Sequence[Estimate]) -> dict[str, object]:
    return {
        "array": [(each.high or 0) - (each.value or 0) for each in estimates],
        "arrayminus": [(each.value or 0) - (each.low or 0) for each in estimates],
        "color": NEUTRAL,
        "thickness": 1.2,
        "width": 2,
    }


def _counts(rate: Rate) -> str:
    if rate.value is None:
        return "nobody"
    return f"{percent(rate.value)} ({rate.low:.1%} to {rate.high:.1%})<br>{rate.hits:,.0f} of {rate.of:,.0f} people"


def distribution_bars(
    spread: Distribution, names: Sequence[str], shown: Sequence[int], words: Phrases
) -> go.Figure:
    chart = figure(x=plain(words.column(spread.column)), y="Share of the group", height=340, showlegend=True)
    for group in shown:
        rates = spread.rates[group]
        chart.add_bar(
            x=[plain(level) for level in spread.levels],
            y=[rate.value for rate in rates],
            name=plain(names[group]),
            marker=bar_look(group),
            error_y=_whiskers(rates),
            hovertext=[f"{plain(names[group])}<br>{_counts(rate)}" for rate in rates],
            hoverinfo="text",
        )
    return chart.update_layout(xaxis_type="category", yaxis={"tickformat": ".0%", "rangemode": "tozero"})


_RELIANCE = {
    SHARES: ("Decisions that rely on it", "{:.1%} of decisions", 0.02),
    OWN_UNITS: ("Change in the amount if shuffled", "the amount by {:,.4g}", 0),
}
"""The axis's title, what a shuffle changes, and the least that the axis shows."""


def proxy_map(roles: Sequence[FeatureRole], words: Phrases) -> go.Figure:
    """What each feature reveals against how much the model relies on it."""
    reveals, relies = [role.reveals for role in roles], [role.reliance for role in roles if role.reliance]
    places = np.array([[each.value or 0 for each in side] for side in (reveals, relies)]).T
    units, highest = relies[0].units, max(each.high or 0 for each in relies)
    title, change, least = _RELIANCE[units]
    left, top = min(places[:, 0].min() - 0.03, 0.46), 1.25 * (max(highest, least) or 1)
    named = _with_room(places / (1.08 - left, top))
    chart = figure(x="Reveals the group (AUC; 0.5 is a coin)", y=title, height=330)
    chart.add_scatter(
        x=places[:, 0],
        y=places[:, 1],
        mode="markers+text",
        text=[
            f" {plain(words.column(role.feature))}" if place in named else ""
            for place, role in enumerate(roles)
        ],
        textposition="top right",
        marker={"color": MARK, "size": 10},
        error_x=_whiskers(reveals),
        error_y=_whiskers(relies),
        hovertext=[
            f"{plain(words.column(role.feature))}<br>AUC {x:.2f}<br>Shuffling it changes {change.format(y)}"
            for role, (x, y) in zip(roles, places, strict=True)
        ],
        hoverinfo="text",
        cliponaxis=False,
    )
    chart.add_annotation(x=1.08, y=top, text="Revealing and relied on ↗", xanchor="right", showarrow=False)
    return chart.update_layout(
        xaxis={"range": [left, 1.08], "tickvals": [0.5, 0.6, 0.7, 0.8, 0.9, 1], "showgrid": True},
        yaxis={"tickformat": units.tick_format, "range": [-0.04 * top, top]},
        margin={"t": 16, "r": 30},
    )


def _with_room(places: np.ndarray) -> list[int]:
    """The points whose names fit without covering each other, those nearest the top right first."""
    named: list[int] = []
    for point in np.argsort(-places.sum(axis=1)).tolist():
        if all((np.abs(places[point] - places[other]) > (0.17, 0.1)).any() for other in named):
            named.append(point)
    return named


def feature_bars(
    names: Sequence[str], estimates: Sequence[Estimate], *, title: str, base: float = 0
) -> go.Figure:
    """One bar per feature, drawn from `base`."""
    chart = figure(x=title, height=330, margin_t=16)
    chart.add_bar(
        y=[plain(name) for name in names],
        x=[(each.value or 0) - base for each in estimates],
        base=base,
        orientation="h",
        marker={"color": MARK, "opacity": 0.5},
        error_x=_whiskers(estimates),
        hoverinfo="y",
    )
    return chart.update_layout(yaxis={"type": "category", "autorange": "reversed"}, xaxis_showgrid=True)


def subgroup_bars(subgroup: Subgroup) -> go.Figure:
    chart = figure(height=92, margin={"t": 0, "b": 0})
    chart.add_bar(
        y=["This subgroup", "Other people"],
        x=[subgroup.rate.value, subgroup.usual.value],
        orientation="h",
        marker={"color": [MARK, NEUTRAL], "opacity": 0.5},
        error_x=_whiskers([subgroup.rate, subgroup.usual]),
        hovertext=[_counts(subgroup.rate), percent(subgroup.usual.value)],
        hoverinfo="text",
    )
    return chart.update_layout(
        yaxis_autorange="reversed", xaxis={"tickformat": ".0%", "range": [0, 1.03], "showgrid": True}
    )


def subgroups_against_others(names: Sequence[str], subgroups: Sequence[Subgroup]) -> go.Figure:
    chart = figure(x="Share of people, with its 95% interval", height=130 + 55 * len(names), showlegend=True)
    sides = (
        ("This subgroup", MARK, [one.rate for one in subgroups]),
        ("Other people", NEUTRAL, [one.usual for one in subgroups]),
    )
    for side, ink, rates in sides:
        chart.add_bar(
            name=side,
            y=[plain(name) for name in names],
            x=[rate.value for rate in rates],
            orientation="h",
            marker={"color": ink, "opacity": 0.5},
            error_x=_whiskers(rates),
        )
    if not names:
        chart.add_annotation(text="No subgroup was confirmed", showarrow=False, xref="paper", yref="paper")
    return chart.update_layout(yaxis_autorange="reversed", xaxis={"tickformat": ".0%", "range": [0, 1.03]})


def people_strip(data: Dataset, positions: np.ndarray, chosen: int, threshold: float | None) -> go.Figure:
    """A mark for each of these rows at its score, in a line per group. Each carries its position."""
    assert data.scores is not None
    names, codes = data.groups.names, data.groups.codes
    # Steps of the golden ratio spread the marks evenly, and keep each where it was.
    heights = codes + 0.7 * (np.arange(len(data)) * 0.618034 % 1 - 0.5)
    chart = figure(
        x=data.task.score.capitalize(),
        height=max(300, 24 * len(names)),
        showlegend=False,
        margin_t=20,
        dragmode=False,
    )
    for group in np.unique(codes[positions]).tolist():
        rows = positions[codes[positions] == group]
        chart.add_scatter(
            x=data.scores[rows],
            y=heights[rows],
            mode="markers",
            marker={"color": colour(group), "symbol": symbol(group), "size": 7, "opacity": 0.6},
            customdata=np.column_stack([rows, data.frame.index[rows] + 1]).tolist(),
            hovertemplate="Row %{customdata[1]}<br>%{x}<extra></extra>",
        )
    if threshold is not None and np.isfinite(threshold):
        chart.add_vline(threshold, line={"dash": "dot", "color": NEUTRAL})
    chart.add_annotation(
        x=data.scores[chosen],
        y=heights[chosen],
        text="This person",
        arrowhead=2,
        bgcolor="white",
        bordercolor=NEUTRAL,
        font_color="black",
    )
    ticks = {"tickvals": list(range(len(names))), "ticktext": [plain(name) for name in names]}
    return chart.update_layout(yaxis={**ticks, "autorange": "reversed", "showgrid": False, "zeroline": False})
