"""Small pictures as HTML. Each is one element that pictures.css draws, here and in the drag control."""

from collections.abc import Iterable
from html import escape

from fairdash.charts.theme import colour
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap
from fairdash.metrics.listing import standing
from fairdash.prose import capital
from fairdash.reports.figures import gap_text, rate_text
from fairdash.reports.findings import leading_rate
from fairdash.units import SHARES, Units, amount

_MOST_DOTTED, _LEAST_DOTTED = 6, 0.1


def hundred_dots(filled: int, ink: str) -> str:
    return f'<div class="fd-people" style="--filled: {filled}; --ink: {ink}"></div>'


def dots_by_group(audit: Audit, whose: str = "") -> str | None:
    """The rate behind the main finding, as a hundred people for each group.

    None where dots would not show it: for amounts, for many groups, and for a rate that is rare in all of them.
    """
    rate = leading_rate(audit)
    rates = [group.rates[rate] for group in audit.groups]
    is_common = any(one.value is not None and one.value >= _LEAST_DOTTED for one in rates)
    if audit.task.units != SHARES or len(rates) > _MOST_DOTTED or not is_common:
        return None
    cells = []
    for at, (group, found) in enumerate(zip(audit.groups, rates, strict=True)):
        text, name = rate_text(found), escape(group.name)
        dots = hundred_dots(0 if found.value is None else round(100 * found.value), colour(at))
        interval = f"({text.interval})" if text.interval else ""
        cells.append(
            f'<div title="{found.people_text}"><p><b>{name}</b>{standing(group)}</p>{dots}'
            f"<p><b>{text.figure}</b> <small>{interval}</small></p></div>"
        )
    title = f"{capital(audit.standard.words.share(rate))}{whose}. Each dot is 1 in 100; brackets hold 95% intervals."
    return (
        f'<figure class="fd-groups" data-groups="{len(cells)}"><div>{"".join(cells)}</div>'
        f"<figcaption>{escape(title)}</figcaption></figure>"
    )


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
