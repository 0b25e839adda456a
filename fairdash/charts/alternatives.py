"""The system in use and its alternatives, on one chart of price against gap."""

from dataclasses import replace

import plotly.graph_objects as go

from fairdash.analysis.comparison import Comparison
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.charts.theme import plain
from fairdash.charts.trade_off import TradeOffPoint, price_axis, trade_off
from fairdash.criteria import Criterion, ratio_name
from fairdash.goal import AttributeUse, Goal
from fairdash.prose import capital

# None of these is among the first groups' colours, so that a kind of alternative is not taken for a group.
_LOOKS = {
    AttributeUse.NEITHER: ("Neither reads nor infers the attribute", "#999933", "circle"),
    AttributeUse.INFERS: ("Infers it", "#8877DD", "diamond"),
    AttributeUse.READS: ("Reads it", "#D55E00", "triangle-up"),
}


def price_against_gap(
    comparison: Comparison, goal: Goal, *, shown: str | None = None, aimed: bool = False
) -> go.Figure:
    """A point per candidate, with its name as custom data. The baseline and `shown` have their 95% intervals.

    The shading ends at the goal's gap if that was `aimed` at, and otherwise at the tolerance.
    """
    criterion, in_use = goal.criterion, comparison.baseline.audit
    ratio = plain(ratio_name(in_use.chosen_reference))
    across = f"How far the {ratio} is below 1" if goal.by_ratio else f"Gap in {criterion.words}"
    rate, title = price_axis(in_use.standard.words, same_rate=goal.same_rate)
    points = []
    for use, (kind, colour, symbol) in _LOOKS.items():
        for effect in (one for one in comparison.effects if one.use == use):
            name = effect.candidate.name
            if point := _point(name, effect.new, criterion, rate, singled_out=name == shown):
                mark = f"{symbol}-open" if effect.moves_volume else symbol
                points.append(replace(point, kind=kind, colour=colour, symbol=mark))
    if point := _point("In use", comparison.baseline, criterion, rate, singled_out=True):
        points.append(replace(point, symbol="square", size=13))
    limit, limit_name = in_use.criteria[criterion].tolerance, "Tolerance"
    if aimed:
        limit, limit_name = goal.max_gap, "Allowed gap"
    return trade_off(points, x=across, y=title, limit=100 * limit, limit_name=limit_name)


def _point(
    name: str, judged: CandidateEvaluation, criterion: Criterion, rate: str, *, singled_out: bool
) -> TradeOffPoint | None:
    """None where the gap or the price is undefined."""
    gap, price, words = judged.audit.criteria[criterion], judged.audit.overall[rate], judged.standard.words
    if gap.gap is None or gap.low is None or gap.high is None:
        return None
    if price.value is None or price.low is None or price.high is None:
        return None
    hover = (
        f"{plain(name)}<br>{plain(capital(words.share(rate)))}: {price.units.text(price)}, {price.people_text}<br>"
        f"Gap {100 * gap.gap:.1f} points ({100 * gap.low:.1f} to {100 * gap.high:.1f})<br>"
        f"{judged.selected:,.0f} {plain(words.selected)} in all"
    )
    point = TradeOffPoint(name=name, gap=100 * gap.gap, value=price.value, hover=hover, size=10)
    if not singled_out:
        return point
    return replace(
        point,
        label=f"<b>{plain(name if len(name) <= 40 else name[:39] + '…')}</b>",
        size=15,
        gap_limits=(100 * gap.low, 100 * gap.high),
        value_limits=(price.low, price.high),
    )
