"""The system in use and its alternatives, on one chart of price against gap."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from fairdash.analysis.comparison import Comparison, Effect
from fairdash.analysis.judging import Judged
from fairdash.charts.theme import NEUTRAL, figure, plain
from fairdash.criteria import Criterion, ratio_name
from fairdash.data.wording import Phrases
from fairdash.goal import AttributeUse, Goal
from fairdash.prose import capital

# None of these is among the first groups' colours, so that a kind of alternative is not taken for a group.
_LOOKS = {
    AttributeUse.NEITHER: ("Neither reads nor infers the attribute", "#999933", "circle"),
    AttributeUse.INFERS: ("Infers it", "#8877DD", "diamond"),
    AttributeUse.READS: ("Reads it", "#D55E00", "triangle-up"),
}


_OTHER_VOLUME = 0.05
"""A candidate is drawn hollow if it selects this share more or fewer people than the system in use."""


def price_axis(words: Phrases, *, same_rate: bool) -> tuple[str, str]:
    """The rate in which a price is drawn, and its title."""
    if same_rate:
        return "true_positive_rate", plain(f"Found, of those {words.who_did}")
    return "accuracy", "Accuracy"


def price_against_gap(
    comparison: Comparison, goal: Goal, *, shown: str | None = None, aimed: bool = False
) -> go.Figure:
    """A point per candidate, with its name as custom data. The baseline and `shown` have their 95% intervals.

    The line is at the goal's gap if that was `aimed` at, and otherwise at the tolerance.
    """
    criterion, in_use = goal.criterion, comparison.baseline.audit
    ratio = plain(ratio_name(in_use.chosen_reference))
    across = f"How far the {ratio} is below 1" if goal.by_ratio else f"Gap in {criterion.words}"
    rate, title = price_axis(in_use.standard.words, same_rate=goal.same_rate)
    chart = figure(x=f"{across}, in points", y=title, height=340)
    singled_out: list[tuple[str, Judged, dict[str, Any]]] = [
        ("In use", comparison.baseline, {"color": NEUTRAL, "size": 13, "symbol": "square"})
    ]
    for use, (kind, colour, symbol) in _LOOKS.items():
        some = {effect.candidate.name: effect for effect in comparison.effects if effect.use == use}
        if not some:
            continue
        marker: dict[str, Any] = {
            "size": [15 if name == shown else 10 for name in some],
            "color": colour,
            "symbol": [f"{symbol}-open" if _moves_volume(effect) else symbol for effect in some.values()],
        }
        sides = {name: effect.new for name, effect in some.items()}
        chart.add_scatter(name=kind, marker=marker, customdata=list(some), **_points(sides, criterion, rate))
        if shown in some:
            singled_out.append((shown, sides[shown], {"color": colour, "size": 0.1}))
    for name, judged, marker in singled_out:
        _single_out(chart, name, judged, criterion, rate, marker)
    limit = 100 * (goal.max_gap if aimed else in_use.criteria[criterion].tolerance)
    line, label = {"color": NEUTRAL, "dash": "dot"}, " Allowed gap" if aimed else " Tolerance"
    chart.add_vline(limit, line=line, annotation_text=label, annotation_position="bottom right")
    gaps = [effect.after.criteria[criterion].gap for effect in comparison.effects]
    ends = [judged.audit.criteria[criterion].high for _, judged, _ in singled_out]
    widest = max(1.6 * limit, 1, *(100 * gap for gap in (*gaps, *ends) if gap is not None))
    return chart.update_layout(
        showlegend=True, xaxis={"range": [-0.02 * widest, 1.08 * widest]}, yaxis={"tickformat": ".1%"}
    )


def _moves_volume(effect: Effect) -> bool:
    return abs(effect.new.selected - effect.old.selected) > _OTHER_VOLUME * effect.old.selected


def _points(sides: Mapping[str, Judged], criterion: Criterion, rate: str) -> dict[str, Any]:
    """A point whose gap is undefined is left without a place."""
    x, y, texts = [], [], []
    for name, judged in sides.items():
        gap, price, words = (
            judged.audit.criteria[criterion],
            judged.audit.overall[rate],
            judged.standard.words,
        )
        x.append(None if gap.gap is None else 100 * gap.gap)
        y.append(price.value)
        texts.append(
            f"{plain(name)}<br>{plain(capital(words.share(rate)))}: {price.value:.1%} ({price.low:.1%} to "
            f"{price.high:.1%}), {price.hits:,.0f} of {price.of:,.0f}<br>"
            f"Gap {100 * (gap.gap or 0):.1f} points ({100 * (gap.low or 0):.1f} to {100 * (gap.high or 0):.1f})<br>"
            f"{judged.selected:,.0f} {plain(words.selected)} in all"
        )
    return {"x": x, "y": y, "mode": "markers", "hovertext": texts, "hoverinfo": "text"}


def _single_out(
    chart: go.Figure, name: str, judged: Judged, criterion: Criterion, rate: str, marker: dict[str, Any]
) -> None:
    gap, price = judged.audit.criteria[criterion], judged.audit.overall[rate]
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
        error_y=whisker(price.low, price.value, price.high, scale=1),
        **_points({name: judged}, criterion, rate),
    )
    label = plain(name if len(name) <= 40 else f"{name[:39]}…")
    chart.add_annotation(
        x=100 * gap.gap,
        y=price.high,
        text=f"<b>{label}</b>",
        showarrow=False,
        xanchor="left",
        xshift=-8,
        yshift=10,
    )
