"""What an audit found, in plain sentences."""

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import Criterion
from fairdash.data.conditions import conditions_text
from fairdash.data.values import as_text
from fairdash.data.wording import Phrases
from fairdash.metrics.audit import Audit
from fairdash.metrics.calibration import HALVES
from fairdash.metrics.cautions import all_alike
from fairdash.metrics.criteria import Gap, HarmGap, RatioGap, Verdict
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.prose import capital
from fairdash.rates import MEANS, MEASURES, RATES, Direction
from fairdash.reports import amounts
from fairdash.reports.cases.verdict import difference_sentence, unevenly_answered
from fairdash.reports.certainty import how_sure
from fairdash.reports.estimated import range_sentence
from fairdash.reports.figures import gap_text, rate_text
from fairdash.reports.reference import left_out_finding
from fairdash.task import AMOUNTS
from fairdash.units import per_people, percent

_SCORES = dict(zip(HALVES, ("lower", "higher"), strict=True))


def main_criterion(audit: Audit) -> Criterion:
    """The core criterion that the user chose, or else the one with the surest failure, or else the simplest."""
    if (chosen := audit.standard.lead_with) in audit.task.core and chosen and audit.judges(chosen):
        return chosen
    failed = [
        criterion for criterion in audit.task.core if audit.criteria[criterion].verdict == Verdict.FAILS
    ]
    return max(failed, key=lambda c: audit.criteria[c].severity[0], default=audit.task.parity)


def leading_criterion(audit: Audit) -> Criterion:
    """As `main_criterion`, but among all criteria. A failing ratio leads where no core criterion fails."""
    if (chosen := audit.standard.lead_with) and audit.judges(chosen):
        return chosen
    main = main_criterion(audit)
    failing = (c for c in (main, *telling_ratios(audit)) if audit.criteria[c].verdict == Verdict.FAILS)
    return next(failing, main)


def named_groups(audit: Audit) -> set[str | None]:
    """Those that the headline names, and those that set its gap."""
    gap = audit.criteria[leading_criterion(audit)]
    return {*(gap.clearest or ())[1:], gap.highest, gap.lowest}


def criteria_that_apply(audit: Audit) -> list[Criterion]:
    """Those with a verdict, the leading one first. Recorded amounts have only their mean to compare."""
    offered = audit.task.core if audit.standard.words.are_recorded else audit.criteria
    ordered = dict.fromkeys([leading_criterion(audit), *offered])
    return [criterion for criterion in ordered if audit.criteria[criterion].verdict != Verdict.UNDEFINED]


def criteria_at_a_glance(audit: Audit) -> list[list[Criterion]]:
    """Of those, the leading one, the core ones and the telling ratios. Two that come to the same stand together."""
    main = {leading_criterion(audit), *audit.task.core, *telling_ratios(audit)}
    together: dict[object, list[Criterion]] = {}
    for criterion in (one for one in criteria_that_apply(audit) if one in main):
        gap = audit.criteria[criterion]
        together.setdefault((type(gap), gap.rate, gap.gap, gap.verdict), []).append(criterion)
    return list(together.values())


def telling_ratios(audit: Audit) -> tuple[Criterion, ...]:
    """The ratios that can show what a gap in points hides."""
    if audit.bad_result_is_rare:
        return Criterion.FOUR_FIFTHS, Criterion.HARM_RATIO
    return (Criterion.FOUR_FIFTHS,)


def leading_rate(audit: Audit) -> str:
    """The rate behind the main finding. Calibration, which has none of its own, gives the base rate."""
    rate = audit.criteria[leading_criterion(audit)].clearest_rate
    if rate is None:
        return audit.task.parity_rate
    return "base_rate" if rate in HALVES else rate


def in_people(audit: Audit, criterion: Criterion, *, with_verdict: bool = True) -> str:
    """The criterion's surest difference, in a round number of people. The widest may be one small group's luck.

    A failure of four fifths is named first, unless the sentence goes without the verdict.
    """
    gap, words = audit.criteria[criterion], audit.standard.words
    if audit.treats_all_alike and not criterion.needs_scores:
        return f"{all_alike(audit)}."
    if audit.withholds(criterion):
        return how_sure(audit, criterion)
    if gap.suppressed:
        verdict = f"The verdict on {words.name(criterion)} is “{gap.verdict}”."
        return f"{verdict} Its gap would tell a figure that is withheld."
    if gap.clearest is None:
        return f"There are not two groups with this {audit.task.units.noun} to compare."
    if audit.is_estimated:
        return range_sentence(audit, gap)
    rate, above, below = gap.clearest
    if isinstance(gap, HarmGap):
        every, high, low = per_people(*(_harm(audit, name) for name in (above, below)))
        bad = words.were_selected if audit.adverse else words.were_not_selected
        return f"{high} and {low} of every {every} {words.people} {bad}, in “{above}” and in “{below}”."
    if isinstance(gap, RatioGap):
        every, low, high = per_people(*(_benefit(audit, name) for name in (below, above)))
        good = words.were_not_selected if audit.adverse else words.were_selected
        found = f"of every {every} {words.people}, {low} {good} in “{below}” and {high} in “{above}”."
        return (
            f"Four fifths fails: {found}" if with_verdict and gap.verdict == Verdict.FAILS else capital(found)
        )
    if audit.paired:
        return difference_sentence(audit, above, below)
    if rate in HALVES:
        return _at_the_same_score(gap, words)
    if rate in MEANS:
        return amounts.on_average(audit, rate, above, below)
    every, high, low = per_people(*(audit.group(name).rates[rate].measured for name in (above, below)))
    did = words.did(RATES[rate].counted)
    return f"Of every {every} {words.among(rate)}, {high} {did} in “{above}” and {low} in “{below}”."


def _benefit(audit: Audit, name: str | None) -> float:
    selected = audit.group(name).rates["selection_rate"].measured
    return 1 - selected if audit.adverse else selected


def _harm(audit: Audit, name: str | None) -> float:
    return 1 - _benefit(audit, name)


def _at_the_same_score(gap: Gap, words: Phrases) -> str:
    return (
        f"Of every 100 {words.people} with the same score, in the {_SCORES[gap.rate or '']} half, "
        f"{100 * gap.measured[0]:.0f} more {words.outcome} in “{gap.highest}” than in “{gap.lowest}”."
    )


def headline(audit: Audit) -> str:
    return in_people(audit, leading_criterion(audit))


def worse_off(audit: Audit) -> str:
    """Which of the headline's two groups the gap goes against, as surely as its verdict allows."""
    gap = audit.criteria[leading_criterion(audit)]
    if gap.clearest is None or gap.verdict not in (Verdict.FAILS, Verdict.INCONCLUSIVE) or not gap.gap:
        return ""
    if audit.is_estimated and not gap.clearest_low:
        return ""
    rate, above, below = gap.clearest
    higher_is_worse: bool | None
    if isinstance(gap, RatioGap):
        higher_is_worse = isinstance(gap, HarmGap)
    elif rate in HALVES:
        # More good outcomes at the same score mean that the group had to clear a higher bar.
        above, below = gap.highest or above, gap.lowest or below
        higher_is_worse = Direction.LESS_SELECTED.higher_is_worse(adverse=audit.adverse)
    else:
        higher_is_worse = MEASURES[rate].direction.higher_is_worse(adverse=audit.adverse)
    if higher_is_worse is None:
        return ""
    how = "are" if gap.verdict == Verdict.FAILS and gap.clearest_low > 0 else "may be"
    people, within = capital(audit.standard.words.people), "presented as" if audit.paired else "in"
    return f"{people} {within} “{above if higher_is_worse else below}” {how} worse off."


def explanation(audit: Audit) -> str:
    """How sure the headline is, and the failures that it must not hide."""
    criterion, fifths = leading_criterion(audit), audit.criteria[Criterion.FOUR_FIFTHS]
    sentences = [how_sure(audit, criterion), _apart_from_reference(audit, audit.criteria[criterion])]
    clearest = audit.criteria[criterion].clearest
    if clearest and audit.standard.words.are_recorded and not audit.paired:
        sentences.insert(0, amounts.pair_in_per_cent(audit, *clearest[1:]))
    if (
        criterion != Criterion.FOUR_FIFTHS
        and fifths.verdict == Verdict.FAILS
        and fifths.clearest
        and not audit.is_estimated
    ):
        _, above, below = fifths.clearest
        said = criterion == Criterion.DEMOGRAPHIC_PARITY and audit.parity_hides_ratio
        sentences.append(
            f"{'' if said else 'Four fifths fails: '}“{below}” gets the good result "
            f"{_benefit(audit, below) / _benefit(audit, above):.2f} times as often as “{above}”."
        )
    elif criterion != Criterion.FOUR_FIFTHS and fifths.verdict == Verdict.FAILS:
        sentences.append("Four fifths fails.")
    if (
        Criterion.HARM_RATIO in telling_ratios(audit)
        and audit.criteria[Criterion.HARM_RATIO].verdict == Verdict.FAILS
    ):
        sentences.append(_harm_finding(audit, leads=criterion == Criterion.HARM_RATIO))
    return " ".join(filter(None, [*sentences, unevenly_answered(audit), left_out_finding(audit)]))


def _apart_from_reference(audit: Audit, gap: Gap) -> str:
    """The headline compares with a chosen reference, which need not be at either end of the gap."""
    if audit.standard.reference is None or gap.clearest_is_widest or gap.rate in HALVES:
        return ""
    return f"The widest gap is between “{gap.highest}” and “{gap.lowest}”."


def _harm_finding(audit: Audit, *, leads: bool) -> str:
    if (clearest := audit.criteria[Criterion.HARM_RATIO].clearest) is None or audit.is_estimated:
        return "" if leads else "The harm ratio fails."
    _, above, below = clearest
    high, low = _harm(audit, above), _harm(audit, below)
    often = f"{high / low:,.1f} times as often as “{below}”" if low else f"and nobody in “{below}” does"
    return f"{'' if leads else 'The harm ratio fails: '}“{above}” gets the bad result {often}."


def what_is_compared(gap: Gap, words: Phrases) -> str:
    """The line under a gap's figure."""
    if isinstance(gap, RatioGap):
        return f"in the {'bad' if isinstance(gap, HarmGap) else 'good'} result; your limit is {gap.limit:.3g}"
    if gap.rate in HALVES:
        return "gap in outcomes at the same score"
    return f"gap in the {words.share(gap.rate or '')}"


def gap_setters(audit: Audit, gap: Gap) -> tuple[str, ...]:
    """The highest and the lowest group with their rates, and their sizes where those are small."""
    if gap.rate is None:
        return ()
    if gap.rate in HALVES:
        return (
            f"Highest: {gap.highest}",
            f"Lowest: {gap.lowest}",
            f"Widest among the {_SCORES[gap.rate]} scores",
        )
    if isinstance(gap, HarmGap):
        ends = ("Highest", gap.highest), ("Lowest", gap.lowest)
        return tuple(f"{end}: {name}, {percent(_harm(audit, name))}" for end, name in ends)
    if isinstance(gap, RatioGap):
        ends = ("Compared with", gap.highest), ("Lowest", gap.lowest)
        return tuple(f"{end}: {name}, {percent(_benefit(audit, name))}" for end, name in ends)

    def line(end: str, name: str | None) -> str:
        rate = audit.group(name).rates[gap.rate or ""]
        few = f" of only {rate.of:,.0f}" if rate.of < SMALL_GROUP else ""
        return f"{end}: {name}, {rate_text(rate).figure}{few}"

    return line("Highest", gap.highest), line("Lowest", gap.lowest)


def why_this_pair(audit: Audit) -> str:
    """Nothing if the headline's two groups also set the gap."""
    gap = audit.criteria[leading_criterion(audit)]
    same = gap.clearest is None or gap.rate in HALVES or gap.clearest == (gap.rate, gap.highest, gap.lowest)
    return (
        ""
        if same or audit.standard.reference is not None
        else "These two groups differ most clearly. The criteria give the widest gap, which is less sure."
    )


def which_analysis(analysis: Analysis, *, rule: str | None = None, with_groups: bool = True) -> str:
    """One line that says which analysis this is. A `rule` stands in place of its policy."""
    settings, policy = analysis.settings, analysis.policy
    facts = [analysis.source.name]
    if conditions := settings.filters + settings.focus:
        facts.append(f"Only where {conditions_text(conditions, analysis.standard.words.column)}")
    facts.append(analysis.model_name)
    if with_groups:
        groups = "Estimated groups" if settings.estimated_attribute else "Groups"
        facts.append(f"{groups} by {analysis.standard.words.columns(settings.protected)}")
    if analysis.current.has_rule:
        text = f"Thresholds: {policy.text}" if policy.threshold is None else policy.text
        facts.append(rule or (f"{text} in each {settings.list_by}" if settings.list_by else text))
    if analysis.tried is not None and rule is None:
        facts[-1] += " (being tried)"
    return " · ".join(facts)


def meaning_of_positive(analysis: Analysis) -> str:
    """Where the table records the outcome, and whether being selected is good for a person."""
    if analysis.task == AMOUNTS:
        return amounts.meaning(analysis)
    settings, words = analysis.settings, analysis.standard.words
    effect = f"Being {words.selected} {'harms a person' if settings.adverse else 'is the good result'}."
    if settings.label is None:
        return effect
    values = " or ".join(f"“{value}”" for value in analysis.usable_rows.positive)
    value = values if settings.label_cut is None else f"{as_text(settings.label_cut)} or more"
    if value in words.outcome and words.column(settings.label) in words.outcome:
        return effect
    return f"Those {words.who_did} have {value} in the column “{settings.label}”. {effect}"


def two_ratios(audit: Audit) -> str:
    """Why a group's impact ratio can differ from its ratio in four fifths, or nothing if it cannot."""
    if audit.standard.reference is None or audit.lacks(Criterion.FOUR_FIFTHS):
        return ""
    return "Impact ratios are against the best-off group, and four fifths compares each group with your reference."


def four_fifths_finding(audit: Audit) -> str:
    gap = audit.criteria[Criterion.FOUR_FIFTHS]
    if gap.verdict == Verdict.UNDEFINED:
        return f"Four fifths is undefined. {how_sure(audit, Criterion.FOUR_FIFTHS)}"
    verdict = "is inconclusive" if gap.verdict == Verdict.INCONCLUSIVE else gap.verdict
    return (
        f"Four fifths {verdict}, with the lowest {gap_text(gap)} for “{gap.lowest}” against “{gap.highest}”."
    )
