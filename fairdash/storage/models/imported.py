"""Another library's model inside a file of ours."""

import base64
from dataclasses import replace
from typing import Self

from pydantic import Base64Bytes

from fairdash.models.base import Model
from fairdash.models.deciding import at_threshold
from fairdash.models.foreign import ForeignModel
from fairdash.models.loading import NeedsTrust, load_foreign_upload
from fairdash.storage.models.schema import ModelReader, StoredModel, Write, only_as_code


class StoredImported(StoredModel):
    """Another library's file, with the names that it does not store itself, and a threshold set on top of it."""

    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    threshold: float | None
    file: Base64Bytes

    @classmethod
    def of(cls, model: ForeignModel, write: Write) -> Self:
        if model.file is None:
            raise only_as_code(model)
        try:
            content = bytes(model.file())
            load_foreign_upload(content, model.name, confirmed=True)
        except (NeedsTrust, TypeError) as error:
            raise only_as_code(model) from error
        return cls(
            name=model.name,
            features=model.features,
            classes=model.classes,
            threshold=None if model.decide else model.threshold,
            file=base64.b64encode(content),
        )

    def restored(self, opening: ModelReader) -> Model:
        model = load_foreign_upload(self.file, self.name, confirmed=opening.confirmed)
        if not isinstance(model, ForeignModel):
            return model
        model = replace(model, features=self.features, classes=self.classes)
        return model if self.threshold is None else at_threshold(model, self.threshold)
