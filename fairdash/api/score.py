"""`fairdash.score` and `fairdash.load_model`."""

import os
import warnings

import pandas as pd

from fairdash.mitigation.decider import Decider


def score(frame: pd.DataFrame, *, model: str | os.PathLike[str], id: str | None = None) -> pd.DataFrame:
    """Decide new rows with a model file that fairdash wrote, at the threshold that it was saved with.

    Parameters
    ----------
    frame
        The model's features, matched by name. The protected attribute is needed only if the model reads it.
    model
        The path of a .fairdash file.
    id
        The column to which each person's draw in a lottery is tied. One row alone needs it.

    Returns
    -------
    pandas.DataFrame
        Each row's `score` and `decision` (1 or 0), and under a lottery its `chance`, with the frame's index.

    Examples
    --------
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/hiring.csv", nrows=2000).drop(columns="qualified")
    >>> roles = {"protected": "age_bracket", "label": "hired", "builtin": "logistic"}
    >>> fairdash.alternatives(people, criterion="four_fifths", allow="reads", **roles).save("model.fairdash")
    >>> decisions = fairdash.score(people, model="model.fairdash")["decision"]
    """
    return decided(Decider.load(model), frame, id=id)


def decided(decider: Decider, frame: pd.DataFrame, *, id: str | None = None) -> pd.DataFrame:
    found = decider.decide(frame, id=id)
    for note in found.notes:
        warnings.warn(note, stacklevel=3)
    return pd.DataFrame(decider.columns(found), frame.index)


def load_model(path: str | os.PathLike[str], *, trust: bool = False) -> Decider:
    """Read a model's file, to pass as `model` or to decide new rows with.

    Parameters
    ----------
    path
        A file of fairdash, skops, XGBoost, LightGBM, ONNX or torch, or a pickle.
    trust
        Also load a file that can run code. Allow that only if you trust its source.

    Returns
    -------
    Decider
        With `.name`, `.features`, `.classes`, `.predict_proba(frame)`, and `.predict(frame)` for its decisions.

    Examples
    --------
    >>> import fairdash, pandas, skops.io, sklearn.linear_model
    >>> people = pandas.read_csv("demo_data/hiring.csv")
    >>> fitted = sklearn.linear_model.LogisticRegression().fit(people[["interview"]], people["hired"])
    >>> skops.io.dump(fitted, "model.skops")
    >>> fairdash.load_model("model.skops").features
    ('interview',)
    """
    return Decider.load(path, trust=trust)
