"""What an audit of amounts found, in sentences and tables."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.reference import EstimateWithVerdict
from fairdash.rates import MEANS
from fairdash.reports.figures import gap_with_verdict, text_table
from fairdash.units import amount, amount_text, mean_text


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
    if settings.amount_tolerance is not None:
        return effect
    spread = f"“{settings.label}”" if settings.label else f"the {standard.words.prediction}"
    return (
        f"{effect} The tolerance, {amount(standard.tolerance)}, is a tenth of the standard deviation of {spread}, "
        "with extreme amounts clipped."
    )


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
        return "No group shares predictions with the reference group, so their outcomes cannot be compared."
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
    return text_table(rows, columns=[against, "Difference at the same prediction (95% interval)", "Verdict"])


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
