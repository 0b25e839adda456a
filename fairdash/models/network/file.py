"""A network as a file: JSON with a format version, so it is readable anywhere and loading it runs no code."""

from dataclasses import asdict
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fairdash.errors import InputError
from fairdash.files import dump_versioned, load_versioned
from fairdash.models.encoding import Amount, Encoding
from fairdash.models.network.model import Layer, Network

EXTENSION = ".fairdash"
_KIND, _VERSION = "network", 1


class _StoredLayer(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    weights: list[list[float]]
    biases: list[float]


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    name: str
    classes: tuple[str, str]
    threshold: Annotated[float, Field(gt=0, lt=1)]
    encoding: Encoding
    layers: tuple[_StoredLayer, _StoredLayer, _StoredLayer]


def dump_network(network: Network) -> bytes:
    """The content of the network's file."""
    content = {
        "name": network.name,
        "classes": network.classes,
        "threshold": network.threshold,
        "encoding": asdict(network.encoding),
        "layers": [
            {"weights": weights.tolist(), "biases": biases.tolist()}
            for weights, biases in (network.hidden, network.narrow, network.head)
        ],
    }
    return dump_versioned(content, kind=_KIND, version=_VERSION).encode()


def read_network(content: bytes) -> Network:
    """The network that `dump_network` wrote."""
    document = load_versioned(content, kind=_KIND, version=_VERSION)
    try:
        stored = _Stored.model_validate(document)
    except ValidationError as error:
        raise _damaged(f'"{error.errors()[0]["loc"][0]}" is missing or malformed') from error
    for part in stored.encoding.parts:
        if isinstance(part, Amount) and not (part.edges and (np.diff(part.edges) > 0).all()):
            raise _damaged(f'the edges of "{part.column}" do not rise')
    layers: list[Layer] = []
    inputs = stored.encoding.width
    for layer in stored.layers:
        if {len(row) for row in layer.weights} != {inputs} or len(layer.weights) != len(layer.biases):
            raise _damaged("its layers do not fit together")
        layers.append((np.array(layer.weights), np.array(layer.biases)))
        inputs = len(layer.biases)
    if inputs != 1:
        raise _damaged("it does not end in one score")
    hidden, narrow, head = layers
    return Network(stored.encoding, hidden, narrow, head, stored.classes, stored.name, stored.threshold)


def _damaged(fault: str) -> InputError:
    return InputError(f"This network file is damaged: {fault}. Download or save it again.")
