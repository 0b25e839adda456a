"""A model's or a column's scores, with all that was settled about how to read them, for use on new rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.values import as_numbers, categorize, fold_outcome, refuse_rows
from fairdash.models.base import Model
from fairdash.models.exported import Exported, without_policy
from fairdash.models.foreign import lacks_names
from fairdash.models.saved_policy import SavedPolicy
from fairdash.models.scoring import score


@dataclass(frozen=True, eq=False)
class ModelScores:
    """A model's probability of its own `positive` classes, or its one score. It is given `features`."""

    model: Model
    features: tuple[str, ...]
    positive: tuple[str, ...]

    def of(self, frame: pd.DataFrame) -> np.ndarray:
        classes = self.model.classes or (("0", "1") if self.positive else ())
        return score(
            self.model, frame, positive=self.positive, label_values=classes, features=self.features
        ).scores


@dataclass(frozen=True, eq=False)
class ColumnScores:
    """A column of scores, or of decisions if `decisions` gives the 0 or 1 that each value stands for."""

    column: str
    decisions: dict[str, int] | None = None

    @property
    def features(self) -> tuple[str, ...]:
        return (self.column,)

    def of(self, frame: pd.DataFrame) -> np.ndarray:
        values = frame[self.column]
        if self.decisions is None:
            scores = as_numbers(values, "score")
        else:
            found = categorize(values)
            meant = [self.decisions.get(fold_outcome(name), np.nan) for name in found.names]
            scores = np.array([*meant, np.nan])[found.codes]
        what = "a score" if self.decisions is None else "one of the decisions that it knows"
        refuse_rows(values, np.isnan(scores), f"The model needs {what}", "Correct or remove that row.")
        return scores


ScoreSource = ModelScores | ColumnScores


@dataclass(frozen=True, eq=False)
class Thresholded:
    """A source of scores as a model that says yes from `threshold` up; None if that depends on the group.

    `classes` are the negative and the positive outcome if the scores are probabilities, and otherwise empty.
    """

    name: str
    source: ScoreSource
    classes: tuple[str, ...]
    threshold: float | None

    @property
    def features(self) -> tuple[str, ...]:
        return self.source.features

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        scores = self.source.of(frame)
        return np.column_stack([1 - scores, scores] if self.classes else [scores])


def exported(model: Model, policy: SavedPolicy) -> Exported:
    """A model with the policy that was made for it. A thresholded one already scores the positive outcome."""
    if lacks_names(model):
        model = replace(model, features=policy.features)
    return Exported(
        model, policy, model.classes[1:] if isinstance(model, Thresholded) else policy.model_classes
    )


def unwrapped(model: Model) -> Model:
    """The model under any thresholds that it was exported with."""
    model = without_policy(model)
    wraps = isinstance(model, Thresholded) and model.source
    return unwrapped(wraps.model) if isinstance(wraps, ModelScores) else model
