"""A model file on new rows, with no analysis to say what is positive or where the threshold lies."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.builtin import TrainedModel
from fairdash.models.deciding import USUAL_THRESHOLD, refuse_unreadable
from fairdash.models.foreign import ForeignModel
from fairdash.models.network import Network
from fairdash.models.scoring import Scored, score
from fairdash.policy import Policy


def decide_rows(
    model: Model, frame: pd.DataFrame, *, positive: tuple[str, ...] = ()
) -> tuple[Scored, np.ndarray]:
    """The scores, and each row's decision, 0 or 1. A model trained here knows its own `positive` classes."""
    if not positive and not isinstance(model, ForeignModel):
        positive = model.positive if isinstance(model, TrainedModel) else model.classes[1:]
    scored = score(model, frame, positive=positive, label_values=model.classes)
    if isinstance(model, Network):
        scored = replace(scored, notes=(*scored.notes, *model.encoding.unfamiliar(frame)))
    if scored.decisions is not None:
        refuse_unreadable(model.name, scored.decisions, np.ones(len(frame)))
        return scored, scored.decisions.astype(int)
    if scored.policy is None and not (scored.classes and isinstance(model, TrainedModel | ForeignModel)):
        raise InputError(
            f'The model "{model.name}" gives scores, but has no threshold of its own. Export a policy for it, '
            "and use fairdash apply."
        )
    policy = scored.policy or Policy.single(USUAL_THRESHOLD)
    return replace(scored, policy=policy), (scored.scores >= policy.threshold).astype(int)
