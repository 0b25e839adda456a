"""Each name's result in a paired test."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, colour, figure, plain, symbol
from fairdash.metrics.audit import Audit
from fairdash.metrics.case_results import SignalResult
from fairdash.prose import capital


def names_by_group(audit: Audit, results: Sequence[SignalResult]) -> go.Figure:
    """A row for each group, with a mark for each of its names."""
    units, groups = audit.task.units, sorted({one.group for one in results})
    measure = capital(audit.standard.words.share(audit.task.parity_rate))
    chart = figure(
        x=plain(f"{measure}, less that under the other groups{units.in_units}"),
        height=max(200, 70 + 34 * len(groups)),
        showlegend=False,
        margin_t=6,
    )
    for row, group in enumerate(groups):
        names = [one for one in results if one.group == group]
        chart.add_scatter(
            x=[units.scale * one.apart.measured for one in names],
            # Names with one result would hide each other.
            y=row + 0.6 * (np.arange(len(names)) * 0.618 % 1 - 0.5),
            mode="markers",
            marker={"color": colour(group), "symbol": symbol(group), "size": 7, "opacity": 0.75},
            text=[
                plain(f"{one.name}: {units.difference_text(one.apart)}, {one.cases:,} cases") for one in names
            ],
            hovertemplate="%{text}<extra></extra>",
        )
    chart.add_vline(0, line={"color": NEUTRAL, "width": 1})
    return chart.update_yaxes(
        tickvals=list(range(len(groups))),
        ticktext=[plain(audit.tally.names[group]) for group in groups],
        range=[len(groups) - 0.5, -0.5],
        showgrid=False,
        zeroline=False,
    )
