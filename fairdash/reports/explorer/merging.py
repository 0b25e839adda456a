"""Merging the stops of one set of people, so that no two of them have only a few people between them.

A *step* is the stretch of scores from one stop up to the next. Stop i lies at the start of step i.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from fairdash.metrics.eligibility import too_few


def merge_group(
    steps: np.ndarray,
    people: np.ndarray,
    *,
    kinds: np.ndarray,
    depths: np.ndarray,
    wanted: Sequence[int],
    last: int,
    min_cell: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The step in which each row of one group is counted, and whether each stop up to the `last` is approximate.

    The file tells the held-out from the others, by their `depths`, only at the `wanted` stops. At every stop it
    tells the `kinds` of outcome apart, and the judged from those of depth 0.
    """
    steps, approximate = steps.copy(), np.zeros(last + 1, dtype=bool)
    for stops, samples in ((np.unique([0, *wanted, last]), depths), (np.arange(last + 1), depths > 0)):
        stretches, first = stops.searchsorted(steps, side="right") - 1, stops.searchsorted(wanted).tolist()
        everyone = np.bincount(stretches, people, len(stops) - 1)
        for rows in pd.Series(steps).groupby([kinds, samples]).indices.values():
            own = np.bincount(stretches[rows], people[rows], len(everyone))
            target = _merge_steps(own, everyone, first, min_cell)
            joined = target[stretches[rows]]
            steps[rows] = steps[rows].clip(stops[joined], stops[joined + 1] - 1)
            for stretch in np.flatnonzero(np.bincount(target) > 1):
                merged = np.flatnonzero(target == stretch)
                approximate[stops[merged[0]] + 1 : stops[merged[-1] + 1]] = True
    return steps, approximate


def _merge_steps(
    people: np.ndarray, everyone: np.ndarray, wanted: Sequence[int], min_cell: int
) -> np.ndarray:
    """The step in which each step's `people` are counted.

    The `wanted` stops stay exact where they can, the first ones first. No count is off by twice `min_cell`.
    `everyone` has the whole group's people by step, whatever their outcome.
    """
    target = np.arange(len(people))
    if not too_few(people, min_cell).any():
        return target
    for start, end in pairwise(_exact_stops(people, wanted, min_cell)):
        if np.count_nonzero(people[start:end]) > 1:
            target[start:end] = _middle(people, everyone, range(start, end), wanted, min_cell)
    return target


def _exact_stops(people: np.ndarray, wanted: Sequence[int], min_cell: int) -> list[int]:
    """A stop set as soon as five people are passed would mark the fifth, so the others are tried by halving."""
    below, exact = np.r_[0, people.cumsum()].tolist(), [0, len(people)]
    round_first = sorted(range(1, len(people)), key=lambda stop: -(stop & -stop))
    for stop, may_be_empty in (*((one, True) for one in wanted), *((one, False) for one in round_first)):
        at = bisect(exact, stop)
        if exact[at - 1] == stop:
            continue
        sides = below[stop] - below[exact[at - 1]], below[exact[at]] - below[stop]
        if all(side >= min_cell - 1e-6 or (may_be_empty and side < 1e-6) for side in sides):
            exact.insert(at, stop)
    return exact


def _middle(
    people: np.ndarray, everyone: np.ndarray, steps: range, wanted: Sequence[int], min_cell: int
) -> int:
    """Where a merged stretch's people are counted: on the fuller side of any wanted stop, amid the whole group.

    Their own middle would mark one of them. Only a crowd in one step, which marks nobody, keeps its place.
    """
    start, end = steps.start, steps.stop
    if people[start:end].sum() >= 2 * min_cell:
        return start + _median(people[start:end])
    for stop in wanted:
        if start < stop < end:
            start, end = (start, stop) if people[start:stop].sum() > people[stop:end].sum() else (stop, end)
    return start + _median(everyone[start:end])


def _median(people: np.ndarray) -> int:
    return int(people.cumsum().searchsorted(people.sum() / 2))


def merge_decisions(decisions: np.ndarray, people: np.ndarray, min_cell: int) -> np.ndarray:
    """For each row, the row whose decision it is counted with.

    A decision that too few got is made up to `min_cell` from the most common one, or joins it, whichever is nearer.
    """
    _, first, codes = np.unique(decisions, return_index=True, return_inverse=True)
    stand_ins, common = np.arange(len(decisions)), np.bincount(codes, people).argmax()
    for code in np.flatnonzero(too_few(np.bincount(codes, people), min_cell)):
        own, donors = people[codes == code].sum(), np.flatnonzero(codes[stand_ins] == common)
        given = donors[: people[donors].cumsum().searchsorted(min_cell - own) + 1]
        if people[given].sum() < own and people[donors].sum() - people[given].sum() >= min_cell:
            stand_ins[given] = first[code]
        elif code != common:
            stand_ins[codes == code] = first[common]
    return stand_ins
