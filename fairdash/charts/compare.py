"""Several models on one chart of accuracy against gap."""

import plotly.graph_objects as go

from fairdash.analysis.comparison import Comparison
from fairdash.charts.theme import NEUTRAL, colour, figure, plain, symbol
from fairdash.settings import Criterion


def accuracy_against_gap(comparison: Comparison, criterion: Criterion) -> go.Figure:
    """One point per candidate with both 95% intervals. A model whose gap is undefined has none."""
    chart = figure(x=f"Gap in {criterion.words}, in points", y="Accuracy", height=360)
    in_use = comparison.baseline.audit
    audits = [("In use", in_use), *((effect.candidate.name, effect.after) for effect in comparison.effects)]
    tolerance = 100 * in_use.tolerance
    widest = 1.6 * tolerance
    for position, (name, audit) in enumerate(audits):
        gap, accuracy = audit.criteria[criterion], audit.overall["accuracy"]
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
            name=plain(name),
            mode="markers",
            marker={"size": 13, "color": colour(position), "symbol": symbol(position)},
            error_x={"array": [right - x], "arrayminus": [x - left], **whisker},
            error_y={"array": [high - y], "arrayminus": [y - low], **whisker},
            hovertext=(
                f"{plain(name)}<br>Accuracy {y:.1%} ({low:.1%} to {high:.1%}): "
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
