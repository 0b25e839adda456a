"""The files of models that are built on another model, or on a column."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from fairdash.models.blanked import Blanked, Constant
from fairdash.models.corrected import OUTCOME, Corrected
from fairdash.models.sources import ColumnScores, ModelScores, ScoreSource, Thresholded
from fairdash.storage.envelope import Content
from fairdash.storage.models.builtin import StoredBuiltin
from fairdash.storage.models.schema import Finite, ModelReader, StoredModel, Write


class _ModelScores(Finite):
    """A stored model as the source of scores."""

    model: Content
    features: tuple[str, ...]
    positive: tuple[str, ...]

    def restored(self, opening: ModelReader) -> ModelScores:
        return ModelScores(model=opening.read(self.model), features=self.features, positive=self.positive)


class _ColumnScores(Finite):
    """A column as the source of scores."""

    column: str
    decisions: dict[str, int] | None

    def restored(self, opening: ModelReader) -> ColumnScores:
        return ColumnScores(column=self.column, decisions=self.decisions)


def _stored_source(source: ScoreSource, write: Write) -> _ModelScores | _ColumnScores:
    if isinstance(source, ColumnScores):
        return _ColumnScores(column=source.column, decisions=source.decisions)
    return _ModelScores(model=write(source.model), features=source.features, positive=source.positive)


class StoredRefitted(StoredModel):
    """A model that is asked with some columns held constant."""

    model: Content
    constants: dict[str, Constant]

    @classmethod
    def of(cls, model: Blanked, write: Write) -> Self:
        return cls(model=write(model.model), constants=model.constants)

    def restored(self, opening: ModelReader) -> Blanked:
        return Blanked(model=opening.read(self.model), constants=self.constants)


class StoredThresholded(StoredModel):
    """A source of scores with its threshold."""

    name: str
    source: _ModelScores | _ColumnScores
    classes: tuple[str, ...]
    threshold: float | None

    @model_validator(mode="after")
    def _has_two_classes_or_none(self) -> Self:
        if len(self.classes) not in (0, 2):
            raise ValueError("it must have two classes, or none")
        return self

    @classmethod
    def of(cls, model: Thresholded, write: Write) -> Self:
        source = _stored_source(model.source, write)
        return cls(name=model.name, source=source, classes=model.classes, threshold=model.threshold)

    def restored(self, opening: ModelReader) -> Thresholded:
        source = self.source.restored(opening)
        return Thresholded(name=self.name, source=source, classes=self.classes, threshold=self.threshold)


class StoredCorrected(StoredModel):
    """A source of scores, moved by a guess of the group."""

    name: str
    source: _ModelScores | _ColumnScores
    knots: Annotated[tuple[float, ...], Field(min_length=1)]
    chances: tuple[float, ...]
    guesser: StoredBuiltin
    weights: tuple[float, ...]
    offset: float
    classes: Annotated[tuple[str, ...], Field(min_length=2, max_length=2)]
    threshold: float

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        guesses = len(self.guesser.classes) * (2 if OUTCOME in self.guesser.features else 1)
        rising = all(low < high for low, high in pairwise(self.knots))
        if not rising or len(self.chances) != len(self.knots) or len(self.weights) != guesses:
            raise ValueError("its parts do not fit together")
        return self

    @classmethod
    def of(cls, model: Corrected, write: Write) -> Self:
        return cls(
            name=model.name,
            source=_stored_source(model.source, write),
            knots=model.knots,
            chances=model.chances,
            guesser=StoredBuiltin.of(model.guesser, write),
            weights=model.weights,
            offset=model.offset,
            classes=model.classes,
            threshold=model.threshold,
        )

    def restored(self, opening: ModelReader) -> Corrected:
        return Corrected(
            name=self.name,
            source=self.source.restored(opening),
            knots=self.knots,
            chances=self.chances,
            guesser=self.guesser.restored(opening),
            weights=self.weights,
            offset=self.offset,
            classes=self.classes,
            threshold=self.threshold,
        )
