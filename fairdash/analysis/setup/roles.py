"""Which columns hold the groups and the decisions, and whether they are what their roles need."""

from collections.abc import Iterator

import pandas as pd

from fairdash.analysis.setup.estimated import ways_to_estimate
from fairdash.analysis.setup.evidence import Evidence, Finding, Settled, as_it_is
from fairdash.builtin import Builtin
from fairdash.data.guessing import guess_summary, protected_columns
from fairdash.data.outcomes import MAX_CLASSES
from fairdash.data.ranking import guess_list, looks_like_rank
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import column, is_numeric
from fairdash.data.vocabulary import IDS, RANKS
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.questions import Answer, Question
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, DECISIONS, RANKING


def groups_column(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.settings.protected:
        columns = list(evidence.source.frame)
        answers = [Answer(f'"{name}"', {"protected": name}) for name in protected_columns(columns)[:4]]
        other = Answer(
            "Another column" if answers else "This column", blank="protected", choices=tuple(columns)
        )
        yield Question(
            "No protected attribute is chosen. Which column says each person's group?",
            (*answers, *ways_to_estimate(evidence.source.frame), other),
        )


_SCORES = {"score": "Amounts or scores are in"}
_HOLDING = {DECISIONS: {"prediction": "Decisions are in", **_SCORES}, AMOUNTS: _SCORES, RANKING: _SCORES}
"""The columns that can hold each kind of result, with the answer that names one."""


def source_of_decisions(evidence: Evidence) -> Iterator[Finding]:
    """No model is trained unasked."""
    settings, frame = evidence.settings, evidence.source.frame
    if settings.selected_count is not None:
        if evidence.source.test is not None:
            raise InputError(
                "A summary table has no rows to train or test on. Leave out the test file.", option="test"
            )
        yield Settled({"prediction": settings.selected_count, "selected": ("yes",)})
    if settings.label is not None and settings.label in (settings.score, settings.prediction):
        raise InputError(
            f'"{settings.label}" is both the outcome and what is audited, and cannot be checked against itself. '
            "To audit it, name no outcome.",
            option="label",
        )
    if evidence.source.model is not None or settings.score or settings.prediction or settings.selected_count:
        yield Settled({"builtin": None})
    elif settings.builtin is None and settings.label is not None:
        yield _audit_or_train(column(frame, settings.label, "outcome"), evidence)
    elif settings.builtin is None:
        columns = tuple(name for name in frame if name not in settings.protected)
        answers = [
            Answer(text, blank=role, choices=columns) for role, text in _HOLDING[settings.task].items()
        ]
        yield Question("What should be audited?", (*_as_summary(evidence), *answers))


def _audit_or_train(values: pd.Series, evidence: Evidence) -> Question:
    name, settings = str(values.name), evidence.settings
    train: dict[str, object] = {"builtin": str(Builtin.BOOSTING)}
    compare = f'Compare the amounts in "{name}"'
    if settings.numeric:
        audit = Answer(compare, {"score": name}, instead_of=("label",))
    elif settings.label_cut is None and is_numeric(values) and values.nunique() > MAX_CLASSES:
        audit = Answer(compare, {"numeric": True, "score": name}, instead_of=("label",))
        train = {"numeric": True, **train}
    elif settings.label_cut is not None:
        cut = {"score": name, "threshold": settings.label_cut}
        audit = Answer(f'Audit who reaches the cut in "{name}"', cut, instead_of=("label", "label_cut"))
    else:
        audit = Answer(f'Audit the decisions in "{name}"', {"prediction": name}, instead_of=("label",))
    return Question(
        f'"{name}" is the outcome, but no decisions, scores or model were given. What should be audited?',
        (audit, Answer("Train a model to predict it, and audit that model", train)),
    )


def _as_summary(evidence: Evidence, instead_of: tuple[str, ...] = ()) -> list[Answer]:
    if (found := guess_summary(evidence.source.frame)) is None:
        return []
    count, selected = found
    options = (
        {"selected_count": selected}
        if evidence.settings.count
        else {"count": count, "selected_count": selected}
    )
    return [
        Answer(
            f'Each row has the people in "{count}", of whom "{selected}" were selected',
            options,
            instead_of=instead_of,
        )
    ]


def summary_as_decisions(evidence: Evidence) -> Iterator[Finding]:
    settings = evidence.settings
    name = settings.prediction or settings.score
    if name is None or settings.selected_count or settings.selected or evidence.confirmed(name):
        return
    answers = _as_summary(evidence, ("prediction" if settings.prediction else "score",))
    if answers and answers[0].options["selected_count"] == name:
        yield Question(
            f'"{name}" looks like numbers of people. Is this a summary, with a row for each group?',
            (*answers, as_it_is("No, each row is one person", name)),
        )


def ids_and_ranks(evidence: Evidence) -> Iterator[Finding]:
    """An id says nothing about a person, and a rank's best number is its lowest."""
    settings, frame = evidence.settings, evidence.frame
    if evidence.counted_by_engine and not RANKS.occur_in(settings.score):
        return
    numeric_label = settings.label if settings.label_is_number else None
    for role, name in (("score", settings.score), ("label", numeric_label)):
        if name is None or evidence.confirmed(name):
            continue
        values = column(frame, name, "score" if role == "score" else "outcome")
        if not is_numeric(values):
            continue
        if IDS.occur_in(name) and looks_like_id(values):
            others = tuple(other for other in frame if other != name and is_numeric(frame[other]))
            yield Question(
                f'"{name}" looks like an id, which says nothing about a person. Is it the right column?',
                (
                    Answer("No, use", blank=role, choices=others, instead_of=(role,)),
                    as_it_is("Yes, it is", name),
                ),
            )
        elif role == "score" and not settings.lower_is_better and looks_like_rank(values):
            yield _which_end(name, settings)
    if settings.lower_is_better and settings.list_by is None and not evidence.confirmed(settings.score):
        yield from _several_lists(frame, str(settings.score), evidence)


def _which_end(name: str, settings: Settings) -> Question:
    text = f'"{name}" counts up in whole numbers, as a rank or an id does. Which numbers are the best?'
    lowest = Answer(
        "The lowest: 1 is first",
        {"lower_is_better": True},
        instead_of=("numeric",) if settings.numeric else (),
    )
    return Question(text, (lowest, as_it_is("The highest", name)))


def _several_lists(frame: pd.DataFrame, name: str, evidence: Evidence) -> Iterator[Question]:
    """In one list, two people in first place leave nobody in second."""
    ranks = column(frame, name, "score")
    if not looks_like_rank(ranks):
        return
    sizes = pd.Series(evidence.people(frame), frame.index).groupby(ranks).sum()
    if len(sizes) < 2 or sizes.iloc[0] <= sizes.index[1] - sizes.index[0]:
        return
    guess = None if evidence.counted_by_engine else guess_list(frame, name)
    others = tuple(other for other in frame if other != name)
    several = Answer("Several, one for each value of", blank="list", choices=others)
    if guess is not None:
        several = Answer(f"Several, one for each {listed([guess])}", {"list": guess})
    yield Question(
        f'{sizes.iloc[0]:,.0f} people have the first place in "{name}". Is this one list or several?',
        (several, as_it_is("One list", name)),
    )
