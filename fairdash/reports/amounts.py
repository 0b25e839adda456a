"""What an audit of amounts found, in sentences and tables."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.audit_data import flatten
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.medians import AmountGaps, amount_gaps
from fairdash.metrics.rates import Estimate
from fairdash.metrics.reference import EstimateWithVerdict
from fairdash.prose import sentences
from fairdash.rates import MEANS
from fairdash.reports.figures import gap_with_verdict, head_count, text_table
from fairdash.units import EstimateText, amount, amount_text, mean_text, no_figure

_NO_INTERVAL = "no interval"


def on_average(audit: Audit, measure: str, above: str, below: str) -> str:
    """One measure in two groups."""
    high, low = (mean_text(audit.group(name).rates[measure]) for name in (above, below))
    row = MEANS[measure]
    if row.signed:
        high, low = (f"{size.lstrip('-')} too {'low' if '-' in size else 'high'}" for size in (high, low))
    return f"On average, the {audit.standard.words.prediction} {row.verb} {high} in “{above}” and {low} in “{below}”."


def meaning(analysis: Analysis) -> str:
    """Whether a higher amount is good for a person, and where the tolerance comes from."""
    settings, standard = analysis.settings, analysis.standard
    effect = f"A higher {standard.words.prediction} {'harms' if settings.adverse else 'helps'} a person."
    if settings.percent_tolerance is not None:
        return f"{effect} The tolerance is {settings.percent_tolerance:g}% of the reference group's mean."
    if settings.amount_tolerance is not None:
        return effect
    spread = f"“{settings.label}”" if settings.label else f"the {standard.words.prediction}"
    return (
        f"{effect} The tolerance, {amount(standard.tolerance)}, is a tenth of the standard deviation of {spread}, "
        "with extreme amounts clipped."
    )


def percent_gap_text(gap: Estimate) -> EstimateText:
    """`12.3% (10.1 to 14.5)`."""
    if gap.value is None:
        return no_figure(gap)
    return EstimateText(
        f"{gap.value:z.1f}%", _NO_INTERVAL if gap.low is None else f"{gap.low:z.1f} to {gap.high:z.1f}"
    )


def percent_finding(audit: Audit, noun: str) -> str:
    """Of the group whose mean is most surely apart from the reference's. Large known groups come first."""
    compared = [
        (group, gaps)
        for group, gaps in zip(audit.groups, amount_gaps(audit), strict=True)
        if group is not audit.reference and gaps.mean_gap.value is not None
    ]
    if not compared or audit.reference is None:
        return f"No gap in {noun} can be given in per cent."
    group, gaps = max(compared, key=lambda pair: (pair[0].counted, pair[1].mean_gap.clear_of_zero))
    chance = None if gaps.mean_gap.clear_of_zero > 0 else "The gap in means could be chance."
    return sentences(_in_per_cent(gaps, noun, group.name, audit.reference.name), chance)


def pair_in_per_cent(audit: Audit, above: str, below: str) -> str:
    """The lower group's gap from the higher one, or either's from a chosen reference. Nothing if it is undefined."""
    group, reference = (above, below) if below == audit.chosen_reference else (below, above)
    names = audit.tally.names
    gaps = amount_gaps(audit, names.index(reference))[names.index(group)]
    return (
        ""
        if gaps.mean_gap.value is None
        else _in_per_cent(gaps, audit.standard.words.prediction, group, reference)
    )


def _in_per_cent(gaps: AmountGaps, noun: str, group: str, reference: str) -> str:
    def told(gap: Estimate) -> str:
        return f"{abs(gap.measured):.1f}% {'lower' if gap.measured >= 0 else 'higher'}"

    median = "" if gaps.median_gap.value is None else f", and the median {told(gaps.median_gap)}"
    return f"The mean {noun} is {told(gaps.mean_gap)} in “{group}” than in “{reference}”{median}."


def percent_table(audit: Audit, noun: str) -> pd.DataFrame:
    rows = []
    for group, gaps in zip(audit.groups, amount_gaps(audit), strict=True):
        median, is_reference = gaps.median, group is audit.reference
        rows.append(
            {
                "Group": group.name,
                "People": head_count(group.n),
                f"Mean {noun}": amount_text(group.rates[audit.task.parity_rate]),
                f"Median {noun}": amount_text(median) if median.low is not None else _plain_median(median),
                "Mean gap": "reference" if is_reference else percent_gap_text(gaps.mean_gap),
                "Median gap": "reference" if is_reference else percent_gap_text(gaps.median_gap),
            }
        )
    return text_table(rows)


def _plain_median(median: Estimate) -> EstimateText:
    return no_figure(median) if median.value is None else EstimateText(amount(median.value), _NO_INTERVAL)


def percent_numbers(audit: Audit) -> pd.DataFrame:
    rows = []
    for group, gaps in zip(audit.groups, amount_gaps(audit), strict=True):
        figures = {"mean": group.rates[audit.task.parity_rate], "median": gaps.median}
        in_percent = {"mean_gap_percent": gaps.mean_gap, "median_gap_percent": gaps.median_gap}
        rows.append({"group": group.name, "n": group.n, **flatten(figures | in_percent)})
    return pd.DataFrame(rows).assign(reference=audit.reference and audit.reference.name)


def _at_same_prediction(audit: Audit) -> list[tuple[GroupResult, EstimateWithVerdict]]:
    assert audit.same_prediction is not None
    found = audit.same_prediction.versus(audit.roster.reference, audit.standard.alpha)
    rows = zip(audit.groups, found, audit.suppressed("mean_outcome"), strict=True)
    return [(g, replace(apart, suppressed=bool(gone))) for g, apart, gone in rows if g is not audit.reference]


def same_prediction_finding(audit: Audit) -> str:
    """For the group that differs most surely from the reference."""
    found = audit.same_prediction
    compared = [pair for pair in _at_same_prediction(audit) if pair[1].value is not None]
    if found is None or audit.reference is None or not compared:
        return "No group shares amounts with the reference group, so their outcomes cannot be compared."
    group, apart = max(compared, key=lambda pair: pair[1].clear_of_zero)
    size, limit = (
        mean_text(apart).lstrip("-"),
        f"the tolerance of {amount(found.tolerance)}",
    )
    sure = {
        Verdict.FAILS: f"Even allowing for chance, that is beyond {limit}.",
        Verdict.HOLDS: f"Even allowing for chance, that is within {limit}.",
    }.get(apart.verdict, f"Chance leaves it open whether that is beyond {limit}.")
    return " ".join(
        [
            f"At the same {audit.standard.words.prediction}, “{found.outcome}” is on average {size} "
            f"{'lower' if apart.measured < 0 else 'higher'} in “{group.name}” than in “{audit.reference.name}”.",
            sure,
            *found.data.notes,
        ]
    )


def same_prediction_table(audit: Audit) -> pd.DataFrame:
    against = f"Against {audit.reference.name}" if audit.reference else "Group"
    rows = [(g.name, amount_text(apart, "+"), apart.verdict.value) for g, apart in _at_same_prediction(audit)]
    return text_table(
        rows,
        columns=[
            against,
            f"Difference at the same {audit.standard.words.prediction} (95% interval)",
            "Verdict",
        ],
    )


def same_prediction_numbers(audit: Audit) -> pd.DataFrame:
    assert audit.same_prediction is not None
    rows = [{"group": group.name, **apart.to_dict()} for group, apart in _at_same_prediction(audit)]
    reference = audit.reference and audit.reference.name
    return pd.DataFrame(rows).assign(reference=reference, outcome=audit.same_prediction.outcome)


def models_table(audits: Mapping[str, Audit]) -> pd.DataFrame:
    """Several models of the same people, each under its name."""
    first = next(iter(audits.values()))
    rows = {
        f"Gap in {criterion.words}": [
            gap_with_verdict(audit.criteria[criterion]) for audit in audits.values()
        ]
        for criterion in first.task.core
        if not first.lacks(criterion)
    }
    if first.tally.labelled:
        errors = (audit.overall["mean_absolute_error"] for audit in audits.values())
        rows["Mean absolute error, over everyone"] = list(map(amount_text, errors))
    return text_table(
        ([name, *cells] for name, cells in rows.items()), columns=["Figure (95% interval)", *audits]
    )
