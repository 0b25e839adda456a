"""A model's own decisions, and the threshold that stands for them."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.models.base import Model
from fairdash.models.builtin import TrainedModel
from fairdash.models.foreign import ForeignModel
from fairdash.models.network import Network

USUAL_THRESHOLD = 0.5


@dataclass(frozen=True, eq=False)
class OwnDecisions:
    """Whether the model itself selects each row. `score >= threshold` decides otherwise for the rows `differing`.

    `by_class` says that it picks one of three or more classes. In the rows `unreadable`, what it predicts is
    none of its classes.
    """

    selected: np.ndarray
    threshold: float
    differing: np.ndarray
    unreadable: np.ndarray
    by_class: bool = False

    @classmethod
    def of(
        cls, scores: np.ndarray, picked: np.ndarray, positive: list[bool], stated: float
    ) -> "OwnDecisions":
        """`picked` is each row's class, or -1. `stated` is the threshold that the model is said to use."""
        selected, by_class = np.append(positive, False)[picked], len(positive) > 2
        # A threshold must lie above every score that is passed over, so this also settles ties.
        low = np.nextafter(scores.max(where=~selected, initial=-np.inf), np.inf)
        high = scores.min(where=selected, initial=np.inf)
        threshold = float(np.clip(stated, low, high)) if low <= high else stated
        return cls(selected, threshold, selected != (scores >= threshold), picked < 0, by_class)


def stated_threshold(model: Model) -> float | None:
    """The probability of its second class, or the single score, from which the model says yes; if it has one."""
    return getattr(model, "threshold", None)


def at_threshold(model: Model, threshold: float) -> Model:
    """A copy that says yes where the probability of its second class, or its one score, reaches `threshold`."""
    if isinstance(model, TrainedModel):
        return model.model_copy(update={"threshold": threshold})
    if isinstance(model, ForeignModel):
        return replace(model, threshold=threshold, decide=None)
    assert isinstance(model, Network)
    return replace(model, threshold=threshold)
