"""Starting a retrain, and keeping its result in the workspace."""

from dataclasses import replace

from fairdash.goal import Goal
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.remedies.retraining import RetrainingInput, RetrainingRun, retrain
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.reports.retrain import saved_log
from fairdash.ui import jobs, state

JOB = "retrain"
_KEPT, _STARTED_FROM = "retrain", "retrain started from"


def start(goal: Goal, recipe: Recipe, features: tuple[str, ...]) -> None:
    analysis = state.analysis()
    jobs.start(JOB, retrain, RetrainingInput.of(analysis, features), goal, recipe, keep=keep)
    state.workspace().results[_STARTED_FROM] = analysis


def keep(run: RetrainingRun) -> None:
    """Keep the result of the job that has just ended. Its log is saved, and a network that improves is pinned."""
    results = state.workspace().results
    result = results[_KEPT] = Retraining.of_run(run, results.pop(_STARTED_FROM))
    state.update(lambda analysis: replace(analysis, searches=(*analysis.searches, saved_log(result))))
    _pin_picked()


def pick(position: int) -> None:
    """Show another strength's network, which takes the earlier pick's place among the pinned."""
    if (result := latest()) is not None:
        for pinned in state.analysis().pinned:
            if pinned.same_as(result.network):
                state.open_analysis(state.analysis().unpinning(pinned.name))
        state.workspace().results[_KEPT] = replace(result, picked=position)
        _pin_picked()


def _pin_picked() -> None:
    if (result := current()) is not None and result.improves:
        state.update(lambda analysis: analysis.pinning(result.network))


def latest() -> Retraining | None:
    """The last retrain, as the analysis judges it now."""
    kept: Retraining | None = state.workspace().results.get(_KEPT)
    if kept is None:
        return None
    analysis = state.analysis()
    key = kept, analysis.people, analysis.settings, analysis.baseline
    return state.cached("retraining", key, lambda: replace(kept, analysis=analysis))


def current() -> Retraining | None:
    """The latest retrain, unless it is out of date."""
    result = latest()
    return None if result is None or result.out_of_date else result
