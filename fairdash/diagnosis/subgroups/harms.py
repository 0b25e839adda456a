"""The kinds of harm that are searched for, and when a rate of harm is high enough to matter."""

from enum import StrEnum

import numpy as np

NOTABLE_RATIO = 1.25


class Harm(StrEnum):
    """A kind of harm to search for.

    `ERRORS` is both kinds of error together. A rejection is the harmful decision, right or wrong.
    """

    FALSE_POSITIVES = "false_positives"
    FALSE_NEGATIVES = "false_negatives"
    ERRORS = "errors"
    REJECTIONS = "rejections"

    def signs(self, *, adverse: bool) -> tuple[int, int]:
        """For a negative and a positive outcome: 1 if being selected is the harm, -1 if not being, or 0."""
        return {
            Harm.FALSE_POSITIVES: (1, 0),
            Harm.FALSE_NEGATIVES: (0, -1),
            Harm.ERRORS: (1, -1),
            Harm.REJECTIONS: (1, 1) if adverse else (-1, -1),
        }[self]


def notable(rate: np.ndarray, usual: np.ndarray, tolerance: float) -> np.ndarray:
    """Whether a rate is a quarter above the usual one, or above it by more than the tolerance."""
    return rate > np.minimum(NOTABLE_RATIO * usual, usual + tolerance)


def follows_outcomes(outcomes: np.ndarray, selection: np.ndarray, by_outcome: np.ndarray) -> np.ndarray:
    """Whether a subgroup's shifts in base rate, selection rate and selection by outcome are those of any model.

    Where the positive outcome is rarer, any useful model selects fewer people of both outcomes: it misses
    more and wrongly selects fewer. A threshold sharpens differences, so selection may shift twice as far.
    """
    return (np.abs(selection) <= 2 * np.abs(outcomes)) & ~(by_outcome * outcomes < 0).any(axis=0)
