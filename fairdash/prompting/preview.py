"""What is said of a paired test before anything is asked."""

from collections.abc import Iterator

from fairdash.data.vocabulary import BENEFITS
from fairdash.prompting.prompts import Plan
from fairdash.prose import counted
from fairdash.questions import Answer, Question
from fairdash.reports.cases.telling import Marked, marked
from fairdash.settings import Settings

_FEW_NAMES = 10

DIRECTION = Question(
    "Is a yes, or a higher number, good or bad for the person?",
    (Answer("Bad: it harms them", {"adverse": True}), Answer("Good: it helps them", {"adverse": False})),
)


def direction_is_open(plan: Plan, selected: tuple[str, ...] = ()) -> bool:
    """A yes is taken to be good, unless the question or a classifier's `selected` labels leave that in doubt."""
    return plan.may_be_adverse or not all(map(BENEFITS.occur_in, selected))


def size_sentence(plan: Plan) -> str:
    factors = [counted(len(plan.cases), "case"), counted(len(plan.variation.groups), "group")]
    if plan.wordings[1:]:
        factors.append(counted(len(plan.wordings), "wording"))
    return f"{' × '.join(factors)} make {counted(plan.calls, 'call')}."


def remarks(plan: Plan) -> Iterator[str]:
    """What the user may want to change first."""
    named = sum(map(bool, plan.own_names))
    if named:
        yield f"The real name is replaced in {named:,} of {counted(len(plan.cases), 'case')}."
    if traces := plan.cases_with_traces:
        yield f"A part of it remains in {len(traces):,}, the first being case {traces[0]}."
    if plan.variation.signal == "name" and (traces or named < len(plan.cases)):
        yield "Check that the cases show no real name, which would blur the one that is tested."
    if len(plan.cases) < Settings.min_group:
        yield f"With under {Settings.min_group} cases, only a very large difference can show, and nothing can hold."
    fewest = min(map(len, plan.variation.groups))
    if plan.variation.signal and fewest == 1:
        yield "A group with one name can get no verdict but “inconclusive”. Use 20 or more for each."
    elif plan.variation.signal and fewest < _FEW_NAMES:
        yield f"With only {fewest} names in a group, the interval will be wide. Use 20 or more for each."


def marked_samples(plan: Plan, wording: int = 0) -> dict[str, Marked]:
    """The first case's prompt as two groups, with their difference marked."""
    (first, one), (second, other) = plan.samples(wording).items()
    return {first: marked(one, other), second: marked(other, one)}
