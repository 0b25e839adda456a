"""The adversary, one per strength, and the reversed gradient through which it acts on the network."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.models.network.learner import BATCH, draw_rows
from fairdash.models.network.model import NARROW
from fairdash.models.network.parts import Adam, apply_layer, cosine, device, new_layer

_HIDDEN = 32
_LEARNING_RATE = 1e-2
_RAMP = 0.2
"""The share of training over which the strength rises, so that the adversary has learned before it acts."""
_SHARPNESS = 3.0
"""How steeply the smooth stand-in for a decision rises at the threshold."""
_MAX_BET, _BET_RATE = 0.3, 0.3


class _Reverse(torch.autograd.Function):
    """The gradient reversal of Ganin and Lempitsky (2015)."""

    @staticmethod
    def forward(context: Any, values: Tensor, strengths: Tensor) -> Tensor:
        context.strengths = strengths
        return values.view_as(values)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return -context.strengths[:, None, None] * gradient, None


def reverse_gradient(values: Tensor, strengths: Tensor) -> Tensor:
    """`values` unchanged. Their gradient comes back times minus each copy's (the first axis) strength."""
    return _Reverse.apply(values, strengths)


class Adversary:
    """Guesses each person's cell, among those of their stratum, from the representation and the output.

    A guesser gains almost nothing from a small gap, so by itself it closes the last points only at strengths
    that ruin accuracy. It therefore also keeps a bounded bet on which cells are selected more than their
    stratum. The bet pays in proportion to the gap, and acts as a Lagrange multiplier. A gap within
    `slack` pays nothing, so no accuracy is spent on closing it further.
    """

    def __init__(
        self,
        cells: GroupCells,
        cell_of_row: np.ndarray,
        mass: np.ndarray,
        *,
        strengths: tuple[float, ...],
        slack: float,
        steps: int,
        random: np.random.Generator,
    ) -> None:
        def tensor(values: Any) -> Tensor:
            return torch.tensor(values, dtype=torch.float32, device=device())

        self.batches = draw_rows(mass, steps, random)
        self._cell = torch.as_tensor(cell_of_row, device=device())
        self._strengths, self._cuts = tensor(strengths), tensor([0.0] * len(strengths))
        self._slack = slack
        peers = cells.strata[:, None] == cells.strata
        shares = np.maximum(cells.totals(cell_of_row, mass) / mass.sum(), 1e-9)
        within = shares / (peers @ shares)
        self._peers, self._within = tensor(peers), tensor(within)
        # Guesses start at each cell's share, and can never name a cell of another stratum.
        self._prior = tensor(np.where(peers, np.log(within)[:, None], -1e4))
        self._chance_loss = max(float(-shares @ np.log(within)), 1e-9)
        self._bet_rates = _BET_RATE / BATCH / tensor(np.sqrt(shares)) / self._strengths.clamp(min=1)[:, None]
        self._bets = torch.zeros(len(strengths), len(cells), device=device())
        seen = NARROW + 2
        self._hidden = new_layer(seen, _HIDDEN, len(strengths), random)
        self._guess = new_layer(_HIDDEN, len(cells), len(strengths), random)
        self._shortcut = new_layer(seen, len(cells), len(strengths), random)
        self._optimizer = Adam([*self._hidden, *self._guess, *self._shortcut])
        self._losses: list[Tensor] = []

    def aim_at(self, thresholds: np.ndarray) -> None:
        """Say at which probability each copy decides. At first that is 0.5."""
        self._cuts = torch.logit(torch.tensor(thresholds, device=device()), eps=1e-6).float()

    def penalty(self, step: int, representation: Tensor, logits: Tensor) -> Tensor:
        """The adversary's loss on this step's batch, after practising on it once. Call `learn` afterwards."""
        done = step / len(self.batches)
        cell = self._cell[self.batches[step]]
        margins = logits - self._cuts[:, None, None]
        # Standardized, a faint trace of the group is as plain to the adversary as it would be to a probe.
        centred = representation - representation.mean(2, keepdim=True)
        standard = centred * (centred.square().mean(2, keepdim=True) + 0.01).rsqrt()
        seen = torch.cat([standard, margins / 4, (margins * _SHARPNESS).tanh()], dim=1)
        seen = reverse_gradient(seen, self._strengths * min(done / _RAMP, 1))

        prior = self._prior[:, cell]
        practice = self._loss(seen.detach(), cell, prior)
        self._losses.append(practice.detach())
        practice.sum().backward()
        self.learn(step)
        winnings = self._bet(margins.detach()[:, 0] >= 0, cell) * seen[:, -1]
        return self._loss(seen, cell, prior).sum() - winnings.sum() / (2 * BATCH)

    def learn(self, step: int) -> None:
        self._optimizer.step(_LEARNING_RATE * cosine(step / len(self.batches), 0.2))

    def skill(self) -> np.ndarray:
        """How much of its doubt about the group each copy removed since the last call: 0 is guessing."""
        loss = torch.stack(self._losses).mean(0).cpu().numpy()
        self._losses.clear()
        return np.clip(1 - loss / self._chance_loss, 0, 1)

    def _loss(self, seen: Tensor, cell: Tensor, prior: Tensor) -> Tensor:
        hidden = apply_layer(self._hidden, seen).relu_()
        guesses = apply_layer(self._guess, hidden) + apply_layer(self._shortcut, seen) + prior
        return functional.cross_entropy(guesses, cell.expand(len(seen), -1), reduction="none").mean(1)

    def _bet(self, decisions: Tensor, cell: Tensor) -> Tensor:
        """Move the bets toward the cells that the real decisions favour, and return the bet on each row."""
        members = functional.one_hot(cell, len(self._peers)).float()
        selected, sizes = decisions.float() @ members, members.sum(0)
        expected = sizes * (selected @ self._peers) / (sizes @ self._peers).clamp(min=1)
        self._bets.addcmul_(self._bet_rates, selected - expected)
        fees = self._bet_rates * sizes * self._slack / 2
        self._bets = self._bets.sign() * (self._bets.abs() - fees).clamp(0, _MAX_BET)
        # Centred in each stratum, the bets cannot be won by selecting more or fewer people overall.
        return (self._bets - (self._bets * self._within) @ self._peers) @ members.T
