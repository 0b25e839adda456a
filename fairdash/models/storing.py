"""Any model as a .fairdash file: JSON with a format and a version, which runs no code when it is read."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Base64Bytes, BaseModel, ValidationError

from fairdash.errors import InputError
from fairdash.files import dump_versioned, load_versioned
from fairdash.models.base import Model
from fairdash.models.builtin import TrainedModel
from fairdash.models.deciding import at_threshold
from fairdash.models.foreign import ForeignModel
from fairdash.models.loading import NeedsTrust, load_upload
from fairdash.models.network import EXTENSION, Network, dump_network, read_network

__all__ = ["EXTENSION", "model_from_bytes", "model_to_bytes"]


@dataclass(frozen=True)
class _Kind:
    """One stored format. `read` takes the document without its header, and the user's confirmation."""

    name: str
    version: int
    type: type
    write: Callable[[Any], dict[str, Any]]
    read: Callable[[dict[str, Any], bool], Model]


def model_to_bytes(model: Model) -> bytes:
    """The content of the model's file. A model that only code could describe is refused."""
    if isinstance(model, Network):
        return dump_network(model)
    kind = next((kind for kind in _KINDS if isinstance(model, kind.type)), None)
    if kind is None:
        raise _only_as_code(model)
    return dump_versioned(kind.write(model), kind=kind.name, version=kind.version).encode()


def model_from_bytes(content: bytes, name: str, *, confirmed: bool = False) -> Model:
    """The model that `model_to_bytes` wrote, under the name it had. `name` is the file's, for messages.

    A stored skops file with trees raises `ConfirmationNeeded` unless `confirmed`, as it does when uploaded.
    """
    try:
        found = json.loads(content)["format"]
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        raise InputError(
            f'"{name}" is damaged, or not a model that fairdash saved. Save it again.'
        ) from error
    if found == "fairdash network":
        return read_network(content)
    kind = next((kind for kind in _KINDS if found == f"fairdash {kind.name}"), None)
    if kind is None:
        raise InputError(
            f'"{name}" is not a model: its format is "{found}". Choose a {EXTENSION} model file.'
        )
    document = load_versioned(content, kind=kind.name, version=kind.version)
    del document["format"], document["version"]
    try:
        return kind.read(document, confirmed)
    except ValidationError as error:
        place = next(iter(error.errors()[0]["loc"]), "outputs")
        raise InputError(f'"{name}" is damaged: "{place}" is missing or malformed. Save it again.') from error


class _Imported(BaseModel):
    """Another library's file, with the names that it does not store itself, and a threshold set on top of it."""

    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    threshold: float | None
    file: Base64Bytes


def _write_imported(model: ForeignModel) -> dict[str, Any]:
    if model.file is None:
        raise _only_as_code(model)
    try:
        content = bytes(model.file())
        load_upload(content, model.name, confirmed=True)
    except (NeedsTrust, TypeError) as error:
        raise _only_as_code(model) from error
    return {
        "name": model.name,
        "features": model.features,
        "classes": model.classes,
        "threshold": None if model.decide else model.threshold,
        "file": base64.b64encode(content).decode(),
    }


def _read_imported(document: dict[str, Any], confirmed: bool) -> Model:
    stored = _Imported.model_validate(document)
    model = load_upload(stored.file, stored.name, confirmed=confirmed)
    if not isinstance(model, ForeignModel):
        return model
    model = replace(model, features=stored.features, classes=stored.classes)
    return model if stored.threshold is None else at_threshold(model, stored.threshold)


def _only_as_code(model: Model) -> InputError:
    return InputError(
        f'The model "{model.name}" could only be saved as program code, which a fairdash file never holds. '
        "Export it to ONNX or with skops and load that, or put its scores in a column of the table."
    )


_KINDS = (
    _Kind(
        "built-in model",
        1,
        TrainedModel,
        lambda model: model.model_dump(exclude_defaults=True),
        lambda document, _: TrainedModel.model_validate(document),
    ),
    _Kind("imported model", 1, ForeignModel, _write_imported, _read_imported),
)
