"""Numbers as text, the same way everywhere."""

from math import isnan

from fairdash.metrics.criteria import AmountGap, Gap, HarmGap, RatioGap
from fairdash.metrics.rates import Estimate, Mean
from fairdash.metrics.units import (
    UNDEFINED,
    WITHHELD,
    amount,
    amount_text,
    amounts,
    mean_text,
    no_figure,
    percent,
    share_decimals,
)


def head_count(people: float) -> str:
    """`1,204`. In a document, a count that is suppressed is NaN."""
    return WITHHELD if isnan(people) else f"{people:,.0f}"


def points(gap: float | None) -> str:
    return UNDEFINED if gap is None else f"{100 * gap:.1f} points"


def value_text(rate: Estimate) -> str:
    """A rate or a mean without its interval."""
    return mean_text(rate) if isinstance(rate, Mean) else percent(rate.value)


def tolerance_text(tolerance: float, *, numeric: bool) -> str:
    return amount(tolerance) if numeric else f"{100 * tolerance:g} points"


def rate_text(rate: Estimate) -> str:
    """`25.0% (13.3 to 42.1)`, or for a mean as `amount_text`."""
    if isinstance(rate, Mean):
        return amount_text(rate)
    if rate.value is None or rate.low is None or rate.high is None:
        return no_figure(rate)
    low, high = (f"{100 * end:.{share_decimals(rate.value)}f}" for end in (rate.low, rate.high))
    return f"{percent(rate.value)} ({low} to {high})"


def ratio_text(ratio: Estimate) -> str:
    """`0.889 (0.61 to 1.00)`."""
    return (
        no_figure(ratio)
        if ratio.value is None
        else f"{ratio.value:.3f} ({ratio.low:.2f} to {ratio.high:.2f})"
    )


def signed_text(figure: Estimate) -> str:
    """`+0.30 (+0.28 to +0.33)`."""
    return (
        no_figure(figure)
        if figure.value is None
        else f"{figure.value:+.2f} ({figure.low:+.2f} to {figure.high:+.2f})"
    )


def difference_text(difference: Estimate, *, numeric: bool = False) -> str:
    """`-6.3 points (-6.9 to -5.7)`."""
    if numeric:
        return amount_text(difference, "+")
    if difference.value is None or difference.low is None or difference.high is None:
        return no_figure(difference)
    return (
        f"{100 * difference.value:+.1f} points ({100 * difference.low:+.1f} to {100 * difference.high:+.1f})"
    )


def gap_figure(gap: Gap) -> str:
    """`17.0 points`, or for four fifths `ratio 0.863`."""
    if gap.suppressed:
        return WITHHELD
    if isinstance(gap, AmountGap):
        return _gap_amounts(gap)[0]
    if isinstance(gap, HarmGap) and gap.gap is not None:
        return "no ratio" if gap.ratio is None else f"ratio {gap.ratio:,.2f}"
    return (
        f"ratio {gap.ratio:.3f}" if isinstance(gap, RatioGap) and gap.ratio is not None else points(gap.gap)
    )


def gap_interval(gap: Gap) -> str:
    if gap.low is None or gap.high is None:
        return UNDEFINED
    if isinstance(gap, AmountGap):
        return " to ".join(_gap_amounts(gap)[1:])
    if isinstance(gap, HarmGap):
        low, high = gap.ratio_limits
        return f"at least {low:,.2f}" if high is None else f"{low:,.2f} to {high:,.2f}"
    if isinstance(gap, RatioGap):
        return f"{1 - gap.high:.2f} to {1 - gap.low:.2f}"
    return f"{100 * gap.low:.1f} to {100 * gap.high:.1f}"


def _gap_amounts(gap: Gap) -> list[str]:
    """A wide interval must not round the gap away, since it is read against the tolerance."""
    return amounts(gap.gap or 0, gap.low or 0, gap.high or 0, detail=max(gap.gap or 0, gap.tolerance))


def gap_ends(gap: Gap) -> str:
    """What follows "the gap" after a sentence on the clearest pair: its own two groups, if they are others."""
    return "" if gap.clearest_is_widest else f" between “{gap.highest}” and “{gap.lowest}”"


def gap_text(gap: Gap) -> str:
    """`17.0 points (15.8 to 18.2)`."""
    return gap_figure(gap) if gap.gap is None else f"{gap_figure(gap)} ({gap_interval(gap)})"
