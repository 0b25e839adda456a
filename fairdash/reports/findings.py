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
from fairdash.metrics.units import per_people, percent
from fairdash.prose import capital
from fairdash.reports import amounts
from fairdash.reports.certainty import how_sure
from fairdash.reports.figures import gap_text, value_text
from fairdash.reports.reference import left_out_finding

_SCORES = dict(zip(HALVES, ("lower", "higher"), strict=True))


def main_criterion(audit: Audit) -> Criterion:
    """The core criterion that the user chose, or else the one with the surest failure, or else the simplest."""
    if (chosen := audit.standard.lead_with) in audit.core and chosen and audit.judges(chosen):
        return chosen
    failed = [criterion for criterion in audit.core if audit.criteria[criterion].verdict == Verdict.FAILS]
    return max(failed, key=lambda c: audit.criteria[c].low or 0, default=audit.parity)


def leading_criterion(audit: Audit) -> Criterion:
    """As `main_criterion`, but among all criteria. A failing ratio leads where no core criterion fails."""
    if (chosen := audit.standard.lead_with) and audit.judges(chosen):
        return chosen
    main = main_criterion(audit)
    failing = (c for c in (main, *telling_ratios(audit)) if audit.criteria[c].verdict == Verdict.FAILS)
    return next(failing, main)


def first_criteria(audit: Audit) -> tuple[Criterion, ...]:
    """The core criteria, or for decisions without outcomes the three that need none."""
    if audit.numeric or audit.tally.labelled:
        return audit.core
    return tuple(criterion for criterion in audit.criteria if not audit.lacks(criterion))


def telling_ratios(audit: Audit) -> tuple[Criterion, ...]:
    """The ratios that can show what a gap in points hides."""
    return Criterion.FOUR_FIFTHS, *[Criterion.HARM_RATIO] * audit.bad_result_is_rare


def leading_rate(audit: Audit) -> str:
    """The rate behind the main finding. Calibration, which has none of its own, gives the base rate."""
    rate = audit.criteria[leading_criterion(audit)].clearest_rate
    if rate == "selection_rate":
        return audit.parity_rate
    return "base_rate" if rate in HALVES else rate


def in_people(audit: Audit, criterion: Criterion) -> str:
    """The criterion's surest difference, in a round number of people. The widest may be one small group's luck."""
    gap = audit.criteria[criterion]
    if audit.treats_all_alike and not criterion.needs_scores:
        return f"{all_alike(audit)}."
    if audit.withholds(criterion):
        return how_sure(audit, criterion)
    if gap.suppressed:
        return f"The verdict on {criterion.words} is “{gap.verdict}”. Its gap would tell a figure that is withheld."
    if gap.clearest is None:
        return f"There are not two groups with this {'mean' if audit.numeric else 'rate'} to compare."
    if audit.numeric:
        return amounts.on_average(audit, *gap.clearest)
    rate, *names = gap.clearest
    if isinstance(gap, RatioGap):
        return _ratio_in_people(audit, gap)
    if rate in HALVES or rate == "precision":
        return _outcomes_in_people(audit, gap)
    every, high, low = per_people(*(audit.group(name).rates[rate].value or 0 for name in names))
    words = audit.standard.words
    return (
        f"Of every {every} {words.among(rate)}, {high} {words.were_selected} in “{names[0]}” and {low} in "
        f"“{names[1]}”."
    )


def _ratio_in_people(audit: Audit, gap: RatioGap) -> str:
    assert gap.clearest is not None
    words, (_, above, below) = audit.standard.words, gap.clearest
    if isinstance(gap, HarmGap):
        every, high, low = per_people(*(_harm(audit, name) for name in (above, below)))
        bad = words.were_selected if audit.adverse else words.were_not_selected
        return f"{high} and {low} of every {every} {words.people} {bad}, in “{above}” and in “{below}”."
    every, low, high = per_people(*(_benefit(audit, name) for name in (below, above)))
    return (
        f"{'Four fifths fails: of' if gap.verdict == Verdict.FAILS else 'Of'} every {every} {words.people}, {low} "
        f"{words.were_not_selected if audit.adverse else words.were_selected} in “{below}” and {high} in “{above}”."
    )


def _benefit(audit: Audit, name: str | None) -> float:
    selected = audit.group(name).rates["selection_rate"].value or 0
    return 1 - selected if audit.adverse else selected


def _harm(audit: Audit, name: str | None) -> float:
    return 1 - _benefit(audit, name)


def _outcomes_in_people(audit: Audit, gap: Gap) -> str:
    assert gap.clearest is not None
    words, (rate, above, below) = audit.standard.words, gap.clearest
    if rate == "precision":
        every, high, low = per_people(*(audit.group(name).rates[rate].value or 0 for name in (above, below)))
        return (
            f"Of every {every} {words.people} who {words.were_selected}, {high} {words.outcome} in “{above}” "
            f"and {low} in “{below}”."
        )
    return (
        f"Of every 100 {words.people} with the same score, in the {_SCORES[gap.rate or '']} half, "
        f"{100 * (gap.gap or 0):.0f} more {words.outcome} in “{gap.highest}” than in “{gap.lowest}”."
    )


def headline(audit: Audit) -> str:
    return in_people(audit, leading_criterion(audit))


def worse_off(audit: Audit) -> str:
    """Which of the headline's two groups the gap goes against, as surely as its verdict allows."""
    gap = audit.criteria[leading_criterion(audit)]
    if gap.clearest is None or gap.verdict not in (Verdict.FAILS, Verdict.INCONCLUSIVE) or not gap.gap:
        return ""
    rate, above, below = gap.clearest
    if audit.numeric and rate != audit.parity_rate:
        # Whom an error hurts depends on how the amount is used.
        return ""
    if rate in HALVES:
        above, below = gap.highest or above, gap.lowest or below
    # More good outcomes at the same score or decision mean that the group had to clear a higher bar.
    higher_is_worse = audit.adverse != (rate in HALVES or rate == "precision")
    if isinstance(gap, RatioGap):
        higher_is_worse = isinstance(gap, HarmGap)
    how = "are" if gap.verdict == Verdict.FAILS and gap.clearest_low > 0 else "may be"
    return (
        f"{capital(audit.standard.words.people)} in “{above if higher_is_worse else below}” {how} worse off."
    )


def explanation(audit: Audit) -> str:
    """How sure the headline is, and the failures that it must not hide."""
    criterion, fifths = leading_criterion(audit), audit.criteria[Criterion.FOUR_FIFTHS]
    sentences = [how_sure(audit, criterion), _apart_from_reference(audit, audit.criteria[criterion])]
    if criterion != Criterion.FOUR_FIFTHS and fifths.verdict == Verdict.FAILS and fifths.clearest:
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
    return " ".join(filter(None, [*sentences, left_out_finding(audit)]))


def _apart_from_reference(audit: Audit, gap: Gap) -> str:
    """The headline compares with a chosen reference, which need not be at either end of the gap."""
    if audit.standard.reference is None or gap.clearest_is_widest or gap.rate in HALVES:
        return ""
    return f"The widest gap is between “{gap.highest}” and “{gap.lowest}”."


def _harm_finding(audit: Audit, *, leads: bool) -> str:
    if (clearest := audit.criteria[Criterion.HARM_RATIO].clearest) is None:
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
        return f"{end}: {name}, {value_text(rate)}{few}"

    return line("Highest", gap.highest), line("Lowest", gap.lowest)


def why_this_pair(audit: Audit) -> str:
    """Nothing if the headline's two groups also set the gap."""
    gap = audit.criteria[leading_criterion(audit)]
    same = gap.clearest is None or gap.rate in HALVES or gap.clearest == (gap.rate, gap.highest, gap.lowest)
    return (
        ""
        if same or audit.standard.reference is not None
        else "These two groups differ most clearly. The cards give the widest gap, which is less sure."
    )


def which_analysis(analysis: Analysis, *, rule: str | None = None) -> str:
    """One line that says which analysis this is."""
    settings = analysis.settings
    facts = [
        analysis.source.name,
        *([f"Only where {conditions_text(kept)}"] if (kept := settings.filters + settings.focus) else []),
        analysis.model_name,
        f"Groups by {' and '.join(settings.protected)}",
    ]
    if analysis.current.has_rule:
        named = "Thresholds: " if analysis.policy.threshold is None else ""
        each = f" in each {settings.list_by}" if settings.list_by else ""
        facts.append(rule or named + analysis.policy.text + each)
    if analysis.tried is not None and rule is None:
        facts[-1] += " (being tried)"
    return " · ".join(facts)


def meaning_of_positive(analysis: Analysis) -> str:
    """Where the table records the outcome, and whether being selected is good for a person."""
    if analysis.numeric:
        return amounts.meaning(analysis)
    settings, words = analysis.settings, analysis.standard.words
    effect = f"Being {words.selected} {'harms a person' if settings.adverse else 'is the good result'}."
    if settings.label is None:
        return effect
    values = " or ".join(f"“{value}”" for value in analysis.data.positive)
    value = values if settings.label_cut is None else f"{as_text(settings.label_cut)} or more"
    if value in words.outcome and settings.label.replace("_", " ") in words.outcome:
        return effect
    return f"Those {words.who_did} have {value} in the column “{settings.label}”. {effect}"


def two_ratios(audit: Audit) -> str:
    """Why a group's impact ratio can differ from its ratio in four fifths, or nothing if it cannot."""
    if audit.numeric or audit.standard.reference is None:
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
