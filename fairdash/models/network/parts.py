"""Layers and an optimizer for several copies of a network at once.

Activations are indexed by copy, unit and row: with rows last, even a layer of four units vectorizes well.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam


def device() -> torch.device:
    """A GPU where torch finds one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@contextmanager
def one_thread() -> Iterator[None]:
    """A second thread gains little on matrices this small, and stalls the first when the cores are busy."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    # Weights that the lasso drives toward 0 become denormal numbers, which are many times slower.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


def new_layer(inputs: int, outputs: int, copies: int, random: np.random.Generator) -> list[Tensor]:
    """Weights and biases, which start the same in every copy."""
    weights = random.uniform(-1, 1, (outputs, inputs)) / math.sqrt(inputs)
    return [
        torch.tensor(np.tile(start, (copies, 1, 1)), dtype=torch.float32, device=device(), requires_grad=True)
        for start in (weights, np.zeros((outputs, 1)))
    ]


def apply_layer(layer: list[Tensor], values: Tensor) -> Tensor:
    return torch.baddbmm(layer[1], layer[0], values)


def cosine(done: float, floor: float) -> float:
    """A factor that falls from 1 to `floor` as the share `done` goes from 0 to 1."""
    return floor + (1 - floor) * (1 + math.cos(math.pi * done)) / 2


class Adam:
    """torch's Adam by way of its function, because its class imports a compiler, which takes seconds."""

    def __init__(self, parameters: list[Tensor]) -> None:
        self._parameters = parameters
        self._moments = [[torch.zeros_like(tensor) for tensor in parameters] for _ in range(2)]
        self._counts = [torch.zeros((), device=device()) for _ in parameters]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Follow the gradients, and clear them."""
        adam(
            self._parameters,
            [tensor.grad for tensor in self._parameters],
            *self._moments,
            [],
            self._counts,
            fused=True,
            lr=rate,
            beta1=0.5,  # With more momentum, an encoder and its adversary chase each other in circles.
            beta2=0.99,
            eps=1e-8,
            weight_decay=0.0,
            amsgrad=False,
            maximize=False,
        )
        for tensor in self._parameters:
            tensor.grad = None
