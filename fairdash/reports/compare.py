"""The finding of the page that sets rival models side by side."""

from fairdash.analysis.comparison import Comparison
from fairdash.criteria import Criterion
from fairdash.metrics.paired import Word


def finding(comparison: Comparison, criterion: Criterion) -> str:
    """Whether any candidate clearly narrows the baseline's gap, and at what cost."""
    effects = comparison.effects
    if all(effect.changes.gaps[criterion].word == Word.UNDEFINED for effect in effects):
        return f"The gap in {criterion.words} is undefined for these people, so it cannot be compared."
    narrower = [effect for effect in effects if effect.changes.gaps[criterion].word == Word.BETTER]
    if not narrower:
        surer = [effect.candidate.name for effect in effects if effect.changes.accuracy.word == Word.BETTER]
        verb = "is" if len(surer) == 1 else "are"
        also = f" {' and '.join(surer)} {verb} clearly more accurate." if surer else ""
        return f"Nothing here has a clearly smaller gap in {criterion.words} than the system in use.{also}"
    best = min(narrower, key=lambda effect: effect.changes.gaps[criterion].value or 0)
    accuracy = best.changes.accuracy
    size = f"{100 * abs(accuracy.value or 0):.1f} points"
    cost = {
        Word.BETTER: f", and is {size} more accurate",
        Word.WORSE: f", but is {size} less accurate",
        Word.UNCLEAR: ", with no clear change in accuracy",
        Word.UNDEFINED: "",
    }[accuracy.word]
    gain = -100 * (best.changes.gaps[criterion].value or 0)
    return (
        f"{best.candidate.name} has a gap in {criterion.words} {gain:.1f} points smaller than the system in "
        f"use{cost}."
    )
