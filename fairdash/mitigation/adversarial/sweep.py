"""Train every adversary strength at once, and choose a strength and a checkpoint on validation rows."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.errors import require_torch
from fairdash.jobs.progress import Progress, silent
from fairdash.mitigation.adversarial.cells import Cells, adversary_mass
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Checkpoint, Health, choose, health_of, measure

if TYPE_CHECKING:
    from fairdash.models.network.learner import Inputs, Learner

VALIDATION = 0.2
_READINGS = 20
_CHECKPOINTS = (12, 14, 16, 18, 20)
"""The readings at which networks are kept. Earlier ones are still swinging."""
_PILOT_STEPS = 250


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

    `exempt` names the groups that were left out of the gap aimed for.
    """

    checkpoints: tuple[Checkpoint, ...]
    chosen: int
    history: tuple[Moment, ...]
    threshold: float
    exempt: tuple[str, ...]
    validation_people: float


def sweep(
    data: Dataset, recipe: Recipe, *, adverse: bool = False, seed: int = 0, progress: Progress = silent
) -> Sweep:
    """Train on `data`, less a validation share. Each `progress` call carries a `moment`, as a dict."""
    require_torch("Retraining against an adversary")
    from fairdash.models.network.learner import Inputs
    from fairdash.models.network.parts import one_thread

    fitting, validation = data.split(VALIDATION, Split.VALIDATION.seed(seed))
    cells = Cells.of(fitting, Outcomes.of(recipe.criterion, adverse=adverse))
    inputs = Inputs.of(fitting)
    checking = Inputs.of(validation, inputs.encoding)
    threshold = recipe.threshold or _workable_threshold(inputs, seed)
    recipe = replace(recipe, outcomes=recipe.outcomes or Outcomes.of(recipe.criterion, adverse=adverse))
    strengths = (0.0, *sorted(set(recipe.strengths)))
    history: list[Moment] = []
    kept: list[list[Checkpoint]] = [[] for _ in strengths]
    with one_thread():
        for step, learner, skill in _train(inputs, recipe, strengths, threshold, seed):
            checks = [measure(validation, scores, cells, threshold) for scores in learner.scores(checking)]
            losses, gaps = tuple(m.loss for m in checks), tuple(m.gap for m in checks)
            history.append(Moment(step, strengths, losses, tuple(skill.tolist()), gaps))
            for copy, scores in enumerate(learner.scores(inputs) if len(history) in _CHECKPOINTS else ()):
                network = replace(learner.network(copy), name=_name(strengths[copy]), threshold=threshold)
                fit = measure(fitting, scores, cells, threshold)
                kept[copy].append(Checkpoint(strengths[copy], step, network, checks[copy], fit))
            progress(step / recipe.steps, "Training every strength", moment=asdict(history[-1]))

    plain = min(kept[0], key=lambda checkpoint: checkpoint.validation.loss)
    checkpoints = (plain, *(choose(readings, recipe.max_gap) for readings in kept[1:]))
    chosen = checkpoints.index(choose(checkpoints, recipe.max_gap))
    return Sweep(checkpoints, chosen, tuple(history), threshold, cells.exempt, validation.people)


def _train(
    inputs: "Inputs", recipe: Recipe, strengths: tuple[float, ...], threshold: float, seed: int
) -> Iterator[tuple[int, "Learner", np.ndarray]]:
    """Pause at each reading, with the steps taken, the networks and their adversaries' skill."""
    from fairdash.mitigation.adversarial.adversary import Adversary
    from fairdash.models.network.learner import Learner

    assert recipe.outcomes is not None
    data, random = inputs.data, np.random.default_rng(seed)
    learner = Learner(inputs, copies=len(strengths), steps=recipe.steps, random=random)
    cells = Cells.of(data, recipe.outcomes)
    mass = adversary_mass(data, cells, people=recipe.adversary_rows, balanced=recipe.balanced, random=random)
    learner.restrain(
        strengths, mass.sum() ** 2 / (mass**2 / (1 if data.counts is None else data.counts)).sum()
    )
    adversary = Adversary(
        cells,
        cells.of_rows(data),
        mass,
        strengths=strengths,
        threshold=threshold,
        slack=recipe.max_gap / 2,  # The other half is for the difference between training rows and new ones.
        steps=recipe.steps,
        random=random,
    )
    for stretch in np.array_split(np.arange(recipe.steps), _READINGS):
        for step in stretch.tolist():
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


def _name(strength: float) -> str:
    return f"Retrained network (strength {strength:g})" if strength else "Network with no adversary"
