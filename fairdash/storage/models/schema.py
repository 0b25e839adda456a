"""What the stored forms of all models share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from pydantic import ConfigDict

from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.storage.envelope import Content, Schema

Write = Callable[[Model], Content]
"""Gives a model inside another as the document of its own file."""


@dataclass(frozen=True)
class ModelReader:
    """What reading a model needs: a way to `read` one inside it, and whether the user `confirmed` skops trees."""

    read: Callable[[Content], Model]
    confirmed: bool


class Finite(Schema):
    """A part of a model's file, in which every number is finite."""

    model_config = ConfigDict(allow_inf_nan=False)


class StoredModel(Finite):
    """One kind of model as plain data."""

    @classmethod
    def of(cls, model: Any, write: Write) -> Self:
        raise NotImplementedError

    def restored(self, opening: ModelReader) -> Model:
        raise NotImplementedError


def only_as_code(model: Model) -> InputError:
    return InputError(
        f'The model "{model.name}" could only be saved as program code, which a fairdash file never holds. '
        "Export it to ONNX or with skops and load that, or put its scores in a column of the table."
    )
