"""Reweighing (Kamiran and Calders): weights under which the outcome is independent of the group."""

from dataclasses import replace

import numpy as np

from fairdash.data.dataset import Dataset


def reweigh(data: Dataset) -> Dataset:
    """The same rows, weighted so that every group that has both outcomes has the overall base rate.

    Rows with no protected value keep their weight.

    A row of group g and outcome y weighs P(g) P(y) / P(g, y) (Kamiran and Calders 2012).
    """
    assert data.labels is not None
    known = data.groups.known
    cell = data.groups.codes * 2 + data.labels
    observed = np.bincount(cell, data.mass * known, 2 * len(data.groups)).reshape(-1, 2)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    factors = np.divide(expected, observed, out=np.ones(observed.shape), where=observed > 0).ravel()[cell]
    return replace(data, weights=factors if data.weights is None else factors * data.weights)
