"""The .fairdash file: a model of any kind, and perhaps the policy that it was exported with."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.blanked import Blanked
from fairdash.models.builtin import TrainedModel
from fairdash.models.corrected import Corrected
from fairdash.models.foreign import ForeignModel
from fairdash.models.network import Network
from fairdash.models.sources import Thresholded
from fairdash.storage.envelope import Content, Format
from fairdash.storage.models.builtin import StoredBuiltin
from fairdash.storage.models.imported import StoredImported
from fairdash.storage.models.network import StoredNetwork
from fairdash.storage.models.schema import Opening, StoredModel, only_as_code
from fairdash.storage.models.wrapping import StoredCorrected, StoredRefitted, StoredThresholded

EXTENSION = ".fairdash"


class _Kind(NamedTuple):
    format: Format
    model: type
    schema: type[StoredModel]


_KINDS = (
    _Kind(Format("built-in model", 1), TrainedModel, StoredBuiltin),
    _Kind(Format("imported model", 1), ForeignModel, StoredImported),
    _Kind(Format("network", 1), Network, StoredNetwork),
    _Kind(Format("refitted model", 1), Blanked, StoredRefitted),
    _Kind(Format("corrected model", 1), Corrected, StoredCorrected),
    _Kind(Format("thresholded model", 1), Thresholded, StoredThresholded),
)


@dataclass(frozen=True, eq=False)
class ModelFile:
    """A model, and the document of the policy file that it was exported with."""

    model: Model
    policy: Content | None = None

    def to_bytes(self) -> bytes:
        """A model that only code could describe is refused."""
        document = _document_of(self.model)
        if self.policy is not None:
            document["policy"] = self.policy
        # Without indents, since earlier releases would otherwise pass over the policy and decide differently.
        return json.dumps(document, ensure_ascii=False, allow_nan=False).encode()

    @classmethod
    def from_bytes(cls, content: bytes, name: str, *, confirmed: bool = False) -> "ModelFile":
        """The model has the name that it was saved under. `name` is the file's, for messages.

        A stored skops file with trees raises `ConfirmationNeeded` unless `confirmed`, as it does when uploaded.
        """
        try:
            document = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise _not_ours(name) from error
        try:
            return cls(_model_in(document, name=name, confirmed=confirmed), document.get("policy"))
        except RecursionError as error:
            raise _not_ours(name) from error


def model_to_bytes(model: Model) -> bytes:
    return ModelFile(model).to_bytes()


def model_from_bytes(content: bytes, name: str, *, confirmed: bool = False) -> Model:
    return ModelFile.from_bytes(content, name, confirmed=confirmed).model


def _document_of(model: Model) -> Content:
    for kind in _KINDS:
        if isinstance(model, kind.model):
            return kind.format.wrap(kind.schema.of(model, _document_of).content())
    raise only_as_code(model)


def _model_in(document: Any, *, name: str, confirmed: bool) -> Model:
    if not isinstance(document, dict) or "format" not in document:
        raise _not_ours(name)
    for kind in _KINDS:
        if document["format"] == kind.format.name:
            content, _ = kind.format.unwrap(document)
            content.pop("policy", None)
            opening = Opening(partial(_model_in, name=name, confirmed=confirmed), confirmed)
            return kind.format.parse(kind.schema, content).restored(opening)
    raise InputError(
        f'"{name}" is not a model: its format is "{document["format"]}". Choose a {EXTENSION} model file.'
    )


def _not_ours(name: str) -> InputError:
    return InputError(f'"{name}" is damaged, or not a model that fairdash saved. Save it again.')
