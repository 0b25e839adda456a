"""The one loader of model files: ours, or another library's."""

import os
import re
from pathlib import Path

from fairdash.files import read_bytes
from fairdash.models.base import Model
from fairdash.models.loading import ConfirmationNeeded, load_foreign, load_foreign_upload
from fairdash.storage.models.file import ModelFile, model_from_bytes

_OURS = re.compile(rb'\s*\{\s*"format"')


def load_model(path: str | os.PathLike[str], *, trust: bool = False) -> Model:
    """Read a model's file, to pass as `model`.

    Parameters
    ----------
    path
        A file of fairdash, skops, XGBoost, LightGBM, ONNX or torch, or a pickle.
    trust
        Also load a file that can run code. Allow that only if you trust its source.

    Returns
    -------
    Model
        With `.name`, `.features`, `.classes` and `.predict_proba(frame)`.

    Examples
    --------
    >>> import fairdash, pandas, skops.io, sklearn.linear_model
    >>> people = pandas.read_csv("demo_data/hiring.csv")
    >>> fitted = sklearn.linear_model.LogisticRegression().fit(people[["interview"]], people["hired"])
    >>> skops.io.dump(fitted, "model.skops")
    >>> fairdash.load_model("model.skops").features
    ('interview',)
    """
    return load_model_file(path, trust=trust).model


def load_model_file(path: str | os.PathLike[str], *, trust: bool = False) -> ModelFile:
    """As `load_model`, with the policy that the model was exported with."""
    content, name = read_bytes(path), Path(path).name
    try:
        if _OURS.match(content):
            return ModelFile.from_bytes(content, name, confirmed=trust)
        return ModelFile(load_foreign(content, name, trust=trust))
    except ConfirmationNeeded as error:
        raise ConfirmationNeeded(f"{error} To confirm, add --trust (in Python: trust=True).") from None


def load_upload(content: bytes, name: str, *, confirmed: bool = False, table: str = "DATA") -> Model:
    """A model from a browser: never one that can run code. `table` names the data file in a refusal."""
    if _OURS.match(content):
        return model_from_bytes(content, name, confirmed=confirmed)
    return load_foreign_upload(content, name, confirmed=confirmed, table=table)
