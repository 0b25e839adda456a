"""What several lessons need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.lessons.lesson import Row
from fairdash.metrics.audit import Audit
from fairdash.policy import Policy, Rule

NOT_JUST = "Meeting a criterion does not make a system just."


def demo(key: str, **changes: Any) -> Analysis:
    return analyse(Source.of_demo(key), replace(DEMOS[key].settings, **changes))


def percents(shares: Iterable[float]) -> dict[float, str]:
    """Options for a control."""
    return {share: f"{share:.0%}" for share in shares}


def row(title: str, audit: Audit, rate: str, tag: str = "") -> Row:
    return Row(title, tuple(group.rates[rate] for group in audit.groups), tag)


def by_hand(analysis: Analysis, thresholds: Sequence[float]) -> Analysis:
    """The analysis with these thresholds, one for each group in order."""
    if len(set(thresholds)) == 1:
        return analysis.with_policy(Policy.single(thresholds[0]))
    rules = tuple((key, Rule((float(t),))) for key, t in zip(analysis.tally.keys, thresholds, strict=True))
    return analysis.with_policy(Policy(rules))
