"""Counting and sampling people, where a row may stand for several and carry a survey weight."""

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.metrics.rates import GroupRates


def heads(data: Dataset) -> np.ndarray:
    """How many people each row stands for."""
    return np.ones(len(data)) if data.counts is None else data.counts


def squared_mass(data: Dataset) -> np.ndarray:
    """The summed squared weights of each row's people."""
    return data.mass if data.weights is None else data.mass * data.weights


def shares_by(data: Dataset, codes: np.ndarray, cells: int, hits: np.ndarray) -> GroupRates:
    """The share of hits in each cell. A hit may be a chance. Rows with the code -1 are in no cell."""
    places, mass, people = codes.astype(np.intp) + 1, data.mass, heads(data)

    def summed(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(places, amounts, cells + 1)[1:]

    total = summed(mass)
    with np.errstate(divide="ignore", invalid="ignore"):
        value, size = np.minimum(summed(mass * hits) / total, 1), total**2 / summed(squared_mass(data))
    return GroupRates(value, size, summed(people * hits), summed(people))


def at_most(data: Dataset, rows: int, seed: int) -> Dataset:
    """Everyone, or where there are more rows than this, a random sample of about so many people."""
    if len(data) <= rows or data.people <= rows:
        return data
    return data.subsample(data.draw(rows / data.people, seed))
