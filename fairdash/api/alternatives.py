"""`fairdash.alternatives` and `fairdash.score`."""

import json
import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.search_log import AttributeUse, SearchGoal
from fairdash.api.audit import Audited
from fairdash.api.opening import analysis_of, model_of, require_rows
from fairdash.api.request import RESULT_FILES
from fairdash.api.results import Finding, Notes, Part, Result, on_white, unused
from fairdash.api.signatures import with_options
from fairdash.criteria import Criterion
from fairdash.errors import InputError, listed
from fairdash.files import write_together
from fairdash.jobs.progress import Progress, silent
from fairdash.mitigation.decider import Decider
from fairdash.mitigation.remedies.result import Alternatives, find_alternatives
from fairdash.models.base import Model
from fairdash.models.foreign import lacks_names
from fairdash.notes import with_flags
from fairdash.reports import alternatives as words
from fairdash.reports.comparison import changes_table, effect_sentence, predictions_table, who_pays_table
from fairdash.reports.sheets import to_csv

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class Found(Result):
    """A search's result. `before` and `after` audit the held-out people under the baseline and the pick."""

    result: Alternatives
    chosen: str
    met: bool
    before: Audited
    after: Audited
    notes: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis, goal: SearchGoal, *, progress: Progress = silent) -> "Found":
        result = find_alternatives(analysis, goal, progress=progress)
        before, after = (
            Audited.showing(one.audit, one.candidate) for one in (result.effect.old, result.effect.new)
        )
        return cls(result, result.chosen.name, result.met, before, after, unused(analysis))

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return with_flags((*words.cautions(self.result), *self.notes))

    def to_dict(self) -> dict[str, Any]:
        """What `fairdash alternatives --json` prints."""
        return self.result.to_dict() | {"warnings": list(self.warnings)}

    def to_frame(self) -> pd.DataFrame:
        """The log of everything tried, as text."""
        return words.log_table(self.result.log)

    def score(self, frame: pd.DataFrame, name: str | None = None) -> pd.DataFrame:
        """Each new row's `score` and `decision` under the chosen alternative, or the one of this name."""
        return decided(self._decider(name), frame)

    def save(self, path: str | os.PathLike[str], name: str | None = None) -> None:
        """Write the chosen alternative, or the one of this name, for `fairdash.score`. It holds no code."""
        self._decider(name).save(path)

    def write(self, folder: str | os.PathLike[str]) -> list[str]:
        """Write the predictions, the figures and the chosen model, as `--output` does. Says what was left out."""
        notes: list[str] = []
        result, (predictions, figures, model) = self.result, (Path(folder, name) for name in RESULT_FILES)
        files: dict[Path, bytes | str] = {
            predictions: to_csv(predictions_table(result.effect, result.analysis.settings.count)),
            figures: json.dumps(self.to_dict(), indent=2),
        }
        try:
            files[model] = Decider.of(result.analysis, result.chosen).to_bytes()
        except InputError as error:
            # The search's figures are worth keeping, but not beside an earlier search's model.
            if model.exists():
                raise
            notes.append(f"{model.name} was not written. {error}")
        write_together(files)
        return notes

    def plot(self) -> "go.Figure":
        """Each alternative's accuracy against its gap."""
        from fairdash.charts.alternatives import accuracy_against_gap

        result, goal = self.result, self.result.goal
        uses = {one.name: one.use for one in result.log.tried}
        return on_white(
            accuracy_against_gap(
                result.comparison, goal.criterion, uses, shown=self.chosen, max_gap=goal.max_gap
            )
        )

    def _gist(self) -> str:
        return words.headline(self.result)

    def parts(self) -> Iterator[Part]:
        result = self.result
        yield Finding(self._gist())
        yield words.how_it_was_judged(result)
        if result.search.chosen:
            yield words.use_sentence(result.log.tried[result.search.chosen].use, result.log.protected)
            yield changes_table(result.effect)
            yield effect_sentence(result.effect)
            yield who_pays_table(result.effect)
        yield words.log_table(result.log)
        yield Notes(self.warnings)

    def _decider(self, name: str | None) -> Decider:
        named = {one.name: one for one in self.result.candidates}
        if name is not None and name not in named:
            raise InputError(f'No alternative is called "{name}". Choose among {listed(named, limit=30)}.')
        return Decider.of(self.result.analysis, named[name or self.chosen])


@with_options
def alternatives(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    same_rate: bool = False,
    allow: str | Sequence[str] | None = None,
    rival: Any = (),
    **options: Any,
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
        ratio, and by default 0.2. With a `reference`, only the ratios with that group count.
    same_rate
        Keep today's share of positive decisions.
    allow
        Try only alternatives that do these with the attribute: "neither", "infers", "reads".
    rival
        Other fitted models, or their files, to compete.

    Returns
    -------
    Found
        With `.chosen`, `.met`, `.before`, `.after`, `.warnings`, `.to_frame()`, `.to_dict()`, `.plot()`,
        `.score(frame)`, `.save(path)` and `.write(folder)`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/hiring.csv").drop(columns="qualified")
    >>> found = fairdash.alternatives(
    ...     people, protected="age_bracket", label="hired", builtin="logistic",
    ...     criterion="four_fifths", allow="infers",
    ... )
    >>> found.score(people.drop(columns=["age_bracket", "hired"])).columns.tolist()
    ['score', 'decision']
    """
    require_rows("A search for alternatives", frame)
    wanted = Criterion.named(criterion, optimized_by="alternatives")
    analysis = analysis_of(frame, **options)
    analysis = with_rivals(
        analysis, [model_of(one) for one in (rival if isinstance(rival, list | tuple) else [rival])]
    )
    uses = None if allow is None else [allow] if isinstance(allow, str) else allow
    return Found.of(analysis, goal_of(analysis, wanted, max_gap, same_rate, uses))


def with_rivals(analysis: Analysis, rivals: Sequence[Model]) -> Analysis:
    for model in rivals:
        if lacks_names(model) and analysis.settings.features is None:
            raise InputError(
                f'The rival "{model.name}" does not store its columns\' names. Give them in its order (--feature).'
            )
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
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/hiring.csv", nrows=2000).drop(columns="qualified")
    >>> roles = {"protected": "age_bracket", "label": "hired", "builtin": "logistic"}
    >>> fairdash.alternatives(people, criterion="four_fifths", allow="reads", **roles).save("model.fairdash")
    >>> decisions = fairdash.score(people, model="model.fairdash")["decision"]
    """
    return decided(Decider.load(model), frame)


def decided(decider: Decider, frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data is a {type(frame).__name__}. Pass a DataFrame.")
    scored, selected = decider.decide(frame)
    for doubt in scored.notes:
        warnings.warn(doubt, stacklevel=3)
    return pd.DataFrame({"score": scored.scores, "decision": selected}, frame.index)
