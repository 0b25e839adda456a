"""The periods: when the gap moved, whether it came back, and what moved with it."""

from collections.abc import Sequence

import pandas as pd

from fairdash.data.wording import Phrases
from fairdash.glossary import GLOSSARY
from fairdash.metrics.breakdown.timeline import GapShift, Moved, Timeline
from fairdash.prose import counted, listed
from fairdash.reports.breakdown.segments import parts_numbers, parts_table
from fairdash.reports.figures import text_table

_CAUSES: dict[Moved, str] = {"scores": "the scores", "outcomes": "the outcomes", "mix": "the mix of people"}


def _joined(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _place(segment: str | None, stage: str | None) -> str:
    """Nothing for the audited decision of everyone."""
    words = [f"at the stage “{stage}”" if stage else "", f"within “{segment}”" if segment else ""]
    return " ".join(filter(None, words))


def timeline_name(timeline: Timeline) -> str:
    return " · ".join(filter(None, [timeline.segment or "Everyone", timeline.stage]))


def _urgency(change: GapShift) -> tuple[bool, float]:
    return change.ongoing, change.z


def leading(timelines: Sequence[Timeline]) -> int:
    """The position of the timeline to tell of first: that of the surest change, with lasting ones ahead."""
    changed = [at for at, timeline in enumerate(timelines) if timeline.changes]
    return max(changed, key=lambda at: max(map(_urgency, timelines[at].changes)), default=0)


def change_finding(timeline: Timeline, period: str) -> str:
    """It tells of the latest change, which is the only one that can still last."""
    place = _place(timeline.segment, timeline.stage)
    gap = f"The gap in {timeline.whole.standard.words.name(timeline.criterion)} {place}".rstrip()
    if not timeline.changes:
        if not is_testable(timeline):
            return f"{gap} cannot be measured in two {period}s, so there is nothing to compare."
        judged = counted(_judged(timeline), period)
        return f"{gap} shows no clear change over {judged}. A small one could go unseen."
    change = timeline.changes[-1]
    if change.ongoing:
        return f"{gap} changed {_onset_text(change)} and has not come back."
    return f"{gap} changed {_onset_text(change)} and came back after {change.periods[-1]}."


def _onset_text(change: GapShift) -> str:
    earliest, latest = change.onsets
    return f"in {change.onset}" if earliest == latest else f"around {change.onset}"


def _span(change: GapShift) -> str:
    if len(change.periods) == 1:
        return f"in {change.onset}"
    return f"from {change.onset} to {change.periods[-1]}"


def latest_change_finding(timeline: Timeline) -> list[str]:
    """Its dates, its size, what moved with it, and the changes before it."""
    if not timeline.changes:
        return []
    *earlier, change = timeline.changes
    earliest, latest = change.onsets
    dates = f"The alarm came in {change.period}"
    if earliest != latest:
        dates += f", and the onset may lie anywhere from {earliest} to {latest}"
    found = [
        f"{dates}.",
        _gap_text(change, timeline.whole.standard.words),
        _adjusted_text(change),
        _why(timeline, change),
    ]
    if earlier:
        found.append(f"The gap had also changed {_joined([_span(one) for one in earlier])}.")
    return found


def is_testable(timeline: Timeline) -> bool:
    return _judged(timeline) > 1


def _judged(timeline: Timeline) -> int:
    criterion = timeline.criterion
    return sum(
        not part.withholds(criterion) and part.gap(criterion).gap is not None for part in timeline.parts
    )


def _gap_text(change: GapShift, words: Phrases) -> str:
    def standing(difference: float) -> str:
        return f"{change.units.size_text(abs(difference))} {'below' if difference > 0 else 'above'}"

    average = " on average" if len(change.periods) > 1 else ""
    return (
        f"The {words.name(change.rate)} of “{change.fell}” was {standing(change.now)} that of "
        f"“{change.rose}”{average} {_span(change)}, against a usual {standing(change.before)}."
    )


def _adjusted_text(change: GapShift) -> str:
    if change.adjusted is None or change.adjusted_before is None:
        return ""
    if change.adjusted.value is None:
        return "These people are too few or too unlike to adjust that gap for the controls."
    now, before = (change.units.difference_text(one) for one in (change.adjusted, change.adjusted_before))
    usual = "" if change.adjusted_before.value is None else f", against a usual {before}"
    return f"Adjusted for the controls, “{change.rose}” less “{change.fell}” was {now}{usual}."


def _why(timeline: Timeline, change: GapShift) -> str:
    moved = change.moved
    parts = [timeline.parts[timeline.periods.index(period)] for period in change.periods]
    task = timeline.whole.task
    nouns = {
        "scores": f"{task.score}s",
        "outcomes": GLOSSARY[task.outcome_measure].title.lower(),
        "mix": "share of the people",
    }
    found = [
        f"the {nouns[cause]} of {listed(names, limit=3)} {way}"
        for cause, groups in moved.items()
        for way, sign in (("fell", -1), ("rose", 1))
        if (names := [name for name, size in groups.items() if size * sign > 0])
    ]
    lacks_outcomes = all(part.few_outcomes for part in parts)
    untold = (*moved, "outcomes") if lacks_outcomes else moved
    steady = [_CAUSES[cause] for cause in timeline.measured if cause not in untold]
    lines = []
    if found:
        lines.append(f"At the same time {_joined(found)}.")
    if steady:
        lines.append(f"No clear move shows in {_joined(steady, 'or')}.")
    if lacks_outcomes:
        lines.append("Too few outcomes are known to tell whether they moved.")
    return " ".join(lines)


def drift_finding(timeline: Timeline) -> str:
    """What moved in periods whose gap did not."""
    steady = {period: moved for period, moved in timeline.moved.items() if period not in timeline.changed}
    first = {cause: next((period for period in steady if cause in steady[period]), None) for cause in _CAUSES}
    found = [f"{_CAUSES[cause]} (first in {period})" for cause, period in first.items() if period]
    return f"Without a clear change in the gap, these moved: {_joined(found)}." if found else ""


def elsewhere_finding(timelines: Sequence[Timeline], shown: int) -> str:
    """How many changes the other timelines have, and the surest."""
    others = [change for at, one in enumerate(timelines) if at != shown for change in one.changes]
    if not others:
        return ""
    change, lasting = max(others, key=_urgency), sum(one.ongoing for one in others)
    place = _place(change.within, change.stage) or "for everyone"
    state = "has not come back" if change.ongoing else "came back"
    found = f"Elsewhere, the gap {place} changed {_onset_text(change)} and {state}."
    if len(others) == 1:
        return found
    return f"{found} That is one of {len(others)} other changes, with {lasting or 'none'} ongoing."


def few_outcomes_finding(timeline: Timeline) -> str:
    few = [period for period, part in zip(timeline.periods, timeline.parts, strict=True) if part.few_outcomes]
    if not few:
        return ""
    return f"Few outcomes are known for {listed(few, limit=4)}, so error rates there are not judged."


def remarks(timeline: Timeline) -> dict[str, str]:
    """By the name of each period's part: that its gap was changed, that it raised an alarm, and what else moved."""
    alarms = {change.period for change in timeline.changes}

    def remark(period: str) -> str:
        found = []
        if change := timeline.changed.get(period):
            found.append("gap changed" if period == change.onset else "gap still changed")
        if period in alarms:
            found.append("alarm")
        if moved := timeline.moved[period]:
            found.append(f"{_joined(list(moved))} moved")
        return "; ".join(found)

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


CHANGES_NOTE = (
    "The onset is an estimate, with its 95% range in brackets. The alarm is when the change became clear. One cause "
    "can show in several rows, such as a stage and its segment."
)


def changes_table(timelines: Sequence[Timeline]) -> pd.DataFrame:
    """A row for each change, with those that last first, and then the surest."""

    def row(timeline: Timeline, change: GapShift) -> dict[str, str]:
        earliest, latest = change.onsets
        cells = {
            "Where": timeline_name(timeline),
            "Onset": change.onset if earliest == latest else f"{change.onset} ({earliest} to {latest})",
            "Alarm": change.period,
            "Until": "ongoing" if change.ongoing else change.periods[-1],
            "Gap of": f"{change.rose} less {change.fell}",
            "Usual": change.units.size_text(change.before),
            "Changed": change.units.size_text(change.now),
        }
        if change.adjusted:
            cells["Adjusted"] = change.units.difference_text(change.adjusted)
        return cells

    found = [(timeline, change) for timeline in timelines for change in timeline.changes]
    found.sort(key=lambda pair: _urgency(pair[1]), reverse=True)
    return text_table(row(*pair) for pair in found).fillna("")
