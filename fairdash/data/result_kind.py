"""What kind of result a table holds about each person, and the columns' likely roles for that kind."""

from dataclasses import replace
from enum import StrEnum

import pandas as pd

from fairdash.data.guessing import named_columns, protected_columns
from fairdash.data.leaks import PAST_DECISIONS, leaks
from fairdash.data.ranking import guess_rank
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import is_numeric
from fairdash.data.wording import words_in
from fairdash.settings import Builtin, Settings

_ROWS = 5_000
# In order of preference.
_PREDICTED = "predicted prediction pred estimated estimate forecast expected fitted fit yhat"
_ACTUAL = "actual observed true label target outcome y"
_AMOUNTS = "wage wages salary pay earnings cost costs charges spending premium price grade gpa"
_ANSWERS = (
    f"{PAST_DECISIONS} {_ACTUAL} class decision selected approved accepted flagged repaid default defaulted recid "
    "status attrition left churn churned survived readmitted passed"
)


class ResultKind(StrEnum):
    YES_OR_NO = "A yes or no"
    AMOUNT = "An amount"
    RANKING = "A ranking"

    @classmethod
    def of(cls, settings: Settings) -> "ResultKind":
        return cls.AMOUNT if settings.numeric else cls.RANKING if settings.ranking else cls.YES_OR_NO


def guess_kind(frame: pd.DataFrame, guessed: Settings) -> ResultKind:
    """`guessed` are the roles if it is a yes or no, which it is unless the columns' names say otherwise."""
    head = frame.head(_ROWS)
    answers = [name for name in named_columns(list(head), _ANSWERS) if head[name].nunique() <= 5]
    amounts = _amount_columns(head, guessed)
    predicted = [
        name for name in named_columns(amounts, _PREDICTED) if not head[name].dropna().between(0, 1).all()
    ]
    plain = named_columns(amounts, f"{_ACTUAL} {_AMOUNTS}") and not (guessed.score or guessed.prediction)
    if (predicted or plain) and not answers:
        return ResultKind.AMOUNT
    # With few values it is more often a grade of staff.
    rank = guess_rank(head)
    return ResultKind.RANKING if rank and head[rank].nunique() >= 5 else ResultKind.YES_OR_NO


def as_kind(settings: Settings, kind: ResultKind, frame: pd.DataFrame) -> Settings:
    """The settings for another kind of result. Roles that still fit stay, and the others are guessed."""
    if kind == ResultKind.of(settings):
        return settings
    numeric = kind == ResultKind.AMOUNT
    plain = replace(
        settings,
        numeric=numeric,
        positive=(),
        label_cut=None,
        threshold=None,
        top=None,
        lower_is_better=False,
        list_by=None,
        prediction=None,
        selected=(),
        stages=(),
        stage_log=None,
        stage_result=None,
        passed=(),
        lead_with=None,
        other_outcome=None,
        builtin=settings.builtin.suited(numeric=numeric)
        if settings.builtin not in (None, Builtin.NETWORK) and settings.builtin
        else Builtin.BOOSTING,
        wording=replace(settings.wording, outcome=None, opposite=None),
    )
    if numeric:
        return _with_amounts(plain, frame.head(_ROWS))
    if not settings.numeric:
        # A ranking has the same outcome as a yes or no.
        outcome = {name: getattr(settings, name) for name in ("positive", "label_cut", "wording")}
        plain = replace(plain, **outcome)
    return _with_ranks(plain, frame.head(_ROWS)) if kind == ResultKind.RANKING else plain


def _with_ranks(settings: Settings, head: pd.DataFrame) -> Settings:
    """The top of 1 only marks the settings as a ranking's, until the user says how many are taken."""
    rank = guess_rank(head.drop(columns=list(settings.protected), errors="ignore"))
    return replace(settings, score=rank or settings.score, lower_is_better=rank is not None, top=1)


def _with_amounts(settings: Settings, head: pd.DataFrame) -> Settings:
    amounts = _amount_columns(head, settings)
    predicted = named_columns(amounts, _PREDICTED)
    score = next(iter(predicted), settings.score if settings.score in amounts else None)
    rest = [name for name in amounts if name not in (score, *predicted)]
    # "predicted_cost" goes with "cost".
    namesakes = named_columns(rest, " ".join(words_in(score)))
    namesakes.sort(key=lambda name: len(set(words_in(name)) - {*words_in(score), *_ACTUAL.split()}))
    kept = [settings.label] if settings.label in rest else []
    label = next(iter([*kept, *namesakes, *named_columns(rest, f"{_ACTUAL} {_AMOUNTS}")]), None)
    drop = dict.fromkeys([*settings.drop, *leaks(head, label)])
    features = settings.features and tuple(name for name in settings.features if name not in (label, score))
    return replace(settings, label=label, score=score, drop=tuple(drop), features=features)


def _amount_columns(head: pd.DataFrame, settings: Settings) -> list[str]:
    taken = {
        *settings.protected,
        *protected_columns(list(head)),
        settings.count,
        settings.weight,
        settings.person,
    }
    return [
        name
        for name, values in ((name, head[name]) for name in head if name not in taken)
        if is_numeric(values)
        and values.nunique() > 2
        # Whole amounts can all differ, as ids do.
        and (named_columns([name], f"{_PREDICTED} {_AMOUNTS}") or not looks_like_id(values))
    ]
