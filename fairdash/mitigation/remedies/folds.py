"""The training people in five folds, so that each can be scored by a model that was fitted without them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.splits import Split

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Folds:
    """Row i of `people` is in fold `fold[i]`. A row that stands for several people recurs, with its share."""

    people: Dataset
    fold: np.ndarray

    @classmethod
    def of(cls, train: Dataset, seed: int) -> "Folds":
        """The first fold is the people whom a retrain with this seed keeps for validation."""
        rest, parts = train, list[Dataset]()
        for left in range(FOLDS, 1, -1):
            rest, part = rest.split(
                1 / left, (Split.FOLDS if parts else Split.VALIDATION).seed(seed) + len(parts)
            )
            parts.append(part)
        parts.append(rest)
        return cls(_joined(parts, train), np.repeat(np.arange(FOLDS), [len(part) for part in parts]))

    def cross_fit(
        self, predict: Callable[[Dataset, Dataset], np.ndarray], folds: Iterable[int] = range(FOLDS)
    ) -> np.ndarray:
        """For each of these folds in turn, `predict(everyone else, the fold)`."""
        masks = (self.fold == fold for fold in folds)
        return np.concatenate([predict(self.people.take(~mask), self.people.take(mask)) for mask in masks])


def _joined(parts: list[Dataset], whole: Dataset) -> Dataset:
    people = whole.take(np.concatenate([whole.frame.index.get_indexer(part.frame.index) for part in parts]))
    if whole.counts is None:
        return people
    return replace(people, counts=np.concatenate([np.asarray(part.counts) for part in parts]))
