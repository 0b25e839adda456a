"""The frontier: the most that can be earned at each size of gap."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from fairdash.charts import theme
from fairdash.goal import Aim
from fairdash.metrics.costs import Measure
from fairdash.mitigation.thresholds.optimizer import Fit

# Not the groups' colours, since these lines are not groups.
_LOOKS = (("#7A5CC6", "circle", "solid"), (theme.NEUTRAL, "square", "dot"))


def frontier_chart(
    lines: Mapping[str, Sequence[Fit]], current: tuple[float, float], aim: Aim, measure: Measure
) -> go.Figure:
    """A trace for each line, in order, and then the `current` gap and value."""
    gap = (
        f"Gap in {aim.label.lower()}" if aim != Aim.FOUR_FIFTHS else "Lowest impact ratio's distance below 1"
    )
    figure = theme.figure(
        x=f"{gap}, in points",
        y=measure.name + (", per cent" if measure.is_share else ""),
        height=340,
        hovermode="closest",
        dragmode=False,
        clickmode="event+select",
    )
    hover = f"Gap: %{{x:.1f}} points<br>{measure.name}: %{{y:,.2f}}"
    for (name, fits), (colour, symbol, dash) in zip(lines.items(), _LOOKS, strict=False):
        figure.add_scatter(
            x=[100 * (fit.gap or 0) for fit in fits],
            y=[fit.value for fit in fits],
            name=name,
            mode="lines+markers",
            line={"color": colour, "dash": dash},
            marker={"symbol": symbol, "size": 9},
            unselected={"marker": {"opacity": 1}},
            hovertemplate=f"{hover}<br>Click to take it<extra>{name}</extra>",
        )
    figure.add_scatter(
        x=[100 * current[0]],
        y=[current[1]],
        name="Current setting",
        mode="markers",
        marker={"symbol": "diamond-open", "size": 18, "color": "#D1495B", "line": {"width": 3}},
        hovertemplate=f"{hover}<extra>Current setting</extra>",
    )
    return figure
