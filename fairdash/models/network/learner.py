"""Training in torch. Several copies of the network learn side by side, as one batched computation."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.models.encoding import Encoding
from fairdash.models.network.model import HIDDEN, NARROW, STEPS, Network
from fairdash.models.network.parts import Adam, apply_layer, cosine, device, new_layer, one_thread

BATCH = 256
_LEARNING_RATE = 5e-3
_RIDGE, _LASSO, _RESTRAINT, _NOISE = 5.0, 0.4, 0.07, 10.0
"""Penalties on the weights, and noise on the inputs. All fade as people are added."""
_MAX_PENALTY, _MAX_NOISE = 2e-3, 0.6
"""Heavier penalties would silence the network altogether. Noise cannot, so small tables rely on it."""
_AVERAGING = 0.02
_ROWS_AT_ONCE = 512

Penalty = Callable[[Tensor, Tensor], Tensor]
"""A further loss, from some rows' representations and logits."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """A data set's rows, encoded, at half precision to save memory."""

    data: Dataset
    encoding: Encoding
    matrix: Tensor

    @classmethod
    def of(cls, data: Dataset, encoding: Encoding | None = None) -> "Inputs":
        """Encode `data`, with an encoding fitted to it unless one is given."""
        if encoding is None:
            if data.labels is None or not data.features or data.labels.all() or not data.labels.any():
                raise InputError(
                    "A network learns from features and from people with each outcome. Choose an outcome "
                    "column and at least one feature, or load more rows.",
                    option="label",
                )
            encoding = Encoding.fit(data.frame, data.features, data.counts)
        matrix = torch.from_numpy(encoding.transform(data.frame, dtype=np.float16))
        return cls(data, encoding, matrix.to(device()))


def draw_rows(mass: np.ndarray, batches: int, random: np.random.Generator) -> Tensor:
    """Batches of rows, drawn in proportion to `mass`, so that a count acts exactly like repeated rows."""
    return torch.as_tensor(random.choice(len(mass), (batches, BATCH), p=mass / mass.sum()), device=device())


class Learner:
    """Copies of the network that start alike and see the same batches.

    What it hands out is a running average of the weights, which is steadier than the latest ones.
    """

    def __init__(self, inputs: Inputs, *, copies: int, steps: int, random: np.random.Generator) -> None:
        data = inputs.data
        self._inputs, self._copies = inputs, copies
        self._batches = draw_rows(data.mass, steps, random)
        self._labels = torch.tensor(data.labels, dtype=torch.float32, device=device())
        self._centre = inputs.matrix[self._batches[:32].flatten()].float().mean(0)
        shapes = (inputs.encoding.width, HIDDEN), (HIDDEN, NARROW), (NARROW, 1)
        self._parameters = [tensor for shape in shapes for tensor in new_layer(*shape, copies, random)]
        base_rate = np.average(self._labels.cpu(), weights=data.mass)
        self._parameters[-1].data += math.log(base_rate / (1 - base_rate))
        self._averages = [tensor.detach().clone() for tensor in self._parameters]
        self._ridge = min(_RIDGE / data.people, _MAX_PENALTY)
        self._lasso = torch.full(
            (copies, 1, 1), min(_LASSO / data.people**0.8, _MAX_PENALTY), device=device()
        )
        spread = min(_NOISE / data.people**0.5, _MAX_NOISE)
        noise = random.normal(0, spread, (8 * BATCH, inputs.encoding.width))
        self._noise = torch.tensor(noise, dtype=torch.float32, device=device())
        # A short run takes longer strides, or it would end before it has learned.
        self._rate = _LEARNING_RATE * min(max(STEPS / steps, 1), 3)
        self._optimizer = Adam(self._parameters)

    def restrain(self, strengths: tuple[float, ...], people: float) -> None:
        """Raise each copy's lasso in step with the strength of a penalty that rests on this many people.

        Otherwise the network meets the penalty by memorizing them, and nothing changes for new people. The more
        inputs it has, the easier that is.
        """
        more = min(_RESTRAINT * self._inputs.encoding.width / people**1.25, _MAX_PENALTY)
        self._lasso += more * torch.tensor(strengths, device=device())[:, None, None]

    def step(self, step: int, penalty: Penalty | None = None, penalized: Tensor | None = None) -> None:
        """Learn from one batch, and from the `penalty` on the rows `penalized`."""
        batch = self._batches[step]
        rows = batch if penalized is None else torch.cat([batch, penalized])
        matrix = self._inputs.matrix.index_select(0, rows).float()
        matrix[:BATCH] += self._noise[step % 8 * BATCH :][:BATCH]
        representation, logits = self._forward(self._parameters, matrix)
        labels = self._labels[batch].expand(self._copies, -1)
        loss = functional.binary_cross_entropy_with_logits(logits[:, 0, :BATCH], labels) * self._copies
        if penalty is not None:
            loss = loss + penalty(representation[..., BATCH:], logits[..., BATCH:])
        loss.backward()
        with torch.no_grad():
            first = self._parameters[0]
            first.grad.addcmul_(first.sign(), self._lasso)
            for weights in self._parameters[::2]:
                weights.grad.add_(weights, alpha=self._ridge)
            self._optimizer.step(self._rate * cosine(step / len(self._batches), 0.02))
            for average, tensor in zip(self._averages, self._parameters, strict=True):
                average.lerp_(tensor, max(_AVERAGING, 1 / (1 + step / 8)))

    def _forward(self, parameters: list[Tensor], matrix: Tensor) -> tuple[Tensor, Tensor]:
        centred = matrix.float() - self._centre
        hidden = torch.addmm(parameters[1].flatten(0, 1), parameters[0].flatten(0, 1), centred.T).relu_()
        representation = apply_layer(parameters[2:4], hidden.view(self._copies, HIDDEN, -1)).tanh()
        return representation, apply_layer(parameters[4:], representation)

    def scores(self, inputs: Inputs) -> np.ndarray:
        """Each copy's (the first axis) probability of the positive outcome for each row."""
        logits = [self._forward(self._averages, chunk)[1] for chunk in inputs.matrix.split(_ROWS_AT_ONCE)]
        return torch.cat(logits, dim=2)[:, 0].sigmoid().cpu().numpy().astype(np.float64)

    def network(self, copy: int) -> Network:
        arrays = [tensor[copy].nan_to_num().cpu().numpy().astype(np.float64) for tensor in self._averages]
        hidden, narrow, head = ((arrays[index], arrays[index + 1][:, 0]) for index in (0, 2, 4))
        # The centring of the inputs becomes part of the first biases.
        hidden = hidden[0], hidden[1] - hidden[0] @ self._centre.cpu().numpy()
        return Network(self._inputs.encoding, hidden, narrow, head, self._inputs.data.class_names)


def train_plain(inputs: Inputs, *, seed: int, steps: int = STEPS) -> Network:
    """One network, trained for its task alone."""
    with one_thread():
        learner = Learner(inputs, copies=1, steps=steps, random=np.random.default_rng(seed))
        for step in range(steps):
            learner.step(step)
        return learner.network(0)
