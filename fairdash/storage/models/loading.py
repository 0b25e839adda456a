"""The one loader of model files: ours, or another library's."""

import os
import re
from pathlib import Path
from typing import Any

from fairdash.files import read_bytes
from fairdash.models.base import Model
from fairdash.models.loading import ConfirmationNeeded, as_model, load_foreign, load_foreign_upload
from fairdash.models.predictor import Predictor
from fairdash.storage.models.file import model_from_bytes

_OURS = re.compile(rb'\s*\{\s*"format"')


def load_model(path: str | os.PathLike[str], *, trust: bool = False) -> Model:
    """The model in a file, with any policy that it was exported with. With `trust`, the file may run code."""
    content, name = read_bytes(path), Path(path).name
    try:
        if _OURS.match(content):
            return model_from_bytes(content, name, confirmed=trust)
        return load_foreign(content, name, trust=trust)
    except ConfirmationNeeded as error:
        raise ConfirmationNeeded(
            f"{error.message} To confirm, say that you trust it.", option="trust"
        ) from None


def given_model(model: Any) -> Model:
    """What a user passes as a model: a file's path, a model that was loaded from one, or any fitted object."""
    if isinstance(model, str | os.PathLike):
        return load_model(model)
    return model.model if isinstance(model, Predictor) else as_model(model)


def load_upload(content: bytes, name: str, *, confirmed: bool = False, table: str = "DATA") -> Model:
    """A model from a browser: never one that can run code. `table` names the data file in a refusal."""
    if _OURS.match(content):
        return model_from_bytes(content, name, confirmed=confirmed)
    return load_foreign_upload(content, name, confirmed=confirmed, table=table)
