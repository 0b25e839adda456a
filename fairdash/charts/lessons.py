"""Charts that only the lessons need."""

import numpy as np
import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, figure

_Marker = dict[str, object]
_WITHIN: _Marker = {"color": NEUTRAL, "symbol": "circle-open"}
_LOOKS: _Marker = {"color": "#8877DD", "symbol": "circle"}
_FAILS: _Marker = {"color": "#D55E00", "symbol": "x", "size": 12}


def chance_gaps(
    gaps: np.ndarray, wide: np.ndarray, failed: np.ndarray, tolerance: float, *, unit: str
) -> go.Figure:
    """One mark per `unit`. The axis is fixed, so that the cloud is seen to spread as the group shrinks."""
    kinds = {
        "Within the tolerance": (~wide, _WITHIN),
        "Looks like a gap": (wide & ~failed, _LOOKS),
        "Verdict: fails": (failed, _FAILS),
    }
    chart = _cloud(gaps, kinds, x="Smaller group's rate minus the larger's, in points", unit=unit)
    band = {"type": "rect", "x0": -100 * tolerance, "x1": 100 * tolerance, "y0": 0, "y1": 1, "yref": "paper"}
    return chart.add_shape(**band, fillcolor="rgba(128,128,128,0.15)", line_width=0)


def chance_findings(gaps: np.ndarray, by_cases: np.ndarray, with_names: np.ndarray) -> go.Figure:
    """One mark per paired test, by whether its difference is clear `by_cases` alone, or `with_names` too."""
    kinds = {
        "No clear difference": (~by_cases & ~with_names, _WITHIN),
        "Looks clear if names are ignored": (by_cases & ~with_names, _LOOKS),
        "Verdict: fails": (with_names, _FAILS),
    }
    return _cloud(gaps, kinds, x="One group's rate minus the other's, in points", unit="Test")


def _cloud(gaps: np.ndarray, kinds: dict[str, tuple[np.ndarray, _Marker]], *, x: str, unit: str) -> go.Figure:
    chart = figure(x=x, y=unit, height=340)
    for name, (chosen, marker) in kinds.items():
        chart.add_scatter(
            x=100 * gaps[chosen],
            y=np.flatnonzero(chosen) + 1,
            name=name,
            mode="markers",
            marker={"size": 8, **marker},
            hovertemplate=unit + " %{y}: %{x:+.1f} points<extra></extra>",
        )
    reach = max(45, 100 * np.abs(gaps).max() + 3)
    return chart.update_layout(showlegend=True, xaxis_range=[-reach, reach], yaxis_showticklabels=False)
