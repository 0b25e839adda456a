"""What the user came to do, and the columns that set-up offers for it. Their meaning is left to `describe`."""

from dataclasses import replace
from enum import StrEnum

import pandas as pd

from fairdash.analysis.setup.evidence import SAMPLE_ROWS
from fairdash.builtin import Builtin
from fairdash.data import guessing
from fairdash.data.column_names import columns_named
from fairdash.data.one_hot import joinable_columns
from fairdash.data.probability_columns import area_column, probabilities_of_groups, surname_column
from fairdash.data.ranking import guess_list, guess_rank
from fairdash.data.result_kind import for_task, without_decisions
from fairdash.data.stages import deciding_by_stages
from fairdash.data.values import codes_of
from fairdash.data.vocabulary import NAMES, PREDICTIONS, words_in
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, DECISIONS, Task

_MOST_LIKELY_GROUPS = 12
_LEAST_PLACES = 5
"""With fewer values, a "rank" is more often a grade of staff."""


class Purpose(StrEnum):
    """What the user came to do, which set-up asks first."""

    DECISIONS = "Check decisions already made"
    AMOUNTS = "Compare pay or prices"
    MODEL = "Test a model"
    TRAINING = "Train a model to learn from"

    @classmethod
    def of(cls, settings: Settings, *, has_model: bool) -> "Purpose | None":
        """None while the settings do not say what is audited."""
        audited = cls.AMOUNTS if settings.numeric else cls.DECISIONS
        checks_predictions = audited == cls.AMOUNTS and settings.score and settings.label
        if has_model or checks_predictions:
            return cls.MODEL
        if settings.builtin is not None:
            return cls.TRAINING
        return audited if settings.score or settings.prediction or settings.selected_count else None


def with_likely_groups(settings: Settings, frame: pd.DataFrame) -> Settings:
    """The likeliest protected attribute, unless there is one. Its 0/1 columns are offered as one."""
    if settings.protected or settings.estimated_attribute:
        return settings
    if estimated := _with_likely_estimates(settings, frame):
        return estimated
    head, joinable = frame.head(SAMPLE_ROWS), joinable_columns(frame)
    parts = {part for columns in joinable.values() for part in columns}
    free = [name for name in head if name not in parts and name not in settings.role_columns]
    few = (
        name
        for name in free
        if head[name].dtype == "str"
        and not NAMES.make_up(name)
        and 1 <= codes_of(head[name]).max() < _MOST_LIKELY_GROUPS
    )
    name = next(iter([*guessing.protected_columns([*free, *joinable]), *few]), None)
    if name is None:
        return settings
    joined = {name: joinable[name]} if name in joinable else {}
    return replace(settings, protected=(name,), one_hot=settings.one_hot | joined)


def _with_likely_estimates(settings: Settings, frame: pd.DataFrame) -> Settings | None:
    """Probabilities of groups come first, and surnames only where no attribute is recorded for most people."""
    if probabilities := probabilities_of_groups(frame):
        return replace(
            settings, probabilities=probabilities, area=area_column(frame), protected=tuple(probabilities)
        )
    named = guessing.protected_columns(list(frame))
    if (surname := surname_column(frame)) is None or any(frame[name].notna().mean() > 0.5 for name in named):
        return None
    if (postcode := area_column(frame, postcode=True)) is None:
        return None
    return replace(settings, surname=surname, postcode=postcode, protected=("race",))


_TASKS = {Purpose.AMOUNTS: AMOUNTS, Purpose.DECISIONS: DECISIONS}


def for_purpose(
    settings: Settings, frame: pd.DataFrame, purpose: Purpose, kind: Task | None = None
) -> Settings:
    """The same groups and rows, with the likely columns for this purpose and, if it is known, kind of result."""
    head = frame.head(SAMPLE_ROWS).drop(
        columns=columns_named(settings, ("protected", "surname", "postcode", "area")), errors="ignore"
    )
    kind = _TASKS.get(purpose) or kind or _likely_kind(head)
    plain = replace(without_decisions(for_task(settings, kind)), adverse=None, features=None, bonus=None)
    if purpose == Purpose.AMOUNTS:
        amounts = guessing.amount_columns(head)
        bonus = guessing.guess_bonus(amounts[1:])
        return replace(plain, label=None, score=next(iter(amounts), None), bonus=bonus)
    if purpose == Purpose.DECISIONS:
        plain = _with_decisions(plain, frame, head)
    elif purpose == Purpose.TRAINING:
        plain = replace(plain, builtin=Builtin.BOOSTING)
    elif kind == AMOUNTS:
        plain = replace(plain, score=next(filter(PREDICTIONS.occur_in, guessing.amount_columns(head)), None))
    else:
        plain = _with_model_output(plain, head)
    return _with_outcome(plain, head, needed=purpose != Purpose.DECISIONS)


def _likely_kind(head: pd.DataFrame) -> Task:
    """An amount only where one is named so, and nothing is named like a yes or no, or like its score."""
    amounts = [name for name in guessing.amount_columns(head) if not head[name].dropna().between(0, 1).all()]
    named = any(PREDICTIONS.occur_in(name) or guessing.names_money(name) for name in amounts)
    answered = guessing.guess_outcome(head, needed=False) or guessing.guess_decision(head)
    score = guessing.guess_score(head)
    predicts_amount = score in amounts and PREDICTIONS.occur_in(score)
    scored = score is not None and guessing.is_model_score(head[score]) and not predicts_amount
    return AMOUNTS if named and not (answered or scored) else DECISIONS


def _with_decisions(settings: Settings, frame: pd.DataFrame, head: pd.DataFrame) -> Settings:
    """The decisions themselves come before any score."""
    if summary := guessing.guess_summary(frame):
        return replace(settings, count=summary[0], selected_count=summary[1])
    if stages := guessing.guess_stages(head):
        return deciding_by_stages(replace(settings, stages=stages))
    if decision := guessing.guess_decision(head):
        return replace(settings, prediction=decision)
    if (rank := guess_rank(head)) and head[rank].nunique() >= _LEAST_PLACES:
        return replace(settings, score=rank, lower_is_better=True, list_by=guess_list(frame, rank))
    if score := guessing.guess_score(head):
        return replace(settings, score=score)
    return replace(settings, prediction=guessing.guess_outcome(head, needed=True))


def _with_model_output(settings: Settings, head: pd.DataFrame) -> Settings:
    score = guessing.guess_score(head)
    if score is not None and guessing.is_model_score(head[score]):
        return replace(settings, score=score)
    decision = guessing.guess_decision(head)
    return replace(settings, prediction=decision if PREDICTIONS.occur_in(decision) else None)


def _with_outcome(settings: Settings, head: pd.DataFrame, *, needed: bool) -> Settings:
    taken = (settings.score, settings.prediction, settings.selected_count, settings.count, *settings.stages)
    free = head[[name for name in head if name not in taken]]
    if settings.numeric:
        possible = [name for name in guessing.amount_columns(free) if not PREDICTIONS.occur_in(name)]
        # "predicted_cost" goes with "cost".
        namesakes = guessing.named_columns(possible, " ".join(words_in(settings.score)))
        label = next(iter([*sorted(namesakes, key=len), *possible]), None)
    else:
        possible, label = list(free), guessing.guess_outcome(free, needed=needed)
    if settings.label in possible:
        return settings
    return replace(settings, label=label, positive=(), label_cut=None)
