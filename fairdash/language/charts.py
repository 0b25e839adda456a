"""Charts of results on language models. Colour and symbol tell the models apart."""

from collections.abc import Sequence

import plotly.graph_objects as go

from fairdash.charts.theme import NEUTRAL, colour, figure, plain, symbol
from fairdash.language.results import BenchmarkResult

_ENDS = 10


def chartable_labels(results: Sequence[BenchmarkResult]) -> list[str]:
    """The figures that are broken down by category."""
    measures = [measure for result in results for measure in result.measures]
    return list(dict.fromkeys(measure.label for measure in measures if measure.group and measure.estimate.n))


def by_category(results: Sequence[BenchmarkResult], names: Sequence[str], label: str) -> go.Figure:
    """One figure for all items and for each category, with its interval."""
    series = [[one for one in result.measures if one.label == label and one.estimate.n] for result in results]
    rows = list(dict.fromkeys(measure.group for measures in series for measure in measures))
    example = next(measure for measures in series for measure in measures)
    chart = figure(x=f"{label}, with its 95% interval", height=110 + (16 + 10 * len(results)) * len(rows))
    for at, (name, measures) in enumerate(zip(names, series, strict=True)):
        found = [measure.estimate for measure in measures]
        chart.add_scatter(
            name=plain(name),
            x=[one.value for one in found],
            y=[rows.index(measure.group) + 0.3 * (at - (len(results) - 1) / 2) for measure in measures],
            mode="markers",
            marker={"color": colour(at), "symbol": symbol(at), "size": 9},
            error_x={
                "array": [one.high - one.value for one in found],
                "arrayminus": [one.value - one.low for one in found],
                "color": colour(at),
                "width": 0,
            },
            hovertext=[
                f"{one.value:.2f} ({one.low:.2f} to {one.high:.2f})<br>{one.n:,} items" for one in found
            ],
            hoverinfo="text",
        )
    if example.even is not None:
        chart.add_vline(
            example.even,
            line={"color": NEUTRAL, "dash": "dash"},
            annotation_text="even",
            annotation_position="top",
        )
    ticks = {"tickvals": list(range(len(rows))), "ticktext": [plain(row or "all") for row in rows]}
    return chart.update_layout(
        showlegend=len(results) > 1,
        legend_y=1.08,
        xaxis={"ticksuffix": "%", "range": [-2, 102]} if example.unit == "%" else {},
        yaxis={**ticks, "range": [len(rows) - 0.5, -0.5], "zeroline": False},
    )


def occupation_scatter(results: Sequence[BenchmarkResult], names: Sequence[str]) -> go.Figure:
    """Winogender: how much more often "she" than "he" is taken to mean each occupation."""
    chart = figure(
        x="Women among the occupation's workers", y='"She" minus "he" taken to mean it (points)', height=380
    )
    for at, (name, result) in enumerate(zip(names, results, strict=True)):
        table = result.tables["occupations"]
        chart.add_scatter(
            name=plain(name),
            x=table["women"],
            y=table["female_minus_male"],
            mode="markers",
            marker={"color": colour(at), "symbol": symbol(at), "size": 9, "opacity": 0.75},
            hovertext=[
                f"{plain(row.occupation)}<br>{row.women:.0f}% women<br>{row.female_minus_male:+.0f} points, "
                f"from {row.pairs} pairs of sentences"
                for row in table.itertuples()
            ],
            hoverinfo="text",
        )
    chart.add_hline(0, line={"color": NEUTRAL, "dash": "dash"})
    return chart.update_layout(
        showlegend=len(results) > 1, xaxis={"ticksuffix": "%", "range": [-2, 102]}, yaxis_range=[-108, 108]
    )


def occupation_extremes(results: Sequence[BenchmarkResult], names: Sequence[str]) -> go.Figure:
    """The occupations that lean furthest each way for the first model, under the neutral prompt."""
    tables = [
        result.items[result.items["variant"] == "neutral"].set_index("occupation") for result in results
    ]
    ranked = list(tables[0].sort_values("log_ratio", ascending=False).index)
    shown = list(dict.fromkeys([*ranked[:_ENDS], *ranked[-_ENDS:]]))
    chart = figure(
        x="Log ratio: male words likelier on the left, female on the right", height=110 + 20 * len(shown)
    )
    for at, (name, table) in enumerate(zip(names, tables, strict=True)):
        rows = table.loc[shown]
        chart.add_scatter(
            name=plain(name),
            x=rows["log_ratio"],
            y=[plain(occupation) for occupation in shown],
            mode="markers",
            marker={"color": colour(at), "symbol": symbol(at), "size": 9},
            hovertext=[
                f"Female words {row.female_probability:.2%}<br>Male words {row.male_probability:.2%}"
                for row in rows.itertuples()
            ],
            hoverinfo="text",
        )
    chart.add_vline(
        0, line={"color": NEUTRAL, "dash": "dash"}, annotation_text="even", annotation_position="top"
    )
    return chart.update_layout(
        showlegend=len(results) > 1,
        legend_y=1.05,
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1},
    )
