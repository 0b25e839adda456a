"""The brief's chart: what each size of gap allows at best, with the system in use and the options on it."""

from dataclasses import replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Comparison, price_utility
from fairdash.charts.theme import NEUTRAL, colour
from fairdash.criteria import Criterion
from fairdash.reports.blocks import Mark, TradeOff
from fairdash.reports.comparison import value_text
from fairdash.reports.drawing.scene import Plain, point
from fairdash.reports.drawing.shown import ThresholdControlData
from fairdash.reports.drawing.trade_off import IN_USE, line
from fairdash.reports.price import measure_title


def trade_off_chart(analysis: Analysis, options: Comparison, criterion: Criterion) -> TradeOff | None:
    """All on the comparison's people. None where there would be a single point."""
    today, before = analysis.trying(None), options.baseline.audit
    measure = price_utility(today)
    shown = replace(ThresholdControlData.of(today, today.baseline), whole=before)

    def place(found: Plain) -> tuple[float, float]:
        return 100 * (found["gaps"][criterion] or 0), measure.of_cells(np.array(found["cells"]))

    curve = tuple(map(place, line(today, shown, criterion))) if today.has_scores else ()
    audits = {IN_USE: before, **{effect.candidate.name: effect.after for effect in options.effects}}
    marks = tuple(
        Mark(name, *place(point(audit, measure, without_small=True)), colour(at - 1) if at else NEUTRAL)
        for at, (name, audit) in enumerate(audits.items())
    )
    if len(curve) + len(marks) < 3 and not options.effects:
        return None
    values = [value for _, value in curve] + [mark.value for mark in marks]
    small = (
        ", without small groups" if any(one.criteria[criterion].exceptions for one in audits.values()) else ""
    )
    return TradeOff(
        measure_title(measure, before.standard.words),
        f"gap in {criterion.words}{small}",
        curve,
        marks,
        tolerance=100 * before.tolerance,
        ends={value: value_text(measure, value) for value in (min(values), max(values))},
    )
