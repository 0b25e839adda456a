"""`fairdash.alternatives` and `fairdash.score`."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Unpack

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.search_log import AttributeUse, SearchGoal
from fairdash.api.audit import analysis_of, model_of
from fairdash.api.options import Options
from fairdash.criteria import Criterion
from fairdash.errors import InputError, listed
from fairdash.metrics.audit import Audit
from fairdash.mitigation.alternatives.result import Alternatives, find_alternatives
from fairdash.mitigation.decider import Decider
from fairdash.models.base import Model
from fairdash.notes import with_flags
from fairdash.reports.alternatives import cautions, log_table


@dataclass(frozen=True, eq=False)
class Found:
    """A search's result. `before` and `after` audit the held-out people under the baseline and the pick."""

    result: Alternatives = field(repr=False)
    chosen: str
    met: bool
    before: Audit = field(repr=False)
    after: Audit = field(repr=False)

    @classmethod
    def of(cls, result: Alternatives) -> "Found":
        return cls(result, result.chosen.name, result.met, result.effect.before, result.effect.after)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return with_flags(cautions(self.result))

    def to_dict(self) -> dict[str, Any]:
        """What `fairdash alternatives --json` prints."""
        return self.result.to_dict() | {"warnings": list(self.warnings)}

    def to_frame(self) -> pd.DataFrame:
        """The log of everything tried, as text."""
        return log_table(self.result.log)

    def score(self, frame: pd.DataFrame, name: str | None = None) -> pd.DataFrame:
        """Each new row's `score` and `decision` under the chosen alternative, or the one of this name."""
        return _decided(self._decider(name), frame)

    def save(self, path: str | os.PathLike[str], name: str | None = None) -> None:
        """Write the chosen alternative, or the one of this name, for `fairdash.score`. It holds no code."""
        self._decider(name).save(path)

    def _decider(self, name: str | None) -> Decider:
        named = {one.name: one for one in self.result.candidates}
        if name is not None and name not in named:
            raise InputError(f'No alternative is called "{name}". Choose among {listed(named, limit=30)}.')
        return Decider.of(self.result.analysis, named[name or self.chosen])


def alternatives(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    same_rate: bool = False,
    allow: str | Sequence[str] | None = None,
    rival: Any = (),
    test: pd.DataFrame | None = None,
    **options: Unpack[Options],
) -> Found:
    """Search for the most accurate alternative that meets a gap without reading the protected attribute.

    It refits the model, corrects its scores, trains an adversarial network and fits thresholds by group. It
    picks on the training people, and reports on the held-out ones.

    Parameters
    ----------
    frame
        A pandas frame with the features, the outcome and the protected attribute.
    criterion
        "demographic_parity", "equal_opportunity", "equalized_odds" or "four_fifths".
    max_gap
        The allowed gap; by default half the tolerance. For four fifths it is 1 less the lowest allowed
        impact ratio, and by default 0.2.
    same_rate
        Keep today's share of positive decisions.
    allow
        Try only alternatives that do these with the attribute: "neither", "infers", "reads".
    rival
        Other fitted models, or their files, to compete.
    test
        The held-out people. By default, 30% of `frame` at random.
    **options
        As for `audit`: `protected`, `label`, and `model`, `score`, `prediction` or `builtin`, among others.

    Returns
    -------
    Found
        With `.chosen`, `.met`, `.before`, `.after`, `.warnings`, `.to_frame()`, `.to_dict()`, `.score(frame)`
        and `.save(path)`.

    Examples
    --------
    >>> people = pandas.read_csv("demo_data/hiring.csv").drop(columns="qualified")
    >>> found = fairdash.alternatives(
    ...     people, protected="age_bracket", label="hired", criterion="four_fifths", allow="infers"
    ... )
    >>> found.score(people.drop(columns=["age_bracket", "hired"])).columns.tolist()
    ['score', 'decision']
    """
    if not all(isinstance(table, pd.DataFrame) for table in (frame, frame if test is None else test)):
        raise InputError("A search fits models to the rows, so it needs pandas frames. Convert them first.")
    wanted = Criterion.named(criterion, optimized_by="alternatives")
    analysis = analysis_of(frame, **options)
    if test is not None:
        source = replace(analysis.source, test=test.rename(columns=str).reset_index(drop=True))
        analysis = analysis.changed(source, analysis.settings)
    analysis = with_rivals(
        analysis, [model_of(one) for one in (rival if isinstance(rival, list | tuple) else [rival])]
    )
    uses = None if allow is None else [allow] if isinstance(allow, str) else allow
    return Found.of(find_alternatives(analysis, goal_of(analysis, wanted, max_gap, same_rate, uses)))


def with_rivals(analysis: Analysis, rivals: Sequence[Model]) -> Analysis:
    for model in rivals:
        analysis = analysis.pinning(analysis.candidate(model))
    return analysis


def goal_of(
    analysis: Analysis,
    criterion: Criterion,
    max_gap: float | None = None,
    same_rate: bool | None = None,
    allow: Sequence[str] | None = None,
) -> SearchGoal:
    """Whatever is None is as in the analysis's last search for this criterion, or else as usual."""
    goal = SearchGoal(criterion=criterion, max_gap=analysis.settings.tolerance / 2)
    if goal.by_ratio:
        goal = replace(goal, max_gap=round(1 - analysis.settings.min_ratio, 12))
    goal = next((log.goal for log in reversed(analysis.searches) if log.goal.criterion == criterion), goal)
    uses = None if allow is None else tuple(dict.fromkeys(map(AttributeUse, allow)))
    given: dict[str, Any] = {"max_gap": max_gap, "same_rate": same_rate, "allow": uses}
    return replace(goal, **{name: value for name, value in given.items() if value is not None})


def score(frame: pd.DataFrame, *, model: str | os.PathLike[str]) -> pd.DataFrame:
    """Decide new rows with a model file that fairdash wrote, at the threshold that it was saved with.

    Parameters
    ----------
    frame
        The model's features, matched by name. The protected attribute is needed only if the model reads it.
    model
        The path of a .fairdash file.

    Returns
    -------
    pandas.DataFrame
        Each row's `score` and `decision` (1 or 0), with the frame's index.

    Examples
    --------
    >>> decisions = fairdash.score(applicants, model="found/model.fairdash")["decision"]
    """
    return _decided(Decider.load(model), frame)


def _decided(decider: Decider, frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data is a {type(frame).__name__}. Pass a DataFrame.")
    scored, selected = decider.decide(frame)
    for doubt in scored.notes:
        warnings.warn(doubt, stacklevel=3)
    return pd.DataFrame({"score": scored.scores, "decision": selected}, frame.index)
