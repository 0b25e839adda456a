"""Train every adversary strength at once, and choose a strength and a checkpoint on validation rows."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.diagnosis.people import at_most
from fairdash.errors import require_torch
from fairdash.goal import Goal
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.decisions import score_selecting
from fairdash.mitigation.adversarial.cells import GroupCells, adversary_mass
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Checkpoint, Health, choose, health_of, measure

if TYPE_CHECKING:
    from fairdash.models.network.learner import Inputs, Learner

VALIDATION = 0.2
_READINGS = 20
_CHECKPOINTS = (12, 14, 16, 18, 20)
"""The readings at which networks are kept. Earlier ones are still swinging."""
_PILOT_STEPS = 250
_FOLLOWING_ROWS, _FOLLOWING_STEPS = 2_000, 12
"""To keep a volume, the adversary's thresholds are set again on so many people, every so many steps."""


@dataclass(frozen=True)
class Moment:
    """One reading during training, with a figure per strength. Loss and gap are on validation rows."""

    step: int
    strengths: tuple[float, ...]
    task_loss: tuple[float, ...]
    adversary_skill: tuple[float, ...]
    gap: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The best checkpoint of each strength, starting with strength 0, and the position of the chosen one.

    `exempt` names the groups that were left out of the gap aimed for. `threshold` is the one that all
    networks share; None where each has its own, to select the same share of people.
    """

    checkpoints: tuple[Checkpoint, ...]
    chosen: int
    history: tuple[Moment, ...]
    threshold: float | None
    exempt: tuple[str, ...]
    validation_people: float


def sweep(
    data: Dataset,
    goal: Goal,
    recipe: Recipe,
    *,
    share: float | None = None,
    adverse: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> Sweep:
    """Train on `data`, less a validation share, toward a goal for a gap in points.

    With a `share`, every network selects that much of `data`. Each `progress` call carries a `moment`, as a dict.
    """
    require_torch("Retraining against an adversary")
    from fairdash.models.network.learner import Inputs
    from fairdash.models.network.parts import one_thread

    fitting, validation = data.split(VALIDATION, Split.VALIDATION.seed(seed))
    cells = GroupCells.of(fitting, Outcomes.of(goal.criterion, adverse=adverse))
    inputs = Inputs.of(fitting)
    checking = Inputs.of(validation, inputs.encoding)
    fixed = None if share is not None else recipe.threshold or _workable_threshold(inputs, seed)
    sample = Inputs.of(at_most(fitting, _FOLLOWING_ROWS, seed), inputs.encoding)

    def thresholds(learner: "Learner", *parts: "Inputs") -> np.ndarray:
        if share is None:
            return np.full(len(strengths), fixed)
        mass = np.concatenate([part.data.mass for part in parts])
        scores = np.nan_to_num(np.hstack([learner.scores(part) for part in parts]))
        return np.array([score_selecting(own, mass, share) for own in scores])

    recipe = replace(recipe, outcomes=recipe.outcomes or Outcomes.of(goal.criterion, adverse=adverse))
    strengths = (0.0, *sorted(set(recipe.strengths)))
    history: list[Moment] = []
    kept: list[list[Checkpoint]] = [[] for _ in strengths]
    with one_thread():
        training = _train(inputs, goal, recipe, strengths, lambda learner: thresholds(learner, sample), seed)
        for step, learner, skill in training:
            keeping = len(history) + 1 in _CHECKPOINTS
            cuts = thresholds(learner, *((inputs, checking) if keeping else (sample,)))
            checks = [
                measure(validation, scores, cells, cut, share)
                for scores, cut in zip(learner.scores(checking), cuts, strict=True)
            ]
            losses, gaps = tuple(m.loss for m in checks), tuple(m.gap for m in checks)
            history.append(Moment(step, strengths, losses, tuple(skill.tolist()), gaps))
            for copy, scores in enumerate(learner.scores(inputs) if keeping else ()):
                network = replace(
                    learner.network(copy), threshold=_just_below(cuts[copy]) if fixed is None else fixed
                )
                fit = measure(fitting, scores, cells, cuts[copy], share)
                kept[copy].append(Checkpoint(strengths[copy], step, network, checks[copy], fit))
            progress(step / recipe.steps, "Training every strength", moment=asdict(history[-1]))

    plain = min(kept[0], key=lambda checkpoint: checkpoint.validation.loss)
    checkpoints = (plain, *(choose(readings, goal.max_gap) for readings in kept[1:]))
    chosen = checkpoints.index(choose(checkpoints, goal.max_gap))
    return Sweep(checkpoints, chosen, tuple(history), fixed, cells.exempt, validation.people)


def _train(
    inputs: "Inputs",
    goal: Goal,
    recipe: Recipe,
    strengths: tuple[float, ...],
    thresholds: Callable[["Learner"], np.ndarray],
    seed: int,
) -> Iterator[tuple[int, "Learner", np.ndarray]]:
    """Pause at each reading, with the steps taken, the networks and their adversaries' skill."""
    from fairdash.mitigation.adversarial.adversary import Adversary
    from fairdash.models.network.learner import Learner

    assert recipe.outcomes is not None
    data, random = inputs.data, np.random.default_rng(seed)
    learner = Learner(inputs, copies=len(strengths), steps=recipe.steps, random=random)
    cells = GroupCells.of(data, recipe.outcomes)
    mass = adversary_mass(data, cells, people=recipe.adversary_rows, balanced=recipe.balanced, random=random)
    learner.restrain(
        strengths, mass.sum() ** 2 / (mass**2 / (1 if data.counts is None else data.counts)).sum()
    )
    adversary = Adversary(
        cells,
        cells.of_rows(data),
        mass,
        strengths=strengths,
        slack=goal.max_gap / 2,  # The other half is for the difference between training rows and new ones.
        steps=recipe.steps,
        random=random,
    )
    for stretch in np.array_split(np.arange(recipe.steps), _READINGS):
        for step in stretch.tolist():
            if step % _FOLLOWING_STEPS == 0:
                adversary.aim_at(thresholds(learner))
            learner.step(step, partial(adversary.penalty, step), adversary.batches[step])
            adversary.learn(step)
        yield step + 1, learner, adversary.skill()


def _workable_threshold(inputs: "Inputs", seed: int) -> float:
    """0.5; or, if a trial network then decides alike for nearly all, one that selects the base rate."""
    from fairdash.models.network.learner import train_plain

    data = inputs.data
    assert data.labels is not None
    scores = train_plain(inputs, seed=seed, steps=_PILOT_STEPS).predict_proba(data.frame)[:, 1]
    if health_of(data, scores, 0.5) != Health.COLLAPSED:
        return 0.5
    negative = np.average(~data.labels, weights=data.mass)
    cut = np.quantile(scores, negative, weights=data.mass, method="inverted_cdf")
    return float(np.clip(cut.round(3), 0.001, 0.999))


def _just_below(score: float) -> float:
    """Training rounds its inputs, so the same people may later score a little less. A tie must stay selected."""
    return float(np.clip(score * (1 - 1e-4), 1e-9, 1 - 1e-9))
