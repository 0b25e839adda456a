"""The system in use and its alternatives, on one chart of accuracy against gap."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from fairdash.analysis.comparison import Comparison
from fairdash.analysis.search_log import AttributeUse
from fairdash.charts.theme import NEUTRAL, figure, plain
from fairdash.criteria import Criterion, ratio_name
from fairdash.metrics.audit import Audit

# None of these is among the first groups' colours, so that a kind of alternative is not taken for a group.
_LOOKS = {
    AttributeUse.NEITHER: ("Neither reads nor infers the attribute", "#999933", "circle"),
    AttributeUse.INFERS: ("Infers it", "#8877DD", "diamond"),
    AttributeUse.READS: ("Reads it", "#D55E00", "triangle-up"),
}


def accuracy_against_gap(
    comparison: Comparison,
    criterion: Criterion,
    uses: Mapping[str, AttributeUse],
    *,
    shown: str | None = None,
    max_gap: float | None = None,
) -> go.Figure:
    """A point per candidate, with its name as custom data. The baseline and `shown` have their 95% intervals."""
    by_ratio = criterion.definition.compared_by == "ratio"
    ratio = plain(ratio_name(comparison.baseline.audit.chosen_reference))
    across = f"How far the {ratio} is below 1" if by_ratio else f"Gap in {criterion.words}"
    chart, in_use = figure(x=f"{across}, in points", y="Accuracy", height=340), comparison.baseline.audit
    audits = {effect.candidate.name: effect.after for effect in comparison.effects}
    for use, (title, colour, symbol) in _LOOKS.items():
        some = {name: audit for name, audit in audits.items() if uses[name] == use}
        marker = {"size": [15 if name == shown else 10 for name in some], "color": colour, "symbol": symbol}
        if some:
            chart.add_scatter(name=title, marker=marker, customdata=list(some), **_points(some, criterion))
        if shown in some:
            _single_out(chart, shown, some[shown], criterion, {"color": colour, "size": 0.1})
    _single_out(chart, "In use", in_use, criterion, {"color": NEUTRAL, "size": 13, "symbol": "square"})
    limit = 100 * (in_use.criteria[criterion].tolerance if max_gap is None else max_gap)
    label = " Tolerance" if max_gap is None else " Allowed gap"
    line = {"color": NEUTRAL, "dash": "dot"}
    chart.add_vline(limit, line=line, annotation_text=label, annotation_position="bottom right")
    gaps = [audit.criteria[criterion].gap for audit in audits.values()]
    ends = [audit.criteria[criterion].high for audit in (in_use, audits.get(shown or "", in_use))]
    widest = max(1.6 * limit, 1, *(100 * (gap or 0) for gap in (*gaps, *ends)))
    return chart.update_layout(
        showlegend=True, xaxis={"range": [-0.02 * widest, 1.08 * widest]}, yaxis={"tickformat": ".1%"}
    )


def _points(audits: Mapping[str, Audit], criterion: Criterion) -> dict[str, Any]:
    """A point whose gap is undefined is left without a place."""
    x, y, texts = [], [], []
    for name, audit in audits.items():
        gap, accuracy = audit.criteria[criterion], audit.overall["accuracy"]
        x.append(None if gap.gap is None else 100 * gap.gap)
        y.append(accuracy.value)
        texts.append(
            f"{plain(name)}<br>Accuracy {accuracy.value:.1%} ({accuracy.low:.1%} to {accuracy.high:.1%}): "
            f"{accuracy.hits:,.0f} of {accuracy.of:,.0f} people<br>"
            f"Gap {100 * (gap.gap or 0):.1f} points ({100 * (gap.low or 0):.1f} to {100 * (gap.high or 0):.1f})"
        )
    return {"x": x, "y": y, "mode": "markers", "hovertext": texts, "hoverinfo": "text"}


def _single_out(
    chart: go.Figure, name: str, audit: Audit, criterion: Criterion, marker: dict[str, Any]
) -> None:
    gap, accuracy = audit.criteria[criterion], audit.overall["accuracy"]
    if gap.gap is None:
        return

    def whisker(*limits: float | None, scale: float) -> dict[str, Any]:
        low, value, high = (scale * (limit or 0) for limit in limits)
        return {
            "array": [high - value],
            "arrayminus": [value - low],
            "thickness": 1.5,
            "color": marker["color"],
        }

    chart.add_scatter(
        marker=marker,
        showlegend=False,
        error_x=whisker(gap.low, gap.gap, gap.high, scale=100),
        error_y=whisker(accuracy.low, accuracy.value, accuracy.high, scale=1),
        **_points({name: audit}, criterion),
    )
    label = plain(name if len(name) <= 40 else f"{name[:39]}…")
    chart.add_annotation(
        x=100 * gap.gap,
        y=accuracy.high,
        text=f"<b>{label}</b>",
        showarrow=False,
        xanchor="left",
        xshift=-8,
        yshift=10,
    )
