"""A retrain in words and tables, for the page, the command line and reports."""

from collections.abc import Iterator

import pandas as pd

from fairdash.analysis.attribute_use import attribute_use, attributes_among
from fairdash.analysis.search_log import AttributeUse, Method
from fairdash.criteria import CORE_CRITERIA
from fairdash.errors import counted, listed
from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.rates import Estimate
from fairdash.metrics.units import percent
from fairdash.mitigation.adversarial.probes import CHANCE
from fairdash.mitigation.adversarial.result import Retraining, SimpleMethod
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.adversarial.task import model_features
from fairdash.notes import Kind, Note
from fairdash.reports.comparison import (
    accuracy_sentence,
    basis_sentence,
    change_text,
    changes_table,
    gap_sentence,
    worsened_sentence,
)
from fairdash.reports.figures import UNDEFINED, gap_interval, points
from fairdash.settings import Criterion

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
    "nothing. Do not use it.",
    Health.DIVERGED: "This network diverged: its decisions hardly follow the outcomes, so its gaps mean "
    "nothing. Do not use it.",
}


def headline(result: Retraining) -> str:
    """What the picked network does to the user's own gap and accuracy."""
    if not result.trial.sound:
        return _FAILURES[result.trial.health]
    if result.candidate.decides_as(result.analysis.baseline):
        return "This network is now the system in use."
    effect = result.effect
    return f"Against your model: {_lowered(gap_sentence(effect, result.recipe.criterion))} {accuracy_sentence(effect)}"


def _lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def how_it_was_judged(result: Retraining) -> str:
    """Whether the allowed gap was reached, and on whom."""
    gap = result.against_plain.after.criteria[result.recipe.criterion]
    if gap.gap is None or not result.trial.sound:
        return basis_sentence(result.effect)
    side = "within" if result.within_allowed_gap else "above"
    return (
        f"The network's gap is {side} the allowed {100 * result.recipe.max_gap:g} points, with a 95% interval of "
        f"{gap_interval(gap)}. {basis_sentence(result.effect)} After: {result.candidate.title}."
    )


def plain_sentence(result: Retraining) -> str:
    """What the adversary adds to a new network."""
    if result.trial is result.plain:
        return "This is the network with no adversary." + " It was the best choice." * (
            result.run.sweep.chosen == 0
        )
    effect = result.against_plain
    change = f"{_lowered(gap_sentence(effect, result.recipe.criterion))} {accuracy_sentence(effect)}"
    return f"Against the same network with no adversary: {change}"


def plain_table(result: Retraining) -> pd.DataFrame:
    sides = "No adversary", "This network"
    return changes_table(result.against_plain, sides=sides, sound=result.trial.sound)


def cautions(result: Retraining) -> tuple[str, ...]:
    """What grew worse, what does better, and what was left out; the weightiest first."""
    notes = (*feature_cautions(result), *_cautions(result), *result.effect.after.cautions)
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
    effect, sweep = result.effect, result.run.sweep
    audits, words = (effect.before, effect.after), effect.after.standard.words
    if not result.trial.sound:
        yield _FAILURES[result.trial.health]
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
    if result.recipe.threshold is None and sweep.threshold != 0.5:
        yield (
            f"At a threshold of 0.5 nearly everyone would get the same decision, so the networks decide at "
            f"{sweep.threshold:g}, which selects about as many as there are {words.people} {words.who_did}."
        )


def _winner(result: Retraining, other: SimpleMethod) -> str:
    needs = "" if other.use == AttributeUse.NEITHER else f", but {other.use} the protected attribute"
    audit = other.effect.after
    accuracy, gap = audit.overall["accuracy"].value, audit.criteria[result.recipe.criterion].gap
    return f"{METHODS[other.method].lower()} ({percent(accuracy)} accuracy, gap {points(gap)}{needs})"


def methods_table(result: Retraining) -> pd.DataFrame:
    """The picked network and the simpler methods, each set against the network."""
    criterion, network, own = (
        result.recipe.criterion,
        result.trial.checkpoint.network,
        result.against_plain.after,
    )
    entries: list[tuple[str, str, Audit, str, str]] = [
        (network.name, attribute_use(result.analysis, result.candidate), own, "", "")
    ]
    for other in result.methods:
        changes = other.effect.changes
        entries.append(
            (
                f"{METHODS[other.method]}: {other.effect.candidate.title}",
                "not known" if other.needs_attribute is None else other.use,
                other.effect.after,
                change_text(changes.accuracy),
                change_text(changes.gaps[criterion], sound=other.sound),
            )
        )
    return pd.DataFrame(
        {
            "Method": name,
            "Attribute": str(use),
            "Accuracy": percent(audit.overall["accuracy"].value),
            "Accuracy against the network": accuracy,
            f"{criterion.words.capitalize()} gap": points(audit.criteria[criterion].gap),
            "Gap against the network": gap_change,
            **{
                f"{c.words.capitalize()} gap": points(audit.criteria[c].gap)
                for c in CORE_CRITERIA
                if c != criterion
            },
        }
        for name, use, audit, accuracy, gap_change in entries
    )


def methods_notes(result: Retraining) -> tuple[str, ...]:
    analysis, notes = result.analysis, []
    if unscored := result.against_plain.after.people - result.effect.after.people:
        whom = counted(unscored, "held-out person", "held-out people")
        notes.append(f"Your model has no score for {whom}, or was tuned on them, so it is judged without.")
    if analysis.source.model is not None and analysis.settings.seen_in_training is not False:
        notes.append("If your model was trained on these people, it looks more accurate here than it is.")
    if absent := [
        name for method, name in METHODS.items() if all(o.method != method for o in result.methods)
    ]:
        notes.append(f"Not shown, for lack of scores, proxies or people: {listed(absent)}.")
    if any(other.needs_attribute for other in result.methods):
        notes.append(
            "Deciding by the protected attribute is unlawful in some settings, such as US hiring tests."
        )
    return tuple(notes)


def _auc_text(auc: Estimate) -> str:
    return UNDEFINED if auc.value is None else f"{auc.value:.2f} ({auc.low:.2f} to {auc.high:.2f})"


def leakage_sentence(result: Retraining) -> str:
    before, after = result.plain.leakage.strongest, result.trial.leakage.strongest
    if before.value is None or after.value is None or after.low is None:
        return "Too few groups are among the held-out people to measure leakage."
    parity = result.recipe.criterion == Criterion.DEMOGRAPHIC_PARITY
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


def strength_name(result: Retraining, position: int) -> str:
    """`Strength 2 (recommended)`."""
    checkpoint = result.run.sweep.checkpoints[position]
    name = f"Strength {checkpoint.strength:g}" if checkpoint.strength else "No adversary"
    if checkpoint.validation.health != Health.SOUND:
        return f"{name} ({checkpoint.validation.health})"
    return f"{name} (recommended)" if position == result.run.sweep.chosen else name


def curve_table(result: Retraining) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Adversary": strength_name(result, position),
            "Validation accuracy": percent(checkpoint.validation.accuracy),
            "Validation gap": points(checkpoint.validation.gap),
            "Training gap": points(checkpoint.training.gap),
        }
        for position, checkpoint in enumerate(result.run.sweep.checkpoints)
    )
