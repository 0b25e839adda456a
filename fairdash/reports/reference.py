"""Each group against the reference group, raw and adjusted for controls, in words and tables."""

from collections.abc import Callable, Iterator

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.data.wording import Phrases
from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.controls import Controlled
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.listing import standing
from fairdash.metrics.reference import EstimateWithVerdict, Versus
from fairdash.prose import listed
from fairdash.reports.figures import number_text, ratio_text, text_table
from fairdash.units import EstimateText

MOST_GROUPS = 6
"""More groups than this do not fit across a page or a slide."""


def _compared(audit: Audit, rate: str) -> Iterator[tuple[GroupResult, Versus]]:
    pairs = zip(audit.groups, audit.versus_reference(rate), strict=True)
    return (pair for pair in pairs if pair[0] is not audit.reference)


def ratio_title(audit: Audit, rate: str) -> str:
    flipped = rate == "selection_rate" and audit.adverse
    return f"Ratio of those {audit.standard.words.not_selected}" if flipped else "Ratio"


def the_largest(audit: Audit, most: int) -> str:
    """`largest_groups` in words."""
    if audit.chosen_reference is None:
        return f"the {most} largest groups"
    return f"“{audit.chosen_reference}” and the {most - 1} largest other groups"


def reference_finding(audit: Audit, rate: str | None = None) -> str:
    """Which groups differ from the reference by more than is allowed, in one rate."""
    rate = rate or audit.task.parity_rate
    if audit.reference is None:
        return "No group is known, so there is no reference unless you choose one."
    verdicts = {
        g.name: {getattr(found, way).verdict for way in audit.task.comparisons}
        for g, found in _compared(audit, rate)
        if not found.difference.suppressed
    }
    failing = [name for name, found in verdicts.items() if Verdict.FAILS in found]
    holding = [name for name, found in verdicts.items() if found == {Verdict.HOLDS}]
    unsettled = [name for name in verdicts if name not in (*failing, *holding)]
    parts = [
        f"{what} for {listed(names, limit=5)}"
        for what, names in (
            ("clearly beyond your limits", failing),
            ("within them" if failing else "within your limits", holding),
            ("not settled", unsettled),
        )
        if names
    ]
    if not parts and len(audit.groups) > 1:
        return f"Every comparison with “{audit.reference.name}” is withheld."
    if not parts:
        return "There is no other group to compare with the reference."
    whose = "" if audit.standard.reference else ", the largest known group"
    title = audit.standard.words.name(rate)
    return f"Against “{audit.reference.name}”{whose}, the {title} is {'; '.join(parts)}."


def left_out_finding(audit: Audit) -> str:
    """The groups that stay out of the criteria and yet clearly differ from the reference. Nothing if none does."""
    if not audit.left_out or audit.reference is None:
        return ""
    failing: dict[str, str] = {}
    shown = {name for c in (*audit.task.core, Criterion.FOUR_FIFTHS) for name in audit.criteria[c].exceptions}
    for rate in dict.fromkeys(rate for c in audit.task.core for rate in c.rates(adverse=audit.adverse)):
        for group, found in _compared(audit, rate):
            by_ratio = rate == "selection_rate" and found.ratio.verdict == Verdict.FAILS
            left_out = not group.counted and group.name not in shown
            if left_out and (by_ratio or found.difference.verdict == Verdict.FAILS):
                failing.setdefault(group.name, audit.standard.words.name(rate))
    if not failing:
        return ""
    verb = "differ" if len(failing) > 1 else "differs"
    return (
        f"Though left out of the criteria, {listed(failing, limit=5)} clearly {verb} "
        f"from “{audit.reference.name}” in {' or '.join(dict.fromkeys(failing.values()))}, beyond your limits."
    )


def reference_table(audit: Audit, rate: str | None = None) -> pd.DataFrame:
    rate, task = rate or audit.task.parity_rate, audit.task

    def cell(found: EstimateWithVerdict, text: Callable[[EstimateWithVerdict], EstimateText]) -> EstimateText:
        return text(found) if found.value is None else text(found).followed_by(found.verdict)

    columns: dict[str, tuple[str, Callable[[EstimateWithVerdict], EstimateText]]] = {
        "difference": ("Difference", task.units.difference_text),
        "ratio": (ratio_title(audit, rate), ratio_text),
    }

    scores = dict(zip(audit.tally.names, audit.score_differences, strict=True))
    has_scores = any(found.value is not None for found in scores.values())
    rows = []
    for group, found in _compared(audit, rate):
        row = {"Group": group.name + standing(group)}
        for way in task.comparisons:
            title, text = columns[way]
            row[title] = cell(getattr(found, way), text)
        if has_scores:
            row[f"Standardized mean difference of {task.score}s"] = number_text(scores[group.name], "+.2f")
        rows.append(row)
    return text_table(rows)


def reference_numbers(audit: Audit, rate: str | None = None) -> pd.DataFrame:
    """The figures of `reference_table` as numbers, for a spreadsheet."""
    rows = [
        {
            "group": group.name,
            **{way: getattr(found, way).to_dict() for way in audit.task.comparisons},
            "standardized_mean_difference": scores.to_dict(),
        }
        for group, found, scores in zip(
            audit.groups, audit.versus_reference(rate), audit.score_differences, strict=True
        )
    ]
    return _flat(rows).assign(
        reference=audit.reference and audit.reference.name, rate=rate or audit.task.parity_rate
    )


def controls_finding(result: Controlled, words: Phrases) -> str:
    """The surest raw difference, and what the controls leave of it and of the others."""
    fitted = [group for group in result.groups if group.obstacle is None]
    if not fitted:
        controls = listed(map(words.column, result.columns))
        return f"No group could be compared with the reference after adjusting for {controls}."
    group = max(fitted, key=lambda g: g.raw.difference.clear_of_zero)
    left = group.adjusted.difference
    rate = words.name(result.task.parity_rate)
    clear = [g.name for g in fitted if g.adjusted.difference.clear_of_zero > 1e-9]
    remains = f"{'A' if group.name in clear else 'No'} clear difference remains"
    if others := [name for name in clear if name != group.name]:
        remains += f", {'as one does' if group.name in clear else 'but one does'} for {listed(others)}"
    raw, adjusted = (result.task.units.difference_text(one) for one in (group.raw.difference, left))
    return (
        f"The {rate} of “{group.name}” differs from that of “{result.reference}” by "
        f"{raw}, and by {adjusted} after adjusting for "
        f"{listed(map(words.column, result.columns))}. {remains}. These intervals come from "
        "regression and are for each group alone, so they are narrower than those behind the verdicts."
    )


def controls_table(result: Controlled) -> pd.DataFrame:
    rows, units = [], result.task.units
    for group in result.groups:
        row = {
            f"Against {result.reference}": group.name,
            "Raw difference": units.difference_text(group.raw.difference),
            "Adjusted difference": units.difference_text(group.adjusted.difference),
        }
        if result.task.has_ratios:
            row["Raw odds ratio"] = ratio_text(group.raw.odds_ratio)
            row["Adjusted odds ratio"] = ratio_text(group.adjusted.odds_ratio)
        rows.append(row)
    return text_table(rows)


def controls_numbers(result: Controlled) -> pd.DataFrame:
    rows = [
        {"group": g.name, "raw": g.raw.to_dict(), "adjusted": g.adjusted.to_dict()} for g in result.groups
    ]
    return _flat(rows).assign(reference=result.reference)


def _flat(rows: list[dict]) -> pd.DataFrame:
    return pd.json_normalize(rows, sep="_").rename(columns=lambda name: name.removesuffix("_value"))
