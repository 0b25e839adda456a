"""A network's file: how its features are encoded, and its three layers."""

from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from fairdash.models.encoding import Amount, Category, Encoding
from fairdash.models.network import Network
from fairdash.storage.models.schema import Finite, ModelReader, StoredModel, Write


class _Amount(Finite):
    """How a stored network reads a number."""

    column: str
    edges: tuple[float, ...]
    typical: float
    dates: bool

    def restored(self) -> Amount:
        return Amount(column=self.column, edges=self.edges, typical=self.typical, dates=self.dates)


class _Category(Finite):
    """How a stored network reads a category."""

    column: str
    values: tuple[str, ...]

    def restored(self) -> Category:
        return Category(column=self.column, values=self.values)


class _Encoding(Finite):
    """How a stored network reads a row."""

    parts: tuple[_Amount | _Category, ...]

    @model_validator(mode="after")
    def _edges_rise(self) -> Self:
        for part in self.parts:
            if isinstance(part, _Amount) and not (part.edges and all(a < b for a, b in pairwise(part.edges))):
                raise ValueError(f'the edges of "{part.column}" do not rise')
        return self

    @classmethod
    def of(cls, encoding: Encoding) -> Self:
        return cls(
            parts=tuple(
                _Amount(column=part.column, edges=part.edges, typical=part.typical, dates=part.dates)
                if isinstance(part, Amount)
                else _Category(column=part.column, values=part.values)
                for part in encoding.parts
            )
        )

    def restored(self) -> Encoding:
        return Encoding(tuple(part.restored() for part in self.parts))


class _Layer(Finite):
    """One layer of a stored network."""

    weights: list[list[float]]
    biases: list[float]


class StoredNetwork(StoredModel):
    """A network with its encoding of the features."""

    name: str
    classes: tuple[str, str]
    threshold: Annotated[float, Field(gt=0, lt=1)]
    encoding: _Encoding
    layers: tuple[_Layer, _Layer, _Layer]

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        inputs = self.encoding.restored().width
        for layer in self.layers:
            if {len(row) for row in layer.weights} != {inputs} or len(layer.weights) != len(layer.biases):
                raise ValueError("its layers do not fit together")
            inputs = len(layer.biases)
        if inputs != 1:
            raise ValueError("it does not end in one score")
        return self

    @classmethod
    def of(cls, model: Network, write: Write) -> Self:
        hidden, narrow, head = (
            _Layer(weights=weights.tolist(), biases=biases.tolist())
            for weights, biases in (model.hidden, model.narrow, model.head)
        )
        negative, positive = model.classes
        return cls(
            name=model.name,
            classes=(negative, positive),
            threshold=model.threshold,
            encoding=_Encoding.of(model.encoding),
            layers=(hidden, narrow, head),
        )

    def restored(self, opening: ModelReader) -> Network:
        hidden, narrow, head = ((np.array(layer.weights), np.array(layer.biases)) for layer in self.layers)
        return Network(
            self.encoding.restored(), hidden, narrow, head, self.classes, self.name, self.threshold
        )
