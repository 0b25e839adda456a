"""What an audit found, in plain sentences."""

from fairdash.analysis.analysis import Analysis
from fairdash.data.conditions import describe
from fairdash.data.values import as_text
from fairdash.errors import listed
from fairdash.metrics.audit import Audit, below_four_fifths
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.reports.figures import gap_text, percent, points
from fairdash.settings import Criterion

_AMONG = {
    "selection_rate": "people",
    "true_positive_rate": "people with a positive outcome",
    "false_positive_rate": "people with a negative outcome",
}


def main_criterion(audit: Audit) -> Criterion:
    """The criterion with the surest failure; without a failure, the simplest one."""
    failed = [criterion for criterion, gap in audit.criteria.items() if gap.verdict == Verdict.FAILS]
    return max(failed, key=lambda c: audit.criteria[c].low or 0, default=Criterion.DEMOGRAPHIC_PARITY)


def in_people(audit: Audit, criterion: Criterion) -> str:
    """The criterion's surest difference, per 100 people. The widest may be one small group's luck."""
    clearest = audit.criteria[criterion].clearest
    if clearest is None:
        return "There are not two groups with this rate to compare."
    rate, *names = clearest
    high, low = (round(100 * (audit.group(name).rates[rate].value or 0)) for name in names)
    return (
        f"Of every 100 {_AMONG[rate]}, {high} are {'flagged' if audit.adverse else 'selected'} in the group "
        f"“{names[0]}” and {low} in “{names[1]}”."
    )


def headline(audit: Audit) -> str:
    return in_people(audit, main_criterion(audit))


def how_sure(audit: Audit, criterion: Criterion) -> str:
    """What the verdict means, in one sentence."""
    gap, limit = audit.criteria[criterion], f"your tolerance of {100 * audit.tolerance:g} points"
    if gap.verdict == Verdict.FAILS:
        return f"Even allowing for chance, the gap in {criterion.words} is wider than {limit}."
    if gap.verdict == Verdict.HOLDS and audit.treats_all_alike:
        return "Everyone gets the same decision, which meets any criterion and says nothing about the model."
    if gap.verdict == Verdict.HOLDS:
        return f"Even allowing for chance, the gap in {criterion.words} is within {limit}."
    if gap.verdict == Verdict.UNDEFINED:
        needs_outcomes = not audit.tally.labelled and criterion != Criterion.DEMOGRAPHIC_PARITY
        return "It needs an outcome column." if needs_outcomes else "Fewer than two groups can be measured."
    if criterion == Criterion.DEMOGRAPHIC_PARITY and (of_all := audit.parity_of_all):
        return (
            "People with no outcome are left out here. With them, the gap in demographic parity is "
            f"{gap_text(of_all)}, with the verdict “{of_all.verdict}”."
        )
    opportunity = audit.criteria[Criterion.EQUAL_OPPORTUNITY]
    if criterion == Criterion.EQUALIZED_ODDS and opportunity.verdict == Verdict.FAILS:
        return (
            "Equal opportunity, which is half of this criterion, fails. This interval is wider, because it "
            "allows for twice as many comparisons."
        )
    if gap.unmeasured:
        return f"There is no rate for {listed(gap.unmeasured)}, so {criterion.words} cannot be said to hold."
    return f"With this many people, the gap in {criterion.words} could lie on either side of {limit}."


def gap_setters(audit: Audit, gap: Gap) -> tuple[str, ...]:
    """The highest and the lowest group with their rates, and their sizes where those are small."""
    if gap.rate is None:
        return ()

    def line(end: str, name: str | None) -> str:
        rate = audit.group(name).rates[gap.rate or ""]
        few = f" of only {rate.of:,.0f}" if rate.of < SMALL_GROUP else ""
        return f"{end}: {name}, {percent(rate.value)}{few}"

    return line("Highest", gap.highest), line("Lowest", gap.lowest)


def without_small(audit: Audit, criterion: Criterion) -> str:
    """What to add to a gap that a small group sets: `; 2.8 without small groups`."""
    large = audit.gap_among_large(criterion)
    return "" if large is None else f"; {100 * large:.1f} without small groups"


def large_gap(audit: Audit, criterion: Criterion) -> str:
    large = audit.gap_among_large(criterion)
    return points(audit.criteria[criterion].gap if large is None else large)


def why_this_pair(audit: Audit) -> str:
    """Nothing if the headline's two groups also set the gap."""
    gap = audit.criteria[main_criterion(audit)]
    same = gap.clearest is None or gap.clearest == (gap.rate, gap.highest, gap.lowest)
    return (
        ""
        if same
        else "That is the surest difference. The cards give the widest, which can be a small group's luck."
    )


def which_analysis(analysis: Analysis, *, rule: str | None = None) -> str:
    """One line that says which analysis this is."""
    settings = analysis.settings
    facts = [
        analysis.source.name,
        *([f"Only where {describe(settings.filters)}"] if settings.filters else []),
        analysis.model_name,
        f"Groups by {' and '.join(settings.protected)}",
    ]
    if analysis.has_scores:
        named = "Thresholds: " if analysis.policy.threshold is None else ""
        facts.append(rule or named + analysis.policy.text)
    if analysis.tried is not None and rule is None:
        facts[-1] += " (being tried)"
    return " · ".join(facts)


def meaning_of_positive(analysis: Analysis) -> str:
    """Which outcome is the positive one, and whether being selected is good for a person."""
    settings, positive = analysis.settings, analysis.data.positive
    effect = (
        "Being selected (flagged) harms a person, so not being flagged counts as the good result."
        if settings.adverse
        else "Being selected counts as the good result."
    )
    if settings.label is None:
        return effect
    value = " or ".join(positive) if settings.label_cut is None else f"{as_text(settings.label_cut)} or more"
    return f"A positive outcome means that {settings.label} is {value}. {effect}"


def four_fifths_finding(audit: Audit) -> str:
    """Which impact ratios are below 0.8, and for which of those chance is ruled out."""
    ratios = {
        group.name: group.impact_ratio for group in audit.groups if group.impact_ratio.value is not None
    }
    if not ratios:
        return "The impact ratios are undefined."
    surely = [name for name, ratio in ratios.items() if below_four_fifths(ratio.high)]
    perhaps = [
        name for name, ratio in ratios.items() if below_four_fifths(ratio.value) and name not in surely
    ]
    lines = [
        f"The impact ratio is below four fifths for {listed(names)}, {how}."
        for names, how in ((surely, "even allowing for chance"), (perhaps, "but that could be chance"))
        if names
    ]
    return " ".join(lines) or "No measured impact ratio is below four fifths."
