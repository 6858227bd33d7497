"""Muon for the hidden layers' weights, and AdamW for the rest.

Muon (Jordan and others, 2024) makes each update's singular values about equal. On small data sets
it reaches a given accuracy in far fewer steps. torch's own takes no convolutions, and works in a
format that CPUs are slow at.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .config import TrainingConfig

MOMENTUM = 0.9
POLYNOMIAL = (3.4445, -4.775, 2.0315)  # of the Newton-Schulz iteration


def orthogonalise(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    linear, cubic, quintic = POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear
        )
    return matrix


class Muon(torch.optim.Optimizer):
    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                state = self.state[weight]
                if not state:
                    state["momentum"] = torch.zeros_like(weight)
                momentum = state["momentum"].lerp_(weight.grad, 1 - MOMENTUM)
                update = orthogonalise(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
                size = 0.2 * max(update.shape) ** 0.5  # that of a typical AdamW update
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(
                    update.reshape_as(weight), alpha=group["lr"] * size
                )


def make_optimizers(learner: nn.Module, config: TrainingConfig) -> list[torch.optim.Optimizer]:
    """Each group's `scale` multiplies the learning rate."""
    hidden = []
    plain = []
    of_the_objective = []
    for name, weight in learner.named_parameters():
        if not name.startswith("network."):
            of_the_objective.append(weight)
        elif weight.ndim > 1 and ".head." not in name:
            hidden.append(weight)
        else:
            plain.append(weight)
    matrices = {"params": hidden, "weight_decay": config.weight_decay, "scale": 1}
    others = [
        {"params": plain, "weight_decay": 0.01, "scale": 1},
        {"params": of_the_objective, "weight_decay": 0.1, "scale": 2},
    ]
    if config.optimizer == "adamw":
        return [torch.optim.AdamW([matrices, *others], betas=(0.9, 0.99), fused=True)]
    return [Muon([matrices], {"lr": 0.0}), torch.optim.AdamW(others, betas=(0.9, 0.99), fused=True)]
