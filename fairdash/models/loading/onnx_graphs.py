"""What an ONNX graph says about itself: its classes, and the text values that it knows."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def classes_of(graph: Any) -> tuple[str, ...]:
    """In the order of the score columns. Those of a ZipMap are read in sorted order."""
    for attribute in reversed([*parts_of(graph, "AttributeProto")]):
        if attribute.name.startswith("classlabels_") and (labels := [*attribute.strings, *attribute.ints]):
            if any(node.op_type == "ZipMap" for node in graph.node):
                labels.sort()
            return tuple(label.decode() if isinstance(label, bytes) else str(label) for label in labels)
    # A graph without a classifier operator looks its label up in a list.
    constants = _constants(graph)
    lookups = [node.input[0] for node in graph.node if node.op_type == "ArrayFeatureExtractor"]
    listed = [name for name in lookups if name in constants and "classes" in name]
    return tuple(map(str, constants[listed[-1]].ravel())) if listed else ()


def categories_of(graph: Any, width: object) -> dict[int, tuple[str, ...]]:
    """The text values that the graph's encoders know, by the position of the input column that reaches them."""
    constants = _constants(graph)
    inputs = [entry.name for entry in graph.input if entry.name not in constants]
    if not isinstance(width, int):
        return {}
    # Which input column each column of a tensor still is.
    origins = (
        {name: [at] for at, name in enumerate(inputs)} if len(inputs) > 1 else {inputs[0]: [*range(width)]}
    )
    found: dict[int, tuple[str, ...]] = {}
    for node in graph.node:
        sources = [origins[name] for name in node.input if name in origins]
        if not sources:
            continue
        texts = [a.strings for a in node.attribute if a.name in ("cats_strings", "keys_strings")]
        if texts:
            for place in sources[0]:
                values = (*found.get(place, ()), *(value.decode() for value in texts[0] if value))
                found[place] = tuple(dict.fromkeys(values))
        elif node.op_type == "Concat" and len(sources) == len(node.input):
            origins[node.output[0]] = [place for source in sources for place in source]
        elif node.op_type in ("Gather", "ArrayFeatureExtractor") and node.input[1] in constants:
            chosen = constants[node.input[1]].ravel()
            if (chosen < len(sources[0])).all():
                origins[node.output[0]] = [sources[0][at] for at in chosen]
        elif node.op_type in ("Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Where"):
            origins[node.output[0]] = sources[-1]
    return found


def _constants(graph: Any) -> dict[str, np.ndarray]:
    from onnx.numpy_helper import to_array

    return {tensor.name: to_array(tensor) for tensor in graph.initializer}


def parts_of(message: Any, kind: str) -> Iterator[Any]:
    """Every message of one kind, at any depth."""
    if message.DESCRIPTOR.name == kind:
        yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for inner in [value] if hasattr(value, "ListFields") else value:
                yield from parts_of(inner, kind)
