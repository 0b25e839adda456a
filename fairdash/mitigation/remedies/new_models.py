"""The remedies that fit a new model: refits of the user's own kind, and the adversarial network."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from fairdash.analysis.search_log import Method
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.jobs.progress import Progress
from fairdash.mitigation.adversarial.recipe import Recipe
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.sweep import Sweep, sweep
from fairdash.mitigation.remedies.folds import FOLDS
from fairdash.mitigation.remedies.refits import Refit
from fairdash.mitigation.remedies.refitters import renamed
from fairdash.mitigation.remedies.remedy import Fitted, TrainingPeople
from fairdash.policy import Policy, ThresholdPolicy

_FEW_STRENGTHS = (0.5, 1.0, 2.0, 4.0)


@dataclass
class Refitting:
    """The user's kind of model, fitted again. If `quick`, only without its proxies, and reweighed."""

    quick: bool = False
    title: str = "Refits"
    duration: float = 0.5
    uses: tuple[AttributeUse, ...] = (AttributeUse.NEITHER,)
    needs_features: bool = True

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        """Each is measured on one fold, and on all of them the closest and up to three more that could meet the gap."""
        if self.quick:
            progress(0, "Trying simpler methods")
            yield from (_refitted(people, refit, 1) for refit in people.refits.simple())
            return
        refits = people.refits.all(people.validation.bounds.cells, goal.keep)
        first = {}
        for done, refit in enumerate(refits):
            progress(0.4 * done / len(refits), f"Trying: {refit.name}")
            first[refit] = people.measure_refit(refit, 1)
        closest = sorted(
            (refit for refit in refits if first[refit].sound), key=lambda refit: first[refit].shortfall
        )
        promising = [refit for refit in closest if first[refit].promising]
        most_accurate = sorted(promising, key=lambda refit: -first[refit].gain)[:2]
        confirmed = {*most_accurate, *(promising[:2] or closest[:1])}
        for done, refit in enumerate(refits):
            progress(0.4 + 0.6 * done / len(refits), f"Fitting: {refit.name}")
            yield _refitted(people, refit, FOLDS if refit in confirmed else 1)


def _refitted(people: TrainingPeople, refit: Refit, folds: int) -> Fitted:
    model = renamed(people.refits.fit(refit, people.start.training_rows), refit.name)
    policy: Policy = ThresholdPolicy.single(people.threshold)
    validated = people.measure_refit(refit, folds)
    if people.refits_keep_volume:
        scores = people.final_scores_of(refit, model, folds)
        policy = people.at_volume(scores)
        validated = people.finished(validated, scores >= policy.threshold)
    return Fitted(refit.name, refit.method, AttributeUse.NEITHER, model, policy, validated)


@dataclass
class Adversarial:
    """The network that a retrain would choose among a few strengths."""

    title: str = "The adversarial network"
    duration: float = 0.34
    uses: tuple[AttributeUse, ...] = (AttributeUse.NEITHER,)
    needs_features: bool = True

    def fit(self, people: TrainingPeople, goal: Goal, progress: Progress) -> Iterator[Fitted]:
        recipe = Recipe(strengths=_FEW_STRENGTHS, threshold=None if goal.same_rate else people.break_even)
        swept = train_networks(people, goal, recipe, people.start.features, progress)
        yield fitted_network(people, swept, swept.chosen or 1, network_name(goal))


def train_networks(
    people: TrainingPeople, goal: Goal, recipe: Recipe, features: tuple[str, ...], progress: Progress
) -> Sweep:
    """Toward the goal's gap in points, widened by the part of the present gap that is put down to noise."""
    start, validation = people.start, people.validation
    gap = goal.max_gap * (validation.benefit_rate if goal.by_ratio else 1)
    return sweep(
        replace(start.training_rows, features=features),
        Goal(Aim(goal.rates_of.value), min(gap + validation.retained_gap, 1)),
        recipe,
        share=people.share_to_keep,
        adverse=start.adverse,
        seed=start.seed,
        progress=progress,
    )


def network_name(goal: Goal) -> str:
    return f"New network for {goal.criterion.words}"


def fitted_network(people: TrainingPeople, swept: Sweep, position: int, name: str) -> Fitted:
    """It is measured on the first fold, which it was not trained on."""
    network, folds = replace(swept.checkpoints[position].network, name=name), people.folds
    decisions = network.predict_proba(folds.people.frame)[:, 1] >= network.threshold
    validated = people.finished(people.measure(decisions[folds.fold == 0]), decisions)
    if swept.checkpoints[position].validation.health != Health.SOUND:
        validated = replace(validated, sound=False, meets=False, improves=False)
    policy = ThresholdPolicy.single(network.threshold)
    return Fitted(name, Method.ADVERSARIAL, AttributeUse.NEITHER, network, policy, validated)
