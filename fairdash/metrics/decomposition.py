"""Splitting a gap among factors by regression: Oaxaca and Blinder's method, with pooled coefficients.

The figure is regressed on the factors and on being in the group. A factor's part is its coefficients times the groups'
difference in its means, and the group's own coefficient is what is unexplained (Fortin 2008). They add up to the gap.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from fairdash.errors import InputError
from fairdash.metrics.rates import Estimate
from fairdash.metrics.regression import (
    MOST_TERMS,
    PEOPLE_PER_TERM,
    cross_products,
    dummies,
    independent_terms,
)
from fairdash.metrics.two_groups import LEAST_PEOPLE, TwoGroups
from fairdash.prose import listed

_MOST_PIECES, _PEOPLE_PER_PIECE = 10, 100


@dataclass(frozen=True)
class Decomposition:
    """A gap as the `parts` of its factors, and what is `unexplained`.

    People with a blank for a number are in no regression, and `of_blanks` is how far they move the gap.
    `overlapping` names the factors that earlier ones tell in part, which then get the credit for what they share.
    """

    parts: dict[str, Estimate]
    unexplained: Estimate
    of_blanks: Estimate | None = None
    overlapping: tuple[str, ...] = ()


def decompose(two: TwoGroups, values: np.ndarray, factors: pd.DataFrame, *, bending: bool) -> Decomposition:
    """`factors` holds numbers and categories. A number is a straight line, or if `bending` one of up to ten pieces."""
    if two.people.min() < LEAST_PEOPLE:
        raise InputError(
            f"One of the two groups has under {LEAST_PEOPLE} people, which is too few for a regression."
        )
    complete = factors.notna().all(axis=1).to_numpy()
    rest = two.take(complete)
    if rest.people.min() < LEAST_PEOPLE:
        raise InputError(
            f"Under {LEAST_PEOPLE} people in one of the two groups have a value for every control. Use controls "
            "with fewer blanks.",
            option="control",
        )
    found = _regress(rest, values[complete], factors[complete], bending)
    if complete.all():
        return found
    influence = two.influence(values)
    influence[complete] -= rest.influence(values[complete])
    moved = two.gap(values) - rest.gap(values[complete])
    return replace(found, of_blanks=two.estimate(moved, two.variance(influence)))


def _regress(two: TwoGroups, values: np.ndarray, factors: pd.DataFrame, bending: bool) -> Decomposition:
    """Each interval comes from the rows' influence, both on the coefficients and on the groups' means."""
    mass, people = two.data.mass, two.people.sum()
    pieces = int(np.clip(people // _PEOPLE_PER_PIECE, 1, _MOST_PIECES)) if bending else 1
    design, owners, overlapping = _design(two, factors, pieces)
    inverse = np.linalg.inv(cross_products(design, mass))
    coefficients = inverse @ (design.T @ (mass * values))
    residuals = values - design @ coefficients
    residuals *= (people / (people - len(coefficients))) ** 0.5
    differences = design.T @ (mass * two.contrast)

    def part(own: np.ndarray) -> Estimate:
        leverage = design @ (inverse @ (differences * own))
        through_means = two.influence(design @ (coefficients * own))
        # A small group may miss the tail, so the variance is at least what one common spread gives.
        common = two.variance(leverage) * np.average(residuals**2, weights=mass) + two.variance(through_means)
        variance = max(two.variance(leverage * residuals + through_means), common)
        return two.estimate(coefficients @ (differences * own), variance)

    parts = {str(name): part(owners == place) for place, name in enumerate(factors)}
    return Decomposition(parts, part(owners == len(parts)), overlapping=overlapping)


def _design(
    two: TwoGroups, factors: pd.DataFrame, pieces: int
) -> tuple[sparse.csc_array, np.ndarray, tuple[str, ...]]:
    """A constant, the factors' terms and membership; the factor of each term, from -1; and those that lost a term."""
    member, mass = two.member[:, None].astype(float), two.data.mass
    blocks = [np.ones_like(member), *(_terms(values, mass, pieces) for _, values in factors.items()), member]
    owners = np.repeat(np.arange(-1, len(blocks) - 1), [block.shape[1] for block in blocks])
    if len(owners) > min(MOST_TERMS, two.people.sum() / PEOPLE_PER_TERM):
        raise InputError(
            f"There are too few people for so many values of {listed(factors)}. Use fewer controls, or merge "
            "their values.",
            option="control",
        )
    design = sparse.hstack(list(map(sparse.csc_array, blocks)), format="csc")
    kept = independent_terms(cross_products(design, mass))
    if not kept[-1]:
        raise InputError(
            "The controls alone tell the group from the reference, so there are no like people to compare. "
            "Leave out the control that restates the group.",
            option="control",
        )
    return design[:, kept], owners[kept], tuple(factors.columns[np.unique(owners[~kept])])


def _terms(values: pd.Series, mass: np.ndarray, pieces: int) -> np.ndarray | sparse.csr_array:
    """A 0/1 column for each category but the first. For a number, its excess over each of its quantiles."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return dummies(values)
    numbers = values.to_numpy(float)
    knots = np.unique(np.quantile(numbers, np.arange(pieces) / pieces, weights=mass, method="inverted_cdf"))
    excess = np.maximum(numbers[:, None] - knots[knots < numbers.max()], 0)
    return excess / excess.max(axis=0, initial=0)
