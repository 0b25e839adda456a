"""The random divisions of people, by name."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np


class Split(StrEnum):
    """A division of the people into those who fit something and those who judge it."""

    MODEL = "model"
    THRESHOLDS = "thresholds"
    VALIDATION = "validation"
    PROXIES = "proxies"
    FOLDS = "folds"
    SUBGROUPS = "subgroups"
    SAMPLE = "sample"

    def seed(self, seed: int) -> int:
        """This split's own seed. A split made within another has a different one, so the draws are unrelated."""
        return seed + _OFFSETS[self]


# Changing these would hold out other people than saved analyses did.
_OFFSETS = {
    Split.MODEL: 0,
    Split.THRESHOLDS: 1,
    Split.VALIDATION: 1,
    Split.PROXIES: 1,
    Split.FOLDS: 2,
    Split.SUBGROUPS: 2,
    Split.SAMPLE: 3,
}


@dataclass(frozen=True)
class SplitKey:
    """Who was on the fitting side of a split.

    The digest is of those people, not of the settings that drew them, so no setting can be overlooked.
    """

    split: Split
    digest: str

    @classmethod
    def of(cls, split: Split, arrays: Iterable[np.ndarray | None]) -> "SplitKey":
        digest = hashlib.sha256()
        for values in arrays:
            digest.update(b"|" if values is None else np.ascontiguousarray(values).data)
        return cls(split, digest.hexdigest()[:16])
