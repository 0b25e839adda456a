"""Several models on one chart of accuracy against gap."""

import plotly.graph_objects as go

from fairdash.analysis.contenders import Contest
from fairdash.charts.theme import NEUTRAL, colour, figure, plain, symbol
from fairdash.settings import Criterion


def accuracy_against_gap(contest: Contest, criterion: Criterion) -> go.Figure:
    """One point per model with both 95% intervals. A model whose gap is undefined has none."""
    chart = figure(x=f"Gap in {criterion.words}, in points", y="Accuracy", height=360)
    tolerance = 100 * contest.contenders[0].audit.tolerance
    widest = 1.6 * tolerance
    for position, contender in enumerate(contest.contenders):
        gap, accuracy = contender.audit.criteria[criterion], contender.audit.overall["accuracy"]
        across, up = (gap.gap, gap.low, gap.high), (accuracy.value, accuracy.low, accuracy.high)
        if None in (*across, *up):
            continue
        x, left, right = (100 * (value or 0) for value in across)
        y, low, high = (value or 0 for value in up)
        widest = max(widest, right)
        whisker = {"thickness": 1.5, "width": 3, "color": colour(position)}
        chart.add_scatter(
            x=[x],
            y=[y],
            name=plain(contender.name),
            mode="markers",
            marker={"size": 13, "color": colour(position), "symbol": symbol(position)},
            error_x={"array": [right - x], "arrayminus": [x - left], **whisker},
            error_y={"array": [high - y], "arrayminus": [y - low], **whisker},
            hovertext=(
                f"{plain(contender.name)}<br>Accuracy {y:.1%} ({low:.1%} to {high:.1%}): "
                f"{accuracy.hits:,.0f} of {accuracy.of:,.0f} people<br>"
                f"Gap {x:.1f} points ({left:.1f} to {right:.1f})"
            ),
            hoverinfo="text",
        )
    chart.add_vline(
        tolerance,
        line={"color": NEUTRAL, "dash": "dot"},
        annotation_text=" Tolerance",
        annotation_position="bottom right",
    )
    return chart.update_layout(
        showlegend=True, xaxis={"range": [-0.01 * widest, 1.06 * widest]}, yaxis={"tickformat": ".1%"}
    )
