"""A funnel's stages: who reached each one, and whether they passed, failed or have no result yet.

A log, with a row for each person and stage, first becomes a table with a row for each person.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.outcomes import MAX_CLASSES
from fairdash.data.result_words import StageResult, meaning_of
from fairdash.data.values import categorize, column, fold, fold_outcome, refuse_rows
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.prose import counted, listed
from fairdash.settings import Settings

MAX_STAGES = 30
EVERY_STAGE = "passed every stage"
"""The column of decisions that the stages give together. It has no value for those who have not finished."""


@dataclass(frozen=True, eq=False)
class Stages:
    """The stages of a funnel, with each person's results.

    `results[stage, row]` is a `StageResult`, which is blank for someone who skipped the stage or never got there.
    """

    names: tuple[str, ...]
    results: np.ndarray
    notes: tuple[str, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame, settings: Settings, counts: np.ndarray | None = None) -> "Stages":
        """From a table that `with_stages` has seen."""
        columns = _columns(settings)
        passing = () if settings.stage_log else settings.passed
        given = np.array([results_of(column(frame, name, "stage"), passing) for name in columns.values()])
        goes_on = np.logical_or.accumulate(given[::-1] != StageResult.BLANK)[::-1]
        skipped = (given == StageResult.BLANK) & goes_on
        onward = np.logical_and.accumulate(skipped | (given == StageResult.PASSED))
        reached = np.vstack([np.full(len(frame), True), onward[:-1]])
        results = np.where(reached & ~skipped, np.maximum(given, StageResult.WAITING), StageResult.BLANK)
        odd = (skipped & reached).any(axis=0), (~reached & (given == StageResult.PASSED)).any(axis=0)
        people = (rows.sum() if counts is None else counts[rows].sum() for rows in odd)
        return cls(tuple(columns), results, tuple(_notes(*people)))

    def passed(self, stage: int) -> np.ndarray:
        """1 or 0 for those who passed or failed the stage, and NaN for the others."""
        results = self.results[stage]
        return np.where(results >= StageResult.FAILED, results == StageResult.PASSED, np.nan)

    @property
    def passed_all(self) -> np.ndarray:
        """As `passed`, for all the stages together."""
        failed = (self.results == StageResult.FAILED).any(axis=0)
        return np.where(self.results[-1] == StageResult.PASSED, 1.0, np.where(failed, 0.0, np.nan))


def _notes(skipping: float, returning: float) -> Iterator[Note]:
    if returning:
        yield Note(
            Kind.LEFT_OUT,
            f"{counted(returning, 'person', 'people')} passed a stage after one that they had not passed, which is "
            "not counted.",
        )
    if skipping:
        yield Note(
            Kind.LEFT_OUT,
            f"{counted(skipping, 'person', 'people')} skipped a stage: it is empty, and a later one is not. They "
            "count in their other stages.",
        )


def _columns(settings: Settings) -> dict[str, str]:
    """Each stage's column. In a log without results, the last stage is the end and decides nothing."""
    if settings.stage_log is None:
        return {name: name for name in settings.stages}
    deciding = settings.stages if settings.stage_result else settings.stages[:-1]
    return {name: f"{settings.stage_log}: {name}" for name in deciding}


def results_of(values: pd.Series, passing: tuple[str, ...]) -> np.ndarray:
    """Where the passing values are named, any other that is a result fails, unless it is a plain yes."""
    if (distinct := values.iloc[: 100 * MAX_CLASSES].nunique()) > MAX_CLASSES:
        raise InputError(
            f'"{values.name}" has {distinct:,} values or more. A stage needs results such as yes or no.'
        )
    found, named = categorize(values), {fold_outcome(value) for value in passing}
    meanings = {
        name: StageResult.PASSED if fold_outcome(name) in named else meaning_of(name) for name in found.names
    }
    unclear = [name for name, meaning in meanings.items() if meaning is None]
    if unclear and not named & set(map(fold_outcome, found.names)):
        raise InputError(
            f'It is not clear whether {listed(unclear)} in "{values.name}" passes the stage. Name the values that '
            f"pass.",
            option="passed",
            example=found.names[-1],
        )
    results = [StageResult.FAILED if meaning is None else meaning for meaning in meanings.values()]
    return np.array([*results, StageResult.BLANK], dtype=np.int8)[found.codes]


def deciding_by_stages(settings: Settings) -> Settings:
    """The settings under which the decision audited is that of all the stages together."""
    return replace(settings, score=None, prediction=EVERY_STAGE, builtin=None, selected=("yes",))


def with_stages(frame: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, list[str]]:
    """The table with a row for each person, a column for each stage and, if it is asked for, `EVERY_STAGE`."""
    _check(settings)
    notes: list[str] = []
    if settings.stage_log is not None:
        frame, notes = _from_log(frame, settings)
    if settings.stages:
        passed = Stages.of(frame, settings).passed_all
        if settings.prediction == EVERY_STAGE:
            if np.isnan(passed).all():
                raise InputError("Nobody has failed a stage or passed the last. Check the stages' columns.")
            frame = frame.assign(**{EVERY_STAGE: pd.Series(passed, frame.index).map({1: "yes", 0: "no"})})
    return frame, notes


def _check(settings: Settings) -> None:
    stages = settings.stages
    if stages or settings.stage_log:
        settings.task.require_decisions("A funnel")
    if len(stages) > MAX_STAGES:
        raise InputError(
            f"There are {len(stages)} stages, and the limit is {MAX_STAGES}. Join or leave out some."
        )
    if len(set(map(fold, stages))) < len(stages):
        raise InputError(
            f"A stage is named twice among {listed(stages)}. Name each once, in order.", option="stage"
        )
    if settings.stage_result and not settings.stage_log:
        raise InputError(
            "A column of results belongs to a log. Name its column of stages too.", option="stage_log"
        )
    if not (stages or settings.stage_log) and (settings.passed or settings.prediction == EVERY_STAGE):
        raise InputError("No stage is chosen. Name the stages in order.", option="stage")


def _from_log(log: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, list[str]]:
    position, notes = _positions(log, settings)
    if settings.person is None:
        raise InputError(
            "A log has several rows for one person. Name the column that says whose.", option="person"
        )
    log, position = log[position >= 0], position[position >= 0]
    ids = column(log, settings.person, "person")
    person = pd.factorize(ids)[0]
    refuse_rows(ids, person < 0, "Every row must name its person", "Fill it in, or remove that row.")
    results = np.zeros((len(settings.stages), person.max() + 1), dtype=np.int8)
    if settings.stage_result is None:
        results[position, person] = StageResult.PASSED
        results = np.where(
            np.logical_or.accumulate(results[::-1])[::-1][1:], StageResult.PASSED, StageResult.FAILED
        )
        notes.append("With no column of results, whoever has no row for a later stage did not pass.")
    else:
        given = results_of(column(log, settings.stage_result, "result"), settings.passed)
        np.maximum.at(results, (position, person), given)
        refuse_rows(
            ids,
            (given == StageResult.FAILED) & (results[position, person] == StageResult.PASSED),
            "Nobody can both pass and fail one stage",
            "If people apply several times, take each application's number as the person column.",
        )
    order = np.argsort(position, kind="stable")
    rows = log.drop(columns=[name for name in (settings.stage_log, settings.stage_result) if name]).iloc[
        order
    ]
    by_person = rows.groupby(person[order])
    if varying := [name for name, most in by_person.nunique().max().items() if most > 1]:
        differing = f"Where a person's rows differ in {listed(varying)}, their earliest stage's is used."
        notes.append(Note(Kind.ASSUMED, differing, columns=varying))
    words = np.array([None, "in progress", "withdrew", "no", "yes"], dtype=object)
    added = {
        name: pd.array(words[row], "str")
        for name, row in zip(_columns(settings).values(), results, strict=True)
    }
    first_rows = log.index[np.unique(person, return_index=True)[1]]
    return by_person.first().set_axis(first_rows).assign(**added), notes


def _positions(log: pd.DataFrame, settings: Settings) -> tuple[np.ndarray, list[str]]:
    """Each row's stage, as a position among those named, or -1."""
    name, wanted = settings.stage_log, list(map(fold, settings.stages))
    assert name is not None
    found = categorize(column(log, name, "stage"))
    absent = [stage for stage in settings.stages if fold(stage) not in map(fold, found.names)]
    if absent or not _columns(settings):
        wrong = f", not {listed(absent)}" if absent else ""
        raise InputError(
            f'"{name}" has the stages {listed(found.names, limit=MAX_STAGES)}{wrong}. Name them in the order in '
            "which people go through them.",
            option="stage",
        )
    positions = [wanted.index(fold(stage)) if fold(stage) in wanted else -1 for stage in found.names]
    position = np.array([*positions, -1])[found.codes]
    others = listed(stage for stage in found.names if fold(stage) not in wanted) or "nothing"
    note = Note(Kind.LEFT_OUT, f'Left out: {counted((position < 0).sum(), "row")} with {others} in "{name}".')
    return position, [note] if (position < 0).any() else []
