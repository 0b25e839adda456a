"""Each group's rate where only the probabilities of the groups are known.

No one method is right whatever the decisions depend on, so each figure comes from two or three. With P the people's
probabilities, D the groups' expected sizes, and Q the probabilities less their area's means, a group's mean of y is:

    weighted:      m = Pᵀy / D
    regression:    (PᵀP)⁻¹ Pᵀy
    within areas:  m + (D − PᵀP) (QᵀQ)⁺ Qᵀy / D

Each is a fixed sum over people, which gives its variance. A rate is one such mean over another.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.reported import Check
from fairdash.policy import GroupKey, Rule
from fairdash.rates import RATES

VAGUE_BELOW = 0.1
"""Probabilities that account for less of who is in a group are too vague to tell anything about it."""
FEWEST_ESTIMATED = 10
"""Fewer people count as of unknown group, since their groups' expected sizes would label them."""
_UNKNOWABLE = 1e6
"""A variance that opens an interval to all that is possible."""


class Method(StrEnum):
    """A way to estimate a group's rate."""

    WEIGHTED = "weighted"
    REGRESSION = "regression"
    WITHIN_AREAS = "within_areas"


@dataclass(frozen=True, eq=False)
class Recipe:
    """The `weights` that turn the design's sums into the groups' means.

    Where a probability is constant, the means could move along each column of `unseen` and leave the sums as they are.
    """

    weights: np.ndarray
    unseen: np.ndarray


@dataclass(frozen=True, eq=False)
class Estimators:
    """The rows of a tally. `design` is P, and with areas Q beside it.

    The first `known` groups have probabilities. Any people without them are one more.
    """

    design: np.ndarray
    keys: tuple[GroupKey, ...]
    known: int
    data: Dataset

    @classmethod
    def of(cls, data: Dataset) -> "Estimators | None":
        if (membership := data.membership) is None:
            return None
        if data.people < FEWEST_ESTIMATED:
            membership = replace(membership, chances=0 * membership.chances, has_unmatched=True)
        known, groups, chances = len(membership.names), len(membership.keys), membership.chances
        design = np.zeros((len(data), groups if membership.areas is None else groups + known), order="F")
        design[:, :known] = chances
        has_chances = np.asarray(chances.any(axis=1))
        design[:, known:groups] = ~has_chances[:, None]
        if (areas := membership.areas) is not None:
            mass = data.mass * has_chances
            sizes = np.maximum(np.bincount(areas, mass), 1e-300)
            for at in range(known):
                means = np.bincount(areas, mass * design[:, at]) / sizes
                design[:, groups + at] = (design[:, at] - means[areas]) * has_chances
        return cls(design, membership.keys, known, data.without_columns())

    @property
    def groups(self) -> int:
        return len(self.keys)

    @property
    def check(self) -> Check | None:
        assert self.data.membership is not None
        return self.data.membership.check

    @property
    def has_areas(self) -> bool:
        return self.design.shape[1] > self.groups

    @cached_property
    def _products(self) -> np.ndarray:
        return (self.design.T * self.data.mass) @ self.design

    @cached_property
    def _sizes(self) -> np.ndarray:
        return self.data.mass @ self.design[:, : self.groups]

    @cached_property
    def sharpness(self) -> np.ndarray:
        """The share of the variance of being in each group that its probability accounts for: 1 if it is certain."""
        sizes, found = self._sizes[: self.known], np.ones(self.groups)
        with np.errstate(divide="ignore", invalid="ignore"):
            share, squares = sizes / sizes.sum(), self._products.diagonal()[: self.known] / sizes.sum()
            found[: self.known] = np.nan_to_num((squares - share**2) / (share * (1 - share)), nan=1)
        return found.clip(0, 1)

    @property
    def vague(self) -> np.ndarray:
        return self.sharpness < VAGUE_BELOW

    @property
    def contradicted(self) -> np.ndarray:
        """The groups whose probabilities the reported groups clearly contradict. They get no figure."""
        found = np.zeros(self.groups, dtype=bool)
        if self.check is not None:
            found[: self.known] = [group.is_contradicted for group in self.check.groups]
        return found

    @cached_property
    def recipes(self) -> dict[Method, Recipe]:
        """The third is left out where nobody's probabilities differ from their neighbours'."""
        groups, known, sizes = self.groups, self.known, self._sizes
        among = self._products[:groups, :groups]
        per_person = np.divide(1, sizes, out=np.zeros(groups), where=sizes > 1e-9)
        weighted, regression = np.zeros((2, groups, self.design.shape[1]))
        weighted[:, :groups] = np.diag(per_person)
        regression[:, :groups], unseen = _inverse(among, sizes)
        found = {
            Method.WEIGHTED: Recipe(weighted, np.zeros((groups, 0))),
            Method.REGRESSION: Recipe(regression, unseen),
        }
        if self.has_areas:
            inverse, unseen = _inverse(self._products[groups:, groups:], sizes[:known])
            mixing, within = per_person[:, None] * (np.diag(sizes) - among)[:, :known], weighted.copy()
            within[:, groups:] = mixing @ inverse
            if inverse.any():
                found[Method.WITHIN_AREAS] = Recipe(within, mixing @ unseen)
        return found

    @cached_property
    def people_behind(self) -> np.ndarray:
        """How many people of equal weight would sway each group's estimates as much as the real ones can.

        One near-certain member among many unlikely ones all but sets a regression, whatever the group's expected size.
        """
        counts, found = self.data.row_counts, []
        for recipe in self.recipes.values():
            squared = ((recipe.weights @ self.design.T) * self.data.mass / counts) ** 2
            found.append((squared @ counts) ** 2 / np.maximum(squared**2 @ counts, 1e-300))
        return np.min(found, axis=0)


def _inverse(products: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pseudo-inverse, and as columns the directions that it cannot see, each with 1 as its largest part.

    Scaling first keeps a rare group from passing for rounding.
    """
    scale = np.divide(1, np.sqrt(sizes), out=np.zeros(len(sizes)), where=sizes > 1e-9)
    values, vectors = np.linalg.eigh(products * np.outer(scale, scale))
    is_seen, vectors = values > 1e-9, scale[:, None] * vectors
    seen, unseen = vectors[:, is_seen], vectors[:, ~is_seen]
    return (seen / values[is_seen]) @ seen.T, unseen / np.maximum(np.abs(unseen).max(axis=0), 1e-9)


@dataclass(frozen=True, eq=False)
class Estimates:
    """The rates under one `rule` for everyone. They are worked out on first use."""

    estimators: Estimators
    rule: Rule

    @cached_property
    def _cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The design's sums, and those of its squares, in each cell of the confusion matrix."""
        data, sums, squares = self.estimators.data, [], []
        assert data.scores is not None
        labels = np.zeros(len(data), dtype=bool) if data.labels is None else data.labels
        chance = (data.scores[:, None] >= np.array(self.rule.thresholds)) @ self.rule.chances
        mass, squared = data.mass, data.squared_mass
        for share in (has * part for has in (~labels, labels) for part in (1 - chance, chance)):
            rows = np.flatnonzero(share)
            design = self.estimators.design.T.take(rows, axis=1)
            sums.append(design @ (mass * share)[rows])
            squares.append((design * (squared * share)[rows]) @ design.T)
        return np.array(sums), np.array(squares)

    def rate(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Each group's rate by method, and the rates' covariances by method."""
        counted, among = np.array(RATES[name].numerator), np.array(RATES[name].among.value)
        estimators, (sums, cell_squares) = self.estimators, self._cells
        rates, covariances = [], []
        for recipe in estimators.recipes.values():
            used = recipe.weights
            hits, people = used @ (counted @ sums), used @ (among @ sums)
            is_open = (people < 1e-9) | estimators.vague
            people = np.where(people < 1e-9, np.inf, people)
            rate, squares = hits / people, used @ cell_squares @ used.T
            # Errors are taken from the group's own rate, which can only overstate their variance.
            errors = (counted[:, None] - rate * among[:, None]) / people
            covariance = np.einsum("cg,cgh,ch->gh", errors, squares, errors)
            # A group may show no hit, or no miss, by chance.
            by_chance = 2 * (np.einsum("c,cgg->g", among, squares) / people**2) ** 2
            rates.append(np.where(estimators.contradicted, np.nan, rate))
            covariances.append(
                covariance + recipe.unseen @ recipe.unseen.T + np.diag(by_chance + _UNKNOWABLE * is_open)
            )
        return np.array(rates), np.array(covariances)
