"""`fairdash.score`."""

import os
import warnings

import pandas as pd

from fairdash.errors import InputError
from fairdash.mitigation.decider import Decider


def score(frame: pd.DataFrame, *, model: str | os.PathLike[str]) -> pd.DataFrame:
    """Decide new rows with a model file that fairdash wrote, at the threshold that it was saved with.

    Parameters
    ----------
    frame
        The model's features, matched by name. The protected attribute is needed only if the model reads it.
    model
        The path of a .fairdash file.

    Returns
    -------
    pandas.DataFrame
        Each row's `score` and `decision` (1 or 0), with the frame's index.

    Examples
    --------
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/hiring.csv", nrows=2000).drop(columns="qualified")
    >>> roles = {"protected": "age_bracket", "label": "hired", "builtin": "logistic"}
    >>> fairdash.alternatives(people, criterion="four_fifths", allow="reads", **roles).save("model.fairdash")
    >>> decisions = fairdash.score(people, model="model.fairdash")["decision"]
    """
    return decided(Decider.load(model), frame)


def decided(decider: Decider, frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data is a {type(frame).__name__}. Pass a DataFrame.")
    scored, selected = decider.decide(frame)
    for doubt in scored.notes:
        warnings.warn(doubt, stacklevel=3)
    return pd.DataFrame({"score": scored.scores, "decision": selected}, frame.index)
