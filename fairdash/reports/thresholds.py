"""Thresholds and presets, in plain sentences and tables."""

from collections.abc import Iterable, Iterator

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import ratio_name
from fairdash.goal import Aim
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import in_lottery
from fairdash.mitigation.thresholds.optimizer import Fit
from fairdash.notes import Kind, Note
from fairdash.policy import Policy
from fairdash.prose import counted, listed
from fairdash.reports.comparison import value_text
from fairdash.reports.price import measure_title
from fairdash.units import percent, points

LEGAL_NOTE = (
    "Thresholds that differ by group use the protected attribute in each decision. As of 2026, US law "
    "forbids that in employment tests by race, colour, religion, sex or national origin (42 U.S.C. 2000e-2(l)), and "
    "the Age Discrimination in Employment Act covers workers of 40 and over. In credit, 12 CFR 1002.6(b) bars using "
    "a prohibited basis, though a sound scoring system may use age if 62 and over is not scored negatively."
)
MEANINGS = {
    Aim.SINGLE_THRESHOLD: "The one threshold for everyone that does best. It never looks at a person's group.",
    Aim.MAXIMUM_PROFIT: "Each group gets the threshold that does best, whatever gaps result.",
    Aim.DEMOGRAPHIC_PARITY: "The best thresholds that select every group at about the same rate.",
    Aim.EQUAL_OPPORTUNITY: "The best thresholds that give those who merit the beneficial decision about the "
    "same chance of it in every group.",
    Aim.EQUALIZED_ODDS: "The best thresholds that make both kinds of error about equally often in every group.",
    Aim.FOUR_FIFTHS: "The best thresholds that give every group the beneficial decision at least four fifths as "
    "often as the best-off group or, if you chose a reference, that keep each group and the reference that close.",
}


def legal_notes(policies: Iterable[Policy]) -> tuple[str, ...]:
    """The note on the law, if any of these has thresholds by group."""
    return (LEGAL_NOTE,) if any(policy.uses_groups for policy in policies) else ()


def rule_texts(audit: Audit) -> list[str]:
    """Each group's rule in words."""
    return [audit.policy.rule_text(rule) for rule in audit.tally.rules(audit.policy)]


def rules_table(audit: Audit) -> pd.DataFrame:
    return pd.DataFrame({"Group": audit.tally.names, "Threshold": rule_texts(audit)})


def policy_notes(analysis: Analysis) -> Iterator[str]:
    """What the threshold or policy in force does among everyone: the lottery and the capacity."""
    policy, capacity = analysis.policy, analysis.settings.costs.capacity
    if capacity is None and not policy.randomized:
        return
    tally = analysis.scoring.all_rows_tally
    everyone = counted(tally.totals[0].sum(), "person", "people")
    if policy.randomized and not policy.own:
        yield Note(
            Kind.CONTEXT,
            f"For {in_lottery(tally, policy):,.0f} of all {everyone} the decision is a lottery (seed "
            f"{analysis.settings.seed}): two people of one group with the same score can get different ones.",
        )
    if capacity is not None:
        selected = tally.counts(policy).people[..., 1].sum()
        fits = "more than" if selected >= capacity + 0.5 else "within"
        yield Note(
            Kind.ASSUMED if fits == "within" else Kind.CONTEXT,
            f"Among all {everyone} this selects {selected:,.0f}, which is {fits} the capacity of {capacity:,.0f}.",
        )


def fit_notes(fit: Fit) -> Iterator[str]:
    """What the optimizer could not do, and what it left out."""
    aim, measure, words = fit.goal.aim, fit.measure, fit.standard.words
    if fit.shares:
        now, today = map(percent, fit.shares)
        lottery = "" if fit.lottery_value is None else " A lottery keeps today's share: allow one."
        yield Note(
            Kind.CONTEXT,
            f"Plain thresholds never split people with the same score, so {now} of {words.people} are "
            f"{words.selected}, the nearest share to today's {today}.{lottery}",
            "randomize" if lottery else (),
        )
    if fit.lottery_value is not None and not fit.met and fit.gap is not None:
        ratio = aim == Aim.FOUR_FIFTHS
        remains = (
            f"a {ratio_name(fit.reference)} of {1 - fit.gap:.3f}" if ratio else f"a gap of {points(fit.gap)}"
        )
        limit = "and today's volume" if fit.goal.same_rate else "without treating almost everyone alike"
        yield Note(
            Kind.CONTEXT,
            f"Plain thresholds cannot reach {aim.label.lower()} at the allowed gap {limit}. The "
            f"closest useful ones leave {remains} where they were chosen. A lottery reaches it "
            f"({measure_title(measure, words).lower()}: {value_text(measure, fit.lottery_value)} there): allow one.",
            "randomize",
        )
    elif not fit.shares and fit.lottery_value is not None and fit.lottery_value > fit.value + 1e-9:
        yield Note(
            Kind.ASSUMED,
            "Plain thresholds never split people with the same score, so a lottery would do better here "
            f"({measure_title(measure, words).lower()}: {value_text(measure, fit.lottery_value)}): allow one.",
            "randomize",
        )
    least = fit.standard.min_group
    if fit.gap is None and not fit.met:
        yield Note(
            Kind.CONTEXT,
            f"{aim.label} was not reached: fewer than two groups have enough people to fit a threshold on. Add "
            "people, merge groups, or lower the minimum group size.",
            "min_group",
        )
    if aim == Aim.FOUR_FIFTHS and fit.gap is not None and fit.standard.reference and not fit.reference:
        yield Note(
            Kind.CONTEXT,
            f"No threshold could be fitted for the reference, “{fit.standard.reference}”, so these thresholds "
            "compare the other groups with the best-off of them.",
        )
    if fit.exempt:
        single = (
            "the single threshold for today's volume" if fit.goal.same_rate else "the best single threshold"
        )
        yield (
            f"No threshold was fitted for {listed(fit.exempt)}: among the people it is chosen on, a group must be "
            f"known and have {least} people behind the rate. They keep {single} and are exempt "
            "from the allowed gap."
        )
    if fit.without_floor:
        yield (
            f"The floor does not cover {listed(fit.without_floor)}, where the thresholds were chosen on fewer than "
            f"{least} people who merit the good result."
        )
    if fit.grid:
        yield f"Where a group has over {fit.grid:,} distinct scores, a grid of about {fit.grid:,} cuts was searched."
    if fit.doubt > 1e-9:
        yield (
            "The search for the best way to fill the places was cut short. Other thresholds could add at most "
            f"{fit.doubt:.2g}{' points' if measure.is_share else ''} to {measure_title(measure, words).lower()}."
        )
    if measure.reference is not None:
        yield (
            "With no outcomes to judge by, as few decisions as possible were changed from those under: "
            f"{measure.reference.text.lower()}."
        )
