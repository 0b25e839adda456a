"""The cut-off in use. None is made up."""

from collections.abc import Iterator

import numpy as np

from fairdash.analysis.setup.evidence import Evidence, Finding, Settled
from fairdash.data.guessing import decision_columns
from fairdash.data.values import as_numbers, column
from fairdash.questions import Answer, Question
from fairdash.settings import Settings
from fairdash.task import DECISIONS, RANKING, Task


def cut_off_given(evidence: Evidence) -> Iterator[Finding]:
    """Exploring ends once there is a cut-off."""
    if _needs_no_cut_off(evidence.settings):
        yield Settled({"explore": False})


def _needs_no_cut_off(settings: Settings) -> bool:
    return bool(settings.numeric or settings.prediction or settings.top) or settings.threshold is not None


def _lacks_cut_off(settings: Settings) -> bool:
    return not (settings.explore or _needs_no_cut_off(settings))


def top(evidence: Evidence) -> Iterator[Finding]:
    settings = evidence.settings
    if _lacks_cut_off(settings):
        yield which_top(by_score=settings.lower_is_better and settings.list_by is None)


def threshold(evidence: Evidence) -> Iterator[Finding]:
    """Scores from 0 to 1 are cut at 0.5, where a yes becomes the likelier."""
    settings = evidence.settings
    if _lacks_cut_off(settings) and settings.score is not None:
        scores = as_numbers(column(evidence.frame, settings.score, "score"), "score")
        low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
        if low < 0 or high > 1:
            decided = decision_columns(evidence.sample[evidence.without_role()])
            yield which_cut_off(f'The scores in "{settings.score}"', low, high, decided=decided)


def which_cut_off(scores: str, low: float, high: float, *, decided: list[str] | None = None) -> Question:
    """`decided` are the columns that seem to hold the decisions themselves."""
    answers = (
        *(
            Answer(f'Audit the decisions in "{name}" instead', {"prediction": name}, instead_of=("score",))
            for name in decided or ()
        ),
        Answer("People are selected from this score up", blank="threshold"),
        Answer("This many of the best are selected", blank="top"),
        Answer("None yet: let me explore", {"explore": True}),
    )
    return Question(f"{scores} run from {low:.6g} to {high:.6g}. Which cut-off is in use?", answers)


def which_top(*, by_score: bool) -> Question:
    answers = [
        Answer("This many from each list", blank="top"),
        Answer("None yet: let me explore", {"explore": True}),
    ]
    if by_score:
        answers.insert(1, Answer("Everyone up to this score", blank="threshold"))
    return Question("How many people are selected from the ranking?", tuple(answers))


_CUT_OFFS = {
    DECISIONS: Answer("People are selected from this score up", blank="threshold"),
    RANKING: Answer("This many are selected from each list", blank="top"),
}


def cut_off_needed(what: str, *, task: Task) -> Question:
    """For a gate or a legal table, which speak of real decisions."""
    return Question(
        f"{what} needs the decisions that are really made. Which cut-off is in use?", (_CUT_OFFS[task],)
    )
