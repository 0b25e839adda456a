"""Small pictures as HTML. Each is one element that pictures.css draws, here and in the drag control."""

from collections.abc import Iterable

from fairdash.metrics.criteria import Gap
from fairdash.reports.figures import gap_text
from fairdash.units import Units, amount


def hundred_dots(filled: int, ink: str) -> str:
    return f'<div class="fd-people" style="--filled: {filled}; --ink: {ink}"></div>'


def gauge_end(gaps: Iterable[Gap], tolerance: float, units: Units) -> float:
    """The end of a scale that these gaps can share: a round number above every interval."""
    limits = (gap.high for gap in gaps if gap.high is not None)
    return units.axis(0, max([2 * tolerance, *limits]))[1]


def gauge(gap: Gap, tolerance: float, end: float) -> str:
    """The gap and its interval on a scale from 0 to `end`, which is shaded up to the tolerance."""
    values = {"gap": gap.gap, "low": gap.low, "high": gap.high, "limit": tolerance, "end": end}
    style = "; ".join(f"--{name}: {value or 0:.4g}" for name, value in values.items())
    limit, last = (amount(gap.units.scale * n) for n in (tolerance, end))
    return (
        f'<div role="img" aria-label="Gap of {gap_text(gap)}, against a tolerance of {limit}">'
        f'<div class="fd-gauge" style="{style}"></div>'
        f'<div class="fd-scale"><span>Tolerance: {limit}</span><span>{last}</span></div></div>'
    )
