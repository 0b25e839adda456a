"""Candidates against the baseline: where they lie on the trade-off, and who gains and loses."""

from collections.abc import Mapping
from math import isfinite

import plotly.graph_objects as go

from fairdash.analysis.comparison import Effect
from fairdash.charts.theme import NEUTRAL, colour, figure, plain
from fairdash.policy import Rule, threshold_text


def gains_and_losses(effect: Effect, *, height: int = 320) -> go.Figure:
    """A bar to each side for every group, in its colour. Losses are hatched and point left."""
    groups, people = effect.groups, effect.after.standard.words.people
    chart = figure(x=plain(f"← {people} who lose      {people} who gain →"), height=height, barmode="overlay")
    for verb, sign, counts in (
        ("lose", -1, [g.lost for g in groups]),
        ("gain", 1, [g.gained for g in groups]),
    ):
        chart.add_bar(
            y=[plain(group.group) for group in groups],
            x=[sign * count for count in counts],
            orientation="h",
            marker={
                "color": [colour(at) for at in range(len(groups))],
                "pattern_shape": "/" if sign < 0 else "",
            },
            text=[f"{count:,.0f} {verb}" if count >= 0.5 else "" for count in counts],
            textposition="outside",
            cliponaxis=False,
            hovertext=[
                f"{count:,.0f} of {g.people:,.0f} {verb}" for count, g in zip(counts, groups, strict=True)
            ],
            hoverinfo="text",
        )
    reach = 1.3 * max(1, *(max(group.gained, group.lost) for group in groups))
    return chart.update_layout(
        showlegend=False,
        xaxis={
            "range": [-reach, reach],
            "showticklabels": False,
            "showgrid": False,
            "zerolinecolor": NEUTRAL,
            "zeroline": True,
        },
        yaxis={"autorange": "reversed", "type": "category", "showgrid": False},
    )


def thresholds_by_group(rules: Mapping[str, Rule]) -> go.Figure:
    """A mark for each threshold, labelled with its chance under a lottery. An infinite one is named instead."""
    chart = figure(x="Lowest score selected", height=110 + 45 * len(rules), showlegend=False)
    rows = []
    for group, (name, rule) in enumerate(rules.items()):
        drawn = [
            (cut, chance) for cut, chance in zip(rule.thresholds, rule.chances, strict=True) if isfinite(cut)
        ]
        ends = "".join(f", or {threshold_text(cut)}" for cut in rule.thresholds if not isfinite(cut))
        rows.append(plain(name) + (ends if drawn else ends.replace(", or", ":", 1)))
        chart.add_scatter(
            x=[cut for cut, _ in drawn],
            y=rows[-1:] * len(drawn),
            text=[f"{chance:.0%}" if rule.randomized else "" for _, chance in drawn],
            mode="markers+text",
            textposition="top center",
            marker={"color": colour(group), "size": 12},
            hoverinfo="x+y",
        )
    return chart.update_yaxes(type="category", categoryarray=rows, range=[len(rows) - 0.5, -0.5])
