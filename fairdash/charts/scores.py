"""Charts of the scores across all thresholds. `shown` holds the positions of the groups to draw."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, colour, dash, figure, plain, symbol
from fairdash.metrics.audit import Audit
from fairdash.metrics.curves import mean_scores, roc, score_bands
from fairdash.metrics.ranking import EVERY_PLACE, Along
from fairdash.metrics.tally import Tally
from fairdash.policy import top_of
from fairdash.prose import capital

_GUIDE = {"color": NEUTRAL, "dash": "dot", "width": 1}


def _style(tally: Tally, group: int) -> dict[str, Any]:
    return {
        "name": plain(tally.names[group]),
        "legendgroup": str(group),
        "line": {"color": colour(group), "dash": dash(group)},
        "marker": {"color": colour(group), "symbol": symbol(group), "size": 8},
    }


def _axis(audit: Audit, rate: str, width: int = 40) -> str:
    """In the user's words, on as many lines as the axis needs."""
    return "<br>".join(map(plain, wrap(capital(audit.standard.words.share(rate)), width)))


def distributions(audit: Audit, shown: Sequence[int]) -> go.Figure:
    bands = score_bands(audit.tally, bands=25)
    chart = figure(x="Score", y="Share of the group", height=380, yaxis_tickformat=".0%")
    for group in shown:
        people, weight = bands.amounts[:2, group].sum(axis=1)
        if people.any():
            chart.add_scatter(
                x=bands.centres,
                y=weight / weight.sum(),
                customdata=people,
                mode="lines+markers",
                hovertemplate="Score near %{x:.3g}: %{y:.1%} (%{customdata:,.0f} people)",
                **_style(audit.tally, group),
            )
    if audit.policy.cut is not None and np.isfinite(audit.policy.cut):
        chart.add_vline(audit.policy.cut, line=_GUIDE, annotation_text="Threshold")
    return chart


def along_the_list(audit: Audit, shown: Sequence[int]) -> go.Figure:
    """Each group's share of the top K as K grows, beside its share of the pool."""
    tally, top = audit.of_everyone.tally, top_of(audit.policy)
    along = Along.of(tally, top)
    chart = figure(x="The top so many (dashed: those taken)", y="Share of the top", yaxis_tickformat=".0%")
    for group in shown:
        style = _style(tally, group) | {"line": {"color": colour(group)}}
        chart.add_scatter(
            x=along.tops,
            y=along.share[group],
            customdata=along.people[group],
            mode="lines+markers",
            marker_maxdisplayed=12,
            hovertemplate="%{y:.1%} of the top %{x:,.0f} (%{customdata:,.0f} people)",
            **style,
        )
        chart.add_hline(along.pool[group], line=_GUIDE | {"color": colour(group), "width": 2})
    chart.add_vline(top, line=_GUIDE | {"dash": "dash"})
    return chart.update_xaxes(type="log" if along.tops[-1] > EVERY_PLACE else "linear")


def roc_curves(audit: Audit, shown: Sequence[int]) -> go.Figure:
    """Each group's curve, with a mark where its present threshold lies."""
    chart = figure(
        x=_axis(audit, "false_positive_rate", 90), y=_axis(audit, "true_positive_rate"), height=400
    )
    chart.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=_GUIDE)
    for group in shown:
        if curve := roc(*audit.tally.steps[group]):
            style, rates = _style(audit.tally, group), audit.groups[group].rates
            chart.add_scatter(
                x=curve.false_positive_rate,
                y=curve.true_positive_rate,
                text=[f"{threshold:.4g}" for threshold in curve.thresholds],
                mode="lines",
                hovertemplate="Threshold %{text}: true %{y:.1%}, false %{x:.1%}",
                **style,
            )
            chart.add_scatter(
                x=[rates["false_positive_rate"].value],
                y=[rates["true_positive_rate"].value],
                mode="markers",
                showlegend=False,
                hovertemplate="Now: true %{y:.1%}, false %{x:.1%}",
                **{**style, "marker": {**style["marker"], "size": 13}},
            )
    return chart.update_layout(xaxis_tickformat=".0%", yaxis_tickformat=".0%")


def calibration(audit: Audit, shown: Sequence[int]) -> go.Figure:
    tally = audit.tally
    bands = score_bands(tally, bands=10)
    chart = figure(x="Score", y=_axis(audit, "base_rate"), height=400, yaxis_tickformat=".0%")
    if tally.probabilities:
        chart.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=_GUIDE)
    for group in shown:
        found = bands.outcome_rates(group)
        rates = [rate for rate in found.rates() if rate.value is not None]
        value, low, high = np.array([[r.value, r.low, r.high] for r in rates]).reshape(-1, 3).T
        chart.add_scatter(
            x=mean_scores(tally, group, bands=10)[~np.isnan(found.rate)],
            y=value,
            error_y={"array": high - value, "arrayminus": value - low, "thickness": 1, "width": 0},
            customdata=[[rate.hits, rate.of] for rate in rates],
            mode="lines+markers",
            hovertemplate="Score near %{x:.3g}: %{y:.1%} (%{customdata[0]:,.0f} of %{customdata[1]:,.0f})",
            **_style(tally, group),
        )
    return chart
