"""A waterfall: from the reference group's figure, through each part of the gap, to the group's."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from fairdash.charts.theme import MARK, NEUTRAL, colour, figure, plain
from fairdash.diagnosis.causes.waterfall import Waterfall
from fairdash.metrics.rates import Estimate, Rate
from fairdash.prose import counted
from fairdash.units import Units

MOST_BARS = 12


@dataclass(frozen=True)
class Step:
    """A row of a waterfall: a bar from `start` to `end`, whose interval is drawn around that end.

    A group's own figure is a point, and has no `start`. A `column` is named as the table spells it.
    """

    name: str
    start: float | None
    end: float
    low: float
    high: float
    label: str
    colour: str
    column: str | None = None


def steps_of(found: Waterfall, *, most: int = MOST_BARS) -> tuple[Step, ...]:
    """Where there are over `most` parts, the smallest are one bar, which has no interval."""
    units, parts = found.units, found.parts
    shown = parts if len(parts) <= most else parts[: most - 1]
    steps = [_point(found.reference, found.start, found.subject.reference)]

    def add(name: str, size: Estimate, label: str, ink: str, column: str | None = None) -> None:
        start = steps[-1].end
        end, low, high = (start + number for number in size.with_limits)
        steps.append(Step(name, start, end, low, high, label, ink, column))

    for part in shown:
        add(part.title, part.size, units.difference_text(part.size), MARK, part.name)
    if rest := parts[len(shown) :]:
        total = sum(part.size.measured for part in rest)
        together = Estimate(total, total, total)
        add(counted(len(rest), "other part"), together, units.difference_text(together).figure, MARK)
    if found.has_unexplained:
        add("Unexplained", found.unexplained, units.difference_text(found.unexplained), NEUTRAL)
    return *steps, _point(found.group, found.end, found.subject.group)


def _point(name: str, rate: Rate, group: int) -> Step:
    return Step(name, None, *rate.with_limits, rate.units.text(rate), colour(group))


def span_of(steps: Sequence[Step]) -> tuple[float, float]:
    """An axis that holds every step and interval, with a margin."""
    low, high = min(step.low for step in steps), max(step.high for step in steps)
    margin = (high - low) / 20 or 0.01
    return low - margin, high + margin


def waterfall_chart(
    steps: Sequence[Step], units: Units, title: str, *, span: tuple[float, float] | None = None
) -> go.Figure:
    """Each bar carries its column, for a click. Its figure stands at the right."""
    chart = figure(
        x=plain(title), height=max(70 + 25 * len(steps), 240), showlegend=False, margin_t=6, dragmode=False
    )
    bars = [(row, step, step.start) for row, step in enumerate(steps) if step.start is not None]
    chart.add_bar(
        y=[row for row, _, _ in bars],
        x=[step.end - start for _, step, start in bars],
        base=[start for _, _, start in bars],
        orientation="h",
        width=0.7,
        marker={"color": [step.colour for _, step, _ in bars], "opacity": 0.7},
        unselected={"marker": {"opacity": 0.7}},
        customdata=[[step.column] for _, step, _ in bars],
        hoverinfo="none",
    )
    chart.add_scatter(
        y=list(range(len(steps))),
        x=[step.end for step in steps],
        mode="markers",
        marker={
            "color": [step.colour for step in steps],
            "size": [13 if step.start is None else 2 for step in steps],
            "opacity": 1,
        },
        unselected={"marker": {"opacity": 1}},
        error_x={
            "array": [step.high - step.end for step in steps],
            "arrayminus": [step.end - step.low for step in steps],
            "color": NEUTRAL,
            "thickness": 1.2,
            "width": 2,
        },
        customdata=[[step.column] for step in steps],
        hovertext=[f"{plain(step.name)}<br>{step.label}" for step in steps],
        hoverinfo="text",
    )
    for row, step in enumerate(steps[:-1]):
        line = {"color": NEUTRAL, "width": 1, "dash": "dot"}
        chart.add_shape(type="line", x0=step.end, x1=step.end, y0=row, y1=row + 1, line=line, layer="below")
    for row, step in enumerate(steps):
        chart.add_annotation(
            x=1, xref="paper", xanchor="left", y=row, text=step.label, showarrow=False, xshift=4
        )
    names = [plain(step.name) if step.start is not None else f"<b>{plain(step.name)}</b>" for step in steps]
    return chart.update_layout(
        margin_r=12 + 6 * max(len(step.label) for step in steps),
        xaxis={
            "range": span or span_of(steps),
            "tickformat": units.tick_format,
            "showgrid": True,
            "zeroline": False,
        },
        yaxis={
            "tickvals": list(range(len(steps))),
            "ticktext": names,
            "range": [len(steps) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
    )
