"""Refitting the built-in model without one feature, to see what that changes."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import with_model_scores
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.live import input_columns
from fairdash.diagnosis.proxies import reveal_together
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import chances
from fairdash.metrics.rates import Estimate
from fairdash.metrics.tally import Tally
from fairdash.models.base import Model
from fairdash.models.builtin import train_builtin
from fairdash.models.network import Network
from fairdash.policy import Policy
from fairdash.settings import Settings


@dataclass(frozen=True, eq=False)
class Trial:
    """All that a refit needs, without the user's model, so that another process can run it.

    `current` is the built-in model in charge, or None if one must be trained to stand in for the user's.
    """

    feature: str
    train: Dataset
    test: Dataset
    settings: Settings
    current: Model | None


@dataclass(frozen=True, eq=False)
class Refit:
    """The built-in model with and without `feature`, on the same `people`.

    `still_revealed` is how well the remaining features tell the group; None if it cannot be measured.
    """

    feature: str
    people: Dataset
    audits: tuple[Audit, Audit]
    decisions: tuple[np.ndarray, np.ndarray]
    still_revealed: Estimate | None
    stand_in: bool
    held_out: bool


def plan_drop(analysis: Analysis, feature: str) -> Trial:
    settings = analysis.settings
    if settings.label is None:
        raise InputError("Refitting a model needs outcomes to learn from. Choose an outcome column.")
    roles = (settings.label, settings.score, settings.prediction, settings.count, settings.weight)
    features = tuple(name for name in input_columns(analysis) if name not in roles)
    if not set(features) - {feature}:
        raise InputError(
            f'"{feature}" is the only feature, so no model is left without it. Add other features.'
        )
    return Trial(
        feature,
        replace(analysis.train, features=features),
        replace(analysis.test, features=features),
        # A threshold for the user's own scores means nothing on the built-in model's.
        settings if analysis.built_in else replace(settings, threshold=None),
        analysis.model if analysis.built_in else None,
    )


def refit(trial: Trial, *, progress: Progress = silent) -> Refit:
    """Both models use one threshold for everybody, since thresholds by group were set for other scores."""
    settings, full = trial.settings, trial.train
    reduced = replace(full, features=tuple(name for name in full.features if name != trial.feature))
    progress(0.1, "Training the model")
    before = trial.current or train_builtin(full, settings.builtin, seed=settings.seed)
    progress(0.3, "Training the model without the feature")
    after = train_builtin(reduced, settings.builtin, seed=settings.seed)
    progress(0.7, "Comparing the two")
    audits, decisions = zip(*(_judged(model, trial) for model in (before, after)), strict=True)
    others = tuple(name for name in reduced.features if name not in settings.protected)
    try:
        revealed = reveal_together(replace(full, features=others), seed=settings.seed)
    except InputError:
        revealed = None
    held_out = not full.frame.index.equals(trial.test.frame.index) or bool(settings.holdout)
    people = trial.test.without_columns()
    return Refit(trial.feature, people, audits, decisions, revealed, trial.current is None, held_out)


def _judged(model: Model, trial: Trial) -> tuple[Audit, np.ndarray]:
    settings, scored = trial.settings, with_model_scores(trial.test, model)
    usual = model.threshold if isinstance(model, Network) else 0.5
    policy = Policy.single(usual if settings.threshold is None else settings.threshold)
    audit = Audit.of(Tally.of(scored), policy, tolerance=settings.tolerance, adverse=settings.adverse)
    return audit, chances(scored, policy)
