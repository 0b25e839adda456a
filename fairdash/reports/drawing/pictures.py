"""Small pictures as HTML. Each is one element that pictures.css draws, here and in the drag control."""

from collections.abc import Iterable
from math import ceil

from fairdash.metrics.criteria import AmountGap, Gap
from fairdash.reports.figures import amount, gap_text


def hundred_dots(filled: int, ink: str) -> str:
    return f'<div class="fd-people" style="--filled: {filled}; --ink: {ink}"></div>'


def gauge_end(gaps: Iterable[Gap], tolerance: float) -> float:
    """The end of a scale that these gaps can share: a round number above every interval."""
    gaps = list(gaps)
    widest = max(2 * tolerance, *(gap.high or 0 for gap in gaps), 0)
    if any(isinstance(gap, AmountGap) for gap in gaps):
        return float(f"{1.1 * widest:.2g}") or 1.0
    return min(ceil(10 * max(0.1, widest)) / 10, 1)


def gauge(gap: Gap, tolerance: float, end: float) -> str:
    """The gap and its interval on a scale from 0 to `end`, which is shaded up to the tolerance."""
    values = {"gap": gap.gap, "low": gap.low, "high": gap.high, "limit": tolerance, "end": end}
    style = "; ".join(f"--{name}: {value or 0:.4g}" for name, value in values.items())
    limit, last = (amount(n) if isinstance(gap, AmountGap) else f"{100 * n:g}" for n in (tolerance, end))
    return (
        f'<div role="img" aria-label="Gap of {gap_text(gap)}, against a tolerance of {limit}">'
        f'<div class="fd-gauge" style="{style}"></div>'
        f'<div class="fd-scale"><span>Tolerance: {limit}</span><span>{last}</span></div></div>'
    )
