"""Each group against the reference group, over the band that is allowed."""

from collections.abc import Sequence
from math import isfinite

import plotly.graph_objects as go

from fairdash.charts.groups import group_labels
from fairdash.charts.theme import NEUTRAL, colour, figure, plain
from fairdash.metrics.audit import Audit
from fairdash.metrics.rates import Estimate
from fairdash.metrics.reference import EstimateWithVerdict
from fairdash.units import amount_text

_WIDEST_RATIO = 3.0


def versus_reference(audit: Audit, rate: str, *, ratio_title: str = "Ratio") -> go.Figure:
    """Differences on the left and ratios on the right, each with its interval. The allowed band is shaded."""
    found, standard = audit.versus_reference(rate), audit.standard
    chart = figure(height=max(190, 90 + 30 * len(found)), showlegend=False, margin_t=6)
    scale = audit.task.units.scale
    limit, least = scale * audit.tolerance, standard.min_ratio
    most = float("inf") if rate == "selection_rate" else 1 / least
    apart = _panel(
        chart, audit, [one.difference for one in found], "x", scale=scale, band=(-limit, limit), par=0
    )
    axis = {"automargin": True, "showgrid": False, "zeroline": False}
    chart.update_layout(
        yaxis={"type": "category", "autorange": "reversed", "showgrid": True, "tickfont_size": 14}
    )
    if not audit.task.has_ratios:
        title = plain(f"Difference in the {standard.words.share(rate)}")
        return chart.update_layout(
            xaxis={**axis, "range": apart, "title": {"text": title}, "tickformat": ",~g"}
        )
    over = _panel(chart, audit, [one.ratio for one in found], "x2", scale=1, band=(least, most), par=1)
    return chart.update_layout(
        xaxis={**axis, "domain": [0, 0.48], "range": apart, "title": {"text": "Difference, in points"}},
        xaxis2={
            **axis,
            "domain": [0.52, 1],
            "range": over,
            "title": {"text": plain(ratio_title)},
            "anchor": "y",
        },
    )


def _panel(
    chart: go.Figure,
    audit: Audit,
    found: Sequence[EstimateWithVerdict],
    axis: str,
    *,
    scale: float,
    band: tuple[float, float],
    par: float,
) -> list[float]:
    """Draw one side, and return the range that shows it."""
    rows = [[(part or 0) * scale for part in (one.value, one.low, one.high)] for one in found]
    shown = [index for index, one in enumerate(found) if one.value is not None]
    chart.add_scatter(
        xaxis=axis,
        y=group_labels(audit, mark_reference=True),
        x=[row[0] if index in shown else None for index, row in enumerate(rows)],
        mode="markers",
        marker={
            "size": 12,
            "color": [colour(index) for index in range(len(found))],
            "symbol": ["circle" if group.counted else "circle-open" for group in audit.groups],
        },
        error_x={
            "array": [high - value for value, _, high in rows],
            "arrayminus": [value - low for value, low, _ in rows],
            "color": NEUTRAL,
        },
        hovertext=[
            f"{amount_text(Estimate(value, low, high))}: {one.verdict}<br>{group.n:,.0f} people in the group"
            for (value, low, high), one, group in zip(rows, found, audit.groups, strict=True)
        ],
        hoverinfo="text",
    )
    # A small group's interval may run off the edge, rather than squeeze everyone else's.
    ends = [par, *filter(isfinite, band), *(rows[index][0] for index in shown)]
    widest = _WIDEST_RATIO if par else scale * audit.task.units.span
    ends += [min(end, widest) for index in shown if audit.groups[index].counted for end in rows[index]]
    margin = 0.08 * (max(ends) - min(ends)) or 0.1
    low, high = min(ends) - margin, max(ends) + margin
    across = {"xref": axis, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    chart.add_shape(
        type="rect",
        x0=band[0],
        x1=min(band[1], high),
        fillcolor=NEUTRAL,
        opacity=0.18,
        line_width=0,
        **across,
    )
    chart.add_shape(type="line", x0=par, x1=par, line={"color": NEUTRAL, "width": 1}, **across)
    return [low, high]
