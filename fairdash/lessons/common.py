"""What several lessons need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.lessons.lesson import Dots, Row
from fairdash.metrics.audit import Audit
from fairdash.metrics.cautions import why_outcomes_cannot_judge
from fairdash.metrics.criteria import Gap
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.prose import listed

NOT_JUST = "Meeting a criterion does not make a system just."
MOST_DRAWN = 4


def demo(key: str, **changes: Any) -> Analysis:
    return analyse(Source.of_demo(key), replace(DEMOS[key].settings, **changes))


def percents(shares: Iterable[float]) -> dict[float, str]:
    """Options for a control."""
    return {share: f"{share:.0%}" for share in shares}


def row(title: str, audit: Audit, rate: str, tag: str = "") -> Row:
    return Row(title, tuple(group.rates[rate] for group in audit.groups), tag)


def dots(audit: Audit, rows: Iterable[Row], groups: Sequence[int]) -> Dots:
    """Only the groups at these positions."""
    return Dots(
        tuple(audit.tally.names[at] for at in groups),
        tuple(replace(one, shares=tuple(one.shares[at] for at in groups)) for one in rows),
    )


def drawn_groups(audit: Audit, *gaps: Gap) -> list[int]:
    """As many as fit a screen: those that set these gaps, and then the largest that count."""
    ends = {name for gap in gaps for name in (gap.highest, gap.lowest)}
    drawn = [at for at, group in enumerate(audit.groups) if group.counted or group.name in ends]
    drawn.sort(key=lambda at: (audit.groups[at].name not in ends, -audit.groups[at].n))
    return sorted(drawn[:MOST_DRAWN])


def not_drawn(audit: Audit, groups: Sequence[int]) -> str:
    """A sentence, with a space before it, on the groups that are not at these positions. Empty if none is."""
    others = [group for at, group in enumerate(audit.groups) if at not in groups]
    reasons = {
        "too small or unknown to count here": [group.name for group in others if not group.counted],
        "for lack of room": [group.name for group in others if group.counted],
    }
    parts = [f"{listed(names, limit=3)}, {reason}" for reason, names in reasons.items() if names]
    return f" Not drawn: {'; '.join(parts)}." if parts else ""


def by_hand(analysis: Analysis, thresholds: Sequence[float]) -> Analysis:
    """The analysis with these thresholds, one for each group in order."""
    if len(set(thresholds)) == 1:
        return analysis.with_policy(ThresholdPolicy.single(thresholds[0]))
    rules = tuple((key, Rule((float(t),))) for key, t in zip(analysis.tally.keys, thresholds, strict=True))
    return analysis.with_policy(ThresholdPolicy(rules))


def system_in_use(analysis: Analysis, *, outcomes: bool = False, scores: bool = False) -> Analysis:
    """What a lesson starts from on the user's own data. It is refused if it lacks what the lesson needs."""
    analysis.settings.require_people_in_groups("This lesson")
    analysis.task.require_decisions("This lesson")
    start = analysis.trying(None)
    if start.audit.counted.sum() < 2:
        raise InputError("This lesson needs two groups that count. Choose other groups, or fewer filters.")
    if outcomes and (reason := why_outcomes_cannot_judge(start.audit.standard)):
        raise InputError(f"This lesson needs the true outcomes. {reason}")
    if outcomes and not start.tally.labelled:
        raise InputError(
            "This lesson needs the true outcomes, and the analysis has none. Choose their column."
        )
    if scores and not start.has_scores:
        raise InputError(
            "This lesson moves thresholds, but these decisions come from none. Choose a score column or a model."
        )
    return start


def about(analysis: Analysis) -> str:
    """Whose figures a lesson shows on the user's own data."""
    return f"{analysis.source.name}, in groups by {' and '.join(analysis.settings.protected)}."
