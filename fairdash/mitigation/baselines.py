"""The simpler remedies that a retrained network has to beat, all judged on the same held-out people."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from fairdash.analysis.scoring import with_model_scores
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.proxies import rank_proxies
from fairdash.errors import InputError, counted, listed
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.decisions import chances
from fairdash.metrics.tally import Tally
from fairdash.mitigation.reweighing import reweigh
from fairdash.mitigation.thresholds.goal import Aim, Goal
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.models.builtin import train_builtin
from fairdash.policy import AS_DECIDED, Policy
from fairdash.settings import Builtin, Costs, Criterion

MOST_PROXIES = 3
PROXY_AUC = 0.55
"""A feature that tells the groups apart less well than this is not worth dropping."""


class Method(StrEnum):
    OWN = "own_model"
    DROPPED = "proxies_dropped"
    REWEIGHED = "reweighing"
    THRESHOLDS = "thresholds"


@dataclass(frozen=True, eq=False)
class OwnModel:
    """The user's model, as its scores for the training and held-out people.

    `threshold` is None if it gives only decisions. `kind` is the model that is trained where it must be
    fitted again: itself if it is built in. `perhaps_seen` says that it may have learned from these people.
    """

    name: str
    train: Dataset
    test: Dataset
    threshold: float | None
    kind: Builtin
    needs_attribute: bool | None
    perhaps_seen: bool


@dataclass(frozen=True, eq=False)
class Baseline:
    """`judged` are the held-out people with this method's scores. `needs_attribute` is None if unknown."""

    method: Method
    detail: str
    needs_attribute: bool | None
    judged: Dataset
    policy: Policy
    notes: tuple[str, ...] = ()

    @cached_property
    def decisions(self) -> np.ndarray:
        return chances(self.judged, self.policy)


@dataclass(frozen=True, eq=False, kw_only=True)
class Baselines:
    """Each method aims at the network's `criterion`, and decides at the costs that its `threshold` implies."""

    train: Dataset
    test: Dataset
    own: OwnModel
    criterion: Criterion
    max_gap: float
    threshold: float
    adverse: bool
    seed: int

    def fit(self, progress: Progress = silent) -> tuple[Baseline, ...]:
        """Every method that applies."""
        methods = (self._own, self._dropped, self._reweighed, self._thresholds)
        found = []
        for index, method in enumerate(methods):
            progress(index / len(methods), "Trying simpler methods")
            # A method that these rows cannot support is no rival, and must not cost the user the retrain.
            with suppress(InputError):
                found.append(method())
        return tuple(filter(None, found))

    def _own(self) -> Baseline:
        own, notes = self.own, []
        if unscored := len(self.test) - len(own.test):
            notes.append(
                f"Your model has no score for {counted(unscored, 'held-out row')}, so it is judged without."
            )
        if own.perhaps_seen:
            notes.append("If your model was trained on these people, it looks more accurate here than it is.")
        if own.threshold is None:
            return Baseline(Method.OWN, own.name, own.needs_attribute, own.test, AS_DECIDED, tuple(notes))
        detail = f"{own.name}, at {own.threshold:.6g}"
        return Baseline(
            Method.OWN, detail, own.needs_attribute, own.test, Policy.single(own.threshold), tuple(notes)
        )

    def _dropped(self) -> Baseline | None:
        features = self.train.features
        others = tuple(name for name in features if name not in self.train.groups.columns)
        ranked = rank_proxies(replace(self.train, features=others), seed=self.seed)
        proxies = [
            p.feature for p in ranked if (p.reveals.value or 0) >= PROXY_AUC and (p.reveals.low or 0) > 0.5
        ]
        kept = tuple(name for name in others if name not in proxies[: min(MOST_PROXIES, len(others) - 1)])
        if kept == features:
            return None
        dropped = listed(name for name in features if name not in kept)
        return self._refitted(Method.DROPPED, replace(self.train, features=kept), f" without {dropped}")

    def _reweighed(self) -> Baseline:
        return self._refitted(Method.REWEIGHED, reweigh(self.train), "")

    def _refitted(self, method: Method, data: Dataset, detail: str) -> Baseline:
        model = train_builtin(data, self.own.kind, seed=self.seed)
        needs_attribute = not set(data.features).isdisjoint(data.groups.columns)
        judged = with_model_scores(self.test, model)
        return Baseline(method, model.name + detail, needs_attribute, judged, Policy.single(self.threshold))

    def _thresholds(self) -> Baseline | None:
        if self.own.threshold is None:
            return None
        costs = Costs(false_positive_cost=self.threshold, false_negative_cost=1 - self.threshold)
        optimizer = Optimizer(Tally.of(self.own.train), costs, adverse=self.adverse)
        policy = optimizer.fit(Goal(Aim(self.criterion.value), self.max_gap)).policy
        needs_attribute = policy.uses_groups or self.own.needs_attribute
        return Baseline(Method.THRESHOLDS, self.own.name, needs_attribute, self.own.test, policy)
