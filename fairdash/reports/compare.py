"""The finding of the page that sets rival models side by side."""

from fairdash.analysis.comparison import Comparison, Effect
from fairdash.criteria import Criterion
from fairdash.errors import counted
from fairdash.metrics.paired import Word

_NAMED = 2


def finding(comparison: Comparison, criterion: Criterion) -> str:
    """Whether any candidate clearly narrows the baseline's gap, and what is clearly worse than the baseline."""
    best = min(
        (effect for effect in comparison.effects if effect.changes.gaps[criterion].word == Word.BETTER),
        key=lambda effect: effect.changes.gaps[criterion].value or 0,
        default=None,
    )
    # The best one's accuracy is in the first sentence already.
    harms = [
        f"{effect.candidate.name} {harm}."
        for effect in sorted(comparison.effects, key=lambda effect: effect is not best)
        if (harm := _clearly_worse(effect, with_accuracy=effect is not best))
    ]
    if more := len(harms[_NAMED:]):
        harms[_NAMED:] = [f"{counted(more, 'more option is', 'more options are')} clearly worse in some way."]
    return " ".join([_clearly_better(comparison, criterion, best), *harms])


def _clearly_worse(effect: Effect, *, with_accuracy: bool) -> str:
    gaps = " and ".join(criterion.words for criterion in effect.worsened)
    less_accurate = with_accuracy and effect.changes.accuracy.word == Word.WORSE
    harms = (gaps and f"has a clearly wider gap in {gaps}", "is clearly less accurate" * less_accurate)
    return ", and ".join(filter(None, harms))


def _clearly_better(comparison: Comparison, criterion: Criterion, best: Effect | None) -> str:
    effects = comparison.effects
    if all(effect.changes.gaps[criterion].word == Word.UNDEFINED for effect in effects):
        return f"The gap in {criterion.words} is undefined for these people, so it cannot be compared."
    if best is None:
        surer = [effect.candidate.name for effect in effects if effect.changes.accuracy.word == Word.BETTER]
        verb = "is" if len(surer) == 1 else "are"
        also = f" {' and '.join(surer)} {verb} clearly more accurate." if surer else ""
        return f"Nothing here has a clearly smaller gap in {criterion.words} than the system in use.{also}"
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
