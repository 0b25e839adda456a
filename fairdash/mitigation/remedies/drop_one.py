"""Refitting the system in use without one feature, to see what that changes."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.analysis.scoring import with_model_scores, with_scores
from fairdash.builtin import Builtin
from fairdash.data.dataset import Dataset
from fairdash.diagnosis.live import input_columns
from fairdash.diagnosis.proxies import reveal_together
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.decisions import chances, score_selecting
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.remedies.refitters import BuiltinRefitter, Refitter, refitter_of
from fairdash.models.base import Model
from fairdash.policy import AS_PREDICTED, Policy, ThresholdPolicy
from fairdash.settings import Settings
from fairdash.task import AMOUNTS


@dataclass(frozen=True, eq=False)
class DropPlan:
    """All that a refit needs, so that another process can run it.

    `refitter` is of the user's own kind of model, unless one `stands_in`. A refit of that kind keeps the `policy` of
    a baseline that treats all groups alike. Any other policy means nothing on the new scores, so the refit then
    selects the same `share` of the training people as the baseline does.
    """

    feature: str
    training_rows: Dataset
    settings: Settings
    refitter: Refitter
    stands_in: bool
    policy: Policy | None
    share: float


@dataclass(frozen=True, eq=False)
class Dropped:
    """The model without `feature`, and, where a built-in one stands in for the user's, the same with it.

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
    analysis.task.require_own_results("Refitting without a feature")
    settings, in_use = analysis.settings, analysis.trying(None)
    if settings.label is None:
        raise InputError("Refitting a model needs outcomes to learn from. Choose an outcome column.")
    roles = (settings.label, settings.score, settings.prediction, settings.count, settings.weight)
    # The stand-in for a column of scores learns from a withheld column only when that is the one asked about.
    asked = (feature,) if in_use.model is None and feature in in_use.usable_rows.withheld else ()
    features = tuple(name for name in (*input_columns(in_use), *asked) if name not in roles)
    if not set(features) - {feature, *settings.one_hot.get(feature, ())}:
        raise InputError(
            f'"{feature}" is the only feature, so no model is left without it. Add other features.'
        )
    # With a test file, only its people may have the user's scores.
    people = analysis.training_rows if analysis.source.test is None else analysis.held_out_rows
    scored = with_scores(people, in_use.current.scorer, settings)
    share = float(np.average(chances(scored, in_use.policy), weights=scored.mass))
    own, _ = refitter_of(in_use.baseline, replace(scored, features=features), settings.seed)
    refitter = own or BuiltinRefitter(Builtin.BOOSTING, features, settings.seed)
    policy: Policy | None = None
    if in_use.task == AMOUNTS:
        policy = AS_PREDICTED
    elif own and in_use.policy.cut is not None:
        policy = ThresholdPolicy.single(in_use.policy.cut)
    train = replace(analysis.training_rows, features=features)
    return DropPlan(feature, train, settings, refitter, own is None, policy, share)


def refit(plan: DropPlan, *, progress: Progress = silent) -> Dropped:
    settings, full = plan.settings, plan.training_rows

    def fitted(*without: str) -> tuple[Model, Policy]:
        model = plan.refitter.fit(full, without=without)
        if plan.policy is not None:
            return model, plan.policy
        scores = np.asarray(with_model_scores(full, model).scores)
        return model, ThresholdPolicy.single(score_selecting(scores, full.mass, plan.share))

    progress(0.1, "Training the model without the feature")
    dropped = plan.feature, *settings.one_hot.get(plan.feature, ())
    kept = tuple(name for name in full.features if name not in dropped)
    without = fitted(*dropped)
    progress(0.4, "Comparing it with the model that has the feature")
    stand_in = fitted() if plan.stands_in else None
    try:
        others = tuple(name for name in kept if name not in settings.protected)
        revealed = reveal_together(replace(full, features=others), seed=settings.seed)
    except InputError:
        revealed = None
    return Dropped(plan.feature, without, stand_in, revealed)
