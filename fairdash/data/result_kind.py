"""What kind of result a table holds about each person, and the settings that suit another kind."""

from dataclasses import replace
from enum import StrEnum

from fairdash.settings import Builtin, Settings


class ResultKind(StrEnum):
    YES_OR_NO = "A yes or no"
    AMOUNT = "An amount"
    RANKING = "A ranking"

    @classmethod
    def of(cls, settings: Settings) -> "ResultKind":
        return cls.AMOUNT if settings.numeric else cls.RANKING if settings.ranking else cls.YES_OR_NO


def as_kind(settings: Settings, kind: ResultKind) -> Settings:
    """The settings without what only their own kind of result has."""
    if kind == ResultKind.of(settings):
        return settings
    numeric, builtin = kind == ResultKind.AMOUNT, settings.builtin
    if builtin is not None:
        builtin = Builtin.BOOSTING if builtin == Builtin.NETWORK else builtin.suited(numeric=numeric)
    plain = replace(
        without_decisions(settings), numeric=numeric, score=settings.score, builtin=builtin, lead_with=None
    )
    if not (numeric or settings.numeric):
        # A ranking has the same outcome as a yes or no.
        return plain
    wording = replace(settings.wording, outcome=None, opposite=None)
    return replace(plain, positive=(), label_cut=None, other_outcome=None, wording=wording)


def without_decisions(settings: Settings) -> Settings:
    """The settings with nothing said of where the decisions come from."""
    return replace(
        settings,
        score=None,
        prediction=None,
        selected=(),
        selected_count=None,
        builtin=None,
        threshold=None,
        explore=False,
        top=None,
        lower_is_better=False,
        list_by=None,
        stages=(),
        stage_log=None,
        stage_result=None,
        passed=(),
    )
