"""Charts of one figure across the groups."""

from collections.abc import Sequence

import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, SCALE, colour, figure, plain
from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.listing import standing
from fairdash.metrics.rates import Rate
from fairdash.prose import capital
from fairdash.units import OWN_UNITS, SHARES

_LEAST_AXIS = {SHARES: 0.05, OWN_UNITS: 0}


def rate_hover(name: str, rate: Rate) -> str:
    if rate.value is None:
        return f"{plain(name)}<br>Undefined: there is nobody to measure it on"
    text = rate.units.text(rate)
    return f"{plain(name)}<br>{text.figure} (95% interval {text.interval})<br>{rate.people_text}"


def group_labels(audit: Audit, *, mark_reference: bool = False) -> list[str]:
    """The groups' names for an axis, saying which stay out of the criteria."""

    def mark(group: GroupResult) -> str:
        if mark_reference and group is audit.reference:
            return " (reference)"
        return standing(group)

    return [plain(group.name) + mark(group) for group in audit.groups]


def rate_bars(names: Sequence[str], rates: Sequence[Rate], *, title: str) -> go.Figure:
    """One bar per group, in the groups' own order and colours, each with its interval."""
    labels = [plain(name) for name in names]
    values = [rate.value or 0 for rate in rates]
    ends = [rate.high or 0 for rate in rates]
    chart = figure(x=f"{plain(title)}, with its 95% interval", height=max(190, 80 + 30 * len(names)))
    chart.add_bar(
        y=labels,
        x=values,
        orientation="h",
        marker_opacity=0.8,
        marker_color=[colour(index) for index in range(len(names))],
        error_x={
            "array": [end - value for end, value in zip(ends, values, strict=True)],
            "arrayminus": [value - (rate.low or 0) for rate, value in zip(rates, values, strict=True)],
            "color": NEUTRAL,
        },
        hovertext=list(map(rate_hover, names, rates)),
        hoverinfo="text",
    )
    units, ends = rates[0].units, [max(end, 0) for end in ends]
    text = [f"  {units.text(rate).figure}" for rate in rates]
    lowest = min(0, *(rate.low or 0 for rate in rates))
    highest = max(*ends, _LEAST_AXIS[units])
    margin = 0.14 * (highest - lowest) or 1
    axis = {"tickformat": units.tick_format, "range": [lowest and lowest - margin / 4, highest + margin]}
    chart.add_scatter(
        y=labels,
        x=ends,
        text=text,
        mode="text",
        cliponaxis=False,
        textposition="middle right",
        textfont_size=14,
        hoverinfo="skip",
    )
    return chart.update_layout(
        showlegend=False,
        margin_t=6,
        xaxis={**axis, "showgrid": True},
        yaxis={"type": "category", "autorange": "reversed", "showgrid": False, "tickfont_size": 14},
    )


def rate_by_group(audit: Audit, rate: str, drawn: Sequence[int] | None = None, whose: str = "") -> go.Figure:
    """Groups that stay out of the criteria are drawn faint, and run off the edge rather than squeeze the rest."""
    drawn = range(len(audit.groups)) if drawn is None else drawn
    groups, names = [audit.groups[at] for at in drawn], group_labels(audit)
    title = capital(audit.standard.words.share(rate)) + whose
    if len(drawn) < len(names):
        title += f" (for {len(drawn)} of the {len(names)} groups)"
    chart = rate_bars([group.name for group in groups], [group.rates[rate] for group in groups], title=title)
    chart.data[0].marker.update(
        color=list(map(colour, drawn)), opacity=[0.8 if group.counted else 0.3 for group in groups]
    )
    chart.update_traces(y=[names[at] for at in drawn]).update_yaxes(dtick=1)
    counted = [group.rates[rate] for group in groups if group.counted]
    start, end = chart.layout.xaxis.range
    if audit.task.units != OWN_UNITS:
        edge = min(max(2 * max((one.high or 0 for one in counted), default=1), 0.05), end / 1.14)
    elif counted and len(counted) < len(groups):
        ends = [0, *(group.rates[rate].value or 0 for group in groups)]
        ends += [limit or 0 for one in counted for limit in (one.low, one.high)]
        start, edge = max(start, 1.14 * min(ends)), max(*ends, -0.2 * min(ends)) or 1
    else:
        return chart
    labels = chart.data[1]
    labels.textposition = ["top right" if end > edge + 1e-9 else "middle right" for end in labels.x]
    labels.x = [min(end, edge) for end in labels.x]
    return chart.update_xaxes(range=[start, 1.14 * edge])


def heat_map(audit: Audit, rate: str) -> go.Figure:
    """A rate for each crossing of two attributes. Colour is withheld where there are too few people."""

    def named(column: str, value: str | None) -> str:
        return plain(audit.tally.naming.given_to_value(column, value) or value or "(missing)")

    cells = {tuple(map(named, audit.tally.columns, g.key)): g for g in audit.groups}
    rows, columns = (list(dict.fromkeys(key[axis] for key in cells)) for axis in (0, 1))
    grid = [[cells.get((row, across)) for across in columns] for row in rows]

    small, column = audit.standard.min_group, audit.standard.words.column

    def text(found: Rate) -> str:
        if found.value is None:
            return "undefined"
        few = f", only {found.of:,.0f}" if found.of < small else ""
        text = found.units.text(found)
        return f"{text.figure}<br>({text.interval}{few})"

    chart = figure(
        x=plain(column(audit.tally.columns[1])),
        y=plain(column(audit.tally.columns[0])),
        height=130 + 50 * len(rows),
    )
    shades = [
        [g.rates[rate].value if g and g.counted and g.rates[rate].of >= small else None for g in row]
        for row in grid
    ]
    chart.add_heatmap(
        x=columns,
        y=rows,
        z=shades,
        text=[[text(g.rates[rate]) if g else "nobody" for g in row] for row in grid],
        texttemplate="%{text}",
        hovertext=[[rate_hover(g.name, g.rates[rate]) if g else "Nobody" for g in row] for row in grid],
        hoverinfo="text",
        colorscale=list(SCALE),
        colorbar={
            "tickformat": audit.task.units.tick_format,
            "title": {"text": plain(audit.standard.words.title(rate)), "side": "right"},
        },
        xgap=2,
        ygap=2,
    )
    axis = {"type": "category", "showgrid": False}
    return chart.update_layout(xaxis=axis, yaxis={**axis, "autorange": "reversed"})
