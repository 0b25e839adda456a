"""A pipeline that was refitted without some columns, though its steps still name them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.models.base import Model
from fairdash.models.scoring import score

Constant = str | bool | int | float | None


@dataclass(frozen=True, eq=False)
class Blanked:
    """A model that cannot read some columns.

    `model` was fitted, and is asked, with the same value for everyone in each column of `constants`.
    """

    model: Model
    constants: dict[str, Constant]

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(name for name in self.model.features if name not in self.constants)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        rows = frame.assign(**self.constants)
        positive = score(self.model, rows, positive=self.classes[1:], label_values=self.classes).scores
        return np.column_stack([1 - positive, positive])
