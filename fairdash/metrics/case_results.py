"""What a paired test shows beside its verdict: each name's own result, and the mean probability of a yes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fairdash.metrics.audit import Audit
from fairdash.metrics.case_answers import CaseAnswers
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.rates import Estimate, defined
from fairdash.task import DECISIONS


@dataclass(frozen=True)
class SignalResult:
    """One name of the group at this position, in so many `cases`.

    Names meet different cases, so its `mean` answer also tells of those. `apart` does not: it is how far its answers
    are above those for the same cases under the other groups, with an interval for this name alone.
    """

    group: int
    name: str
    cases: int
    mean: float
    apart: Estimate

    def to_dict(self, groups: Sequence[str]) -> dict[str, Any]:
        named = {"group": groups[self.group], "name": self.name}
        return {**named, "cases": self.cases, "mean": self.mean, "difference": self.apart.to_dict()}


def signal_results(answers: CaseAnswers) -> list[SignalResult]:
    """By group, and within it from the lowest name to the highest. Empty where no names stood for the groups."""
    if answers.cases.signals is None:
        return []
    rows = pd.DataFrame(
        {
            "group": answers.groups,
            "signal": answers.cases.signals,
            "case": answers.cases.ids,
            "answer": answers.values,
            "apart": answers.against_other_groups,
        }
    )
    by_case = rows.dropna().groupby(["group", "signal", "case"]).mean()
    found = by_case.groupby(["group", "signal"]).agg(
        cases=("apart", "size"), mean=("answer", "mean"), apart=("apart", "mean"), variance=("apart", "var")
    )
    # A name's few cases are often all alike, so it gets at least all names' variance, and one unseen flip.
    variance = np.fmax(found["variance"], by_case["apart"].var()) / found["cases"]
    reach = stdtrit(np.maximum(found["cases"] - 1, 1), 1 - ALPHA / 2) * np.sqrt(
        np.fmax(variance, (answers.step / found["cases"]) ** 2)
    )
    span = answers.span
    found["low"], found["high"] = ((found["apart"] + side * reach).clip(-span, span) for side in (-1, 1))
    return [
        SignalResult(
            int(one.group),
            answers.cases.signal_names[one.signal],
            int(one.cases),
            one.mean,
            Estimate(one.apart, one.low, one.high),
        )
        for one in found.reset_index().sort_values(["group", "apart"]).itertuples()
    ]


def mean_probabilities(audit: Audit) -> list[Estimate]:
    """For each group. Empty unless the decisions of a paired test were cut from probabilities."""
    tally = audit.tally
    if not audit.paired or audit.task != DECISIONS or tally.decisions_only or not tally.probabilities:
        return []
    means, middle = GroupMeans(tally.score_sums), sum(tally.score_range) / 2
    figures = np.clip(np.array([means.value, *means.limits(audit.standard.alpha)]) + middle, 0, 1)
    return [Estimate(*map(defined, group)) for group in figures.T]
