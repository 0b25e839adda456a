"""Which features to try a model without."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from fairdash.data.dataset import Dataset
from fairdash.diagnosis.people import at_most
from fairdash.diagnosis.proxies import rank_proxies
from fairdash.metrics.decisions import shares_by
from fairdash.mitigation.adversarial.cells import GroupCells

_SHUFFLED_ROWS = 8_000
_MOST_SHUFFLED = 20
_SIZES = (2, 3, 5)
_MOST_PROXIES = 3
_PROXY_AUC = 0.55
"""A feature that tells the groups apart less well than this is no proxy."""


def strongest_proxies(people: Dataset, seed: int) -> tuple[str, ...]:
    """The few features that most clearly reveal the group. At least one feature is left."""
    ranked = rank_proxies(people, seed=seed)
    clear = [p.feature for p in ranked if (p.reveals.value or 0) >= _PROXY_AUC and (p.reveals.low or 0) > 0.5]
    return tuple(clear[: min(_MOST_PROXIES, len(ranked) - 1)])


def feature_sets(
    people: Dataset,
    cells: GroupCells,
    features: tuple[str, ...],
    keep: tuple[str, ...],
    score: Callable[[Dataset], np.ndarray],
    seed: int,
) -> list[tuple[str, ...]]:
    """The three features that most set the groups' scores apart, each alone; then the first few together.

    None of them is one to `keep`.
    """
    shuffled = tuple(name for name in features if name not in keep)
    if len(features) < 2 or not shuffled:
        return []
    if len(shuffled) > _MOST_SHUFFLED:
        proxies = rank_proxies(replace(people, features=shuffled), seed=seed)
        shuffled = tuple(proxy.feature for proxy in proxies[:_MOST_SHUFFLED])
    people = at_most(people, _SHUFFLED_ROWS, seed)
    donors = np.random.default_rng(seed).permutation(len(people))

    def spread_without(name: str) -> float:
        frame = people.frame.assign(**{name: people.frame[name].array.take(donors)})
        return _spread(people, cells, score(replace(people, frame=frame)))

    ranked = sorted(shuffled, key=spread_without)
    return [(name,) for name in ranked[:3]] + [
        tuple(ranked[:size]) for size in _SIZES if size < len(features) and size <= len(ranked)
    ]


def _spread(people: Dataset, cells: GroupCells, scores: np.ndarray) -> float:
    """The variance of the cells' mean ranks. Unlike a gap, it hangs on no threshold and no small group."""
    found = shares_by(people, cells.of_rows(people), len(cells), rankdata(scores) / len(scores))
    means, sizes = np.nan_to_num(found.rate), np.nan_to_num(found.effective_size) + 1e-9
    return sum(float(np.cov(means[peers], aweights=sizes[peers], bias=True)) for peers in cells.by_stratum())
