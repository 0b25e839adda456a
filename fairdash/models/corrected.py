"""Any scores, moved by a guess of each person's group. Deciding needs no protected attribute."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.models.builtin import TrainedModel
from fairdash.models.sources import ScoreSource

OUTCOME = "fairdash outcome"
"""A guesser's input that says which outcome to suppose, 0 or 1."""


@dataclass(frozen=True, eq=False)
class Corrected:
    """A model whose scores are corrected by a guess at the group.

    The score is `chance + offset + guesses @ weights`, kept within 0 and 1.

    `chance` is the source's score as a probability of the positive outcome: `chances` at the `knots`, and linear
    between them. `guesses` are as `given_outcome` gives them. It decides at `threshold`.
    """

    name: str
    source: ScoreSource
    knots: tuple[float, ...]
    chances: tuple[float, ...]
    guesser: TrainedModel
    weights: tuple[float, ...]
    offset: float
    classes: tuple[str, ...]
    threshold: float

    @property
    def features(self) -> tuple[str, ...]:
        guessed_from = (name for name in self.guesser.features if name != OUTCOME)
        return tuple(dict.fromkeys((*self.source.features, *guessed_from)))

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        chance = np.interp(self.source.of(frame), self.knots, self.chances)
        moved = chance + self.offset + given_outcome(guess_groups(self.guesser, frame), chance) @ self.weights
        # Rounding removes the last digits, which vary with a row's place in the batch and would split ties.
        positive = moved.clip(0, 1).round(9)
        return np.column_stack([1 - positive, positive])


def guess_groups(guesser: TrainedModel, frame: pd.DataFrame) -> np.ndarray:
    """The chance of each group, by row, supposed outcome and group. A guesser may suppose no outcome."""
    if OUTCOME not in guesser.features:
        return guesser.predict_proba(frame)[:, None]
    return np.stack([guesser.predict_proba(frame.assign(**{OUTCOME: value})) for value in (0, 1)], axis=1)


def given_outcome(guesses: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Each row's chance of each group; or of each group with a negative outcome, then with a positive one."""
    if guesses.shape[1] == 2:
        guesses = guesses * np.column_stack([1 - chance, chance])[:, :, None]
    return guesses.reshape(len(guesses), -1)
