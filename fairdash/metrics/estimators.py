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

    @cached_property
    def recipes(self) -> dict[Method, np.ndarray | None]:
        """For each method, what turns the design's sums into the groups' means. None where it cannot tell them apart.

        The third is left out where nobody's probabilities differ from their neighbours'.
        """
        groups, sizes = self.groups, self._sizes
        among, present = self._products[:groups, :groups], sizes > 1e-9
        per_person = np.divide(1, sizes, out=np.zeros(groups), where=present)
        weighted, regression = np.zeros((2, groups, self.design.shape[1]))
        weighted[:, :groups] = np.diag(per_person)
        regression[:, :groups], rank = _inverse(among, sizes)
        found = {Method.WEIGHTED: weighted, Method.REGRESSION: regression if rank == present.sum() else None}
        if self.has_areas:
            inverse, rank = _inverse(self._products[groups:, groups:], sizes[: self.known])
            within = weighted.copy()
            within[:, groups:] = per_person[:, None] * (np.diag(sizes) - among)[:, : self.known] @ inverse
            if rank:
                found[Method.WITHIN_AREAS] = within if rank >= present[: self.known].sum() - 1 else None
        return found


def _inverse(products: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, int]:
    """The pseudo-inverse and the rank. Scaling first keeps a rare group from passing for rounding."""
    scale = np.divide(1, np.sqrt(sizes), out=np.zeros(len(sizes)), where=sizes > 1e-9)
    values, vectors = np.linalg.eigh(products * np.outer(scale, scale))
    kept = values > 1e-9
    scaled = scale[:, None] * vectors[:, kept]
    return (scaled / values[kept]) @ scaled.T, int(kept.sum())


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
        check, recipes = self.estimators.check, self.estimators.recipes
        is_contradicted = check is not None and any(group.is_contradicted for group in check.groups)
        (sums, cell_squares), rates, covariances = self._cells, [], []
        for recipe in recipes.values():
            used = recipes[Method.WEIGHTED] if recipe is None else recipe
            assert used is not None
            hits, people = used @ (counted @ sums), used @ (among @ sums)
            is_open = (people < 1e-9) | (recipe is None) | is_contradicted
            people = np.where(people < 1e-9, np.inf, people)
            rate, squares = hits / people, used @ cell_squares @ used.T
            # Errors are taken from the group's own rate, which can only overstate their variance.
            errors = (counted[:, None] - rate * among[:, None]) / people
            covariance = np.einsum("cg,cgh,ch->gh", errors, squares, errors)
            # A group may show no hit, or no miss, by chance.
            unseen = 2 * (np.einsum("c,cgg->g", among, squares) / people**2) ** 2
            rates.append(rate)
            covariances.append(covariance + np.diag(unseen + _UNKNOWABLE * is_open))
        return np.array(rates), np.array(covariances)
