"""An analysis: a source, its settings, and the audit that they give."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdash.analysis.scoring import Scoring, score_people
from fairdash.analysis.source import Source
from fairdash.data.dataset import Dataset, choose_features
from fairdash.errors import InputError, counted
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally
from fairdash.models.base import Model
from fairdash.models.network import Network
from fairdash.policy import AS_DECIDED, Policy
from fairdash.settings import Settings

# Settings that change no score.
DECIDING = ("threshold", "policy", "costs", "tolerance", "adverse", "strata")
# Settings that decide who is held out and what a model learns to predict.
_DIVIDING = ("label", "positive", "label_cut", "count", "weight", "filters", "holdout", "seed", "reading")
# Settings that decide where scores come from.
_MODELLING = ("score", "prediction", "builtin", "features", "drop")


@dataclass(frozen=True, eq=False)
class Analysis:
    """`scoring` is the same object for as long as only thresholds, costs or the tolerance change."""

    source: Source
    settings: Settings
    scoring: Scoring

    @property
    def data(self) -> Dataset:
        """Every usable row, without scores."""
        return self.scoring.people.data

    @property
    def train(self) -> Dataset:
        return self.scoring.people.split[0]

    @property
    def test(self) -> Dataset:
        """The people whom no model trained here has seen, without scores."""
        return self.scoring.people.split[1]

    @property
    def judged(self) -> Dataset:
        """The scored people: `test` for a model trained here or with a test file, else everyone."""
        return self.scoring.judged

    @property
    def model(self) -> Model | None:
        """None where the scores come from a column."""
        return self.scoring.model

    @property
    def model_name(self) -> str:
        kind = "Scores" if self.settings.score else "Decisions"
        return (
            self.model.name
            if self.model
            else f'{kind} in "{self.settings.score or self.settings.prediction}"'
        )

    @property
    def has_scores(self) -> bool:
        """False where there are only yes-or-no decisions, which no threshold can change."""
        return self.model is not None or self.settings.prediction is None

    @property
    def built_in(self) -> bool:
        return self.model is not None and (self.source.retrained or self.source.model) is None

    @property
    def policy(self) -> Policy:
        """The policy or threshold in force."""
        if not self.has_scores:
            return AS_DECIDED
        if self.settings.policy is not None:
            return self.settings.policy
        return Policy.single(
            self.default_threshold if self.settings.threshold is None else self.settings.threshold
        )

    @property
    def default_threshold(self) -> float:
        """The threshold that a retrained network was tuned for, or else the usual one for these scores."""
        return (
            self.model.threshold if isinstance(self.model, Network) else self.scoring.tally.default_threshold
        )

    @property
    def tally(self) -> Tally:
        """The people audited. Those who fitted the policy in force are not among them."""
        fitted = self.policy.fitted
        return self.scoring.policy_split[1] if fitted else self.scoring.tally

    @property
    def audited(self) -> Dataset:
        """The rows behind `tally`."""
        return self.judged if self.tally is self.scoring.tally else self.scoring.policy_held

    @cached_property
    def audit(self) -> Audit:
        settings, basis = self.settings, self.scoring.basis
        audit = Audit.of(self.tally, self.policy, tolerance=settings.tolerance, adverse=settings.adverse)
        if self.tally is not self.scoring.tally:
            everyone = self.scoring.tally.totals[0].sum()
            people = counted(audit.people, "held-out person", "held-out people")
            basis = f"{people} who played no part in choosing the thresholds, of {everyone:,.0f} in all"
        return replace(audit, basis=basis, notes=self._decision_notes())

    def _decision_notes(self) -> tuple[str, ...]:
        policy, tally = self.policy, self.scoring.tally
        if policy.threshold is None:
            seen = policy.by_hand or (policy.fitted and not self.settings.policy_holdout)
            note = "The thresholds were chosen on these same people, so gaps may be wider on new ones."
            return (note,) if seen else ()
        if self.has_scores and self.settings.threshold is None and not tally.probabilities:
            return (
                f"The scores do not lie from 0 to 1, so the threshold is their median, {policy.threshold:.12g}.",
            )
        if not self.has_scores and self.settings.threshold is not None:
            return ("The threshold is not used, because the table holds decisions and not scores.",)
        return ()

    def changed(self, source: Source, settings: Settings, *, progress: Progress = silent) -> "Analysis":
        """Analyse again, reusing whatever still holds.

        A retrained model is dropped when the held-out people change, since it may have seen the new ones.
        """
        old = self.settings
        if source is self.source and settings == replace(old, **{n: getattr(settings, n) for n in DECIDING}):
            return _checked(Analysis(source, settings, self.scoring))
        same_rows = source.frame is self.source.frame and source.test is self.source.test
        same_task = same_rows and all(getattr(old, name) == getattr(settings, name) for name in _DIVIDING)
        if source.retrained is not None and not same_task:
            source = replace(source, retrained=None)
        reusable = (
            same_task
            and self.built_in
            and old.builtin == settings.builtin
            and self.data.features == choose_features(self.data.frame, settings)
        )
        scoring = score_people(source, settings, trained=self.model if reusable else None, progress=progress)
        return _checked(Analysis(source, settings, scoring))

    def set_up(self, source: Source, settings: Settings, *, progress: Progress = silent) -> "Analysis":
        """As `changed`, but dropping a retrained model and thresholds that were meant for something else."""
        old = self.settings
        # A form spells out what the old settings may have left to be inferred. That is no change.
        if settings.label == old.label and set(settings.positive) == set(self.data.positive):
            settings = replace(settings, positive=old.positive)
        if source.frame is self.source.frame and source.test is self.source.test:
            as_before = replace(settings, features=old.features, drop=old.drop)
            with suppress(InputError):
                if choose_features(self.data.frame, as_before) == choose_features(self.data.frame, settings):
                    settings = as_before
        same_model = (
            source.frame is self.source.frame
            and source.model is self.source.model
            and all(getattr(old, name) == getattr(settings, name) for name in (*_DIVIDING, *_MODELLING))
        )
        if not same_model:
            source = replace(source, retrained=None)
        same_scale = same_model or (settings.score and settings.score == old.score)
        new = self.changed(
            source,
            replace(settings, policy=None, threshold=settings.threshold if same_scale else None),
            progress=progress,
        )
        unchanged = new.model is self.model and np.array_equal(
            new.judged.groups.codes, self.judged.groups.codes
        )
        keeps_policy = same_model and unchanged and new.tally.keys == self.tally.keys
        return new.with_settings(policy=settings.policy) if keeps_policy else new

    def with_settings(self, **changes: object) -> "Analysis":
        """Analyse again with these fields of the settings changed."""
        return self.changed(self.source, replace(self.settings, **changes))  # type: ignore[arg-type]

    def with_unknown_outcomes(self) -> "Analysis":
        """For figures that need no outcomes: everyone who has a score, whether or not their outcome is known."""
        everyone, tally = self.scoring.with_unknown, self.scoring.tally.with_unknown
        if everyone is None or tally is None:
            return self
        basis = f"all {counted(everyone.people, 'person', 'people')}, with or without an outcome"
        scoring = Scoring(self.scoring.people, everyone, tally, self.model, basis, policy_holdout=0)
        return Analysis(self.source, replace(self.settings, policy_holdout=0), scoring)

    def with_retrained(self, model: Model | None) -> "Analysis":
        """Put a model trained on `train` in charge, or with None go back to the original."""
        settings = replace(self.settings, policy=None, threshold=None)
        return self.changed(replace(self.source, retrained=model), settings)


def analyse(source: Source, settings: Settings, *, progress: Progress = silent) -> Analysis:
    return _checked(Analysis(source, settings, score_people(source, settings, progress=progress)))


def _checked(analysis: Analysis) -> Analysis:
    """Auditing now raises any error before the analysis replaces a working one."""
    _ = analysis.audit
    return analysis
