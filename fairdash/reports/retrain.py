"""A retrain in words and tables, for the page, the command line and reports."""

from collections.abc import Iterator

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.errors import counted, listed
from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.adversarial.probes import CHANCE
from fairdash.mitigation.adversarial.result import Alternative, Retraining
from fairdash.mitigation.adversarial.selection import Health
from fairdash.mitigation.baselines import Method
from fairdash.mitigation.comparison import Change, Word
from fairdash.reports.figures import UNDEFINED, gap_interval, gap_text, percent, points, rate_text
from fairdash.reports.findings import large_gap
from fairdash.reports.tables import with_columns
from fairdash.settings import Criterion

METHODS = {
    Method.OWN: "Your model",
    Method.DROPPED: "Dropping the attribute and its proxies",
    Method.REWEIGHED: "Reweighing",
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
    """What the picked network did to the gap that was aimed at, and to accuracy."""
    criterion, after = result.recipe.criterion, result.after
    if not after.sound:
        return _FAILURES[after.health]
    old, new = (trial.audit.criteria[criterion].gap for trial in (result.before, after))
    gap = f"{criterion.words} gap"
    if old is None or new is None:
        return f"The {gap} cannot be measured: too few groups are among the held-out people."
    if after is result.before:
        why = "The network without an adversary was the best choice. " if result.sweep.chosen == 0 else ""
        return f"{why}With no adversary the {gap} is {points(new)}."
    span = f"from {100 * old:.1f} to {points(new)}"
    accuracies = " to ".join(
        percent(trial.audit.overall["accuracy"].value) for trial in (result.before, after)
    )
    finding = {Word.BETTER: f"The {gap} fell {span}", Word.WORSE: f"The {gap} grew worse, {span}"}.get(
        after.change.gaps[criterion].word,
        f"No clear change in the {gap}: it went {span}, which may be chance",
    )
    if large := after.change.large_gaps.get(criterion):
        was, now = (large_gap(trial.audit, criterion) for trial in (result.before, after))
        finding += f". Without small groups it went from {was} to {now} ({large.word})"
    return f"{finding}. Accuracy went from {accuracies}."


def how_it_was_judged(result: Retraining) -> str:
    """Whether the allowed gap was reached, and on whom."""
    audit = result.after.audit
    gap = audit.criteria[result.recipe.criterion]
    measured = f'"Before" is the same network with no adversary; both are measured on {audit.basis}.'
    if gap.gap is None or not result.after.sound:
        return measured
    side = "within" if result.within_allowed_gap else "above"
    return (
        f"That gap is {side} the allowed {100 * result.recipe.max_gap:g} points, with a 95% interval of "
        f"{gap_interval(gap)}. {measured}"
    )


def cautions(result: Retraining) -> tuple[str, ...]:
    """What grew worse, what does better, and what was left out; the weightiest first."""
    return (*_cautions(result), *result.after.audit.warnings)


def _cautions(result: Retraining) -> Iterator[str]:
    before, after = result.before, result.after
    if not before.sound:
        yield "Even with no adversary the network is of no use. The features may say too little about the outcome."
    grown = [
        f"the {c.words} gap, from {100 * (before.audit.criteria[c].gap or 0):.1f} to "
        f"{points(after.audit.criteria[c].gap)}"
        for c in result.worsened
    ]
    if grown:
        yield f"What grew worse: {', and '.join(grown)}."
    old, new = (trial.audit.overall["selection_rate"].value or 0 for trial in (before, after))
    if after.sound and new < _FAR_FEWER * old:
        found = " to ".join(percent(t.audit.overall["true_positive_rate"].value) for t in (before, after))
        yield (
            f"Far fewer people are selected: {percent(new)}, down from {percent(old)}. That alone narrows gaps "
            f"in points. The share of positive outcomes that are found goes from {found}."
        )
    if result.winners:
        yield (
            "A simpler method does better here: "
            + "; ".join(_winner(result, o) for o in result.winners)
            + "."
        )
    if result.sweep.exempt:
        yield (
            f"Training did not aim at the gap for {listed(result.sweep.exempt)}: a group needs a protected "
            f"value and {SMALL_GROUP} training people behind the rate. The gaps shown include everyone."
        )
    if result.recipe.threshold is None and result.sweep.threshold != 0.5:
        yield (
            f"At a threshold of 0.5 nearly everyone would get the same decision, so the networks decide at "
            f"{result.sweep.threshold:g}, which selects about as many people as have a positive outcome."
        )


def _winner(result: Retraining, other: Alternative) -> str:
    needs = ", but needs the protected attribute to decide" if other.needs_attribute else ""
    accuracy, gap = other.audit.overall["accuracy"].value, other.audit.criteria[result.recipe.criterion].gap
    return f"{METHODS[other.method].lower()} ({percent(accuracy)} accuracy, gap {points(gap)}{needs})"


def change_text(change: Change) -> str:
    """`-15.8 points (-17.0 to -14.6)`."""
    if change.value is None or change.low is None or change.high is None:
        return UNDEFINED
    return f"{100 * change.value:+.1f} points ({100 * change.low:+.1f} to {100 * change.high:+.1f})"


def _word(change: Change, *, sound: bool) -> str:
    """A gap closed by a useless model is not called better."""
    return change.word if sound or change.word != Word.BETTER else "meaningless"


def before_after_table(result: Retraining) -> pd.DataFrame:
    after, audits = result.after, (result.before.audit, result.after.audit)
    accuracies = (rate_text(audit.overall["accuracy"]) for audit in audits)
    rows = [("Accuracy", *accuracies, change_text(after.change.accuracy), after.change.accuracy.word)]
    for criterion in Criterion:
        gaps, change = [audit.criteria[criterion] for audit in audits], after.change.gaps[criterion]
        verdicts = gaps[0].verdict, gaps[1].verdict if after.sound else after.health
        cells = (f"{gap_text(gap)}: {verdict}" for gap, verdict in zip(gaps, verdicts, strict=True))
        name = f"{criterion.words.capitalize()} gap"
        rows.append((name, *cells, change_text(change), _word(change, sound=after.sound)))
        if large := after.change.large_gaps.get(criterion):
            cells = (large_gap(audit, criterion) for audit in audits)
            word = _word(large, sound=after.sound)
            rows.append((f"{name}, without small groups", *cells, change_text(large), word))
    return pd.DataFrame(rows, columns=["Measure", "Before", "After", "Change (95% interval)", "Result"])


def methods_table(result: Retraining) -> pd.DataFrame:
    """The picked network and the simpler methods, each set against the network."""
    criterion, after = result.recipe.criterion, result.after
    reads = not set(after.candidate.network.features).isdisjoint(after.audit.tally.columns)
    entries: list[tuple[str, bool | None, Audit, str, str]] = [
        (after.candidate.network.name, reads, after.audit, "", "")
    ]
    for other, change in zip(result.alternatives, after.rivals, strict=True):
        gap = change.gaps[criterion]
        entries.append(
            (
                f"{METHODS[other.method]}: {other.detail}",
                other.needs_attribute,
                other.audit,
                f"{change.accuracy.word}: {change_text(change.accuracy)}",
                f"{_word(gap, sound=other.sound)}: {change_text(gap)}",
            )
        )
    return pd.DataFrame(
        {
            "Method": name,
            "Needs the attribute to decide": {True: "yes", False: "no", None: "not known"}[needs],
            "Accuracy": percent(audit.overall["accuracy"].value),
            "Accuracy against the network": accuracy,
            f"{criterion.words.capitalize()} gap": points(audit.criteria[criterion].gap),
            "Gap against the network": gap_change,
            **{
                f"{c.words.capitalize()} gap": points(audit.criteria[c].gap)
                for c in Criterion
                if c != criterion
            },
        }
        for name, needs, audit, accuracy, gap_change in entries
    )


def methods_notes(result: Retraining) -> tuple[str, ...]:
    notes = [note for other in result.alternatives for note in other.notes]
    if absent := [
        name for method, name in METHODS.items() if all(o.method != method for o in result.alternatives)
    ]:
        notes.append(f"Not shown, for lack of scores, proxies or people: {listed(absent)}.")
    if any(other.needs_attribute for other in result.alternatives):
        notes.append(
            "Deciding by the protected attribute is unlawful in some settings, such as US hiring tests."
        )
    return tuple(notes)


def moves_table(result: Retraining) -> pd.DataFrame:
    """For each group, who newly gets the beneficial decision and who no longer does."""
    sides = zip(result.after.change.moves, result.before.audit.groups, result.after.audit.groups, strict=True)
    return pd.DataFrame(
        {
            "Group": move.group,
            "People": f"{move.people:,.0f}",
            "Gain": f"{move.gained:,.0f}",
            "Lose": f"{move.lost:,.0f}",
            **{
                rate.replace("_", " ").capitalize(): f"{percent(old.rates[rate].value)} to "
                f"{percent(new.rates[rate].value)}"
                for rate in ("selection_rate", "true_positive_rate", "false_positive_rate")
            },
        }
        for move, old, new in sides
    )


def moves_sentence(result: Retraining) -> str:
    moves = result.after.change.moves
    gained, lost = (
        counted(sum(getattr(m, n) for m in moves), "person", "people") for n in ("gained", "lost")
    )
    benefit = "not being selected" if result.after.audit.adverse else "being selected"
    return f"The beneficial decision is {benefit}. It is gained by {gained} and lost by {lost}."


def _auc_text(auc: Estimate) -> str:
    return UNDEFINED if auc.value is None else f"{auc.value:.2f} ({auc.low:.2f} to {auc.high:.2f})"


def leakage_sentence(result: Retraining) -> str:
    before, after = result.before.leakage.strongest, result.after.leakage.strongest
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
        f"A fresh probe tells the groups apart{among} with an AUC of {before.value:.2f} before and "
        f"{after.value:.2f} after, where {CHANCE} is guessing. {left}"
    )


def leakage_table(result: Retraining) -> pd.DataFrame:
    before, after = result.before.leakage, result.after.leakage
    return pd.DataFrame(
        {
            "Probe": ["Linear (logistic regression)", "Non-linear (random forest)"],
            "AUC before": [_auc_text(before.linear), _auc_text(before.nonlinear)],
            "AUC after": [_auc_text(after.linear), _auc_text(after.nonlinear)],
        }
    )


def strength_name(result: Retraining, position: int) -> str:
    """`Strength 2 (recommended)`."""
    candidate = result.sweep.candidates[position]
    name = f"Strength {candidate.strength:g}" if candidate.strength else "No adversary"
    if candidate.validation.health != Health.SOUND:
        return f"{name} ({candidate.validation.health})"
    return f"{name} (recommended)" if position == result.sweep.chosen else name


def curve_table(result: Retraining) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Adversary": strength_name(result, position),
            "Validation accuracy": percent(candidate.validation.accuracy),
            "Validation gap": points(candidate.validation.gap),
            "Training gap": points(candidate.training.gap),
        }
        for position, candidate in enumerate(result.sweep.candidates)
    )


def predictions_table(result: Retraining, analysis: Analysis) -> pd.DataFrame:
    """The held-out rows in order, with both networks' decisions. A count is of the held-out people only."""
    frame, count = analysis.test.frame, analysis.settings.count
    networks = {"before": result.before.candidate.network, "after": result.after.candidate.network}
    decisions = {
        side: (n.predict_proba(frame)[:, 1] >= n.threshold).astype(int) for side, n in networks.items()
    }
    return with_columns(
        frame if count is None else frame.assign(**{count: analysis.test.counts}), **decisions
    )
