"""ONNX graphs: one input per column, or one matrix."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.values import as_text
from fairdash.errors import InputError, missing_extra
from fairdash.models.foreign import ForeignModel, number_matrix

_NUMBER_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64"}


class _Runner:
    """Keeps the bytes, because a session cannot be sent to another process."""

    def __init__(self, content: bytes) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        self.content = content
        self.session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        self.inputs = self.session.get_inputs()
        self.by_column = all(len(entry.shape) < 2 or entry.shape[1] == 1 for entry in self.inputs)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Runner, (self.content,)

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        size = self.inputs[0].shape[0] if self.inputs[0].shape else None
        if not isinstance(size, int) or size < 1:
            return self._run(frame)
        # Exported for a fixed number of rows: fill the last batch with repeats.
        padded = frame.iloc[np.resize(np.arange(len(frame)), -(-len(frame) // size) * size)]
        parts = [self._run(padded.iloc[start : start + size]) for start in range(0, len(padded), size)]
        return np.concatenate(parts)[: len(frame)]

    def _run(self, frame: pd.DataFrame) -> np.ndarray:
        parts = [frame.iloc[:, [at]] for at in range(len(self.inputs))] if self.by_column else [frame]
        feed = {entry.name: _tensor(part, entry) for entry, part in zip(self.inputs, parts, strict=True)}
        outputs = self.session.run(None, feed)
        if maps := [output for output in outputs if isinstance(output, list)]:
            return np.array([[row[key] for key in sorted(row)] for row in maps[0]])
        return next((output for output in outputs if output.dtype.kind == "f"), outputs[0])


def _tensor(part: pd.DataFrame, entry: Any) -> np.ndarray:
    if entry.type == "tensor(string)":
        values = part.map(_text).to_numpy(dtype=object)
    else:
        kind = np.dtype(_NUMBER_TYPES.get(entry.type, entry.type.removeprefix("tensor(").removesuffix(")")))
        values = number_matrix(part, np.float64)
        if kind.kind != "f" and (values % 1 != 0).any():
            raise InputError(
                f'The model takes whole numbers for "{entry.name}", but the table has fractions or missing '
                "values there. Correct them, or filter those rows out."
            )
        values = values.astype(kind)
    return values[:, 0] if len(entry.shape) == 1 else values


def _text(value: object) -> str:
    return value if isinstance(value, str) else "" if pd.isna(value) else as_text(value)


def read_onnx(content: bytes, name: str) -> ForeignModel:
    try:
        import onnx
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise missing_extra("onnx", "An ONNX model") from error
    model = onnx.load_model_from_string(content)
    if any(part.data_location == onnx.TensorProto.EXTERNAL for part in _parts(model, "TensorProto")):
        raise InputError(
            f'"{name}" keeps its weights in other files, which fairdash does not open. Save it as one file '
            "(in PyTorch: external_data=False)."
        )
    runner = _Runner(content)
    if not runner.by_column and len(runner.inputs) > 1:
        raise InputError(
            f'"{name}" takes several matrices. Export it with one input per column, or one matrix.'
        )
    width = None if runner.by_column else runner.inputs[0].shape[1]
    operators = {node.op_type for node in model.graph.node}
    return ForeignModel(
        name=name,
        predict=runner,
        features=tuple(entry.name for entry in runner.inputs) if runner.by_column else (),
        classes=_classes(model),
        positional=True,
        width=width if isinstance(width, int) else None,
        logits=not any(operator.endswith("Regressor") for operator in operators),
    )


def _classes(model: Any) -> tuple[str, ...]:
    """In sorted order, as scikit-learn keeps them and as the columns of a ZipMap are read."""
    for attribute in reversed([*_parts(model.graph, "AttributeProto")]):
        if attribute.name.startswith("classlabels_") and (labels := [*attribute.strings, *attribute.ints]):
            if any(node.op_type == "ZipMap" for node in model.graph.node):
                labels.sort()
            return tuple(label.decode() if isinstance(label, bytes) else str(label) for label in labels)
    return ()


def _parts(message: Any, kind: str) -> Iterator[Any]:
    """Every message of one kind, at any depth."""
    if message.DESCRIPTOR.name == kind:
        yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for inner in [value] if hasattr(value, "ListFields") else value:
                yield from _parts(inner, kind)
