"""Charts that only the lessons need."""

import numpy as np
import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, figure

_INK = "#8877DD"


def chance_gaps(
    gaps: np.ndarray, wide: np.ndarray, failed: np.ndarray, tolerance: float, *, unit: str
) -> go.Figure:
    """One mark per `unit`. The axis is fixed, so that the cloud is seen to spread as the group shrinks."""
    chart = figure(x="Smaller group's rate minus the larger's, in points", y=unit, height=340)
    kinds: dict[str, tuple[np.ndarray, dict[str, object]]] = {
        "Within the tolerance": (~wide, {"color": NEUTRAL, "symbol": "circle-open"}),
        "Looks like a gap": (wide & ~failed, {"color": _INK, "symbol": "circle"}),
        "Verdict: fails": (failed, {"color": "#D55E00", "symbol": "x", "size": 12}),
    }
    for name, (firms, marker) in kinds.items():
        chart.add_scatter(
            x=100 * gaps[firms],
            y=np.flatnonzero(firms) + 1,
            name=name,
            mode="markers",
            marker={"size": 8, **marker},
            hovertemplate=unit + " %{y}: %{x:+.1f} points<extra></extra>",
        )
    band = {"type": "rect", "x0": -100 * tolerance, "x1": 100 * tolerance, "y0": 0, "y1": 1, "yref": "paper"}
    chart.add_shape(**band, fillcolor="rgba(128,128,128,0.15)", line_width=0)
    reach = max(45, 100 * np.abs(gaps).max() + 3)
    return chart.update_layout(showlegend=True, xaxis_range=[-reach, reach], yaxis_showticklabels=False)
