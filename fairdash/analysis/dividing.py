"""Dividing the audited people by segment, period and stage, once for all thresholds."""

from collections.abc import Callable
from functools import partial

from fairdash.analysis.judging import Judged
from fairdash.analysis.people import People
from fairdash.data.periods import date_columns
from fairdash.data.values import FILE
from fairdash.metrics.breakdown.division import Division
from fairdash.settings import Settings


def divider(result: Judged, settings: Settings) -> Callable[[], Division] | None:
    """What divides the people when it is first needed. None where the settings ask for no division."""
    return (
        partial(division_of, result, settings) if settings.by or settings.period or settings.stages else None
    )


def dates_of(people: People, settings: Settings) -> list[str]:
    """The columns that can give periods. With no dates, the names of several files can."""
    frame = people.everyone.frame
    return date_columns(frame) or [FILE] * (
        FILE in frame and bool(settings.period or FILE not in settings.by)
    )


def division_of(result: Judged, settings: Settings) -> Division:
    memo, key = result.tally.memo, (settings.by, settings.period)
    if memo.get("division", (None,))[0] != key:
        memo["division"] = (
            key,
            Division.of(result.sample.people.everyone, result.rows, result.with_unknown, settings),
        )
    return memo["division"][1]
