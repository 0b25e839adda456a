"""An audit's figures as plain data: for JSON, or as a data frame."""

from collections.abc import Mapping
from itertools import combinations
from math import isfinite, isnan
from typing import Any

import numpy as np
import pandas as pd

from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.case_results import mean_probabilities
from fairdash.metrics.case_verdicts import PairedTest
from fairdash.metrics.cautions import warnings_of
from fairdash.metrics.controls import Adjusted
from fairdash.metrics.medians import amount_gaps
from fairdash.metrics.rates import Estimate
from fairdash.policy import TopPolicy
from fairdash.task import AMOUNTS

FOUR_FIFTHS = 0.8


def below_four_fifths(ratio: float | None) -> bool | None:
    # The margin keeps 32/100 over 40/100, which floats make 0.7999..., at exactly four fifths.
    return None if ratio is None else ratio < FOUR_FIFTHS - 1e-9


def audit_dict(audit: Audit) -> dict[str, Any]:
    """Ready for JSON. Undefined figures are None."""
    threshold = audit.policy.cut
    content: dict[str, Any] = {
        "rows": audit.of_everyone.tally.rows,
        "people": _whole(audit.people),
        "basis": audit.basis,
        "threshold": threshold if threshold is not None and isfinite(threshold) else None,
        "tolerance": audit.tolerance,
        "min_ratio": audit.standard.min_ratio,
        "min_group": audit.standard.min_group,
        "adverse": audit.adverse,
        "reference": audit.reference and audit.reference.name,
        "overall": {name: rate.to_dict() for name, rate in audit.overall.items()},
        "groups": _groups(audit),
        "left_out": [{**_named(audit, group), "n": _whole(group.n)} for group in audit.left_out],
        "criteria": {criterion.value: gap.to_dict() for criterion, gap in audit.criteria.items()},
        "warnings": list(warnings_of(audit)),
    }
    if isinstance(audit.policy, TopPolicy):
        content["top"] = _whole(audit.policy.top)
    if audit.task == AMOUNTS:
        content["numeric"] = True
        for name in audit.task.criteria[1:]:
            for entry, found in zip(content["groups"], audit.versus_reference(name), strict=True):
                entry["versus_reference"][name.value] = found.difference.to_dict()
        for entry, gaps in zip(content["groups"], amount_gaps(audit), strict=True):
            entry["median"] = gaps.median.to_dict()
            entry["versus_reference"]["mean_gap_percent"] = gaps.mean_gap.to_dict()
            entry["versus_reference"]["median_gap_percent"] = gaps.median_gap.to_dict()
    if audit.is_estimated:
        content["estimated"] = True
    if audit.paired:
        content["paired"] = _paired(audit, audit.paired)
        for entry, group in zip(content["groups"], audit.paired.unanswered, strict=True):
            entry["unanswered"] = round(group.lacking)
        for entry, mean in zip(content["groups"], mean_probabilities(audit), strict=False):
            entry["mean_probability"] = mean.to_dict()
    if same := audit.same_prediction:
        apart = zip(audit.groups, same.versus(audit.roster.reference, audit.standard.alpha), strict=True)
        content["at_same_prediction"] = {
            "outcome": same.outcome,
            "tolerance": same.tolerance,
            "groups": [
                {**_named(audit, group), "difference": difference.to_dict()}
                for group, difference in apart
                if group is not audit.reference
            ],
        }
    if audit.controlled:
        content["controlled"] = [
            {
                **_named(audit, group),
                "people": _whole(group.people),
                **group.adjusted.to_dict(),
                "raw": group.raw.to_dict(),
            }
            for group in audit.controlled.groups
        ]
    return content


def _paired(audit: Audit, test: PairedTest) -> dict[str, Any]:
    flips = [
        {
            "groups": [test.names[at] for at in pair],
            "cases": found.cases,
            "first_higher": found.higher,
            "second_higher": found.lower,
        }
        for pair in combinations(range(len(test.names)), 2)
        if (found := test.answers.difference(*pair)).cases >= audit.standard.min_cell
    ]
    return {
        "cases": test.answers.cases.count,
        "any_difference_fails": audit.standard.any_difference_fails,
        "flips": flips,
    }


def _named(audit: Audit, group: GroupResult | Adjusted) -> dict[str, Any]:
    return {"group": dict(zip(audit.tally.columns, group.key, strict=True)), "name": group.name}


def _groups(audit: Audit) -> list[dict[str, Any]]:
    compared = zip(audit.groups, audit.versus_reference(), audit.score_differences, strict=True)
    entries = [
        {
            **_named(audit, group),
            "n": _whole(group.n),
            **{name: rate.to_dict() for name, rate in group.rates.items()},
            "impact_ratio": {
                **group.impact_ratio.to_dict(),
                "below_four_fifths": below_four_fifths(group.impact_ratio.value),
            },
            "versus_reference": {
                "difference": versus.difference.to_dict(),
                "ratio": versus.ratio.to_dict(),
                "standardized_mean_difference": scores.to_dict(),
            },
        }
        for group, versus, scores in compared
    ]
    for entry, exposure in zip(entries, audit.exposure, strict=False):
        entry["exposure"] = exposure.to_dict()
    return entries


def audit_frame(audit: Audit) -> pd.DataFrame:
    """One row per group: `n`, and each figure with its `_low` and `_high` limit."""
    others = {"impact_ratio": [group.impact_ratio for group in audit.groups], "exposure": audit.exposure}
    rows = [
        {
            "n": _whole(group.n),
            **flatten(group.rates | {name: others[name][at] for name in audit.task.group_figures}),
        }
        for at, group in enumerate(audit.groups)
    ]
    index = pd.MultiIndex.from_tuples(audit.tally.keys, names=audit.tally.columns)
    return pd.DataFrame(rows, index=index if index.nlevels > 1 else index.get_level_values(0))


def flatten(estimates: Mapping[str, Estimate]) -> dict[str, float]:
    """Three numbers per figure: `name`, `name_low` and `name_high`; NaN where undefined."""
    return {
        name + suffix: np.nan if number is None else number
        for name, estimate in estimates.items()
        for suffix, number in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high))
    }


def _whole(people: float) -> float | None:
    if isnan(people):
        return None
    return round(people) if abs(people - round(people)) < 1e-6 else people
