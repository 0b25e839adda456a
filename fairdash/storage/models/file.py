"""The .fairdash file: a model of any kind, and perhaps the policy that it was exported with."""

import json
from functools import partial
from typing import Any, NamedTuple

from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.blanked import Blanked
from fairdash.models.builtin import TrainedModel
from fairdash.models.corrected import Corrected
from fairdash.models.exported import Exported
from fairdash.models.foreign import ForeignModel
from fairdash.models.network import Network
from fairdash.models.sources import Thresholded, exported
from fairdash.storage.envelope import Content, Format
from fairdash.storage.models.builtin import StoredBuiltin
from fairdash.storage.models.imported import StoredImported
from fairdash.storage.models.network import StoredNetwork
from fairdash.storage.models.schema import ModelReader, StoredModel, only_as_code
from fairdash.storage.models.wrapping import StoredCorrected, StoredRefitted, StoredThresholded
from fairdash.storage.policy import POLICY, policy_content, policy_in

EXTENSION = ".fairdash"


class _Kind(NamedTuple):
    """One kind of model file."""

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


def model_to_bytes(model: Model) -> bytes:
    """Any policy is the file's key `policy`. A model that only code could describe is refused."""
    # Without indents, since earlier releases would otherwise pass over the policy and decide differently.
    return json.dumps(_document_of(model), ensure_ascii=False, allow_nan=False).encode()


def model_from_bytes(content: bytes, name: str, *, confirmed: bool = False) -> Model:
    """The model has the name that it was saved under. `name` is the file's, for messages.

    A stored skops file with trees raises `ConfirmationNeeded` unless `confirmed`, as it does when uploaded.
    """
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise _not_ours(name) from error
    try:
        return _model_in(document, name=name, confirmed=confirmed)
    except RecursionError as error:
        raise _not_ours(name) from error


def _document_of(model: Model) -> Content:
    if isinstance(model, Exported):
        return _document_of(model.model) | {"policy": POLICY.wrap(policy_content(model.policy))}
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
            policy = content.pop("policy", None)
            opening = ModelReader(partial(_model_in, name=name, confirmed=confirmed), confirmed)
            model = kind.format.parse(kind.schema, content).restored(opening)
            return model if policy is None else exported(model, policy_in(POLICY.unwrap(policy)[0]))
    raise InputError(
        f'"{name}" is not a model: its format is "{document["format"]}". Choose a {EXTENSION} model file.'
    )


def _not_ours(name: str) -> InputError:
    return InputError(f'"{name}" is damaged, or not a model that fairdash saved. Save it again.')
