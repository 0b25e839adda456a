"""A contest between models, in words and as a table."""

import pandas as pd

from fairdash.analysis.contenders import Contest
from fairdash.mitigation.comparison import Change, Comparison, Word, compare
from fairdash.reports.figures import UNDEFINED, gap_text, rate_text, threshold_text
from fairdash.settings import Criterion


def against_first(contest: Contest) -> tuple[Comparison, ...]:
    """Each further contender against the open model, person by person."""
    first, *rest = contest.contenders
    return tuple(
        compare(contest.people, first.decisions, other.decisions, adverse=first.audit.adverse)
        for other in rest
    )


def finding(contest: Contest, comparisons: tuple[Comparison, ...], criterion: Criterion) -> str:
    """Whether any model clearly narrows the open model's gap, and at what cost."""
    first, *rest = contest.contenders
    changes = [comparison.gaps[criterion] for comparison in comparisons]
    if all(change.word == Word.UNDEFINED for change in changes):
        return f"The gap in {criterion.words} is undefined for these people, so it cannot be compared."
    narrower = [index for index, change in enumerate(changes) if change.word == Word.BETTER]
    if not narrower:
        surer = [
            other.name for other, c in zip(rest, comparisons, strict=True) if c.accuracy.word == Word.BETTER
        ]
        verb = "is" if len(surer) == 1 else "are"
        also = f" {' and '.join(surer)} {verb} clearly more accurate." if surer else ""
        return f"No model here has a clearly smaller gap in {criterion.words} than {first.name}.{also}"
    best = min(narrower, key=lambda index: changes[index].value or 0)
    accuracy = comparisons[best].accuracy
    size = f"{100 * abs(accuracy.value or 0):.1f} points"
    cost = {
        Word.BETTER: f", and is {size} more accurate",
        Word.WORSE: f", but is {size} less accurate",
        Word.UNCLEAR: ", with no clear change in accuracy",
        Word.UNDEFINED: "",
    }[accuracy.word]
    gain = -100 * (changes[best].value or 0)
    return (
        f"{rest[best].name} has a gap in {criterion.words} {gain:.1f} points smaller than {first.name}{cost}."
    )


def contest_table(
    contest: Contest, comparisons: tuple[Comparison, ...], criterion: Criterion
) -> pd.DataFrame:
    rows = [
        {
            "Model": contender.name,
            "Threshold": threshold_text(contender.threshold) if contender.adjustable else "none",
            "Selected": rate_text(contender.audit.overall["selection_rate"]),
            "Accuracy": rate_text(contender.audit.overall["accuracy"]),
            "Gap": gap_text(contender.audit.criteria[criterion]),
            "Verdict": contender.audit.criteria[criterion].verdict.value,
            "Accuracy against the first": _change_text(comparison.accuracy) if comparison else "",
            "Gap against the first": _change_text(comparison.gaps[criterion]) if comparison else "",
        }
        for contender, comparison in zip(contest.contenders, (None, *comparisons), strict=True)
    ]
    unmeasured = [] if contest.people.labels is not None else ["Accuracy", "Accuracy against the first"]
    return pd.DataFrame(rows).drop(columns=unmeasured)


def _change_text(change: Change) -> str:
    if change.value is None or change.low is None or change.high is None:
        return UNDEFINED
    return f"{change.word}: {100 * change.value:+.1f} ({100 * change.low:+.1f} to {100 * change.high:+.1f})"
