"""PyTorch modules: live, pickled whole, TorchScript or exported. All of these files can run code."""

import copy
import io
import zipfile
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError, require_torch
from fairdash.models.foreign import ForeignModel, in_fixed_batches, number_matrix

_PROBE_ROWS = 64
# As a share of the outputs' spread. Quantized layers round a little differently in each batch.
_BATCH_ROUNDING = 0.05


class _TorchRunner:
    """A PyTorch module as a function.

    `content` is the file that the module came from: TorchScript cannot be pickled for another process.
    """

    def __init__(self, module: Any, content: bytes | None = None, batch: object = None) -> None:
        self.module, self.content, self.batch = module, content, batch

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return (_TorchRunner, (self.module,)) if self.content is None else (_from_file, (self.content,))

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        output = in_fixed_batches(self._run, frame, self.batch)
        self._refuse_training_mode(frame.iloc[:: max(len(frame) // _PROBE_ROWS, 1)])
        return output

    def _refuse_training_mode(self, probe: pd.DataFrame) -> None:
        """Exporting or tracing fixes the mode for good, and only the outputs show it in every kind of module."""
        if probe.empty:
            return
        even_rows_twice = probe.iloc[np.arange(len(probe)) // 2 * 2]
        first, again, beside_others = (
            np.nan_to_num(in_fixed_batches(self._run, rows, self.batch))
            for rows in (probe, probe, even_rows_twice)
        )
        noise = 1e-5 * (1 + np.abs(first).max())
        random = np.abs(again - first).max() > noise
        by_batch = (
            np.abs(beside_others - first)[::2].max() > noise + _BATCH_ROUNDING * first.std(axis=0).max()
        )
        if random or by_batch:
            raise InputError(
                f"The network's score for a person depends on {'chance' if random else 'the other rows'}, as in "
                "training mode. Call .eval() on it, and then export or trace it again."
            )

    def _run(self, frame: pd.DataFrame) -> np.ndarray:
        import torch

        like = next((p for p in self.module.parameters() if p.is_floating_point()), torch.zeros(1))
        with torch.no_grad():
            output = self.module(torch.from_numpy(number_matrix(frame, np.float64)).to(like))
        return (output[0] if isinstance(output, tuple | list) else output).double().cpu().numpy()


def from_module(module: Any, name: str) -> ForeignModel:
    import torch

    if isinstance(module, torch.export.ExportedProgram):
        torch.export.save(module, saved := io.BytesIO())
        return read_torch(saved.getvalue(), name)
    # Dropout must be off for scoring, and the caller's module must stay as it is.
    if any(part.training for part in module.modules()):
        module = copy.deepcopy(module)
        # An exported module refuses, since its mode is fixed.
        with suppress(NotImplementedError):
            module.eval()
    return _model(_TorchRunner(module), name)


def read_torch(content: bytes, name: str) -> ForeignModel:
    require_torch(f'Opening "{name}"')
    runner = _from_file(content)
    if not callable(runner.module):
        raise InputError(
            f'"{name}" holds weights without the network they belong to. Save the whole model, with '
            "torch.export.save or torch.save(model), or export it to ONNX."
        )
    return _model(runner, name)


def _from_file(content: bytes) -> _TorchRunner:
    import torch

    members = {name.partition("/")[2] for name in zipfile.ZipFile(io.BytesIO(content)).namelist()}
    if "archive_format" in members:
        module = torch.export.load(io.BytesIO(content)).module()
        example = module.graph.find_nodes(op="placeholder")[0].meta["val"]
        return _TorchRunner(module, content, example.shape[0])
    if "constants.pkl" in members:
        return _TorchRunner(torch.jit.load(io.BytesIO(content), map_location="cpu").eval(), content)
    loaded = torch.load(io.BytesIO(content), map_location="cpu", weights_only=False)
    return _TorchRunner(loaded.eval() if isinstance(loaded, torch.nn.Module) else loaded, content)


def _model(runner: _TorchRunner, name: str) -> ForeignModel:
    return ForeignModel(name=name, predict=runner, logits=True, positional=True)
