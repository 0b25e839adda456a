"""The settings that suit another kind of result."""

from dataclasses import replace

from fairdash.builtin import Builtin
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, Task


def for_task(settings: Settings, task: Task) -> Settings:
    """The settings without what only their own kind of result has."""
    if task == settings.task:
        return settings
    builtin = settings.builtin
    if builtin is not None:
        builtin = Builtin.BOOSTING if builtin == Builtin.NETWORK else task.builtin_like(builtin)
    plain = replace(
        without_decisions(settings),
        numeric=task == AMOUNTS,
        score=settings.score,
        builtin=builtin,
        lead_with=None,
    )
    if task.measures == settings.task.measures:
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
