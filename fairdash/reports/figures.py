"""Numbers as text, the same way everywhere."""

from fairdash.metrics.criteria import Gap
from fairdash.metrics.rates import Estimate

UNDEFINED = "undefined"


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{share:.1%}"


def points(gap: float | None) -> str:
    return UNDEFINED if gap is None else f"{100 * gap:.1f} points"


def rate_text(rate: Estimate) -> str:
    """`25.0% (13.3 to 42.1)`."""
    if rate.value is None or rate.low is None or rate.high is None:
        return UNDEFINED
    return f"{rate.value:.1%} ({100 * rate.low:.1f} to {100 * rate.high:.1f})"


def ratio_text(ratio: Estimate) -> str:
    """`0.889 (0.61 to 1.00)`."""
    return UNDEFINED if ratio.value is None else f"{ratio.value:.3f} ({ratio.low:.2f} to {ratio.high:.2f})"


def gap_interval(gap: Gap) -> str:
    return (
        UNDEFINED if gap.low is None or gap.high is None else f"{100 * gap.low:.1f} to {100 * gap.high:.1f}"
    )


def gap_text(gap: Gap) -> str:
    """`17.0 points (15.8 to 18.2)`."""
    return UNDEFINED if gap.gap is None else f"{points(gap.gap)} ({gap_interval(gap)})"
