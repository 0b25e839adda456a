"""The slow part of a retrain: every strength's network, the simpler remedies, and what each network still knows."""

from dataclasses import dataclass, replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import columns_read
from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.goal import Goal
from fairdash.jobs.progress import Progress, part_of, silent
from fairdash.metrics.cautions import SELECTIVE_OUTCOMES
from fairdash.mitigation.adversarial.probes import Leakage, Portrait, portrait, probe, probe_rows
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.selection import Checkpoint, Health, health_of
from fairdash.mitigation.adversarial.sweep import Sweep
from fairdash.mitigation.remedies.new_models import Refitting, fitted_network, network_name, train_networks
from fairdash.mitigation.remedies.remedy import Remedy, TrainingPeople
from fairdash.mitigation.remedies.same_scores import Correcting, GroupThresholds, SingleCutOff
from fairdash.mitigation.remedies.search import RemedySearch, check_gap, fit_remedies
from fairdash.mitigation.remedies.start import ALL_ALIKE, Start

_SIMPLER: tuple[Remedy, ...] = (
    Refitting(quick=True),
    Correcting(quick=True),
    GroupThresholds(),
    SingleCutOff(),
)


@dataclass(frozen=True, eq=False)
class RetrainingInput:
    """What a retrain takes from an analysis. The `test` people serve only to examine the finished networks."""

    start: Start
    test: Dataset

    @classmethod
    def of(cls, analysis: Analysis, features: tuple[str, ...] | None = None) -> "RetrainingInput":
        """The network learns from these `features`, or else from all of the analysis's."""
        analysis.settings.require_people_in_groups("Retraining")
        analysis.task.require_threshold("Retraining")
        if obstacle := retrain_obstacle(analysis):
            raise obstacle
        if not len(test := analysis.held_out_rows):
            raise InputError(
                "Nobody is held out to judge the network on. Add rows, or hold out a larger share."
            )
        features = features or analysis.usable_rows.features
        return cls(
            Start.of(analysis, also=features),
            replace(test, frame=test.frame[list(features)], features=features),
        )


@dataclass(frozen=True, eq=False)
class StrengthTrial:
    """One strength's network, examined on the held-out people."""

    checkpoint: Checkpoint
    health: Health
    leakage: Leakage
    portrait: Portrait

    @property
    def sound(self) -> bool:
        return self.health == Health.SOUND


@dataclass(frozen=True, eq=False)
class RetrainingRun:
    """What a retrain made. It holds no rows.

    `trials` follow the sweep's checkpoints. In `search` they come in that order, straight after the system in use.
    """

    search: RemedySearch
    recipe: Recipe
    sweep: Sweep
    trials: tuple[StrengthTrial, ...]
    features: tuple[str, ...]


def retrain(
    task: RetrainingInput, goal: Goal, recipe: Recipe, *, progress: Progress = silent
) -> RetrainingRun:
    """Train and choose on the training people alone. The system in use stays unless the best network improves on it."""
    start, features = task.start, task.test.features
    check_gap(goal)
    if goal.same_rate and start.share in (0, 1):
        raise InputError(f"{ALL_ALIKE} Or let the network find its own.", option=("threshold", "any_rate"))
    people = TrainingPeople(start, goal)
    swept = train_networks(people, goal, recipe, features, part_of(progress, 0, 0.7))
    networks = [fitted_network(people, swept, at, name) for at, name in enumerate(_names(swept, goal))]
    simpler, _ = fit_remedies(_SIMPLER, people, goal, part_of(progress, 0.7, 0.85))
    chosen = 1 + swept.chosen if networks[swept.chosen].validated.improves else 0
    fitted = (people.unchanged(), *networks, *simpler)
    search = RemedySearch(goal, fitted, chosen, start.notes, people.gap_is_clear, people.reference)
    return RetrainingRun(
        search,
        recipe,
        swept,
        _trials(task, goal, swept, people.share_to_keep, part_of(progress, 0.85, 1)),
        features,
    )


def _names(swept: Sweep, goal: Goal) -> list[str]:
    """The best network is named by its aim, and the others also by the gap that they reach."""
    names = ["New network with no adversary"]
    for position in range(1, len(swept.checkpoints)):
        gap = f"{100 * swept.checkpoints[position].validation.gap:.1f} points on validation"
        names.append(
            network_name(goal) if position == swept.chosen else f"{network_name(goal)}, to a gap of {gap}"
        )
    return names


def _trials(
    task: RetrainingInput, goal: Goal, swept: Sweep, share: float | None, progress: Progress
) -> tuple[StrengthTrial, ...]:
    start, test = task.start, task.test
    probed, outcomes = (
        probe_rows(start.training_rows, seed=start.seed),
        Outcomes.of(goal.rates_of, adverse=start.adverse),
    )
    trials = []
    for index, checkpoint in enumerate(swept.checkpoints):
        progress(index / len(swept.checkpoints), "Judging on the held-out people")
        network, health = checkpoint.network, checkpoint.validation.health
        learned, unseen = network.represent(probed.frame), network.represent(test.frame)
        if health == Health.SOUND:
            health = health_of(test, network.score(unseen), network.threshold, share)
        leakage = probe(probed, test, learned, unseen, outcomes, seed=start.seed)
        trials.append(StrengthTrial(checkpoint, health, leakage, portrait(test, unseen, seed=start.seed)))
    return tuple(trials)


def model_features(analysis: Analysis) -> tuple[str, ...]:
    """The features that the model in use reads too; all of them, if there is no such model or feature."""
    model, features = analysis.baseline.model, analysis.usable_rows.features
    read = columns_read(analysis, model) if model else ()
    return tuple(name for name in features if name in read) or features


def network_threshold(analysis: Analysis) -> float | None:
    """The cut-off in use, if it is on the scale of a model trained here. The user's own scores have another."""
    threshold = analysis.settings.threshold
    return threshold if analysis.trying(None).built_in and threshold and 0 < threshold < 1 else None


def retrain_obstacle(analysis: Analysis) -> InputError | None:
    """Which columns the analysis would need for a retrain, or None if it has them."""
    if analysis.usable_rows.labels is None:
        return InputError(
            "Retraining learns from known outcomes, and no outcome column is chosen. Choose one.",
            option="label",
        )
    if not analysis.usable_rows.features:
        return InputError(
            "Retraining builds a new network from features, the facts that a decision is based on, and this "
            "analysis has none: scores and outcomes are not enough. Load a table with features, or choose "
            "some. With scores alone you can still move thresholds.",
            option="feature",
        )
    if analysis.trying(None).audit.standard.selective_outcomes:
        return InputError(f"Retraining learns from outcomes and is judged by them. {SELECTIVE_OUTCOMES}")
    return None
