"""Any model as a .fairdash file: JSON with a format and a version, which runs no code when it is read."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, ValidationError

from fairdash.errors import InputError
from fairdash.files import dump_versioned, load_versioned
from fairdash.models.base import Model
from fairdash.models.blanked import Blanked, Constant
from fairdash.models.builtin import TrainedModel
from fairdash.models.corrected import OUTCOME, Corrected
from fairdash.models.deciding import at_threshold
from fairdash.models.foreign import ForeignModel
from fairdash.models.loading import NeedsTrust, load_upload
from fairdash.models.network import EXTENSION, Network, dump_network, read_network
from fairdash.models.sources import ColumnScores, ModelScores, ScoreSource, Thresholded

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
    # An exported model also carries the policy that it was exported with.
    document = {key: value for key, value in document.items() if key not in ("format", "version", "policy")}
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


class _Inner(BaseModel):
    """A model inside another, as the document of its own file."""

    model: dict[str, Any]

    def read(self, confirmed: bool) -> Model:
        return model_from_bytes(json.dumps(self.model).encode(), "The model inside", confirmed=confirmed)


class _Blanked(_Inner):
    constants: dict[str, Constant]


class _ModelScores(_Inner):
    features: tuple[str, ...]
    positive: tuple[str, ...]


class _Thresholded(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    name: str
    source: _ModelScores | ColumnScores
    classes: tuple[()] | tuple[str, str]
    threshold: float | None

    def parts(self, confirmed: bool) -> dict[str, Any]:
        source = self.source
        if isinstance(source, ColumnScores):
            return dict(self)
        return dict(self) | {"source": ModelScores(source.read(confirmed), source.features, source.positive)}


class _Corrected(_Thresholded):
    classes: tuple[str, str]
    threshold: float
    knots: Annotated[tuple[float, ...], Field(min_length=1)]
    chances: tuple[float, ...]
    weights: tuple[float, ...]
    offset: float
    guesser: TrainedModel


def _write_parts(whole: Blanked | Corrected | Thresholded | ScoreSource) -> dict[str, Any]:
    written = dict(vars(whole))
    if "model" in written:
        written["model"] = json.loads(model_to_bytes(written["model"]))
    if "source" in written:
        written["source"] = _write_parts(written["source"])
    if "guesser" in written:
        written["guesser"] = written["guesser"].model_dump(exclude_defaults=True)
    return written


def _read_blanked(document: dict[str, Any], confirmed: bool) -> Model:
    stored = _Blanked.model_validate(document)
    return Blanked(stored.read(confirmed), stored.constants)


def _read_corrected(document: dict[str, Any], confirmed: bool) -> Model:
    model = Corrected(**_Corrected.model_validate(document).parts(confirmed))
    guesses = len(model.guesser.classes) * (2 if OUTCOME in model.guesser.features else 1)
    rising = (np.diff(model.knots) > 0).all()
    if not rising or len(model.chances) != len(model.knots) or len(model.weights) != guesses:
        raise InputError(f'"{model.name}" is damaged: its parts do not fit together. Save it again.')
    return model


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
    _Kind("refitted model", 1, Blanked, _write_parts, _read_blanked),
    _Kind("corrected model", 1, Corrected, _write_parts, _read_corrected),
    _Kind(
        "thresholded model",
        1,
        Thresholded,
        _write_parts,
        lambda document, confirmed: Thresholded(**_Thresholded.model_validate(document).parts(confirmed)),
    ),
)
