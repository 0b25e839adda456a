"""A retrain in words and tables, for the page, the command line and reports."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from fairdash.analysis.attribute_use import attributes_among
from fairdash.analysis.search_log import Method, SearchLog
from fairdash.errors import InputError
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.adversarial.probes import CHANCE
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.remedies.retraining import model_features
from fairdash.mitigation.remedies.retraining_result import Retraining, SimpleMethod
from fairdash.notes import Kind, Note
from fairdash.prose import listed, lower_first, sentences
from fairdash.reports import price
from fairdash.reports.alternatives import adopted_sentence, aim, why_kept
from fairdash.reports.comparison import (
    basis_sentence,
    candidates_table,
    change_sentence,
    changes_table,
    single_cut_off_sentence,
    worsened_sentence,
)
from fairdash.reports.figures import gap_text, number_text
from fairdash.settings import Criterion
from fairdash.units import percent, points

METHODS = {
    Method.OWN: "Your model",
    Method.PROXIES_DROPPED: "Dropping the attribute and its proxies",
    Method.REWEIGHED: "Reweighing",
    Method.CORRECTED: "A correction",
    Method.THRESHOLDS: "Optimized thresholds",
}
_FAR_FEWER = 2 / 3
_FAILURES = {
    Health.COLLAPSED: "This network collapsed: it gives nearly everyone the same decision, so its gaps mean "
    "nothing.",
    Health.DIVERGED: "This network diverged: its decisions hardly follow the outcomes, so its gaps mean "
    "nothing.",
}


def _failure(result: Retraining) -> str:
    return f"{_FAILURES[result.trial.health]} Do not use it."


def headline(result: Retraining) -> str:
    """What the picked network does to the user's own gap and at what price, or why the system in use stays."""
    if result.adopted:
        return adopted_sentence(result)
    if result.failed:
        return _failure(result)
    if not result.improves:
        return why_kept(result.log)
    return network_sentence(result)


def network_sentence(result: Retraining) -> str:
    effect = result.network_effect
    return f"With {price.named(effect)}, {lower_first(change_sentence(effect, result.goal.criterion))}"


def refusal(result: Retraining) -> InputError:
    """For a retrain whose best network is not sound."""
    cause = _FAILURES[result.trial.health]
    return InputError(
        f"{cause} No model was kept. Check the cut-off, or try a weaker adversary, more steps or features that "
        "say more about the outcome.",
        option=("threshold", "strength", "steps"),
    )


def how_it_was_judged(result: Retraining) -> str:
    """Whether the network reached the aim, and on whom."""
    effect = result.network_effect
    gap = effect.after.criteria[result.goal.criterion]
    if gap.gap is None or not result.trial.sound:
        return basis_sentence(effect)
    reached = "reaches" if result.within_allowed_gap(effect) else "misses"
    return f"As measured, the network {reached} the aim of {aim(result.log)}: {gap_text(gap)}. {basis_sentence(effect)}"


def simplest_sentence(result: Retraining) -> str:
    return single_cut_off_sentence(result.single_cut_off, result.goal.criterion, result.goal.max_gap)


def plain_sentence(result: Retraining) -> str:
    """What the adversary adds to a new network."""
    if result.trial is result.plain:
        best = "It was the best choice." if result.run.sweep.chosen == 0 else ""
        return sentences("This is the network with no adversary.", best)
    change = change_sentence(result.against_plain, result.goal.criterion, before="that one")
    return f"Against the same network with no adversary: {lower_first(change)}"


def plain_table(result: Retraining) -> pd.DataFrame:
    sides = "No adversary", "This network"
    return changes_table(result.against_plain, sides=sides, sound=result.trial.sound)


def cautions(result: Retraining) -> tuple[str, ...]:
    """What grew worse, what does better, and what was left out; the weightiest first."""
    notes = (
        *feature_cautions(result),
        *_cautions(result),
        *result.search.notes,
        *cautions_of(result.network_effect.after),
    )
    return tuple(dict.fromkeys(notes))


def feature_cautions(result: Retraining) -> tuple[str, ...]:
    """What the network learned from that it should perhaps not have."""
    analysis, features = result.analysis, result.run.features
    notes = []
    if read := attributes_among(analysis, features):
        sentence = (
            f"The network reads the protected attribute, through {listed(read)}. Take that off the features."
        )
        notes.append(Note(Kind.CONTEXT, sentence, "drop"))
    if more := [name for name in features if name not in model_features(analysis)]:
        sentence = (
            f"The network also learned from {listed(more)}, which your model does not read, so the two are not "
            "compared on equal terms. Give it the same features."
        )
        notes.append(Note(Kind.CONTEXT, sentence, "feature"))
    return tuple(notes)


def _cautions(result: Retraining) -> Iterator[str]:
    effect, sweep = result.network_effect, result.run.sweep
    audits, words = (effect.before, effect.after), effect.after.standard.words
    if not result.trial.sound:
        yield _failure(result)
    if not result.plain.sound:
        yield "Even with no adversary the network is of no use. The features may say too little about the outcome."
    yield from filter(None, [worsened_sentence(effect)])
    old, new = (audit.overall["selection_rate"].value or 0 for audit in audits)
    if result.trial.sound and min(old, new) < _FAR_FEWER * max(old, new):
        found = " to ".join(percent(audit.overall["true_positive_rate"].value) for audit in audits)
        yield (
            f"Far {'fewer' if new < old else 'more'} {words.people} are {words.selected}: {percent(new)}, against "
            f"{percent(old)} "
            f"before. That alone changes gaps in points. "
            f"Among those {words.who_did}, it goes from {found}."
        )
    if result.winners:
        yield f"A simpler method does better here: {'; '.join(_winner(result, o) for o in result.winners)}."
    if sweep.exempt:
        yield (
            f"Training did not aim at the gap for {listed(sweep.exempt)}: a group must be known "
            f"and have {SMALL_GROUP} training people behind the rate."
        )
    if result.run.recipe.threshold is None and sweep.threshold not in (None, 0.5):
        yield (
            f"At a threshold of 0.5 nearly everyone would get the same decision, so the networks decide at "
            f"{sweep.threshold:g}, which selects about as many as there are {words.people} {words.who_did}."
        )


def _winner(result: Retraining, other: SimpleMethod) -> str:
    judged = other.effect.new
    found, gap = price.found_text(price.found_share(judged)), judged.audit.criteria[result.goal.criterion]
    return f"{price.named(other.effect)}, which finds {found} of 100 with a gap of {gap_text(gap).figure}"


def methods_table(result: Retraining) -> pd.DataFrame:
    """The system in use, the picked network and the simpler methods."""
    effects = zip(result.search.fitted[1:], result.comparison.effects[1:], strict=True)
    simpler = (effect for one, effect in effects if one.method != Method.ADVERSARIAL)
    return candidates_table(
        replace(result.comparison, effects=(result.network_effect, *simpler)), title="Method"
    )


def methods_notes(result: Retraining) -> tuple[str, ...]:
    analysis, notes = result.analysis, []
    if analysis.source.model is not None and analysis.settings.seen_in_training is not False:
        notes.append("If your model was trained on these people, it looks more accurate here than it is.")
    if absent := [
        name for method, name in METHODS.items() if all(o.method != method for o in result.methods)
    ]:
        notes.append(f"Not shown, for lack of scores, proxies or people: {listed(absent)}.")
    if any(other.needs_attribute for other in result.methods):
        notes.append(
            "Deciding by the protected attribute is unlawful in some settings, such as US hiring tests (as of 2026)."
        )
    return tuple(notes)


def saved_log(result: Retraining) -> SearchLog:
    """The record that the analysis keeps of a retrain, and that documents print."""
    notes = (*feature_cautions(result), leakage_sentence(result), *result.log.notes)
    return replace(result.log, notes=tuple(map(str, notes)), retraining=True)


def _auc_text(auc: Estimate) -> str:
    return number_text(auc, ".2f")


def leakage_sentence(result: Retraining) -> str:
    before, after = result.plain.leakage.strongest, result.trial.leakage.strongest
    if before.value is None or after.value is None or after.low is None:
        return "Too few groups are among the held-out people to measure leakage."
    parity = result.goal.rates_of == Criterion.DEMOGRAPHIC_PARITY
    among = "" if parity else " among people with the same outcome"
    left = (
        "So the representation still carries some trace of the group."
        if after.low > CHANCE
        else "That cannot be told from guessing, though a stronger probe or more people might find more."
    )
    return (
        f"A fresh probe tells the groups apart{among} with an AUC of {before.value:.2f} without the adversary and "
        f"{after.value:.2f} with it, where {CHANCE} is guessing. {left}"
    )


def leakage_table(result: Retraining) -> pd.DataFrame:
    before, after = result.plain.leakage, result.trial.leakage
    return pd.DataFrame(
        {
            "Probe": ["Linear (logistic regression)", "Non-linear (random forest)"],
            "AUC with no adversary": [_auc_text(before.linear), _auc_text(before.nonlinear)],
            "AUC of this network": [_auc_text(after.linear), _auc_text(after.nonlinear)],
        }
    )


def network_label(result: Retraining, position: int) -> str:
    """By what it does on the validation people: `Gap 2.1 points, finds 61.0 (best)`."""
    checkpoint = result.run.sweep.checkpoints[position]
    measures = checkpoint.validation
    label = f"Gap {points(measures.gap)}, finds {price.found_text(measures.found)}"
    if measures.health != Health.SOUND:
        return f"{label} ({measures.health})"
    if position == result.run.sweep.chosen:
        return f"{label} (best)"
    return label if checkpoint.strength else f"{label} (no adversary)"


def strength_label(result: Retraining, position: int) -> str:
    """What stands beside the slider. Any stop but the chosen one is picked with the held-out figures in view."""
    strength, trial = result.run.sweep.checkpoints[position].strength, result.run.trials[position]
    name = f"{strength:g}" if strength else "None"
    if not trial.sound:
        return f"{name}: this network {trial.health}, so its gaps mean nothing"
    if position == result.run.sweep.chosen:
        return f"{name}: the best on validation people"
    return f"{name}: not the best on validation people, so a better look here may be luck"


def curve_table(result: Retraining) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Network, on validation": network_label(result, position),
            "Adversary's strength": f"{checkpoint.strength:g}",
            "Training gap": points(checkpoint.training.gap),
            "Validation accuracy": percent(checkpoint.validation.accuracy),
        }
        for position, checkpoint in enumerate(result.run.sweep.checkpoints)
    )
