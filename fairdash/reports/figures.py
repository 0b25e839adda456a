"""Numbers as text, the same way everywhere."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any

import pandas as pd

from fairdash.metrics.criteria import Gap, HarmGap, RatioGap
from fairdash.metrics.rates import Estimate
from fairdash.units import UNDEFINED, WITHHELD, EstimateText, no_figure


def text_table(rows: Iterable[Any], columns: Sequence[str] | None = None) -> pd.DataFrame:
    """A table for reading. Its cells stay the objects that they are, so an estimate keeps its interval apart."""
    return pd.DataFrame(list(rows), columns=columns, dtype=object)


def head_count(people: float) -> str:
    """`1,204`. In a document, a count that is suppressed is NaN."""
    return WITHHELD if isnan(people) else f"{people:,.0f}"


def rate_text(rate: Estimate) -> EstimateText:
    """`25.0% (13.3 to 42.1)`, or for a mean `564.3 (550.1 to 578.5)`."""
    return rate.units.text(rate)


def number_text(figure: Estimate, form: str, limits_form: str | None = None) -> EstimateText:
    """A figure without units, and its limits, in these formats."""
    if figure.value is None:
        return no_figure(figure)
    low, high = (format(end, limits_form or form) for end in (figure.low, figure.high))
    return EstimateText(format(figure.value, form), f"{low} to {high}")


def ratio_text(ratio: Estimate) -> EstimateText:
    """`0.889 (0.61 to 1.00)`."""
    return number_text(ratio, ".3f", ".2f")


def gap_text(gap: Gap, *, ratio_word: str = "ratio ") -> EstimateText:
    """`17.0 points (15.8 to 18.2)`, or for four fifths `ratio 0.863 (0.81 to 0.92)`."""
    if gap.suppressed:
        return EstimateText(WITHHELD)
    if gap.gap is None or gap.low is None or gap.high is None:
        return EstimateText(UNDEFINED)
    match gap:
        case HarmGap():
            low, high = gap.ratio_limits
            interval = f"at least {low:,.2f}" if high is None else f"{low:,.2f} to {high:,.2f}"
            return EstimateText(
                "no ratio" if gap.ratio is None else f"{ratio_word}{gap.ratio:,.2f}", interval
            )
        case RatioGap():
            return EstimateText(f"{ratio_word}{gap.ratio:.3f}", f"{1 - gap.high:.2f} to {1 - gap.low:.2f}")
    return gap.units.gap_text(gap.gap, gap.low, gap.high, gap.tolerance)


def gap_with_verdict(gap: Gap) -> EstimateText:
    return gap_text(gap).followed_by(gap.verdict)


def gap_ends(gap: Gap) -> str:
    """What follows "the gap" after a sentence on the clearest pair: its own two groups, if they are others."""
    return "" if gap.clearest_is_widest else f" between “{gap.highest}” and “{gap.lowest}”"
