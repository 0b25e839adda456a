"""Complementary suppression: which further cells must go, so that no secret sum follows from the rest.

An *atom* is a set of people whom no table tells apart. Every cell and every secret is a sum over atoms, written as a
row of zeros and ones. A secret is safe if the atoms' values can shift so that it changes and no published cell does.
"""

from math import ceil

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import lsqr

_NOTHING = 1e-6
_ROUNDS = 8
"""Up to so many exposed secrets are hidden one by one, which is cheapest. More are hidden in batches."""


def exposed(published: sparse.csr_array, secrets: sparse.csr_array, ways: np.ndarray) -> np.ndarray:
    """Whether each secret follows from the published cells.

    `ways` is 1 for an atom whose value can only rise, such as a count of 0, -1 for one that can only fall, and else 0.
    """
    free = np.ones(len(ways), dtype=bool)
    free[published[published.sum(axis=1) == 1].indices] = False
    free[free] = _movable(published[:, free], ways[free])
    published = published[:, free]
    # A random shift that no published cell shows changes every sum that any such shift can.
    shift = np.random.default_rng(0).normal(size=free.sum())
    if published.nnz:
        shift -= lsqr(published, published @ shift, atol=1e-13, btol=1e-13, iter_lim=50 * len(ways))[0]
    return np.abs(secrets[:, free] @ shift) < _NOTHING


def _movable(published: sparse.csr_array, ways: np.ndarray) -> np.ndarray:
    """Where a total is 0, so is each of its parts. This finds the atoms that no such limit holds in place."""
    limited = np.flatnonzero(ways)
    if not (len(limited) and published.nnz):
        return np.ones(len(ways), dtype=bool)
    # A limited atom moves by the sum of two steps, of which the first counts and is at most 1.
    steps = published[:, limited] * ways[limited]
    found = linprog(
        np.r_[-np.ones(len(limited)), np.zeros(len(ways))],
        A_eq=sparse.hstack([steps, published]),
        b_eq=np.zeros(published.shape[0]),
        bounds=np.vstack([np.tile([0, 1], (len(limited), 1)), _bounds(ways)]),
    )
    movable = ways == 0
    movable[limited] = found.x[: len(limited)] > 0.5
    return movable


def _bounds(ways: np.ndarray) -> np.ndarray:
    return np.column_stack([np.where(ways > 0, 0, -np.inf), np.where(ways < 0, 0, np.inf)])


def complements(
    cells: sparse.csr_array, costs: np.ndarray, secrets: sparse.csr_array, ways: np.ndarray
) -> np.ndarray:
    """Which of the cells to suppress, at a low total of their `costs`. One that costs infinity is known anyway."""
    kept, pending = np.ones(len(costs), dtype=bool), np.arange(secrets.shape[0])
    one_by_one = False
    while len(pending := pending[exposed(cells[kept], secrets[pending], ways)]):
        batch = _disjoint(secrets[pending], 1 if one_by_one else ceil(len(pending) / _ROUNDS))
        shift = _cheapest_shift(cells[kept], costs[kept], secrets[pending[batch]], ways)
        one_by_one = shift is None and len(batch) > 1
        if shift is not None:
            kept &= np.abs(cells @ shift) < _NOTHING
        if not one_by_one:
            pending = np.delete(pending, batch)
    return ~kept


def _disjoint(secrets: sparse.csr_array, most: int) -> list[int]:
    """The first few that share no atom, so that each can move in its own direction."""
    taken, chosen = np.zeros(secrets.shape[1], dtype=bool), list[int]()
    for row, atoms in enumerate(np.split(secrets.indices, secrets.indptr[1:-1])):
        if len(chosen) < most and not taken[atoms].any():
            taken[atoms] = True
            chosen.append(row)
    return chosen


def _cheapest_shift(
    cells: sparse.csr_array, costs: np.ndarray, secrets: sparse.csr_array, ways: np.ndarray
) -> np.ndarray | None:
    """The shift of the atoms that moves each secret by 1 and the cells least. None if there is none."""
    known, unit = np.isinf(costs), sparse.eye_array(len(costs))
    moves = np.column_stack([np.zeros(len(costs)), np.where(known, 0, np.inf)])
    rises, falls = secrets @ (ways >= 0) > 0, secrets @ (ways <= 0) > 0
    directions = {tuple(np.where(rises, 1, -1)), tuple(np.where(falls, -1, 1))}
    found = [
        linprog(
            np.r_[np.zeros(len(ways)), np.tile(np.where(known, 0, costs), 2)],
            A_eq=sparse.block_array([[cells, -unit, unit], [secrets, None, None]]),
            b_eq=np.r_[np.zeros(len(costs)), direction],
            bounds=np.vstack([_bounds(ways), moves, moves]),
        )
        for direction in sorted(directions)
    ]
    best = min((one for one in found if one.success), key=lambda one: one.fun, default=None)
    return None if best is None else best.x[: len(ways)]
