"""Charts of a retrain: the network, its learning, the trade-off and the representation."""

from collections.abc import Sequence
from dataclasses import replace

import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from fairdash.charts.theme import NEUTRAL, colour, figure, plain, symbol
from fairdash.charts.trade_off import TradeOffPoint, price_axis, trade_off
from fairdash.mitigation.adversarial.probes import Portrait
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.sweep import Moment
from fairdash.mitigation.remedies.retraining_result import Retraining

# Violet is no early group's colour, so strengths are not mistaken for groups.
_VIOLETS = ("rgb(205,190,240)", "rgb(115,60,200)")
_ACCENT = _VIOLETS[1]
TRACES = {"task_loss": "Task loss", "adversary_skill": "Adversary's skill", "gap": "Gap, in points"}


def network_diagram() -> go.Figure:
    """Features feed an encoder, whose representation feeds the task head and the adversary."""
    boxes = {"Features": (1, 3), "Encoder": (1, 2), "Task head:<br>the outcome": (0.4, 0.3)}
    boxes["Adversary:<br>the group"] = (1.6, 0.3)
    hidden = {"visible": False, "fixedrange": True}
    chart = figure(height=230, xaxis={**hidden, "range": [-0.2, 2.4]}, yaxis={**hidden, "range": [-0.3, 3.4]})
    chart.update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0})
    for text, (x, y) in boxes.items():
        chart.add_annotation(x=x, y=y, text=text, showarrow=False, bordercolor=NEUTRAL, borderpad=4)
    arrows = [(1, 2.75, 1, 2.25, NEUTRAL), (0.85, 1.75, 0.45, 0.7, NEUTRAL), (1.1, 1.75, 1.45, 0.7, NEUTRAL)]
    for from_x, from_y, x, y, ink in [*arrows, (1.65, 0.7, 1.3, 1.75, _ACCENT)]:
        chart.add_annotation(
            x=x, y=y, ax=from_x, ay=from_y, axref="x", ayref="y", arrowhead=2, arrowcolor=ink
        )
    chart.add_annotation(x=1.95, y=1.35, text="<i>reversed<br>gradient</i>", showarrow=False)
    return chart


def learning_curves(history: Sequence[Moment], trace: str) -> go.Figure:
    """One of `TRACES` over the steps, with a line per strength: dashed for none, darker for stronger."""
    chart = figure(x="Training step", y=TRACES[trace], height=230, showlegend=False, margin={"t": 10})
    strengths = history[0].strengths
    shades = sample_colorscale(
        list(_VIOLETS), [place / (len(strengths) - 1) for place in range(len(strengths))]
    )
    for place, strength in enumerate(strengths):
        chart.add_scatter(
            x=[moment.step for moment in history],
            y=[getattr(moment, trace)[place] * (100 if trace == "gap" else 1) for moment in history],
            mode="lines",
            line={"color": shades[place], "width": 1.5} if strength else {"color": NEUTRAL, "dash": "dash"},
            hovertemplate=f"Strength {strength:g}: %{{y:.3f}}<extra></extra>",
        )
    return chart.update_yaxes(tickformat=".0%") if trace == "adversary_skill" else chart


def strengths_against_gap(result: Retraining) -> go.Figure:
    """Each strength's price against its gap on validation rows. A point's name is its position among the trials."""
    goal, points = result.goal, []
    for place, checkpoint in enumerate(result.run.sweep.checkpoints):
        measured, strength = (
            checkpoint.validation,
            f"{checkpoint.strength:g}" if checkpoint.strength else "none",
        )
        value = measured.found if goal.same_rate else measured.accuracy
        hover = (
            f"Strength: {strength} ({measured.health.value})<br>{value:.1%}<br>"
            f"Gap {100 * measured.gap:.1f} points, give or take {100 * measured.margin:.1f}"
        )
        point = TradeOffPoint(
            name=str(place), gap=100 * measured.gap, value=value, hover=hover, label=strength
        )
        if place == result.picked:
            point = replace(point, colour=_ACCENT, symbol="star", size=20)
        points.append(point if measured.health == Health.SOUND else replace(point, symbol="x"))
    return trade_off(
        points,
        x=f"{goal.rates_of.words.capitalize()} gap on validation rows",
        y=price_axis(result.analysis.standard.words, same_rate=goal.same_rate)[1],
        limit=None if goal.by_ratio else 100 * goal.max_gap,
        limit_name="Allowed gap",
        curve=[(point.gap, point.value) for point in points],
    )


def representation(portrait: Portrait, names: Sequence[str], shown: Sequence[int]) -> go.Figure:
    """People on the representation's two main axes, for the groups at the positions `shown`."""
    chart = figure(x="Main axis of the representation", y="Second axis", height=300)
    for group in shown:
        x, y = portrait.points[portrait.groups == group].T
        marker = {"color": colour(group), "symbol": symbol(group), "size": 5, "opacity": 0.6}
        chart.add_scatter(x=x, y=y, mode="markers", name=plain(names[group]), marker=marker, hoverinfo="name")
    return chart.update_layout(legend={"itemsizing": "constant"})
