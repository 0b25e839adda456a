"""A model together with the policy by which it decides."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.models.base import Model
from fairdash.models.inputs import model_input
from fairdash.models.saved_policy import SavedPolicy


@dataclass(frozen=True, eq=False)
class Exported:
    """The `policy` cuts the `model`'s probability of its own classes `positive`, or its one score."""

    model: Model
    policy: SavedPolicy
    positive: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def scored_from(self) -> tuple[str, ...]:
        return self.model.features or self.policy.features

    @property
    def features(self) -> tuple[str, ...]:
        """With the protected attribute, where the threshold depends on it."""
        return tuple(dict.fromkeys((*self.scored_from, *self.policy.group_columns)))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        rows, _ = model_input(self.model, self.policy.prepared(frame), self.policy.features)
        return self.model.predict_proba(rows)


def without_policy(model: Model) -> Model:
    """What gives the scores."""
    return model.model if isinstance(model, Exported) else model
