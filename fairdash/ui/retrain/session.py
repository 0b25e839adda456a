"""Starting a retrain, keeping its result in the workspace, and putting a network in charge."""

import weakref
from dataclasses import dataclass, replace

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.result import Retraining
from fairdash.mitigation.adversarial.retraining import retrain
from fairdash.mitigation.adversarial.task import Task
from fairdash.models.network import Network
from fairdash.ui import jobs, state

JOB = "retrain"
_RESULT, _PENDING, _ORIGINAL = "retrain", "retrain-pending", "retrain-original"
# The settings that decide who is held out, who is in which group, and what counts as a good outcome.
_FRAMING = (
    *("filters", "count", "weight", "holdout", "seed"),
    *("protected", "bins", "merges", "subgroups"),
    *("label", "positive", "label_cut", "adverse"),
)


@dataclass(frozen=True)
class _Origin:
    """Which analysis a retrain was made for. It keeps no table alive."""

    tables: tuple["weakref.ref[pd.DataFrame]", ...]
    settings: tuple[object, ...]

    @classmethod
    def of(cls, analysis: Analysis) -> "_Origin":
        tables = (table for table in (analysis.source.frame, analysis.source.test) if table is not None)
        return cls(tuple(map(weakref.ref, tables)), tuple(getattr(analysis.settings, n) for n in _FRAMING))

    def fits(self, analysis: Analysis) -> bool:
        other = _Origin.of(analysis)
        mine, theirs = ([id(table()) for table in origin.tables] for origin in (self, other))
        return mine == theirs and self.settings == other.settings


def start(recipe: Recipe) -> None:
    analysis = state.analysis()
    jobs.start(JOB, retrain, Task.of(analysis), recipe)
    state.workspace().results[_PENDING] = _Origin.of(analysis)


def keep(result: Retraining) -> None:
    """Keep the result of the job that has just ended."""
    results = state.workspace().results
    results[_RESULT] = results.pop(_PENDING), result


def current() -> Retraining | None:
    """The latest retrain, if it was made for the data and groups that are open now."""
    analysis, kept = state.analysis(), state.workspace().results.get(_RESULT)
    if kept is None or not kept[0].fits(analysis):
        return None
    return _store(kept[1].at_tolerance(analysis.settings.tolerance))


def outdated() -> bool:
    return _RESULT in state.workspace().results and current() is None


def pick(position: int) -> None:
    if (result := current()) is not None:
        _store(replace(result, picked=position))


def _store(result: Retraining) -> Retraining:
    results = state.workspace().results
    results[_RESULT] = results[_RESULT][0], result
    return result


def use(network: Network) -> None:
    """Make every page show this network."""
    analysis = state.analysis()
    if analysis.source.retrained is None:
        state.workspace().results[_ORIGINAL] = (
            _Origin.of(analysis),
            analysis.settings,
            state.workspace().scenarios,
        )
    state.open_analysis(analysis.with_retrained(network))


def go_back() -> None:
    """Return to the user's own model, with the thresholds and scenarios that it had."""
    analysis = state.analysis().with_retrained(None)
    space = state.workspace()
    origin, settings, scenarios = space.results.pop(_ORIGINAL, (None, None, None))
    if origin is None or not origin.fits(analysis):
        state.open_analysis(analysis)
        return
    state.open_analysis(analysis.with_settings(threshold=settings.threshold, policy=settings.policy))
    space.scenarios = scenarios
    if space.aside and space.aside.scenarios is scenarios:
        space.aside = None
