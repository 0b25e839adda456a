"""Starting a retrain, and keeping its result in the workspace."""

from dataclasses import replace

from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.result import Retraining
from fairdash.mitigation.adversarial.retraining import Run, retrain
from fairdash.mitigation.adversarial.task import Task
from fairdash.ui import jobs, state

JOB = "retrain"
_KEPT, _SCORER = "retrain", "retrain scorer"


def start(recipe: Recipe, features: tuple[str, ...]) -> None:
    analysis = state.analysis()
    jobs.start(JOB, retrain, Task.of(analysis, features), recipe)
    state.workspace().results[_SCORER] = analysis.baseline.scorer


def keep(run: Run) -> None:
    """Keep the result of the job that has just ended, and pin its network so that it is saved and reported."""
    results = state.workspace().results
    results[_KEPT] = run, results.pop(_SCORER), run.sweep.chosen
    _pin_picked()


def pick(position: int) -> None:
    """Show another strength's network, which takes the earlier pick's place among the pinned."""
    if (result := latest()) is not None:
        for pinned in result.analysis.pinned:
            if pinned.same_as(result.candidate):
                state.open_analysis(state.analysis().unpinning(pinned.name))
        state.workspace().results[_KEPT] = result.run, result.scorer, position
        _pin_picked()


def _pin_picked() -> None:
    if (result := current()) is not None and result.trial.sound:
        state.update(lambda analysis: analysis.pinning(result.candidate))


def latest() -> Retraining | None:
    kept, analysis = state.workspace().results.get(_KEPT), state.analysis()
    if kept is None:
        return None
    run, scorer, picked = kept
    key = kept, analysis.settings, analysis.baseline
    result = state.cached("retraining", key, lambda: Retraining(run, analysis, scorer, picked))
    return result if result.analysis is analysis else replace(result, analysis=analysis)


def current() -> Retraining | None:
    """The latest retrain, unless it is out of date."""
    result = latest()
    return None if result is None or result.out_of_date else result
