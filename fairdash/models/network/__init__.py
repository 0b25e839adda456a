"""The small network that fairdash trains. Scoring needs NumPy alone; torch loads only for training."""

from fairdash.data.dataset import Dataset
from fairdash.errors import require_torch
from fairdash.models.network.model import STEPS, Network

__all__ = ["Network", "train_network"]


def train_network(data: Dataset, *, seed: int, steps: int = STEPS) -> Network:
    """The network trained for its task alone, on the features and outcomes of `data`."""
    require_torch("Training a network")
    from fairdash.models.network.learner import Inputs, train_plain

    return train_plain(Inputs.of(data), seed=seed, steps=steps)
