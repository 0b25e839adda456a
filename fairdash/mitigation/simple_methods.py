"""The simpler remedies that a retrained network has to beat, fitted on the same training people."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.proxies import rank_proxies
from fairdash.errors import InputError, listed
from fairdash.goal import Aim, Goal
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.tally import Tally
from fairdash.mitigation.adversarial.task import Task
from fairdash.mitigation.reweighing import reweigh
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.models.base import Model
from fairdash.models.builtin import train_builtin
from fairdash.policy import Policy
from fairdash.settings import Costs

MOST_PROXIES = 3
PROXY_AUC = 0.55
"""A feature that tells the groups apart less well than this is not worth dropping."""


class Method(StrEnum):
    OWN = "own_model"
    DROPPED = "proxies_dropped"
    REWEIGHED = "reweighing"
    THRESHOLDS = "thresholds"


@dataclass(frozen=True, eq=False)
class Remedy:
    """With no `model`, the policy is for the baseline's scores. `detail` follows the model's name."""

    method: Method
    model: Model | None
    policy: Policy
    detail: str = ""


def simple_remedies(
    task: Task, criterion: Criterion, *, max_gap: float, threshold: float, progress: Progress = silent
) -> tuple[Remedy, ...]:
    """Each method that applies. It aims at `criterion`, and decides at the costs that `threshold` implies."""

    def refitted(method: Method, data: Dataset, detail: str = "") -> Remedy:
        return Remedy(
            method, train_builtin(data, task.kind, seed=task.seed), Policy.single(threshold), detail
        )

    def dropped() -> Remedy | None:
        kept = _without_proxies(task)
        gone = listed(name for name in task.train.features if name not in kept)
        return (
            refitted(Method.DROPPED, replace(task.train, features=kept), f" without {gone}") if gone else None
        )

    def thresholds() -> Remedy | None:
        if task.scored is None:
            return None
        costs = Costs(false_positive_cost=threshold, false_negative_cost=1 - threshold)
        optimizer = Optimizer(Tally.of(task.scored), costs, adverse=task.adverse)
        return Remedy(Method.THRESHOLDS, None, optimizer.fit(Goal(Aim(criterion.value), max_gap)).policy)

    methods, found = (dropped, lambda: refitted(Method.REWEIGHED, reweigh(task.train)), thresholds), []
    for index, method in enumerate(methods):
        progress(index / len(methods), "Trying simpler methods")
        # A method that these rows cannot support is no rival, and must not cost the user the retrain.
        with suppress(InputError):
            found.append(method())
    return tuple(filter(None, found))


def _without_proxies(task: Task) -> tuple[str, ...]:
    others = tuple(name for name in task.train.features if name not in task.train.groups.columns)
    ranked = rank_proxies(replace(task.train, features=others), seed=task.seed)
    proxies = [
        p.feature for p in ranked if (p.reveals.value or 0) >= PROXY_AUC and (p.reveals.low or 0) > 0.5
    ]
    return tuple(name for name in others if name not in proxies[: min(MOST_PROXIES, len(others) - 1)])
