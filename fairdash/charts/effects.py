"""Candidates against the baseline: where they lie on the trade-off, and who gains and loses."""

from collections.abc import Sequence

import plotly.graph_objects as go

from fairdash.analysis.comparison import Effect
from fairdash.charts.theme import NEUTRAL, colour, figure, plain


def gains_and_losses(effect: Effect, *, height: int = 320) -> go.Figure:
    """A bar to each side for every group, in its colour. Losses are hatched and point left."""
    groups, people = effect.groups, effect.after.standard.words.people
    chart = figure(x=plain(f"← {people} who lose      {people} who gain →"), height=height, barmode="overlay")
    for verb, sign, counts in (
        ("lose", -1, [g.lost for g in groups]),
        ("gain", 1, [g.gained for g in groups]),
    ):
        chart.add_bar(
            y=[plain(group.group) for group in groups],
            x=[sign * count for count in counts],
            orientation="h",
            marker={"color": [colour(at) for at in range(len(groups))], "pattern_shape": "/" * (sign < 0)},
            text=[f"{count:,.0f} {verb}" if count >= 0.5 else "" for count in counts],
            textposition="outside",
            cliponaxis=False,
            hovertext=[
                f"{count:,.0f} of {g.people:,.0f} {verb}" for count, g in zip(counts, groups, strict=True)
            ],
            hoverinfo="text",
        )
    reach = 1.3 * max(1, *(max(group.gained, group.lost) for group in groups))
    return chart.update_layout(
        showlegend=False,
        xaxis={
            "range": [-reach, reach],
            "showticklabels": False,
            "showgrid": False,
            "zerolinecolor": NEUTRAL,
            "zeroline": True,
        },
        yaxis={"autorange": "reversed", "type": "category", "showgrid": False},
    )


def options_on_curve(
    curve: Sequence[tuple[float, float]],
    marks: Sequence[tuple[str, float, float, str]],
    *,
    tolerance: float,
    title: str,
) -> go.Figure:
    """The best value at each gap, and marks of a name, gap, value and colour, numbered from 0."""
    chart = figure(
        x="Gap, in points; shaded up to the tolerance",
        showlegend=False,
        title={"text": title, "font_size": 15},
    )
    chart.add_scatter(
        x=[gap for gap, _ in curve],
        y=[value for _, value in curve],
        mode="lines",
        line_color=NEUTRAL,
        hoverinfo="skip",
    )
    names, gaps, values, colours = zip(*marks, strict=True)
    chart.add_scatter(
        x=gaps,
        y=values,
        mode="markers+text",
        text=list(map(str, range(len(marks)))),
        textposition="top center",
        marker={"size": 14, "color": colours},
        hovertext=list(map(plain, names)),
        hoverinfo="text",
        cliponaxis=False,
    )
    return chart.add_vrect(0, tolerance, fillcolor="rgba(0,158,115,0.18)", line_width=0).update_xaxes(
        rangemode="tozero"
    )
