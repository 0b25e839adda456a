"""What a set of decisions is worth."""

from dataclasses import astuple, dataclass, replace
from math import isfinite

import numpy as np

from fairdash.errors import InputError
from fairdash.metrics.tally import CumulativeCounts, Tally
from fairdash.policy import Policy
from fairdash.settings import Costs

PROFIT = "Profit per 100 people"


def check_costs(costs: Costs) -> None:
    *amounts, capacity = astuple(costs)
    if not all(isfinite(amount) and amount >= 0 for amount in amounts) or not any(amounts):
        raise InputError("Values and costs must be 0 or more, and at least one above 0. Correct them.")
    if capacity is not None and not 0 < capacity < np.inf:
        raise InputError(f"The capacity is {capacity:g}. Give the number of people who can be selected.")


@dataclass(frozen=True, eq=False)
class Utility:
    """What decisions are judged by: an average over people of `worth[outcome, decision]`, times 100.

    It is accuracy where both errors cost the same and right decisions earn nothing, and otherwise profit.
    Without the outcomes to judge by, it is agreement with the decisions of the `reference` policy.
    With `of_positives` the average is over the people who have the outcome.
    """

    name: str
    worth: np.ndarray
    reference: Policy | None = None
    of_positives: bool = False

    @classmethod
    def of(cls, costs: Costs, *, reference: Policy | None = None) -> "Utility":
        check_costs(costs)
        if reference is not None:
            return cls("Decisions unchanged", np.eye(2), reference)
        earns = costs.true_positive_value or costs.true_negative_value
        if not earns and costs.false_positive_cost == costs.false_negative_cost:
            return cls("Accuracy", np.eye(2))
        worth = [
            [costs.true_negative_value, -costs.false_positive_cost],
            [-costs.false_negative_cost, costs.true_positive_value],
        ]
        return cls(PROFIT, np.array(worth, dtype=float))

    @property
    def is_share(self) -> bool:
        return self.name != PROFIT

    @property
    def selecting(self) -> np.ndarray:
        """What selecting one person adds, by outcome."""
        return self.worth[:, 1] - self.worth[:, 0]

    def outcomes(self, tally: Tally) -> Tally:
        """The tally with the outcomes that decisions are held against."""
        if self.reference is None:
            return tally
        tally = tally.with_unknown or tally
        if tally.labelled:
            return tally
        if self.reference.own and tally.by_decision is not None:
            return tally.by_decision
        # Of a lottery's thresholds, the likeliest.
        cuts = [rule.thresholds[np.argmax(rule.chances)] for rule in tally.rules(self.reference)]
        steps = tuple(_divided(everyone, cut) for (everyone, _), cut in zip(tally.steps, cuts, strict=True))
        return replace(tally, steps=steps, labelled=True)

    def value(self, tally: Tally, policy: Policy) -> float:
        weight = self.outcomes(tally).counts(policy).weight.sum(axis=0)
        return self.of_cells(weight)

    def of_cells(self, weight: np.ndarray) -> float:
        """From the weight of the people with each outcome and decision. It is NaN if there are none."""
        total = weight[1].sum() if self.of_positives else weight.sum()
        return float(100 * (weight * self.worth).sum() / total) if total else np.nan


FOUND = Utility("Found", np.array([[0.0, 0.0], [0.0, 1.0]]), of_positives=True)
"""How many of 100 people with the outcome are selected. At a fixed volume, more of them is better under any costs."""


def _divided(steps: CumulativeCounts, threshold: float) -> tuple[CumulativeCounts, CumulativeCounts]:
    """Those below the threshold and those at or above it."""
    at = steps.scores.searchsorted(threshold)
    amounts = steps.people, steps.weight, steps.squared
    return (
        CumulativeCounts(steps.scores[:at], *(amount[: at + 1] - amount[at] for amount in amounts)),
        CumulativeCounts(steps.scores[at:], *(amount[at:] for amount in amounts)),
    )
