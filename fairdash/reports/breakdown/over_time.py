"""The periods: whether the gap moved, and what moved with it."""

from collections.abc import Sequence

import pandas as pd

from fairdash.criteria import MEANS
from fairdash.errors import counted, listed
from fairdash.glossary import GLOSSARY
from fairdash.metrics.breakdown.change import Moved, Shift, Timeline
from fairdash.reports.breakdown.segments import parts_numbers, parts_table
from fairdash.reports.figures import amount, points

_CAUSES: dict[Moved, str] = {"scores": "the scores", "outcomes": "the outcomes", "mix": "the mix of people"}


def _joined(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def change_finding(timeline: Timeline, period: str) -> str:
    """It leads with the first change, since later periods are compared with a past that includes it."""
    within = f" within “{timeline.segment}”" if timeline.segment else ""
    gap, judged = f"The gap in {timeline.criterion.words}{within}", _judged(timeline)
    if not is_testable(timeline):
        return f"{gap} cannot be measured in two {period}s, so there is nothing to compare."
    if not timeline.shifts:
        return f"{gap} shows no clear change over {counted(judged, period)}. A small one could go unseen."
    first, *later = timeline.shifts.values()
    also = f" It also differs from its past in {counted(len(later), f'later {period}')}." if later else ""
    return f"{gap} changed in {first.period}.{also}"


def first_shift_finding(timeline: Timeline) -> str:
    first = next(iter(timeline.shifts.values()), None)
    return "" if first is None else f"{_shift_text(first)} {_why(timeline, first.period)}"


def is_testable(timeline: Timeline) -> bool:
    return _judged(timeline) > 1


def _judged(timeline: Timeline) -> int:
    criterion = timeline.criterion
    return sum(
        not part.withholds(criterion) and part.gap(criterion).gap is not None for part in timeline.parts
    )


def _shift_text(shift: Shift) -> str:
    def standing(difference: float) -> str:
        size = amount if shift.rate in MEANS else points
        return f"{size(abs(difference))} {'below' if difference > 0 else 'above'}"

    return (
        f"The {GLOSSARY[shift.rate].title.lower()} of “{shift.fell}” had been {standing(shift.before)} that of "
        f"“{shift.rose}”, and in {shift.period} was {standing(shift.now)} it."
    )


def _why(timeline: Timeline, period: str) -> str:
    moved, part = timeline.moved[period], timeline.parts[timeline.periods.index(period)]
    nouns = {"scores": "scores", "outcomes": "base rate", "mix": "share of the people"}
    if timeline.whole.numeric:
        nouns |= {"scores": "mean prediction", "outcomes": "mean outcome"}
    found = [
        f"the {nouns[cause]} of {listed(names, limit=3)} {way}"
        for cause, groups in moved.items()
        for way, sign in (("fell", -1), ("rose", 1))
        if (names := [name for name, size in groups.items() if size * sign > 0])
    ]
    unknown = ["outcomes"] * part.few_outcomes
    steady = [_CAUSES[cause] for cause in timeline.measured if cause not in (*moved, *unknown)]
    lines = [f"At the same time {_joined(found)}."] * bool(found)
    lines += [f"No clear move shows in {_joined(steady, 'or')}."] * bool(steady)
    return " ".join(lines + ["Too few outcomes are known to tell whether they moved."] * bool(unknown))


def drift_finding(timeline: Timeline) -> str:
    """What moved in periods whose gap did not."""
    steady = {period: moved for period, moved in timeline.moved.items() if period not in timeline.shifts}
    first = {cause: next((period for period in steady if cause in steady[period]), None) for cause in _CAUSES}
    found = [f"{_CAUSES[cause]} (first in {period})" for cause, period in first.items() if period]
    return f"Without a clear change in the gap, these moved: {_joined(found)}." if found else ""


def segments_changed(timelines: Sequence[Timeline]) -> str:
    """For the timelines of the segments."""
    found = [f"“{one.segment}” in {next(iter(one.shifts))}" for one in timelines if one.shifts]
    more = [f"{len(found) - 5} more"] * (len(found) > 5)
    return f"Within segments, the gap changed for {_joined([*found[:5], *more])}." if found else ""


def few_outcomes_finding(timeline: Timeline) -> str:
    few = [period for period, part in zip(timeline.periods, timeline.parts, strict=True) if part.few_outcomes]
    return f"Few outcomes are known for {listed(few, limit=4)}, so error rates there are not judged." * bool(
        few
    )


def remarks(timeline: Timeline) -> dict[str, str]:
    """By the name of each period's part: that its gap changed, and what else moved."""

    def remark(period: str) -> str:
        moved = [f"{_joined(list(timeline.moved[period]))} moved"] * bool(timeline.moved[period])
        return "; ".join(["gap changed"] * (period in timeline.shifts) + moved)

    return {part.name: remark(period) for period, part in zip(timeline.periods, timeline.parts, strict=True)}


def periods_table(timeline: Timeline, names: Sequence[str], title: str) -> pd.DataFrame:
    table = parts_table(timeline.parts, timeline.criterion, names, title)
    table.insert(
        table.shape[1], "Against earlier periods", list(remarks(timeline).values()), allow_duplicates=True
    )
    return table


def periods_numbers(timeline: Timeline, title: str) -> pd.DataFrame:
    table = parts_numbers(timeline.parts, timeline.criterion, title)
    return table.assign(against_earlier_periods=table[title].map(remarks(timeline)))
