"""Each group against the reference group, raw and adjusted for controls, in words and tables."""

from collections.abc import Iterator

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.controls import Controlled
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.reference import Judged, Versus
from fairdash.prose import listed
from fairdash.reports.figures import difference_text, ratio_text, signed_text

MOST_GROUPS = 6
"""More groups than this do not fit across a page or a slide."""


def _compared(audit: Audit, rate: str) -> Iterator[tuple[GroupResult, Versus]]:
    pairs = zip(audit.groups, audit.versus_reference(rate), strict=True)
    return (pair for pair in pairs if pair[0] is not audit.reference)


def ratio_title(audit: Audit, rate: str) -> str:
    flipped = rate == "selection_rate" and audit.adverse
    return f"Ratio of those {audit.standard.words.not_selected}" if flipped else "Ratio"


def the_largest(audit: Audit, most: int) -> str:
    """`Audit.largest_groups` in words."""
    if audit.chosen_reference is None:
        return f"the {most} largest groups"
    return f"“{audit.chosen_reference}” and the {most - 1} largest other groups"


def reference_finding(audit: Audit, rate: str | None = None) -> str:
    """Which groups differ from the reference by more than is allowed, in one rate."""
    rate = rate or audit.parity_rate
    if audit.reference is None:
        return "No group is known, so there is no reference unless you choose one."
    verdicts = {
        g.name: {found.difference.verdict, *([] if audit.numeric else [found.ratio.verdict])}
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
    title = GLOSSARY[rate].title.lower()
    return f"Against “{audit.reference.name}”{whose}, the {title} is {'; '.join(parts)}."


def left_out_finding(audit: Audit) -> str:
    """The groups that stay out of the criteria and yet clearly differ from the reference. Nothing if none does."""
    if not audit.left_out or audit.reference is None:
        return ""
    failing: dict[str, str] = {}
    shown = {name for c in (*audit.core, Criterion.FOUR_FIFTHS) for name in audit.criteria[c].exceptions}
    for rate in dict.fromkeys(rate for c in audit.core for rate in c.rates(adverse=audit.adverse)):
        for group, found in _compared(audit, rate):
            by_ratio = rate == "selection_rate" and found.ratio.verdict == Verdict.FAILS
            left_out = not group.counted and group.name not in shown
            if left_out and (by_ratio or found.difference.verdict == Verdict.FAILS):
                failing.setdefault(group.name, GLOSSARY[rate].title.lower())
    if not failing:
        return ""
    verb = "differ" if len(failing) > 1 else "differs"
    return (
        f"Though left out of the criteria, {listed(failing, limit=5)} clearly {verb} "
        f"from “{audit.reference.name}” in {' or '.join(dict.fromkeys(failing.values()))}, beyond your limits."
    )


def reference_table(audit: Audit, rate: str | None = None) -> pd.DataFrame:
    rate, scaled = rate or audit.parity_rate, "predictions" if audit.numeric else "scores"

    def cell(found: Judged, text: str) -> str:
        return text if found.value is None else f"{text}, {found.verdict}"

    scores = dict(zip(audit.tally.names, audit.score_differences, strict=True))
    scored = any(found.value is not None for found in scores.values())
    return pd.DataFrame(
        {
            "Group": group.name + audit.standing(group),
            "Difference": cell(found.difference, difference_text(found.difference, numeric=audit.numeric)),
            **(
                {}
                if audit.numeric
                else {ratio_title(audit, rate): cell(found.ratio, ratio_text(found.ratio))}
            ),
            **(
                {f"Standardized mean difference of {scaled}": signed_text(scores[group.name])}
                if scored
                else {}
            ),
        }
        for group, found in _compared(audit, rate)
    )


def reference_numbers(audit: Audit, rate: str | None = None) -> pd.DataFrame:
    """The figures of `reference_table` as numbers, for a spreadsheet."""
    rows = [
        {
            "group": group.name,
            "difference": found.difference.to_dict(),
            **({} if audit.numeric else {"ratio": found.ratio.to_dict()}),
            "standardized_mean_difference": scores.to_dict(),
        }
        for group, found, scores in zip(
            audit.groups, audit.versus_reference(rate), audit.score_differences, strict=True
        )
    ]
    return _flat(rows).assign(
        reference=audit.reference and audit.reference.name, rate=rate or audit.parity_rate
    )


def controls_finding(result: Controlled) -> str:
    """The surest raw difference, and what the controls leave of it and of the others."""
    fitted = [group for group in result.groups if group.obstacle is None]
    if not fitted:
        return f"No group could be compared with the reference after adjusting for {listed(result.columns)}."
    group = max(fitted, key=lambda g: max(g.raw.difference.low or 0, -(g.raw.difference.high or 0)))
    left = group.adjusted.difference
    rate = "mean prediction" if result.numeric else "selection rate"
    clear = [
        g.name
        for g in fitted
        if max(g.adjusted.difference.low or 0, -(g.adjusted.difference.high or 0)) > 1e-9
    ]
    remains = f"{'A' if group.name in clear else 'No'} clear difference remains"
    if others := [name for name in clear if name != group.name]:
        remains += f", {'as one does' if group.name in clear else 'but one does'} for {listed(others)}"
    raw, adjusted = (difference_text(one, numeric=result.numeric) for one in (group.raw.difference, left))
    return (
        f"The {rate} of “{group.name}” differs from that of “{result.reference}” by "
        f"{raw}, and by {adjusted} after adjusting for "
        f"{listed(result.columns)}. {remains}. These intervals come from "
        "regression and are for each group alone, so they are narrower than those behind the verdicts."
    )


def controls_table(result: Controlled) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            f"Against {result.reference}": group.name,
            "Raw difference": difference_text(group.raw.difference, numeric=result.numeric),
            "Adjusted difference": difference_text(group.adjusted.difference, numeric=result.numeric),
            "Raw odds ratio": ratio_text(group.raw.odds_ratio),
            "Adjusted odds ratio": ratio_text(group.adjusted.odds_ratio),
        }
        for group in result.groups
    )
    return table.iloc[:, :3] if result.numeric else table


def controls_numbers(result: Controlled) -> pd.DataFrame:
    rows = [
        {"group": g.name, "raw": g.raw.to_dict(), "adjusted": g.adjusted.to_dict()} for g in result.groups
    ]
    return _flat(rows).assign(reference=result.reference)


def _flat(rows: list[dict]) -> pd.DataFrame:
    return pd.json_normalize(rows, sep="_").rename(columns=lambda name: name.removesuffix("_value"))
