"""Any model as `fairdash.load_model` hands it to a user."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.models.base import Model
from fairdash.models.standalone import decide_rows


@dataclass(frozen=True, eq=False)
class Predictor:
    """A model that also gives its decisions."""

    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def features(self) -> tuple[str, ...]:
        return self.model.features

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """One column for each of its classes, or a single one of scores."""
        return self.model.predict_proba(frame)

    def predict(self, frame: pd.DataFrame, *, id: str | None = None) -> np.ndarray:
        """Each row's decision, 1 or 0, as `fairdash.score` gives it. A lottery's draws are tied to the column `id`."""
        decided = decide_rows(self.model, frame, id=id)
        for note in decided.notes:
            warnings.warn(note, stacklevel=2)
        return decided.decisions.astype(int)
