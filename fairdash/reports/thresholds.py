"""Thresholds, presets and who pays, in plain sentences and tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.errors import counted, listed
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.mitigation.comparison import Change, Word
from fairdash.mitigation.thresholds.costs import Measure
from fairdash.mitigation.thresholds.effects import Effect, in_lottery
from fairdash.mitigation.thresholds.goal import Aim
from fairdash.mitigation.thresholds.optimizer import Fit
from fairdash.policy import Rule
from fairdash.reports.figures import UNDEFINED, gap_text, percent, points, threshold_text
from fairdash.reports.findings import large_gap, without_small
from fairdash.settings import Criterion

LEGAL_NOTE = (
    "Thresholds that differ by group use the protected attribute in each decision. For employment tests, US "
    "law forbids that by race, colour, religion, sex or national origin (42 U.S.C. 2000e-2(l))."
)
MEANINGS = {
    Aim.SINGLE_THRESHOLD: "The one threshold for everyone that does best. It never looks at a person's group.",
    Aim.MAXIMUM_PROFIT: "Each group gets the threshold that does best, whatever gaps result. Until you set costs, "
    "that means the highest accuracy.",
    Aim.DEMOGRAPHIC_PARITY: "The best thresholds that select every group at about the same rate.",
    Aim.EQUAL_OPPORTUNITY: "The best thresholds that give those who merit the beneficial decision about the "
    "same chance of it in every group.",
    Aim.EQUALIZED_ODDS: "The best thresholds that make both kinds of error about equally often in every group.",
    Aim.FOUR_FIFTHS: "The best thresholds that give every group the beneficial decision at least four fifths as "
    "often as the best-off group.",
}


def value_digits(measure: Measure) -> int:
    return 1 if measure.is_share else 0 if abs(measure.worth).max() >= 100 else 2


def value_text(measure: Measure, value: float) -> str:
    return f"{value:,.{value_digits(measure)}f}{'%' if measure.is_share else ''}"


def change_text(change: Change, *, scale: float = 1, digits: int = 1) -> str:
    """`better: -12.0 (-14.1 to -9.9)`."""
    if change.value is None or change.low is None or change.high is None:
        return UNDEFINED
    value, low, high = (f"{scale * n + 0:+,.{digits}f}" for n in (change.value, change.low, change.high))
    return f"{change.word}: {value} ({low} to {high})"


def rule_text(rule: Rule) -> str:
    if not rule.randomized:
        return threshold_text(rule.thresholds[0])
    drawn = zip(rule.thresholds, rule.chances, strict=True)
    return " or ".join(f"{threshold_text(cut)} ({100 * chance:.3g}%)" for cut, chance in drawn)


def rules_table(audit: Audit) -> pd.DataFrame:
    rules = audit.tally.rules(audit.policy)
    return pd.DataFrame({"Group": audit.tally.names, "Threshold": [rule_text(rule) for rule in rules]})


def effect_sentence(effect: Effect) -> str:
    """What the change does, in people and in profit."""
    if not effect.gained and not effect.lost:
        return "Nobody's decision changes."
    gained, lost = counted(effect.gained, "person", "people"), f"{effect.lost:,.0f}"
    who = (
        f"No longer flagged: {gained}. Newly flagged: {lost}."
        if effect.after.adverse
        else f"Newly selected: {gained}. No longer selected: {lost}."
    )
    if not effect.after.tally.labelled:
        return who
    before, after = (value_text(effect.measure, value) for value in effect.values)
    return f"{who} {effect.measure.name} goes from {before} to {after} ({effect.change.word})."


def gap_sentence(effect: Effect, criterion: Criterion) -> str:
    before, after = (audit.criteria[criterion].gap for audit in (effect.before, effect.after))
    word = effect.gaps[criterion].word
    if word == Word.UNDEFINED:
        return f"The gap in {criterion.words} is undefined."
    sentence = f"The gap in {criterion.words} goes from {points(before)} to {points(after)} ({word})."
    if criterion not in effect.large_gaps:
        return sentence
    was, now = (large_gap(audit, criterion) for audit in (effect.before, effect.after))
    return f"{sentence} Without small groups, from {was} to {now} ({effect.large_gaps[criterion].word})."


def who_pays_table(effect: Effect) -> pd.DataFrame:
    gain, lose = ("No longer flagged", "Newly flagged") if effect.after.adverse else ("Gain", "Lose")
    merit = "negative outcome" if effect.after.adverse else "positive outcome"
    columns = {
        "People": "people",
        gain: "gained",
        f"{gain}, with a {merit}": "gained_qualified",
        lose: "lost",
        f"{lose}, with a {merit}": "lost_qualified",
    }
    return pd.DataFrame(
        {"Group": group.group}
        | {title: f"{n:,.0f}" for title, name in columns.items() if (n := getattr(group, name)) is not None}
        for group in effect.groups
    )


def changes_table(effect: Effect) -> pd.DataFrame:
    """Each criterion and the measure, before and after, with the change and its 95% interval."""
    before, after, measure = effect.before.criteria, effect.after.criteria, effect.measure
    moved = bool(effect.gained or effect.lost)

    def changed(change: Change, **style: Any) -> str:
        return change_text(change, **style) if moved else "none"

    rows = []
    for name, change in effect.gaps.items():
        if change.word == Word.UNDEFINED:
            continue
        title, now = f"{GLOSSARY[name].title} gap", f"{gap_text(after[name])}, {after[name].verdict}"
        rows.append((title, gap_text(before[name]), now, changed(change, scale=100)))
        if large := effect.large_gaps.get(name):
            was, now = (large_gap(audit, name) for audit in (effect.before, effect.after))
            rows.append((f"{title}, without small groups", was, now, changed(large, scale=100)))
    if measure.reference is None:
        was, now = (value_text(measure, value) for value in effect.values)
        rows.append((measure.name, was, now, changed(effect.change, digits=value_digits(measure))))
    return pd.DataFrame(rows, columns=["Figure", "Before", "After", "Change (95% interval)"])


def scenarios_table(effects: Mapping[str, Effect], *, title: str = "Scenario") -> pd.DataFrame:
    """One row each: profit, the gaps with their verdicts, and how many gain and lose against the baseline."""

    def row(name: str, effect: Effect) -> dict[str, str]:
        audit = effect.after
        ratios = [g.impact_ratio.value for g in audit.groups if g.impact_ratio.value is not None]
        gaps = {
            f"{GLOSSARY[criterion].title} gap": f"{points(gap.gap)}, {gap.verdict}{without_small(audit, criterion)}"
            if gap.rate
            else UNDEFINED
            for criterion, gap in audit.criteria.items()
            if audit.tally.labelled or criterion == Criterion.DEMOGRAPHIC_PARITY
        }
        return {
            title: name,
            effect.measure.name: value_text(effect.measure, effect.values[1]),
            "Flagged" if audit.adverse else "Selected": percent(audit.overall["selection_rate"].value),
            **gaps,
            "Lowest impact ratio": f"{min(ratios):.2f}" if ratios else UNDEFINED,
            "People who gain": f"{effect.gained:,.0f}",
            "People who lose": f"{effect.lost:,.0f}",
        }

    return pd.DataFrame(row(name, effect) for name, effect in effects.items())


def effect_cautions(effect: Effect) -> Iterator[str]:
    if down := effect.levelling_down:
        floor = (
            " A floor would guarantee every group a minimum instead." if effect.after.tally.labelled else ""
        )
        yield (
            f"Levelling down: the gap in {down.criterion.words} narrows because “{down.lowered}” is made worse "
            f"off, while “{down.unhelped}” gains little or nothing.{floor}"
        )


def policy_notes(analysis: Analysis) -> Iterator[str]:
    """What the threshold or policy in force does among everyone: the lottery and the capacity."""
    tally, policy, capacity = analysis.scoring.tally, analysis.policy, analysis.settings.costs.capacity
    everyone = counted(tally.totals[0].sum(), "person", "people")
    if policy.randomized:
        yield (
            f"For {in_lottery(tally, policy):,.0f} of all {everyone} the decision is a lottery (seed "
            f"{analysis.settings.seed}): two people of one group with the same score can get different ones."
        )
    if capacity is not None:
        selected = tally.counts(policy).people[..., 1].sum()
        fits = "more than" if selected >= capacity + 0.5 else "within"
        yield f"Among all {everyone} this selects {selected:,.0f}, which is {fits} the capacity of {capacity:,.0f}."


def fit_notes(fit: Fit, measure: Measure) -> Iterator[str]:
    """What the optimizer could not do, and what it left out."""
    aim = fit.goal.aim
    if fit.lottery_value is not None and not fit.met and fit.gap is not None:
        ratio = aim == Aim.FOUR_FIFTHS
        remains = f"an impact ratio of {1 - fit.gap:.3f}" if ratio else f"a gap of {points(fit.gap)}"
        yield (
            f"Plain thresholds cannot reach {aim.label.lower()} at the allowed gap without treating almost "
            f"everyone alike. The closest useful ones leave {remains} on the fitting people. A lottery reaches it "
            f"({measure.name.lower()} {value_text(measure, fit.lottery_value)} there): allow one (--randomize)."
        )
    elif fit.lottery_value is not None and fit.lottery_value > fit.value + 1e-9:
        yield (
            "Plain thresholds never split people with the same score, so a lottery would do better here "
            f"({measure.name.lower()} {value_text(measure, fit.lottery_value)}): allow one (--randomize)."
        )
    if fit.exempt:
        yield (
            f"There are too few people to fit a threshold for {listed(fit.exempt)} (under {SMALL_GROUP} behind the "
            "rate). They keep the best single threshold and are exempt from the allowed gap, but still count in "
            "gaps and verdicts."
        )
    if fit.without_floor:
        yield (
            f"The floor does not cover {listed(fit.without_floor)}, where fewer than {SMALL_GROUP} fitting people "
            "merit the beneficial decision."
        )
    if fit.grid:
        yield f"Where a group has over {fit.grid:,} distinct scores, a grid of about {fit.grid:,} cuts was searched."
    if fit.doubt > 1e-9:
        yield (
            "The search for the best way to fill the capacity was cut short. Other thresholds could add at most "
            f"{fit.doubt:.2g}{' points' if measure.is_share else ''} to {measure.name.lower()}."
        )
    if measure.reference is not None:
        yield (
            "With no outcomes to judge by, as few decisions as possible were changed from those at the "
            f"threshold {threshold_text(measure.reference)}."
        )
