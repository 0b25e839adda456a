"""The slow part of a retrain: the sweep, the simpler methods, and what each network still knows of the groups."""

from dataclasses import dataclass

from fairdash.analysis.search_log import SearchGoal
from fairdash.data.splits import SplitKey
from fairdash.jobs.progress import Progress, part_of, silent
from fairdash.mitigation.adversarial.probes import Leakage, Portrait, portrait, probe, probe_rows
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Checkpoint, Health, health_of
from fairdash.mitigation.adversarial.sweep import Sweep, sweep
from fairdash.mitigation.adversarial.task import Task
from fairdash.mitigation.remedies.methods import Fitted
from fairdash.mitigation.remedies.search import simple_alternatives
from fairdash.policy import GroupKey


@dataclass(frozen=True, eq=False)
class Trial:
    """One strength's network, examined on the held-out people."""

    checkpoint: Checkpoint
    health: Health
    leakage: Leakage
    portrait: Portrait

    @property
    def sound(self) -> bool:
        return self.health == Health.SOUND


@dataclass(frozen=True, eq=False)
class Run:
    """What a retrain made, and of what. It holds no rows. `trials` follow the sweep's checkpoints."""

    recipe: Recipe
    sweep: Sweep
    trials: tuple[Trial, ...]
    remedies: tuple[Fitted, ...]
    key: SplitKey
    features: tuple[str, ...]
    groups: tuple[tuple[str, ...], tuple[GroupKey, ...]]
    adverse: bool


def retrain(task: Task, recipe: Recipe, *, progress: Progress = silent) -> Run:
    """Train and choose on `task.train` alone."""
    train, test, seed = task.train, task.test, task.seed
    swept = sweep(train, recipe, adverse=task.adverse, seed=seed, progress=part_of(progress, 0, 0.7))
    goal = SearchGoal(criterion=recipe.criterion, max_gap=recipe.max_gap)
    remedies = (
        simple_alternatives(task.start, goal, progress=part_of(progress, 0.7, 0.85)) if task.start else ()
    )
    probed, outcomes = probe_rows(train, seed=seed), Outcomes.of(recipe.criterion, adverse=task.adverse)
    trials = []
    for index, checkpoint in enumerate(swept.checkpoints):
        progress(0.85 + 0.15 * index / len(swept.checkpoints), "Judging on the held-out people")
        network, health = checkpoint.network, checkpoint.validation.health
        learned, unseen = network.represent(probed.frame), network.represent(test.frame)
        if health == Health.SOUND:
            health = health_of(test, network.score(unseen), network.threshold)
        leakage = probe(probed, test, learned, unseen, outcomes, seed=seed)
        trials.append(Trial(checkpoint, health, leakage, portrait(test, unseen, seed=seed)))
    groups = train.groups.columns, train.groups.keys
    return Run(recipe, swept, tuple(trials), remedies, task.key, train.features, groups, task.adverse)
