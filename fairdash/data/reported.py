"""Checking probabilities against the people who reported their group."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.data.unknown import says_unknown
from fairdash.data.values import Categories
from fairdash.data.vocabulary import plain_words

LEAST_REPORTED = 30
NOT_REPORTED = -1
_SYNONYMS = {
    "api": "asian",
    "aapi": "asian",
    "latino": "hispanic",
    "latina": "hispanic",
    "african": "black",
    "caucasian": "white",
    "multiple": "two",
    "multiracial": "two",
    "aian": "native",
    "f": "female",
    "m": "male",
}
_FILLERS = {"or", "and", "of", "american", "race", "races", "alone"}


@dataclass(frozen=True)
class GroupCheck:
    """Among those who reported: how many the probabilities `expected` in one group, and how many are `found` in it.

    The `slope` of being in it on its probability is 1 where they match, less where they are overconfident, and 0 where
    they say nothing. It is None with too few people on either side.
    """

    name: str
    expected: float
    found: float
    slope: tuple[float, float, float] | None

    @property
    def is_contradicted(self) -> bool:
        """Whether the probabilities clearly say under half of what they claim, as when two columns are swapped."""
        return self.slope is not None and self.slope[2] < 0.5


@dataclass(frozen=True)
class Check:
    """So many `people` reported a group."""

    people: float
    groups: tuple[GroupCheck, ...]

    @classmethod
    def of(
        cls, names: Sequence[str], chances: np.ndarray, reported: np.ndarray, heads: np.ndarray
    ) -> "Check":
        kept = (reported != NOT_REPORTED) & chances.any(axis=1)
        chances, reported, heads = chances[kept], reported[kept], heads[kept]
        return cls(
            float(heads.sum()),
            tuple(_check(name, chances[:, at], reported == at, heads) for at, name in enumerate(names)),
        )


def _check(name: str, chance: np.ndarray, is_in: np.ndarray, heads: np.ndarray) -> GroupCheck:
    people, expected, found = heads.sum(), float(heads @ chance), float(heads @ is_in)
    if min(found, people - found) < LEAST_REPORTED or np.ptp(chance) == 0:
        return GroupCheck(name, expected, found, None)
    apart = chance - expected / people
    spread = heads @ apart**2
    slope = float(heads @ (apart * is_in) / spread)
    errors = is_in - found / people - slope * apart
    reach = 1.96 * float(np.sqrt(heads @ (apart * errors) ** 2) / spread)
    return GroupCheck(name, expected, found, (slope, slope - reach, slope + reach))


def reported_groups(written: Categories, names: Sequence[str]) -> np.ndarray:
    """Each row's position among the groups, by the words that they share. A group of no name comes after the last."""
    rest = next(
        (at for at, name in enumerate(names) if plain_words(name)[:1] in (["other"], ["not"], ["non"])),
        len(names),
    )

    def position(value: str) -> int:
        if says_unknown(value):
            return NOT_REPORTED
        shared = [len(_words(value) & _words(name)) for name in names]
        return shared.index(max(shared)) if max(shared) and shared.count(max(shared)) == 1 else rest

    return np.array([*map(position, written.names), NOT_REPORTED])[written.codes]


def _words(text: str) -> set[str]:
    """Without whatever is denied, as in "White, not Hispanic or Latino"."""
    stated = re.sub(r"\b(non|not)\b \w+( or \w+)?", "", " ".join(plain_words(text)))
    return {_SYNONYMS.get(word, word) for word in stated.split()} - _FILLERS
