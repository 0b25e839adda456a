"""A built-in model's file. Its trees and slopes are stored as they are, since they are checked plain data."""

from typing import Self

from pydantic import model_validator

from fairdash.models.builtin.model import Output, TrainedModel
from fairdash.storage.models.schema import ModelReader, StoredModel, Write


class StoredBuiltin(StoredModel):
    """A model that fairdash trained: linear terms or trees."""

    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    positive: tuple[str, ...]
    categories: dict[str, tuple[str, ...]]
    outputs: tuple[Output, ...]
    threshold: float | None = None
    dates: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_a_model(self) -> Self:
        self.trained()
        return self

    @classmethod
    def of(cls, model: TrainedModel, write: Write) -> Self:
        return cls(
            name=model.name,
            features=model.features,
            classes=model.classes,
            positive=model.positive,
            categories=model.categories,
            outputs=model.outputs,
            threshold=model.threshold,
            dates=model.dates,
        )

    def restored(self, opening: ModelReader) -> TrainedModel:
        return self.trained()

    def trained(self) -> TrainedModel:
        return TrainedModel(
            name=self.name,
            features=self.features,
            classes=self.classes,
            positive=self.positive,
            categories=self.categories,
            outputs=self.outputs,
            threshold=self.threshold,
            dates=self.dates,
        )
