"""How well the features give away a person's group, alone and together, on held-out people."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split
from fairdash.diagnosis.levels import Levels, levels_of
from fairdash.diagnosis.people import at_most
from fairdash.errors import InputError
from fairdash.metrics.curves import auc
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.rates import Estimate
from fairdash.metrics.tally import CumulativeCounts

MOST_ROWS = 100_000
_HELD_OUT = 0.4
_TREES, _TREE_PEOPLE = 24, 6_000
_FOLDS = 4
_PRIOR_PEOPLE = 5
"""So many imaginary average people at each level keep a rare one from giving a confident guess."""


@dataclass(frozen=True)
class Proxy:
    """A feature as a stand-in for the group.

    `reveals` is the held-out AUC of telling each group from the rest by this feature alone, averaged over groups: 0.5
    is guessing and 1 is certain.
    """

    feature: str
    reveals: Estimate


@dataclass(frozen=True, eq=False)
class GroupGuesser:
    """People who teach a guess of the group, held-out people who test it, and the groups to guess.

    The index of their frames is each row's position in `levels`.
    """

    train: Dataset
    test: Dataset
    groups: np.ndarray
    levels: tuple[Levels, ...]
    seed: int

    @classmethod
    def of(cls, data: Dataset, *, seed: int) -> "GroupGuesser":
        if not data.features:
            raise InputError("There are no features to look for proxies in. Use a table that has some.")
        known = at_most(data if data.groups.known.all() else data.take(data.groups.known), MOST_ROWS, seed)
        # Another seed than the sample's, so that the two draws are unrelated.
        train, test = replace(known, frame=pd.DataFrame(index=range(len(known)))).split(
            _HELD_OUT, Split.PROXIES.seed(seed)
        )
        sizes = np.minimum(*(np.bincount(p.groups.codes, p.heads, len(data.groups)) for p in (train, test)))
        # The AUC of a small group is mostly luck, so it counts only if there is nothing else to compare.
        groups = np.flatnonzero(sizes >= (SMALL_GROUP if (sizes >= SMALL_GROUP).sum() > 1 else 2))
        if len(groups) < 2:
            raise InputError(
                "Looking for proxies needs two groups with people enough to hold some out. Add rows."
            )
        most = int(np.clip(train.people**0.5 / 2, 4, 100))
        levels = tuple(levels_of(known.frame[name], known.mass, most=most) for name in data.features)
        return cls(train, test, groups, levels, seed)

    def ranked(self) -> tuple[Proxy, ...]:
        """Each feature's guess is each group's share of the people with the same value, or in the same band."""
        found = []
        for levels in self.levels:
            shares = self._shares(levels, self.train, self.test, by_value=levels in self._by_value)
            found.append(Proxy(levels.column, self._judged(shares)))
        return tuple(sorted(found, key=lambda proxy: -(proxy.reveals.value or 0)))

    def together(self) -> Estimate:
        """A random forest reads every feature's level, and the groups' shares at the values that say more."""
        from sklearn.ensemble import RandomForestClassifier

        def matrix(taught: Dataset, asked: Dataset) -> np.ndarray:
            codes = [levels.codes[asked.frame.index] for levels in self.levels]
            shares = [self._shares(levels, taught, asked, by_value=True) for levels in self._by_value]
            return np.column_stack([*codes, *shares])

        # Shares that counted a person would give their group away, so they come from the other folds.
        rows = np.concatenate([matrix(rest, fold) for rest, fold in self._folds])
        groups = np.concatenate([fold.groups.codes for _, fold in self._folds])
        mass = np.concatenate([fold.mass for _, fold in self._folds])
        drawn = min(round(self.train.people), _TREE_PEOPLE)
        forest = RandomForestClassifier(
            _TREES,
            max_features=min(rows.shape[1] // 2 + 1, 12),
            max_samples=drawn,
            min_weight_fraction_leaf=min(8 / drawn, 0.2),
            random_state=self.seed,
            n_jobs=2,
        ).fit(rows, groups, sample_weight=mass)
        # Threads would add the trees up in any order, and rounding would then split ties by chance.
        guesses = forest.set_params(n_jobs=1).predict_proba(matrix(self.train, self.test))
        return self._judged(guesses[:, np.searchsorted(forest.classes_, self.groups)])

    @cached_property
    def _folds(self) -> list[tuple[Dataset, Dataset]]:
        """Each fold of the teaching people, after the others."""
        folds, left = [], self.train.heads.copy()
        for fold in range(_FOLDS):
            drawn = np.zeros(len(left))
            remaining = self._part(left)
            drawn[left > 0] = remaining.draw(1 / (_FOLDS - fold), Split.FOLDS.seed(self.seed) + fold)
            folds.append((self._part(self.train.heads - drawn), self._part(drawn)))
            left -= drawn
        return [(rest, fold) for rest, fold in folds if len(rest) and len(fold)]

    def _part(self, people: np.ndarray) -> Dataset:
        return self.train.subsample(people > 0 if self.train.counts is None else people)

    @cached_property
    def _by_value(self) -> list[Levels]:
        """The features whose single values guess the other folds better than their levels: postcodes, not ages."""

        def error(levels: Levels, by_value: bool) -> float:
            total = 0.0
            for rest, fold in self._folds:
                truth = fold.groups.codes[:, None] == self.groups
                missed = self._shares(levels, rest, fold, by_value=by_value) - truth
                total += fold.mass @ (missed**2).sum(axis=1)
            return total

        # Where nearly everyone has a value of their own, there is nothing to learn from it.
        most = 0.8 * (self.train.people + self.test.people)
        repeating = [each for each in self.levels if each.exact is not None and each.exact.max() < most]
        return [each for each in repeating if error(each, True) < error(each, False)]

    def _shares(self, levels: Levels, taught: Dataset, asked: Dataset, *, by_value: bool) -> np.ndarray:
        """Each group's share of the `taught` people who are like each of the `asked`."""
        weights = taught.mass * taught.people / taught.mass.sum()
        members = [weights * (taught.groups.codes == group) for group in self.groups]
        shares = np.sum(members, axis=1) / weights.sum()
        # A rare value is guessed to be like its band, as a rare band is like everybody.
        for codes in (levels.codes, levels.exact) if by_value else (levels.codes,):
            assert codes is not None
            known, wanted = codes[taught.frame.index], codes[asked.frame.index]
            sums = np.column_stack(
                [np.bincount(known, each, codes.max() + 1) for each in (*members, weights)]
            )
            shares = (sums[wanted, :-1] + _PRIOR_PEOPLE * shares) / (sums[wanted, -1:] + _PRIOR_PEOPLE)
        return shares

    def _judged(self, guesses: np.ndarray) -> Estimate:
        amounts = self.test.heads, self.test.mass, self.test.squared_mass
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
    return GroupGuesser.of(data, seed=seed).ranked()


def reveal_together(data: Dataset, *, seed: int = 0) -> Estimate:
    """The held-out AUC of a random forest that guesses the group from all features of `data`."""
    return GroupGuesser.of(data, seed=seed).together()
