"""Starting a search, and keeping its result in the workspace."""

from dataclasses import replace

from fairdash.analysis.analysis import Analysis
from fairdash.goal import Goal
from fairdash.mitigation.remedies.result import RemedyResult
from fairdash.mitigation.remedies.search import RemedySearch, check_search, search
from fairdash.mitigation.remedies.start import Start
from fairdash.ui import inputs, jobs, state

JOB = "alternatives"
SHOWN = "alternatives shown"
_KEPT, _STARTED_FROM = "alternatives", "alternatives started from"


def start(goal: Goal) -> None:
    analysis = state.analysis()
    start = Start.of(analysis)
    check_search(start, goal)
    jobs.start(JOB, search, start, goal, keep=keep)
    state.workspace().results[_STARTED_FROM] = analysis


def keep(found: RemedySearch) -> None:
    """Keep the result of the job that has just ended. Its log and its pick are saved with the analysis."""
    results = state.workspace().results
    result = results[_KEPT] = RemedyResult.of(found, results.pop(_STARTED_FROM))
    inputs.forget(SHOWN)
    state.update(lambda analysis: replace(analysis, searches=(*analysis.searches, result.log)))
    if found.chosen and not replace(result, analysis=state.analysis()).out_of_date:
        state.update(lambda analysis: analysis.pinning(result.chosen))


def latest(analysis: Analysis) -> RemedyResult | None:
    """The last search on this table, as the analysis judges it now."""
    kept: RemedyResult | None = state.workspace().results.get(_KEPT)
    if kept is None or kept.analysis.source.name != analysis.source.name:
        return None
    key = kept, analysis.people, analysis.settings, analysis.baseline
    return state.cached("alternatives", key, lambda: replace(kept, analysis=analysis))
