"""What every model, loaded or trained here, looks like to the rest of fairdash."""

from typing import Protocol

import numpy as np
import pandas as pd


class Model(Protocol):
    """A model may also have a `threshold`, from which it predicts its second class."""

    @property
    def name(self) -> str:
        """What to call the model on a page."""

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that it reads, by name."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The label value that each output column stands for; empty if it gives one score per row."""

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """One row per row of `frame`, and one column per class (or a single column of scores)."""
