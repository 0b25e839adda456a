"""ONNX graphs: one input per column, or one matrix."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.values import as_text
from fairdash.errors import InputError, missing_extra
from fairdash.models.foreign import ForeignModel, in_fixed_batches, number_matrix
from fairdash.models.loading.onnx_graphs import categories_of, classes_of, parts_of

_NUMBER_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64"}
_SCORE_TYPES = ("tensor(float", "tensor(double", "seq(")


class _OnnxRunner:
    """An ONNX model as a function. It keeps the bytes, because a session cannot be sent to another process."""

    def __init__(self, content: bytes) -> None:
        import onnx
        import onnxruntime

        graph = onnx.load_model_from_string(content).graph
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        self.content = content
        self.session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        self.inputs = self.session.get_inputs()
        self.by_column = all(len(entry.shape) < 2 or entry.shape[1] == 1 for entry in self.inputs)
        self.operators = {node.op_type for node in graph.node}
        self.classes = classes_of(graph)
        self.categories = categories_of(
            graph, len(self.inputs) if self.by_column else self.inputs[0].shape[1]
        )
        outputs = self.session.get_outputs()
        self.scores = [out.name for out in outputs if out.type.startswith(_SCORE_TYPES)]
        labels = [out.name for out in outputs if out.name not in (*self.scores, "class_labels")]
        self.label = labels[0] if labels and (self.scores or self.classes) else None

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _OnnxRunner, (self.content,)

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        return self._in_batches(self._scores, frame)

    def decide(self, frame: pd.DataFrame, output: np.ndarray) -> np.ndarray:
        return self._in_batches(lambda rows: self._picked(self._run(rows)), frame)

    def _in_batches(self, run: Callable[[pd.DataFrame], np.ndarray], frame: pd.DataFrame) -> np.ndarray:
        return in_fixed_batches(run, frame, self.inputs[0].shape[0] if self.inputs[0].shape else None)

    def _run(self, frame: pd.DataFrame) -> dict[str, Any]:
        frame = frame.copy()
        for place, values in self.categories.items():
            # The converter writes a missing category out as text.
            if spelled := next((value for value in ("nan", "None") if value in values), None):
                frame.isetitem(place, frame.iloc[:, place].astype(object).fillna(spelled))
        parts = [frame.iloc[:, [at]] for at in range(len(self.inputs))] if self.by_column else [frame]
        feed = {entry.name: _tensor(part, entry) for entry, part in zip(self.inputs, parts, strict=True)}
        names = [output.name for output in self.session.get_outputs()]
        return dict(zip(names, self.session.run(None, feed), strict=True))

    def _picked(self, outputs: dict[str, Any]) -> np.ndarray:
        labels = np.ravel(outputs[str(self.label)])
        if not self.classes:
            return labels.astype(int) if labels.dtype != object else np.full(len(labels), -1)
        return pd.Index(self.classes).get_indexer(labels.astype(str))

    def _scores(self, frame: pd.DataFrame) -> np.ndarray:
        outputs = self._run(frame)
        found = [outputs[name] for name in self.scores]
        if not found and self.label:
            return self._picked(outputs)[:, None] == np.arange(len(self.classes))
        if maps := [output for output in found if isinstance(output, list)]:
            scores = np.array([[row[key] for key in sorted(row)] for row in maps[0]])
        elif len(found) == len(self.classes) > 1 and all(np.size(part) == len(frame) for part in found):
            scores = np.column_stack(found)
        else:
            scores = (found or list(outputs.values()))[0]
        return self._as_margins(scores, outputs) if self.label and len(self.classes) == 2 else scores

    def _as_margins(self, scores: np.ndarray, outputs: dict[str, Any]) -> np.ndarray:
        """A margin as one column per class, in their order, so that it cannot pass for a probability."""
        scores = scores.reshape(len(scores), -1)
        if "SVMClassifier" in self.operators and (scores[:, 0] == -scores[:, -1]).all():
            # The runtime gives these columns the wrong way round, so the sign is taken from the label.
            margins = np.abs(scores[:, 0]) * np.where(self._picked(outputs) == 1, 1, -1)
        elif scores.shape[1] == 1 and self.operators >= {"LinearClassifier", "ArrayFeatureExtractor"}:
            margins = scores[:, 0]
        else:
            return scores
        return np.column_stack([-margins / 2, margins / 2])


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
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else as_text(value)


def read_onnx(content: bytes, name: str) -> ForeignModel:
    try:
        import onnx
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise missing_extra("onnx", "An ONNX model") from error
    model = onnx.load_model_from_string(content)
    if any(part.data_location == onnx.TensorProto.EXTERNAL for part in parts_of(model, "TensorProto")):
        raise InputError(
            f'"{name}" keeps its weights in other files, which fairdash does not open. Save it as one file '
            "(in PyTorch: external_data=False)."
        )
    runner = _OnnxRunner(content)
    if not runner.by_column and len(runner.inputs) > 1:
        raise InputError(
            f'"{name}" takes several matrices. Export it with one input per column, or one matrix.'
        )
    width = None if runner.by_column else runner.inputs[0].shape[1]
    # A network's single output may be log-odds. From scikit-learn, one without a label is an amount.
    amount = any(operator.endswith("Regressor") for operator in runner.operators) or (
        model.producer_name == "skl2onnx" and runner.label is None
    )
    return ForeignModel(
        name=name,
        predict=runner,
        features=tuple(entry.name for entry in runner.inputs) if runner.by_column else (),
        classes=runner.classes,
        positional=True,
        width=width if isinstance(width, int) else None,
        categories=dict(runner.categories.items()),
        logits=not amount,
        decide=runner.decide if runner.label else None,
    )
