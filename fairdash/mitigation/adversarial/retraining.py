"""A whole retrain: the sweep, then every network and the simpler methods judged on the held-out people."""

from dataclasses import replace
from typing import Any

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally
from fairdash.mitigation.adversarial.probes import portrait, probe, probe_rows
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.result import Alternative, Retraining, Trial
from fairdash.mitigation.adversarial.selection import Candidate, Health, collapsed, health_of
from fairdash.mitigation.adversarial.sweep import sweep
from fairdash.mitigation.adversarial.task import Task
from fairdash.mitigation.baselines import Baseline, Baselines
from fairdash.mitigation.comparison import Comparison, compare
from fairdash.policy import Policy

_UNSOUND = {
    Health.COLLAPSED: "The network collapsed: it gives nearly everyone the same decision.",
    Health.DIVERGED: "The network diverged: its scores no longer follow the outcomes.",
}


def retrain(task: Task, recipe: Recipe, *, progress: Progress = silent) -> Retraining:
    """Train and choose on `task.train` alone, then measure on `task.test`."""
    swept = sweep(task.train, recipe, adverse=task.adverse, seed=task.seed, progress=_part(progress, 0, 0.7))
    others = Baselines(
        train=task.train,
        test=task.test,
        own=task.own,
        criterion=recipe.criterion,
        max_gap=recipe.max_gap,
        threshold=swept.threshold,
        adverse=task.adverse,
        seed=task.seed,
    ).fit(_part(progress, 0.7, 0.85))
    judge = _Judge(task, Outcomes.of(recipe.criterion, adverse=task.adverse), swept.candidates[0], others)
    trials = []
    for index, candidate in enumerate(swept.candidates):
        progress(0.85 + 0.15 * index / len(swept.candidates), "Judging on the held-out people")
        trials.append(judge.trial(candidate))
    alternatives = tuple(_alternative(task, other) for other in others)
    return Retraining(recipe, swept, tuple(trials), alternatives, picked=swept.chosen)


class _Judge:
    """Measures one network after another against the same plain network and baselines."""

    def __init__(
        self, task: Task, outcomes: Outcomes, plain: Candidate, others: tuple[Baseline, ...]
    ) -> None:
        self._task, self._outcomes, self._others = task, outcomes, others
        self._probed = probe_rows(task.train, seed=task.seed)
        self._before = plain.network.predict_proba(task.test.frame)[:, 1] >= plain.network.threshold

    def trial(self, candidate: Candidate) -> Trial:
        task, network = self._task, candidate.network
        representation = network.represent(task.test.frame)
        scores = network.score(representation)
        decisions = scores >= network.threshold
        health = candidate.validation.health
        if health == Health.SOUND:
            health = health_of(task.test, scores, network.threshold)
        audit = _audit(task, task.test.with_scores(scores), Policy.single(network.threshold))
        learned = network.represent(self._probed.frame)
        return Trial(
            candidate=candidate,
            audit=replace(audit, notes=(_UNSOUND[health],) if health in _UNSOUND else ()),
            health=health,
            change=compare(task.test, self._before, decisions, adverse=task.adverse),
            leakage=probe(self._probed, task.test, learned, representation, self._outcomes, seed=task.seed),
            portrait=portrait(task.test, representation, seed=task.seed),
            rivals=tuple(self._against(other, decisions) for other in self._others),
        )

    def _against(self, other: Baseline, decisions: np.ndarray) -> Comparison:
        scored = self._task.test.frame.index.isin(other.judged.frame.index)
        return compare(other.judged, decisions[scored], other.decisions, adverse=self._task.adverse)


def _alternative(task: Task, other: Baseline) -> Alternative:
    audit = _audit(task, other.judged, other.policy)
    sound = not collapsed(other.judged, other.decisions)
    return Alternative(other.method, other.detail, other.needs_attribute, audit, sound, other.notes)


def _audit(task: Task, scored: Dataset, policy: Policy) -> Audit:
    audit = Audit.of(Tally.of(scored), policy, tolerance=task.tolerance, adverse=task.adverse)
    return replace(audit, basis=task.basis)


def _part(progress: Progress, start: float, end: float) -> Progress:
    def report(fraction: float, message: str = "", **details: Any) -> None:
        progress(start + fraction * (end - start), message, **details)

    return report
