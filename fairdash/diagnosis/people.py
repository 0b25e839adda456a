"""Counting and sampling people, where a row may stand for several and carry a survey weight."""

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.metrics.rates import GroupRates


def shares_by(data: Dataset, codes: np.ndarray, cells: int, hits: np.ndarray) -> GroupRates:
    """The share of hits in each cell. A hit may be a chance. Rows with the code -1 are in no cell."""
    places, mass, people = codes.astype(np.intp) + 1, data.mass, data.heads

    def summed(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(places, amounts, cells + 1)[1:]

    total = summed(mass)
    with np.errstate(divide="ignore", invalid="ignore"):
        value, size = np.minimum(summed(mass * hits) / total, 1), total**2 / summed(data.squared_mass)
    return GroupRates(value, size, summed(people * hits), summed(people))


def at_most(data: Dataset, rows: int, seed: int) -> Dataset:
    """Everyone, or where there are more rows than this, a random sample of about so many people."""
    size = data.people if data.persons is None else len(data)
    return data if min(len(data), size) <= rows else data.subsample(data.draw(rows / size, seed))
