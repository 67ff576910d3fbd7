"""Optimisers and the learning rate's schedule."""

from typing import Any

import torch
from torch import Tensor, nn

from keygist.training.settings import LoopSettings


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, orthogonalised (Jordan et al. 2024), and scaled to Adam's step size.

    PyTorch's own computes in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, parameters: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in group["params"]:
                if not self.state[parameter]:
                    self.state[parameter]["momentum"] = torch.zeros_like(parameter)
                momentum = self.state[parameter]["momentum"].lerp_(parameter.grad, 0.05)
                update = orthogonalise(parameter.grad.lerp(momentum, 0.95))
                parameter.mul_(1 - group["lr"] * group["weight_decay"])
                parameter.sub_(update, alpha=group["lr"] * 0.2 * max(parameter.shape) ** 0.5)


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring the singular values near 1, by five Newton-Schulz iterations."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


def build_optimizers(network: nn.Module, settings: LoopSettings) -> list[torch.optim.Optimizer]:
    """Adam for everything, or Muon for the hidden matrices and Adam for the rest."""
    tables = {module.weight for module in network.modules() if isinstance(module, nn.Embedding)}
    for_muon: list[nn.Parameter] = []
    for_adam: list[nn.Parameter] = []
    for parameter in network.parameters():
        is_hidden = parameter.ndim == 2 and parameter not in tables
        (for_muon if is_hidden and settings.optimizer == "muon" else for_adam).append(parameter)
    decay = settings.weight_decay
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(for_adam, settings.learning_rate, weight_decay=decay, fused=True)
    ]
    if for_muon:
        optimizers.append(Muon(for_muon, settings.muon_rate, decay))
    return optimizers


def rate_factor(step: int, total_steps: int, settings: LoopSettings) -> float:
    """The share of the full rate at a step: a linear rise, a plateau and a linear fall."""
    rise = (step + 1) / max(min(settings.warmup_steps, total_steps // 10), 1)
    fall = (total_steps - step) / max(settings.decay_share * total_steps, 1)
    return min(rise, 1.0, fall)
