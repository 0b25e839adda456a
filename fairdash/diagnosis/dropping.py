"""Refitting the built-in model without one feature, to see what that changes."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.analysis.scoring import with_model_scores, with_scores
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.live import input_columns
from fairdash.diagnosis.proxies import reveal_together
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.decisions import chances, threshold_selecting
from fairdash.metrics.rates import Estimate
from fairdash.metrics.tally import Tally
from fairdash.models.base import Model
from fairdash.models.builtin import train_builtin
from fairdash.policy import AS_PREDICTED, Policy
from fairdash.settings import Builtin, Settings


@dataclass(frozen=True, eq=False)
class DropPlan:
    """All that a refit needs, without the user's model, so that another process can run it.

    The refit keeps the `policy` of a built-in baseline that treats all groups alike. Any other baseline's means
    nothing on the new scores, so the refit then selects the same `share` of the training people as it does.
    """

    feature: str
    train: Dataset
    settings: Settings
    policy: Policy | None
    share: float


@dataclass(frozen=True, eq=False)
class Refit:
    """The built-in model without `feature`, and, where it stands in for the user's, the same with it.

    `still_revealed` is how well the remaining features tell the group; None if it cannot be measured.
    """

    feature: str
    without: tuple[Model, Policy]
    stand_in: tuple[Model, Policy] | None
    still_revealed: Estimate | None

    def candidate(self, analysis: Analysis) -> Candidate:
        candidate = analysis.candidate(*self.without, trained_here=True)
        return replace(candidate, name=f'{candidate.name} without "{self.feature}"')

    def effect(self, analysis: Analysis) -> Effect:
        """From the system in use."""
        return effect_of(analysis, self.candidate(analysis))

    def feature_effect(self, analysis: Analysis) -> Effect:
        """What the feature alone does: from the stand-in, if there is one."""
        with_it = self.stand_in and analysis.candidate(*self.stand_in, trained_here=True)
        return effect_of(analysis, self.candidate(analysis), baseline=with_it)


def plan_drop(analysis: Analysis, feature: str) -> DropPlan:
    if analysis.ranking:
        analysis.require_threshold("Refitting without a feature")
    settings, in_use = analysis.settings, analysis.trying(None)
    if settings.label is None:
        raise InputError("Refitting a model needs outcomes to learn from. Choose an outcome column.")
    roles = (settings.label, settings.score, settings.prediction, settings.count, settings.weight)
    # The stand-in for a column of scores learns from a withheld column only when that is the one asked about.
    asked = (feature,) if in_use.model is None and feature in in_use.data.withheld else ()
    features = tuple(name for name in (*input_columns(in_use), *asked) if name not in roles)
    if not set(features) - {feature}:
        raise InputError(
            f'"{feature}" is the only feature, so no model is left without it. Add other features.'
        )
    # With a test file, only its people may have the user's scores.
    people = analysis.train if analysis.source.test is None else analysis.test
    scored = with_scores(people, in_use.current.scorer, settings)
    share = float(np.average(chances(scored, in_use.policy), weights=scored.mass))
    policy = (
        in_use.policy if in_use.built_in and (in_use.numeric or in_use.policy.threshold is not None) else None
    )
    return DropPlan(feature, replace(analysis.train, features=features), settings, policy, share)


def refit(plan: DropPlan, *, progress: Progress = silent) -> Refit:
    settings, full = plan.settings, plan.train

    def fitted(features: tuple[str, ...]) -> tuple[Model, Policy]:
        model = train_builtin(
            replace(full, features=features), settings.builtin or Builtin.BOOSTING, seed=settings.seed
        )
        if plan.policy is not None or full.numeric:
            return model, plan.policy or AS_PREDICTED
        return model, Policy.single(threshold_selecting(Tally.of(with_model_scores(full, model)), plan.share))

    progress(0.1, "Training the model without the feature")
    kept = tuple(name for name in full.features if name != plan.feature)
    without = fitted(kept)
    progress(0.4, "Comparing it with the model that has the feature")
    stand_in = fitted(full.features) if plan.policy is None else None
    try:
        others = tuple(name for name in kept if name not in settings.protected)
        revealed = reveal_together(replace(full, features=others), seed=settings.seed)
    except InputError:
        revealed = None
    return Refit(plan.feature, without, stand_in, revealed)
