"""How well the features give away a person's group, alone and together, on held-out people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.diagnosis.levels import Levels, levels_of
from fairdash.diagnosis.people import at_most, heads, squared_mass
from fairdash.errors import InputError
from fairdash.metrics.curves import auc
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.rates import Estimate
from fairdash.metrics.tally import CumulativeCounts

MOST_ROWS = 100_000
_HELD_OUT = 0.4
_TREE_PEOPLE = 12_000


@dataclass(frozen=True)
class Proxy:
    """`reveals` is the held-out AUC of telling each group from the rest by this feature alone, averaged over
    groups: 0.5 is guessing and 1 is certain."""

    feature: str
    reveals: Estimate


@dataclass(frozen=True, eq=False)
class _Guessing:
    """People who teach a guess of the group, held-out people who test it, and the groups to guess."""

    train: Dataset
    test: Dataset
    groups: np.ndarray
    levels: tuple[Levels, ...]

    @classmethod
    def of(cls, data: Dataset, features: Sequence[str], seed: int) -> "_Guessing":
        if not features:
            raise InputError("There are no features to look for proxies in. Use a table that has some.")
        known = at_most(data if data.groups.known.all() else data.take(data.groups.known), MOST_ROWS, seed)
        # Another seed than the sample's, so that the two draws are unrelated.
        train, test = known.split(_HELD_OUT, seed + 1)
        sizes = np.minimum(*(np.bincount(p.groups.codes, heads(p), len(data.groups)) for p in (train, test)))
        # The AUC of a small group is mostly luck, so it counts only if there is nothing else to compare.
        groups = np.flatnonzero(sizes >= (SMALL_GROUP if (sizes >= SMALL_GROUP).sum() > 1 else 2))
        if len(groups) < 2:
            raise InputError(
                "Looking for proxies needs two groups with people enough to hold some out. Add rows."
            )
        most = int(np.clip(train.people**0.5 / 2, 4, 100))
        both = known.frame.loc[[*train.frame.index, *test.frame.index], list(features)]
        mass = np.r_[train.mass, test.mass]
        return cls(train, test, groups, tuple(levels_of(both[name], mass, most=most) for name in features))

    def alone(self, levels: Levels) -> Estimate:
        """Guess from each group's share of the people at the same level."""
        taught, asked = np.split(levels.codes, [len(self.train)])
        count = len(self.train.groups)
        weights = self.train.mass * self.train.people / self.train.mass.sum()
        table = np.bincount(taught * count + self.train.groups.codes, weights, len(levels) * count)
        # Five imaginary average people at each level keep a rare level from giving a confident guess.
        table = (
            table.reshape(-1, count)
            + 5 * np.bincount(self.train.groups.codes, weights, count) / weights.sum()
        )
        return self._judged((table / table.sum(axis=1, keepdims=True))[:, self.groups][asked])

    def together(self, seed: int) -> Estimate:
        from sklearn.ensemble import RandomForestClassifier

        taught, asked = np.split(np.column_stack([lv.codes for lv in self.levels]), [len(self.train)])
        drawn = min(round(self.train.people), _TREE_PEOPLE)
        forest = RandomForestClassifier(
            30,
            max_features=min(len(self.levels) // 2 + 1, 12),
            max_samples=drawn,
            min_weight_fraction_leaf=min(8 / drawn, 0.2),
            random_state=seed,
        ).fit(taught, self.train.groups.codes, sample_weight=self.train.mass)
        return self._judged(forest.predict_proba(asked)[:, np.searchsorted(forest.classes_, self.groups)])

    def _judged(self, guesses: np.ndarray) -> Estimate:
        amounts = heads(self.test), self.test.mass, squared_mass(self.test)
        found = []
        for group, guess in zip(self.groups, guesses.T, strict=True):
            inside = self.test.groups.codes == group
            area = auc(
                *(CumulativeCounts.of(guess[side], *(a[side] for a in amounts)) for side in (~inside, inside))
            )
            found.append((area.value, area.low, area.high))
        # The mean of the limits bounds the mean, however the groups' AUCs depend on each other.
        return Estimate(*np.mean(np.array(found, dtype=float), axis=0).tolist())


def rank_proxies(data: Dataset, *, seed: int = 0) -> tuple[Proxy, ...]:
    """Every feature of `data`, the one that reveals most about the group first.

    It holds people out by itself, so give it only training people if the ranking is to choose features.
    """
    guessing = _Guessing.of(data, data.features, seed)
    found = [Proxy(levels.column, guessing.alone(levels)) for levels in guessing.levels]
    return tuple(sorted(found, key=lambda proxy: -(proxy.reveals.value or 0)))


def reveal_together(data: Dataset, *, seed: int = 0) -> Estimate:
    """The held-out AUC of a random forest that guesses the group from all features of `data`."""
    return _Guessing.of(data, data.features, seed).together(seed)
