"""A model's own decisions, and the threshold that stands for them."""

from dataclasses import replace

import numpy as np

from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.builtin import TrainedModel
from fairdash.models.foreign import ForeignModel
from fairdash.models.network import Network
from fairdash.policy import OWN, Policy, ThresholdPolicy
from fairdash.prose import counted

USUAL_THRESHOLD = 0.5


def own_policy(scores: np.ndarray, decisions: np.ndarray, stated: float, *, by_class: bool) -> Policy:
    """The policy for a model's own `decisions`, with the threshold nearest to the `stated` one that gives them.

    A model that picks among three or more classes, `by_class`, has none, even if one fits these people.
    """
    # A threshold must lie above every score that is passed over, so this also settles ties.
    low = np.nextafter(scores.max(where=decisions == 0, initial=-np.inf), np.inf)
    high = scores.min(where=decisions == 1, initial=np.inf)
    approximate = by_class or bool(low > high)
    threshold = stated if approximate else float(np.clip(stated, low, high))
    return ThresholdPolicy(name=OWN, threshold=threshold, own=True, approximate=approximate)


def refuse_unreadable(name: str, decisions: np.ndarray | None, people: np.ndarray) -> None:
    """Each row stands for so many `people`."""
    if decisions is not None and (unread := np.isnan(decisions)).any():
        raise InputError(
            f'For {counted(people @ unread, "person", "people")} the model "{name}" predicts something that is '
            "none of its classes, so its decisions cannot be matched with its scores. Give the cut-off in use, "
            "or put its decisions in a column of the table.",
            option=("threshold", "prediction"),
        )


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
