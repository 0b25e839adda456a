"""Charts of amounts, in their own units. `shown` holds the positions of the groups to draw."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, colour, dash, figure, plain, symbol
from fairdash.data.dataset import Dataset
from fairdash.data.wording import Phrases
from fairdash.metrics.amounts import quantiles
from fairdash.metrics.rates import Rate
from fairdash.metrics.same_prediction import SamePrediction
from fairdash.prose import capital

LEAST_DRAWN = 10
"""A point on a curve rests on at least so many people."""
_BOX = {"lowerfence": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 0.95}


def spreads(data: Dataset, shown: Sequence[int], words: Phrases) -> go.Figure:
    """A box for each group's predictions, and a hollow one for its outcomes."""
    kinds = {"predicted": data.scores} | ({} if data.amounts is None else {"actual": data.amounts})
    title = words.outcome if len(kinds) > 1 else words.prediction
    chart = figure(
        x=plain(capital(title)), height=100 + 40 * len(shown) * len(kinds), showlegend=False, margin_t=6
    )
    for group in shown:
        rows = data.groups.codes == group
        for kind, values in kinds.items() if rows.any() else ():
            assert values is not None
            marks = quantiles(data.without_columns().take(rows), values[rows], np.array(list(_BOX.values())))
            chart.add_box(
                y=[plain(data.groups.names[group]) + f", {kind}" * (len(kinds) > 1)],
                orientation="h",
                line_color=colour(group),
                fillcolor="rgba(0,0,0,0)" if kind == "actual" else None,
                hoverinfo="x",
                **{name: [mark] for name, mark in zip(_BOX, marks.tolist(), strict=True)},
            )
    return chart.update_layout(
        xaxis={"showgrid": True, "zeroline": False, "tickformat": ",~g"},
        yaxis={"type": "category", "autorange": "reversed", "showgrid": False, "tickfont_size": 14},
    )


def outcome_by_prediction(
    found: SamePrediction, shown: Sequence[int], words: Phrases, *, own: bool
) -> go.Figure:
    """With the model's `own` outcome, a dotted line marks where prediction and outcome are equal."""
    predictions, outcomes = found.curves()
    title = words.share("mean_outcome") if own else f"average {found.outcome.replace('_', ' ')}"
    chart = figure(x=plain(capital(words.prediction)), y=plain(capital(title)), height=340, showlegend=True)
    if own:
        low, high = np.nanmin(predictions), np.nanmax(predictions)
        chart.add_shape(
            type="line", x0=low, y0=low, x1=high, y1=high, line={"color": NEUTRAL, "dash": "dot", "width": 1}
        )
    for group in shown:
        points = [
            (at[group], mean.value, mean.low, mean.high, mean.of)
            for at, band in zip(predictions, outcomes, strict=True)
            if (mean := band[group]).of >= LEAST_DRAWN
        ]
        x, y, low, high, people = np.array(points, dtype=float).reshape(-1, 5).T
        chart.add_scatter(
            x=x,
            y=y,
            error_y={"array": high - y, "arrayminus": y - low, "thickness": 1, "width": 0},
            customdata=people,
            mode="lines+markers",
            hovertemplate="Given about %{x:,.4~g}: %{y:,.4~g} (%{customdata:,.0f} people)",
            name=plain(found.data.groups.names[group]),
            line={"color": colour(group), "dash": dash(group)},
            marker={"color": colour(group), "symbol": symbol(group), "size": 8},
        )
    return chart.update_layout(xaxis_tickformat=",~g", yaxis_tickformat=",~g")


def band_bars(bands: Sequence[str], shares: Mapping[str, Sequence[Rate]], names: Sequence[str]) -> go.Figure:
    """A bar for each band, divided among the groups. `names` has every group, which settles the colours."""
    chart = figure(
        x="Share of the band", height=230, barmode="stack", showlegend=True, legend_traceorder="normal"
    )
    for name, rates in shares.items():
        chart.add_bar(
            name=plain(name),
            y=list(bands),
            x=[rate.value for rate in rates],
            orientation="h",
            marker_color=colour(names.index(name)),
            text=[f"{plain(name)} {rate.value:.0%}" for rate in rates],
            textposition="inside",
            insidetextanchor="middle",
            hovertext=[f"{rate.units.text(rate)}<br>{rate.people_text}" for rate in rates],
            hoverinfo="text",
        )
    return chart.update_layout(xaxis={"tickformat": ".0%", "range": [0, 1]})
