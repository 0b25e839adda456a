"""What the results of a search and of a retrain share, and the goal that either is given."""

import json
import os
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect
from fairdash.api.request import RESULT_FILES
from fairdash.api.results import Result, unused
from fairdash.api.score import decided
from fairdash.criteria import Criterion
from fairdash.data.column_names import column_named
from fairdash.errors import InputError
from fairdash.files import write_together
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.mitigation.decider import Decider
from fairdash.mitigation.remedies.result import RemedyResult
from fairdash.notes import with_flags
from fairdash.prose import listed
from fairdash.reports.comparison import predictions_table
from fairdash.reports.findings import leading_criterion, main_criterion
from fairdash.reports.sheets import to_csv

R = TypeVar("R", bound=RemedyResult)


@dataclass(frozen=True, eq=False, repr=False)
class ChosenRemedy(Result, Generic[R]):
    """Candidates that were fitted on the training people, and the one chosen, which may be the system in use."""

    result: R

    @abstractmethod
    def _cautions(self) -> Iterable[str]: ...

    @property
    @abstractmethod
    def _before_and_after(self) -> Effect:
        """The two sets of decisions in the predictions."""

    @property
    def chosen(self) -> str:
        return self.result.chosen.name

    @property
    def kept(self) -> bool:
        """Whether the system in use stays, because nothing clearly improves on it."""
        return not self.result.search.chosen

    @property
    def met(self) -> bool:
        return self.result.met

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        return *self._cautions(), *unused(self.result.analysis)

    @property
    def warnings(self) -> tuple[str, ...]:
        return with_flags(self._notes)

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the command prints."""
        return self.result.to_dict() | {"warnings": list(self.warnings)}

    def score(self, frame: pd.DataFrame, name: str | None = None) -> pd.DataFrame:
        """Each new row's `score` and `decision` under what was chosen, or the candidate of this name."""
        return decided(Decider.of(self.result.analysis, self._candidate(name)), frame)

    def save(self, path: str | os.PathLike[str], name: str | None = None) -> None:
        """Write what was chosen, or the candidate of this name, for `fairdash.score`. It holds no code."""
        Decider.of(self.result.analysis, self._candidate(name)).save(path)

    def write(self, folder: str | os.PathLike[str]) -> list[str]:
        """Write the predictions, the figures and the chosen model, as the command does. Says what was left out."""
        notes: list[str] = []
        predictions, figures, model = (Path(folder, name) for name in RESULT_FILES)
        files: dict[Path, bytes | str] = {
            predictions: to_csv(
                predictions_table(self._before_and_after, self.result.analysis.settings.count)
            ),
            figures: json.dumps(self.to_dict(), indent=2),
        }
        try:
            files[model] = Decider.of(self.result.analysis, self.result.chosen).to_bytes()
        except InputError as error:
            # The figures are worth keeping, but not beside an earlier run's model.
            if model.exists():
                raise
            notes.append(f"{model.name} was not written. {error.message}")
        write_together(files)
        return notes

    def _candidate(self, name: str | None) -> Candidate:
        named = {one.name: one for one in self.result.candidates}
        if name is not None and name not in named:
            raise InputError(f'No alternative is called "{name}". Choose among {listed(named, limit=30)}.')
        return named[name or self.chosen]


def usual_goal(analysis: Analysis, criterion: Criterion) -> Goal:
    """Half the tolerance, at today's volume unless the analysis has costs or a capacity."""
    settings, aim = analysis.settings, Aim(criterion.value)
    return Goal(aim, aim.default_gap(settings.tolerance, settings.min_ratio), same_rate=settings.keeps_volume)


def leading_goal(analysis: Analysis) -> Goal:
    """For the criterion that the Overview leads with, or for the nearest that a remedy can aim at."""
    audit = analysis.trying(None).audit
    leading = leading_criterion(audit)
    if leading != Criterion.HARM_RATIO:
        return usual_goal(analysis, leading if leading.definition.optimizable else main_criterion(audit))
    # Equal selection rates close this ratio too, but a rare result needs a gap as small as itself.
    selected = audit.overall["selection_rate"].measured
    gap = (1 - audit.standard.min_ratio) * (selected if audit.adverse else 1 - selected)
    usual = usual_goal(analysis, Criterion.DEMOGRAPHIC_PARITY)
    return replace(usual, max_gap=min(usual.max_gap, round(gap, 4)))


def search_goal(
    analysis: Analysis,
    criterion: Criterion,
    *,
    max_gap: float | None = None,
    same_rate: bool | None = None,
    allow: Sequence[str] | None = None,
    keep: Sequence[str] | None = None,
) -> Goal:
    """Whatever is None is as in the analysis's last search for this criterion, or else as usual.

    The volume is never freed merely because an earlier search freed it.
    """
    goal = usual_goal(analysis, criterion)
    if earlier := [log.goal for log in analysis.searches if log.goal.aim == goal.aim and not log.retraining]:
        goal = replace(earlier[-1], same_rate=goal.same_rate or earlier[-1].same_rate)
    given: dict[str, Any] = {"max_gap": max_gap, "same_rate": same_rate}
    if allow is not None:
        given["allow"] = tuple(dict.fromkeys(map(AttributeUse, allow)))
    if keep is not None:
        given["keep"] = tuple(column_named(name, analysis.usable_rows.frame.columns) for name in keep)
    return replace(goal, **{name: value for name, value in given.items() if value is not None})
